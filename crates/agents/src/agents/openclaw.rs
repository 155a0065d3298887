//! OpenClaw.

use std::path::PathBuf;
use std::time::Duration;

use handrail_analysis::{Operation, shell_word};
use handrail_base::agents::{OPENCLAW, Role, Scope};
use serde_json::json;

use super::pi;
use crate::client::{Hooks, Installed, Patience, Servers, Setting};
use crate::hook::{Event, Input, PayloadError, neutral};
use crate::layers::Layers;
use crate::{Client, Machine};

const ID: &str = "handrail";
/// Each makes it read another config than the one that Handrail sets up.
const OTHER_CONFIG: &[&str] = &["OPENCLAW_CONFIG_PATH", "OPENCLAW_HOME", "OPENCLAW_PROFILE"];

pub static CLIENT: Client = Client {
    tried: true,
    variables: OTHER_CONFIG,
    reads_comments: true,
    servers: Servers {
        key: &["mcp", "servers"],
        relays: 2,
        timeout_key: Some(("requestTimeoutMs", 1000)),
        remote: None,
        ..Servers::USUAL
    },
    dialect: Some(&neutral::dialect(|payload| neutral::read_with(payload, tool))),
    hooks: Some(&Hooks {
        // It allows a hook ten minutes.
        patience: Patience { ask: Duration::from_secs(570), deadline: Some(Duration::from_secs(590)) },
        announcements,
        switched_off,
        at_risk: |machine| {
            let name = OTHER_CONFIG.iter().find(|name| machine.variable(name).is_some())?;
            Some(format!("the environment sets `{name}`, so OpenClaw may read a config without Handrail in it"))
        },
        settings,
        shell_payload: |command| neutral::shell_payload("exec", command),
        ..Hooks::plugin_of(&OPENCLAW, "openclaw")
    }),
    ..Client::usual(&OPENCLAW, "Restart OpenClaw's gateway.")
};

fn announcements() -> Vec<Setting> {
    vec![
        (Role::Manifest, &["id"], ID.into()),
        (Role::Manifest, &["activation"], json!({"onStartup": true})),
        (Role::Manifest, &["contracts"], json!({"agentToolResultMiddleware": ["openclaw"]})),
        (Role::Manifest, &["configSchema"], json!({"type": "object"})),
        (Role::Settings, &["plugins", "entries", ID, "enabled"], true.into()),
    ]
}

fn settings(machine: &Machine) -> Vec<PathBuf> {
    machine.files(&OPENCLAW, Scope::User, Role::Settings)
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let denying = all.values(&["plugins", "deny"]).find(|(_, list)| list.lists(ID));
    let omitting = all.values(&["plugins", "allow"]).find(|(_, list)| !list.children.is_empty() && !list.lists(ID));
    (all.file_setting(&["plugins", "enabled"], false).map(|file| format!("{file} sets `plugins.enabled` to false")))
        .or(denying.map(|(file, _)| format!("{file} lists `{ID}` under `plugins.deny`")))
        .or(omitting.map(|(file, _)| format!("{file} does not list `{ID}` under `plugins.allow`")))
}

/// The calls that `tool_call` and its kin make come to the hook one by one.
const BOOKKEEPING: &str = "tool_search tool_describe tool_call tool_search_code wait agents_list agents_wait ask_user \
    create_goal get_goal update_goal progress_card memory_get memory_search session_status sessions_list \
    sessions_history sessions_search sessions_spawn sessions_yield subagents";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    let operations = match input.tool {
        "exec" if input.has("command") => {
            input.discard("title");
            input.move_to("workdir");
            input.export("env", "command");
            input.shell("command")
        }
        "apply_patch" => input.patch("input"),
        "web_fetch" => input.fetch("url"),
        // It can switch Handrail's plugin off, as this command would.
        "plugins" if input.has("pluginId") => {
            let [action, plugin] = ["action", "pluginId"].map(|name| shell_word(&input.text(name).unwrap_or_default()));
            Ok(vec![Operation::Shell { command: format!("openclaw plugins {action} {plugin}") }])
        }
        both if both.contains("__") => return Ok(input.before_joined(both, "__")),
        _ => return pi::tool(input, &OPENCLAW, BOOKKEEPING),
    }?;
    Ok(input.before(operations))
}
