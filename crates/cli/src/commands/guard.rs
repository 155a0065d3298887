//! `handrail guard`

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_gate::{Gate, OnError, Watch};
use handrail_store::config::Switches;
use handrail_store::{Home, guards};

use super::Exit;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name that maps know the server by
    #[arg(long, value_name = "NAME")]
    server: String,
    /// The agent's name in asks and in the journal [default: what the client calls itself]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Seconds that a call waits for an answer [default: ask_wait in config.toml, or 120]
    #[arg(long, value_name = "S")]
    ask_wait: Option<u64>,
    /// Let writes through when a check cannot be made
    #[arg(long)]
    fail_open: bool,
    /// Milliseconds that the look-ups of one call may take
    #[arg(long, value_name = "MS", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Run reads, and only preview writes
    #[arg(long)]
    dry_run: bool,
    /// Make an ask of every write
    #[arg(long)]
    approve: bool,
    /// Journal what the rules would have done, and hold nothing
    #[arg(long)]
    monitor: bool,
    /// Remember values in untrusted output, and ask when a write uses one [default: taint.enabled in config.toml]
    #[arg(long)]
    taint: bool,
    /// The server's own command
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(home: Home, arguments: Arguments) -> Result<Exit> {
    let switches = Switches { dry_run: arguments.dry_run, approve: arguments.approve, monitor: arguments.monitor };
    // Without this the agent's hook checks the server's calls as well, which is safe.
    let launch: Vec<_> = arguments.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let watch = Watch::new(&home, &arguments.server, &launch, arguments.taint);
    let running = guards::register(&home, &arguments.server, arguments.agent.as_deref(), switches);
    let mut gate = Gate::new(home).watching(watch);
    gate.switches = switches;
    let mut command = arguments.command.into_iter();
    let options = handrail_mcp::Options {
        server: arguments.server,
        agent: arguments.agent,
        ask_wait: arguments.ask_wait.map(Duration::from_secs),
        on_error: if arguments.fail_open { OnError::Pass } else { OnError::Block },
        timeout: Duration::from_millis(arguments.timeout.into()),
        registered_as: running.as_ref().ok().map(|running| running.id.clone()),
        program: command.next().context("give the server's command after --")?,
        arguments: command.collect(),
    };
    Ok(Exit::Passed(handrail_mcp::run(gate, options)?))
}
