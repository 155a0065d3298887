//! `handrail proxy`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use handrail_agents::upstreams::Launch;
use handrail_agents::{Machine, hook, upstreams};
use handrail_guard::proxy::Upstream;
use handrail_home::config::Switches;
use handrail_home::{Home, guards};

use super::Exit;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file with `mcpServers`, as clients have
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// The client's name for this entry, if that is in none of its usual files
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// Milliseconds that a list waits for a slow server
    #[arg(long, value_name = "MS", default_value_t = 5000)]
    list_wait: u32,
    /// Flags for every server's guard, such as --taint
    #[arg(last = true, value_name = "GUARD FLAGS")]
    flags: Vec<OsString>,
}

pub fn run(home: Home, arguments: &Arguments) -> Result<Exit> {
    let refuse = |why: &str| {
        terminal::error(why);
        Ok(Exit::BadUsage)
    };
    let file = arguments.config.display();
    let listed = match upstreams::read(&arguments.config) {
        Ok(listed) if listed.is_empty() => return refuse(&format!("{file} names no server to start")),
        Ok(listed) => listed,
        Err(fault) => return refuse(&format!("cannot read {file}: {fault}")),
    };
    if let Some(why) = handrail_sidecar::guard::mistake_in_flags(&arguments.flags) {
        return refuse(&format!("the flags after -- are for each guard: {why}"));
    }
    // The agent's hook then leaves these servers' calls to the guards.
    let found = hook::proxy_names(&Machine::current(home.clone(), std::env::current_dir().ok()));
    let named = arguments.server.clone().map(|name| (None, name));
    let names: Vec<_> = found.into_iter().map(|(agent, name)| (Some(agent), name)).chain(named).collect();
    let _running: Vec<_> =
        names.iter().map(|(agent, name)| guards::register(&home, name, *agent, Switches::default())).collect();

    let mut flags = arguments.flags.clone();
    flags.extend(names.iter().map(|(_, name)| format!("--behind={name}").into()));
    flags.extend(std::env::current_dir().into_iter().flat_map(|folder| ["--started-in".into(), folder.into()]));

    let program = handrail_os::programs::own::sidecar().context("cannot find this program's own file")?;
    let upstreams = listed.into_iter().map(|upstreams::Upstream { name, launch }| {
        let guard =
            launch.map_err(|why| why.to_string()).and_then(|launch| guard(&program, &home, &name, &flags, launch));
        Upstream { name, guard }
    });
    handrail_guard::proxy::run(upstreams.collect(), Duration::from_millis(arguments.list_wait.into()));
    Ok(Exit::Yes)
}

fn guard(program: &Path, home: &Home, name: &str, flags: &[OsString], launch: Launch) -> Result<Command, String> {
    let mut guard = handrail_os::programs::command(program);
    guard.arg("--home").arg(home.root()).args(["guard", "--proxied", &format!("--server={name}")]);
    launch.withheld.iter().for_each(|name| _ = guard.env_remove(name));
    guard.args(flags).args(launch.arguments).envs(launch.env);
    if let Some(folder) = launch.cwd {
        folder.is_dir().then(|| guard.current_dir(&folder)).ok_or("its `cwd` is not a folder")?;
    }
    Ok(guard)
}
