//! `handrail`, the program that people and agents launch.
//!
//! It starts before every action of every agent, so it is small: it runs the hook and the guard of a local server, and
//! links no keychain, TLS, database or grammar. Every other command goes to `handrail-cli`, which uses this crate's flags.

pub mod guard;
mod hand_over;
pub mod ledger;
pub mod remote_flags;
pub mod stderr;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use hand_over::hand_over;
use handrail_agents::setup;
use handrail_gate::services::Services;
use handrail_home::learning::Learning;
use handrail_home::{Home, team_variables};
use handrail_os::programs::own;

#[derive(clap::Args)]
pub struct GlobalFlags {
    /// Handrail's home folder [default: $HANDRAIL_HOME, or ~/.handrail]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
}

/// Help and mistakes are left to `handrail-cli`, which knows every command.
#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    global: GlobalFlags,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Guard(guard::Arguments),
}

pub fn main() -> ExitCode {
    Services { ledger: ledger::ask, team: None }.provide();
    if let Some(arguments) = handrail_hook::Arguments::from_command_line(std::env::args_os().skip(1)) {
        return hook(arguments).into();
    }
    command().unwrap_or_else(|error| {
        stderr::error(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

/// If `handrail-cli` cannot be started, the call is still checked here. The gate then reports the team's missing rules.
fn hook(arguments: handrail_hook::Arguments) -> u8 {
    // Reading that file could hang, and the prompt's deadline has not started yet.
    let may_learn = |home: &Home| arguments.prompt && Learning::file(home).exists();
    if lacks_home() || arguments.home().is_ok_and(|home| team_variables::are_in_use(&home) || may_learn(&home)) {
        stderr::warning(&hand_over().to_string());
    }
    handrail_os::logging::start();
    handrail_hook::run(arguments, |_, _, _| Ok(()))
}

fn command() -> anyhow::Result<ExitCode> {
    // An upgrade asks this of a sidecar whose other half may not be there yet.
    if std::env::args_os().skip(1).eq(["--version"]) {
        std::io::stdout().write_all(concat!("handrail ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let (global, arguments) = match CommandLine::try_parse() {
        Ok(CommandLine { global, command: Command::Guard(guard) }) if !guard.remote.names_server() => (global, guard),
        _ => return Err(hand_over().into()),
    };
    if lacks_home() || team_variables::are_in_use(&Home::locate(global.home.clone())?) {
        stderr::warning(&hand_over().to_string());
    }
    handrail_os::logging::start();
    let home = Home::locate(global.home)?;
    refresh_copy(&home);
    Ok(guard::run(home, arguments, None)?.into())
}

/// Then the user's folder is looked up in the system's database of users, of which a static program sees only a part.
fn lacks_home() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("HOME").is_none_or(|home| home.is_empty())
}

/// After an upgrade, agents should launch the new programs without another `init`.
pub fn refresh_copy(home: &Home) {
    if let Ok(Err(error)) = own::sidecar().map(|sidecar| setup::refresh_sidecar(home, &sidecar)) {
        stderr::warning(&format!("agents still launch the old sidecar: {error}"));
    }
}
