//! `handrail routes …`: the catalogue of paid services.

mod choose;
mod fetch;
mod show;
pub mod telemetry;

use std::io;
use std::io::IsTerminal;

use anyhow::Result;
use handrail_home::Home;
use handrail_spend::routes::Error;

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the services, the best first
    List(choose::List),
    /// List the categories and their aliases
    Categories,
    /// Show the best services, each with the terms of its score
    Recommend(choose::Recommend),
    /// Show one service, with the terms of its score
    Score {
        /// Its id, name, host or address
        service: String,
    },
    /// Choose a service, with fallbacks and the spend decision. Nothing is paid
    Route(choose::Need),
    /// Show the order in which to try the services, or what follows a failure
    Fallback(choose::Fallback),
    /// Add the services of a YAML or JSON file (needs a terminal)
    Import(fetch::Import),
    /// Fetch the services that a Bazaar lists
    Sync(fetch::Sync),
    /// Search a Bazaar
    Search(fetch::Search),
    /// See whether a service is alive, and what it quotes. It never pays
    Probe(fetch::Probe),
    /// Keep a local record of calls, which feeds the scores
    #[command(subcommand)]
    Telemetry(telemetry::Command),
}

pub fn run(home: &Home, Arguments { command, json }: Arguments) -> Result<Exit> {
    let ran = match command {
        Command::List(arguments) => choose::list(home, arguments, json),
        Command::Categories => choose::categories(home, json),
        Command::Recommend(arguments) => choose::recommend(home, arguments, json),
        Command::Score { service } => choose::score(home, &service, json),
        Command::Route(need) => choose::route(home, &need, json),
        Command::Fallback(arguments) => choose::fallback(home, &arguments, json),
        Command::Import(arguments) => fetch::import(home, &arguments, json),
        Command::Sync(arguments) => fetch::sync(home, &arguments, json),
        Command::Search(arguments) => fetch::search(home, &arguments, json),
        Command::Probe(arguments) => fetch::probe(home, &arguments, json),
        Command::Telemetry(command) => command.run(home, json),
    };
    ran.or_else(|error| {
        let exit = match error.downcast_ref() {
            Some(Error::Usage(_) | Error::Invalid(_)) => Exit::BadUsage,
            Some(Error::Bazaar { .. }) => Exit::Unreachable,
            _ => return Err(error),
        };
        terminal::error(&format!("{error:#}"));
        Ok(exit)
    })
}

/// The name of the person at the terminal.
fn person(command: &str) -> Result<String, Error> {
    if io::stdin().is_terminal() {
        return Ok(handrail_hub::local_answer("terminal", None).by);
    }
    Err(Error::Usage(format!(
        "`{command}` needs a terminal, so that a script or an agent does not change scores for you"
    )))
}
