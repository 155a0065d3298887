//! Goose. It takes no text about a call that passes, and lists its MCP servers in YAML, which setup does not edit.

use std::path::PathBuf;

use handrail_base::agents::{GOOSE, Role, Scope};
use handrail_base::text::listed;
use serde_json::{Value, json};

use super::claude_code;
use crate::client::{Hooks, Installed, Patience};
use crate::hook::{Dialect, Event, Input, PayloadError, Reply, renamed};
use crate::launch::Shell;
use crate::layers::Layers;
use crate::{Client, Machine};

const NAME: &str = "handrail";

pub static CLIENT: Client = Client {
    // A tool for database migrations is called `goose` too.
    is_installed: Machine::has_folder_of,
    dialect: Some(&Dialect {
        with_usual_keys: |payload| renamed(payload, &[("event", "hook_event_name"), ("working_dir", "cwd")]),
        nudges_afterwards: false,
        ..Dialect::usual(|payload| claude_code::read_with(payload, tool), write)
    }),
    hooks: Some(&Hooks {
        patience: Patience::TEN_MINUTES,
        windows_shell: Shell::Posix,
        fail_closed: Some(|| ("on_failure", "block".into())),
        entry: |command, _| json!({"type": "command", "command": command, "timeout": 600}),
        // Any other answer counts as a failure. This one skips no prompt.
        notice: |text| json!({"decision": "allow", "reason": text}).to_string(),
        announcements: || {
            vec![
                (Role::Manifest, &["name"], NAME.into()),
                (Role::Manifest, &["version"], "1.0.0".into()),
                (Role::Manifest, &["description"], "Checks each tool call against your rules".into()),
            ]
        },
        switched_off,
        settings,
        shell_payload: |command| json!({"event": "PreToolUse", "tool_name": "shell", "tool_input": {"command": command}}),
        denial: Some(("/decision", "block")),
        ..Hooks::usual(&GOOSE)
    }),
    ..Client::usual(&GOOSE, "Start a new Goose session.")
};

fn settings(machine: &Machine) -> Vec<PathBuf> {
    [Scope::Project, Scope::User].map(|scope| machine.files(&GOOSE, scope, Role::Settings)).concat()
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    if let Some(file) = all.file_listing(&["disabledPlugins"], |name| name == NAME) {
        return Some(format!("{file} lists it under `disabledPlugins`"));
    }
    let (own, others) =
        (machine.file(&GOOSE, Scope::User, Role::Manifest), machine.files(&GOOSE, Scope::Project, Role::Manifest));
    let other = others.into_iter().find(|file| *file != own && file.exists())?;
    Some(format!("{} is a plugin of the same name, which Goose loads in its place", machine.short(&other)))
}

const BOOKKEEPING: &str = "summon todo__todo_write";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    let operations = match input.tool.trim_start_matches("developer__") {
        "shell" => input.shell("command"),
        "write" => input.write("path", "content"),
        "edit" => input.replace("path", "before", "after"),
        both if both.contains("__") && !listed(BOOKKEEPING, both) => return Ok(input.before_joined(both, "__")),
        _ => return Ok(input.before_other(&GOOSE, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}

fn write(_: &Value, reply: Reply, _: Option<String>) -> Option<Value> {
    match reply {
        Reply::Pass { .. } => None,
        Reply::Deny(reason) | Reply::Prompt(reason) => Some(json!({"decision": "block", "reason": reason})),
    }
}
