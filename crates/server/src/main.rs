//! The team server.

mod activity;
mod app;
mod asks;
mod backups;
mod corrections;
mod db;
mod error;
mod events;
mod http;
mod judge;
mod mcp;
mod metrics;
mod offers;
mod operator;
mod pages;
mod people;
mod restores;
mod routes;
mod rules;
mod serve;
mod time;
mod typed;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The engine recurses over nested commands and arguments, and is sized for a main thread.
const STACK_BYTES: usize = 8 << 20;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(Box<serve::Arguments>),
    /// Print a one-time link that creates a workspace and its admin
    NewWorkspace(operator::Target),
    /// Print a one-time link that sets a new password for an account
    ResetPassword {
        /// The account's mail address
        email: String,
        #[command(flatten)]
        target: operator::Target,
    },
    /// Copy the SQLite database into a new file. The server may be running
    Backup(backups::Arguments),
    /// Replace the SQLite database with a backup, and keep the old one beside it. Stop the server first
    Restore(backups::Arguments),
}

fn main() -> ExitCode {
    handrail_os::logging::start_for_server();
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    runtime.block_on(async {
        match command {
            Command::Serve(arguments) => serve::run(*arguments).await,
            Command::NewWorkspace(target) => operator::new_workspace(target).await,
            Command::ResetPassword { email, target } => operator::reset_password(target, &email).await,
            Command::Backup(arguments) => backups::back_up(&arguments),
            Command::Restore(arguments) => backups::restore(&arguments).await,
        }
    })
}

/// For whoever ran the command. Unlike `eprintln!`, it does not panic once the reader has gone.
fn log(line: impl std::fmt::Display) {
    use std::io::Write;

    use handrail_base::Ignore;
    writeln!(std::io::stderr(), "{line}").ignore("nobody is reading");
}

/// A variable that is set to something.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
