//! OpenCode 1 and 2, which read the same files.

use std::path::PathBuf;

use handrail_base::agents::{Agent, OPENCODE, Role, Scope, switches};
use handrail_base::text::listed;
use serde_json::Value;

use crate::client::{CommandForm, Hooks, Installed, Servers, WorkLog};
use crate::hook::{Event, PayloadError, neutral};
use crate::layers::Layers;
use crate::machine::within;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    reads_comments: true,
    servers: SERVERS,
    dialect: Some(&neutral::dialect(|payload| read(&OPENCODE, "", payload))),
    hooks: Some(&Hooks { switched_off, settings, ..Hooks::plugin_of(&OPENCODE, "opencode") }),
    work_log: Some(WORK_LOG_1),
    ..Client::usual(&OPENCODE, "Restart OpenCode.")
};

/// The log of version 2 does not tell the model's commands from the person's.
pub(super) const WORK_LOG_1: WorkLog =
    WorkLog { marks: &[&["message=evaluated permission=bash "]], time_after: "timestamp=" };

pub(super) const SERVERS: Servers = Servers {
    key: &["mcp"],
    // Version 2 reads both.
    other_key: Some(&["mcp", "servers"]),
    in_use: existing_or_first,
    command: CommandForm::List,
    complete_entry: |fields| fields.insert(0, ("type", "local".into())),
    remote: None,
    ..Servers::USUAL
};

fn existing_or_first(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let (existing, missing): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.exists());
    if existing.is_empty() { missing.into_iter().take(1).collect() } else { existing }
}

fn settings(machine: &Machine) -> Vec<PathBuf> {
    let folders = machine.project_folders().into_iter();
    let in_folder = |folder| OPENCODE.project_files(Role::Servers).map(move |file| within(folder, &file));
    folders.flat_map(in_folder).chain(machine.files(&OPENCODE, Scope::User, Role::Servers)).collect()
}

/// In version 2, even a project's config can do this.
fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let (key, file) = ["plugins", "plugin"]
        .into_iter()
        .find_map(|key| Some((key, all.file_listing(&[key], switches::excludes_plugin)?)))?;
    Some(format!("{file} excludes it under `{key}`"))
}

/// `execute` and `batch` only call other tools, and each of those calls comes to the hook.
const BOOKKEEPING: &str = "execute batch task subagent skill todowrite todoread question invalid plan_enter plan_exit";

/// Any other tool with an `_` in its name is an MCP server's, unless it is among `own_tools`.
pub(super) fn read(agent: &Agent, own_tools: &str, payload: &Value) -> Result<Event, PayloadError> {
    neutral::read_with(payload, |mut input| {
        let path = input.first_of(&["filePath", "path"]);
        let operations = match input.tool {
            tool if listed("bash shell", tool) || (tool == "background_process" && input.has("command")) => {
                input.move_to("workdir");
                input.shell("command")
            }
            "write" => input.write(path, "content"),
            // With no old text, it replaces the whole file.
            "edit" if input.is("oldString", "") => input.write(path, "newString"),
            "edit" => input.replace(path, "oldString", "newString"),
            "multiedit" => input.replacements(path, "edits", "oldString", "newString"),
            "apply_patch" | "patch" => input.patch("patchText"),
            "read" => input.read(path),
            "grep" => input.searches("path", "include"),
            "webfetch" => input.fetch("url"),
            both if both.contains('_') && !listed(own_tools, both) && !listed(BOOKKEEPING, both) => {
                return Ok(input.before_joined(both, "_"));
            }
            _ => return Ok(input.before_other(agent, &[BOOKKEEPING])),
        }?;
        Ok(input.before(operations))
    })
}
