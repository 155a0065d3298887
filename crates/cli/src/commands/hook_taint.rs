//! The hook after a call: with taint on, remembers what an untrusted source has shown the agent.

use std::path::PathBuf;

use handrail_agents::hook::{Dialect, McpCall, PendingCall, Wants};
use handrail_agents::{Client, Machine, hook};
use handrail_analysis::taint::{Origin, Settings};
use handrail_home::config::Config;
use handrail_home::{Home, Result, facts};
use serde_json::Value;

pub fn remember(home: &Home, caller: &'static Client, dialect: &Dialect, payload: &Value) -> Result<()> {
    // The hook before the call has reported any fault in the settings.
    let config = Config::load(home).or_else(|_| Config::load_for_check(home).map(|(config, _)| config));
    let Some(settings) = config.ok().map(|config| config.taint).filter(|taint| taint.enabled) else { return Ok(()) };
    let Some(finished) = hook::finished(dialect, payload) else { return Ok(()) };
    let origin = finished.call.map_or_else(|| Some(Origin::web_search()), |call| origin(home, caller, call, &settings));
    origin.map_or(Ok(()), |origin| handrail_gate::remember(home, &settings, &origin, finished.sent, finished.output))
}

fn origin(home: &Home, caller: &'static Client, call: PendingCall, settings: &Settings) -> Option<Origin> {
    let place = facts::place(home, call.cwd.as_deref(), call.started_in.as_deref());
    let operations = match call.wants {
        Wants::Operations(operations) => operations,
        Wants::Mcp { name, arguments } => {
            let machine = Machine::current(home.clone(), call.started_in.or(call.cwd).map(PathBuf::from));
            // Also with a guard, which may be of a version from before taint. A known value keeps its first source.
            let (McpCall::Guarded(call) | McpCall::Unguarded(call)) = hook::mcp_call(&machine, caller, name, arguments);
            Vec::from_iter(Some(call).filter(|call| !super::mcp::is_own_call(&machine, caller, call)))
        }
    };
    operations.iter().find_map(|operation| Origin::of(operation, &place, settings))
}
