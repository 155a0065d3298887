//! `handrail guard`: its flags, and what they mean to the gate and the guard.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_engine::OnError;
use handrail_gate::{Entrance, GuardedServer};
use handrail_guard::Upstream;
use handrail_home::config::Switches;
use handrail_home::{Home, guards, places};

use crate::remote_flags::RemoteFlags;

#[derive(clap::Args)]
#[command(args_override_self = true, group = clap::ArgGroup::new("upstream").required(true))]
pub struct Arguments {
    /// The name that maps know the server by
    #[arg(long, value_name = "NAME")]
    pub server: String,
    /// The agent's name in asks and in the journal [default: what the client calls itself]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Seconds that a call waits for an answer [default: ask_wait in config.toml, or 120]
    #[arg(long, value_name = "S")]
    ask_wait: Option<u64>,
    /// Allow writes that cannot be checked [default: fail_open in config.toml]
    #[arg(long)]
    fail_open: bool,
    /// Milliseconds that the look-ups of one call may take, and then its judge [default: 5000; for the judge, its own]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Run reads, and only preview writes
    #[arg(long)]
    dry_run: bool,
    /// Ask before every write
    #[arg(long)]
    approve: bool,
    /// Journal what the rules would have done, and block nothing
    #[arg(long)]
    monitor: bool,
    /// Remember values in untrusted output, and ask when a write uses one [default: taint.enabled in config.toml]
    #[arg(long)]
    taint: bool,
    /// Add how each call was decided to its result's `_meta`
    #[arg(long)]
    decision_meta: bool,
    /// Started by `handrail proxy`
    #[arg(long, hide = true)]
    proxied: bool,
    /// A client's name for that proxy
    #[arg(long, hide = true)]
    behind: Vec<String>,
    /// The proxy's folder, which a server's `cwd` may have left
    #[arg(long, hide = true)]
    started_in: Option<PathBuf>,
    /// The server's own command
    #[arg(last = true, group = "upstream")]
    command: Vec<OsString>,
    #[command(flatten)]
    pub remote: RemoteFlags,
}

/// A remote server that `handrail-cli` has made a bridge to.
pub struct Remote {
    pub url: String,
    pub upstream: Upstream,
}

/// What is wrong with flags that are meant for the guards of several servers. A header belongs to one, so it is refused.
pub fn mistake_in_flags(flags: &[OsString]) -> Option<String> {
    let command = <Arguments as clap::Args>::augment_args(clap::Command::new("guard")).no_binary_name(true);
    let ending = ["--server", "any", "--", "any"].map(OsString::from);
    let error = command.try_get_matches_from(flags.iter().chain(&ending)).err()?.to_string();
    Some(error.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
}

/// Returns the server's exit code.
pub fn run(home: Home, arguments: Arguments, remote: Option<Remote>) -> Result<u8> {
    let switches = Switches { dry_run: arguments.dry_run, approve: arguments.approve, monitor: arguments.monitor };
    // The agent knows the proxy by another name, and may have an unguarded server by this one.
    let stands_for = if arguments.proxied { Some("proxy") } else { arguments.agent.as_deref() };
    let words = arguments.command.iter().map(|word| word.to_string_lossy().into_owned());
    let launch: Vec<_> = words.chain(remote.iter().map(|remote| remote.url.clone())).collect();
    let server = GuardedServer::new(&home, &arguments.server, &launch, arguments.taint);
    // Without this the agent's hook checks the server's calls as well, which is safe.
    let running = guards::register(&home, &arguments.server, stands_for, switches);
    let timeout = arguments.timeout.map(|timeout| Duration::from_millis(timeout.into()));
    let of_gate = handrail_gate::Options {
        entrance: Entrance::Guard(Arc::new(server)),
        switches,
        behind: arguments.behind,
        started_in: arguments.started_in.as_deref().map(places::text),
        judge_timeout: timeout,
        on_error: arguments.fail_open.then_some(OnError::Pass),
        ..Default::default()
    };
    let mut command = arguments.command.into_iter();
    let options = handrail_guard::Options {
        server: arguments.server,
        host: remote.as_ref().and_then(|remote| handrail_base::url::host(&remote.url)),
        agent: arguments.agent,
        ask_wait: arguments.ask_wait.map(Duration::from_secs),
        timeout: timeout.unwrap_or(Duration::from_secs(5)),
        registered_as: running.as_ref().ok().map(|running| running.id.clone()),
        decision_meta: arguments.decision_meta || arguments.proxied,
    };
    let upstream = match remote {
        Some(remote) => remote.upstream,
        None => {
            let program = command.next().context("give the server's command after --")?;
            Upstream::Program { program, arguments: command.collect() }
        }
    };
    Ok(handrail_guard::run(home, of_gate, options, upstream)?)
}
