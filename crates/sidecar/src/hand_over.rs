//! Finds `handrail-cli`, and lets it take this process's place.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use handrail_agents::setup;
use handrail_os::programs::own;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CliError {
    #[error("cannot find this program's own file: {0}")]
    OwnPath(io::Error),
    #[error(
        "Handrail's second program, {}, is missing. Install Handrail again, then run `handrail init`",
        .0.display()
    )]
    Missing(PathBuf),
    #[error("cannot start {}: {cause}", program.display())]
    Start { program: PathBuf, cause: io::Error },
}

pub(crate) fn find_cli() -> Result<PathBuf, CliError> {
    let sidecar = own::sidecar().map_err(CliError::OwnPath)?;
    let cli = own::beside(&sidecar, own::CLI);
    if cli.exists() { Ok(cli) } else { setup::cli_of_original(&sidecar).ok_or(CliError::Missing(cli)) }
}

/// Runs `handrail-cli` with the same arguments and streams, so nothing may have been read from them. It returns only if
/// that program cannot be started.
pub(crate) fn hand_over() -> CliError {
    match find_cli() {
        Ok(program) => {
            let cause = become_program(handrail_os::programs::command(&program).args(std::env::args_os().skip(1)));
            CliError::Start { program, cause }
        }
        Err(error) => error,
    }
}

#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Error {
    use std::os::unix::process::CommandExt;
    // A list of processes then shows the command as it was typed.
    command.arg0(std::env::args_os().next().unwrap_or_else(|| own::SIDECAR.into())).exec()
}

/// Windows has no `exec`, so this process waits and passes the exit code on.
#[cfg(windows)]
fn become_program(command: &mut Command) -> io::Error {
    use std::io::IsTerminal;

    use handrail_base::Ignore;
    use signal_hook::consts::{SIGBREAK, SIGINT};

    // The child shares our console if any stream is one. With none, it must not open a window of its own.
    if io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal() {
        std::os::windows::process::CommandExt::creation_flags(command, 0);
        // The console sends Ctrl-C to both processes, and the child decides what it means.
        for signal in [SIGINT, SIGBREAK] {
            signal_hook::flag::register(signal, std::sync::Arc::default())
                .ignore("Ctrl-C then ends this process first");
        }
    }
    let tie = |child: &_| handrail_os::ending::end_with_us(child).ignore("it still ends by itself, or with Ctrl-C");
    match command.spawn().inspect(tie).and_then(|mut child| child.wait()) {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
