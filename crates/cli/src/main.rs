//! `handrail`: the sidecar that agents launch, and the command line.

mod commands;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod maths;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use commands::{Command, Exit, hook};
use handrail_gate::services::Services;
use handrail_home::Home;

/// Checks what an AI agent is about to do, before it happens.
#[derive(Parser)]
#[command(name = "handrail", version)]
struct Cli {
    /// Handrail's home folder [default: $HANDRAIL_HOME, or ~/.handrail]
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    handrail_os::logging::start();
    Services { ledger: handrail_spend::answer, team: Some(handrail_team::for_gate) }.provide();
    let exit = run();
    handrail_team::flush();
    exit
}

fn run() -> ExitCode {
    // A hook reads its own flags: a usage error must not change its exit code, and the full parser costs time.
    if let Some(arguments) = hook::Arguments::from_command_line(std::env::args_os().skip(1)) {
        return hook::run(arguments).into();
    }
    let cli = Cli::parse();
    let result = Home::locate(cli.home).map_err(anyhow::Error::from).and_then(|home| cli.command.run(home));
    result.unwrap_or_else(|error| report(&error)).into()
}

fn report(error: &anyhow::Error) -> Exit {
    // `handrail log | head` is not a failure.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return Exit::Yes;
    }
    terminal::error(&format!("{error:#}"));
    if let Some(error) = error.downcast_ref::<handrail_team::Error>() {
        return error.into();
    }
    if let Some(error) = error.downcast_ref::<handrail_judge::Error>() {
        return error.into();
    }
    match error.downcast_ref() {
        Some(handrail_hub_wire::Error::Refused(_)) | None => Exit::No,
        Some(_) => Exit::Unreachable,
    }
}
