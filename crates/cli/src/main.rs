//! `handrail-cli`: every command of `handrail`. People reach it through the sidecar, so it goes by that name.

mod commands;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use commands::{Command, Exit, hook};
use handrail_gate::services::Services;
use handrail_home::Home;
use handrail_sidecar::{GlobalFlags, ledger};

/// Checks what an AI agent is about to do, before it happens.
#[derive(Parser)]
#[command(name = "handrail", bin_name = "handrail", version)]
struct Cli {
    #[command(flatten)]
    global: GlobalFlags,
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
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if let [command, version] = words.as_slice()
        && command == ledger::COMMAND
    {
        return Exit::yes_if(ledger::serve(version, handrail_spend::answer).is_ok()).into();
    }
    if let Some(arguments) = hook::Arguments::from_command_line(words.into_iter()) {
        return hook::run(arguments).into();
    }
    let cli = Cli::parse();
    let result = Home::locate(cli.global.home).map_err(anyhow::Error::from).and_then(|home| cli.command.run(home));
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
    if let Some(handrail_authoring::Error::Team(error)) = error.downcast_ref() {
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
