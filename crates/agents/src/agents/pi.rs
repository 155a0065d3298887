//! Pi.

use std::path::PathBuf;

use handrail_analysis::{FileEdit, Operation};
use handrail_base::agents::{Agent, PI, Role, Scope, switches};
use handrail_base::url;
use serde_json::Value;

use crate::client::{Hooks, Installed, RemoteForm, Servers, WorkLog};
use crate::hook::{Event, Input, PayloadError, neutral};
use crate::layers::Layers;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    // Other programs are called `pi` too.
    is_installed: Machine::has_folder_of,
    servers: Servers {
        timeout_key: Some(("timeout", 1)),
        remote: Some(RemoteForm { needs_type: false, ..RemoteForm::USUAL }),
        ..Servers::USUAL
    },
    dialect: Some(&neutral::dialect(read)),
    hooks: Some(&Hooks { switched_off, settings, ..Hooks::plugin_of(&PI, "pi") }),
    work_log: WorkLog::of(&[&[r#""type":"toolCall""#, r#""name":"bash""#]]),
    ..Client::usual(&PI, "Start a new Pi session, or type /reload.")
};

fn settings(machine: &Machine) -> Vec<PathBuf> {
    machine.files(&PI, Scope::User, Role::Settings)
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let file = all.file_listing(&["extensions"], switches::excludes_plugin)?;
    Some(format!("{file} excludes it under `extensions`"))
}

fn read(payload: &Value) -> Result<Event, PayloadError> {
    neutral::read_with(payload, |input| match input.tool.strip_prefix("mcp__") {
        Some(both) => Ok(input.before_joined(both, "__")),
        // `codemode` only calls other tools, and each of those calls comes to the hook.
        None => tool(input, &PI, "codemode tool_search"),
    })
}

/// OpenClaw has these tools too.
pub(super) fn tool(mut input: Input, agent: &Agent, bookkeeping: &str) -> Result<Event, PayloadError> {
    let operations = match input.tool {
        "bash" | "powershell" => input.shell("command"),
        "write" => input.write("path", "content"),
        "edit" => input.replacements("path", "edits", "oldText", "newText"),
        "read" => input.read("path"),
        "grep" => input.searches("path", "glob"),
        _ => return Ok(input.before_other(agent, &[bookkeeping])),
    }?;
    let others: Vec<_> = operations.iter().filter_map(with_other_spelling).collect();
    Ok(input.before([operations, others].concat()))
}

/// Depending on its version and on what exists, Pi drops the `@` with which people mention a file, or reads a `file:` URL.
fn with_other_spelling(operation: &Operation) -> Option<Operation> {
    let other = |path: &str| path.strip_prefix('@').map(String::from).or_else(|| url::file(path));
    match operation {
        Operation::Read { path } => Some(Operation::Read { path: other(path)? }),
        Operation::Edit(edit) => Some(Operation::Edit(FileEdit { path: other(&edit.path)?, ..edit.clone() })),
        _ => None,
    }
}
