//! OpenClaw.

use std::path::PathBuf;

use handrail_analysis::{Operation, shell_word};
use handrail_base::agents::{OPENCLAW, Role, Scope};
use handrail_base::document::Node;
use serde_json::json;

use super::pi;
use crate::client::{Hooks, Installed, Patience, Servers, Setting};
use crate::hook::{Event, Input, PayloadError, neutral};
use crate::layers::Layers;
use crate::{Client, Machine};

const ID: &str = "handrail";

pub static CLIENT: Client = Client {
    tried: true,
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
        patience: Patience::TEN_MINUTES,
        announcements,
        switched_off,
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
    let config = machine.file(&OPENCLAW, Scope::User, Role::Settings);
    let own = Layers::read(machine, [config.clone()]);
    let included = |key: &[&str]| {
        let names =
            own.values(key).flat_map(|(_, node)| std::iter::once(node).chain(&node.children)).filter_map(Node::text);
        Layers::read(machine, names.map(|name| config.with_file_name("").join(name)).collect::<Vec<_>>())
    };
    (switched_off_in(&own, &["plugins"]))
        .or_else(|| switched_off_in(&included(&["$include"]), &["plugins"]))
        .or_else(|| switched_off_in(&included(&["plugins", "$include"]), &[]))
}

/// `plugins` is where those files have that table.
fn switched_off_in(files: &Layers, plugins: &[&'static str]) -> Option<String> {
    let [enabled, deny, allow] = ["enabled", "deny", "allow"].map(|key| [plugins, &[key]].concat());
    let omitting = files.values(&allow).find(|(_, list)| !list.children.is_empty() && !list.lists(ID));
    (files.file_setting(&enabled, false).map(|file| format!("{file} sets `plugins.enabled` to false")))
        .or(files.file_listing(&deny, |id| id == ID).map(|file| format!("{file} lists `{ID}` under `plugins.deny`")))
        .or(omitting.map(|(file, _)| format!("{file} does not list `{ID}` under `plugins.allow`")))
}

/// The calls that `tool_call` and its kin make come to the hook one by one.
const BOOKKEEPING: &str = "tool_search tool_describe tool_call tool_search_code wait agents_list agents_wait ask_user \
    create_goal get_goal update_goal progress_card memory_get memory_search session_status sessions_list \
    sessions_history sessions_search sessions_spawn sessions_yield subagents";

const TYPED: &[&str] = &["data", "text", "literal"];

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    let operations = match input.tool {
        "exec" if input.has("command") => {
            input.discard("title");
            input.move_to("workdir");
            input.export("env", "command");
            input.shell("command")
        }
        // What is typed into a running program may be a shell's next command.
        "process" | "terminal" if input.has(input.first_of(TYPED)) => input.shell(input.first_of(TYPED)),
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
