//! Factory's Droid.

use std::path::PathBuf;

use handrail_base::agents::{DROID, Role, Scope};
use handrail_user_files::user_file;
use serde_json::json;

use super::claude_code;
use crate::client::{HOOK_TIMEOUT_SECONDS, Hooks, Installed, WorkLog};
use crate::hook::{Dialect, Event, Input, PayloadError, call_by_arguments};
use crate::layers::Layers;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    dialect: Some(&Dialect {
        call_key: call_by_arguments,
        ..Dialect::usual(|payload| claude_code::read_with(payload, tool), claude_code::write)
    }),
    hooks: Some(&Hooks {
        key: &[],
        entry: |command, _| json!({"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}),
        obstacle,
        switched_off,
        settings,
        shell_payload: |command| json!({"hook_event_name": "PreToolUse", "tool_name": "Execute", "tool_input": {"command": command}}),
        ..Hooks::usual(&DROID)
    }),
    work_log: WorkLog::of(&[&[r#""type":"tool_use""#, r#""name":"Execute""#]]),
    ..Client::usual(&DROID, "Start a new Droid session.")
};

fn settings(machine: &Machine) -> Vec<PathBuf> {
    let places = [(Scope::Project, Role::Settings), (Scope::User, Role::Hooks), (Scope::User, Role::Settings)];
    places.map(|(scope, role)| machine.files(&DROID, scope, role)).concat()
}

/// An event in hooks.json takes the place of that event in the files that Droid used before.
fn obstacle(machine: &Machine) -> Option<String> {
    let present = user_file::peek(&machine.file(&DROID, Scope::User, Role::Hooks));
    let older = Layers::read(machine, machine.files(&DROID, Scope::User, Role::Settings));
    let is_new = |event: &&str| present.as_ref().is_none_or(|document| document.get(&[event]).is_none());
    let hidden = |event: &str| {
        let (in_settings, at_top) = (["hooks", event], [event]);
        let mut lists = older.values(&in_settings).chain(older.values(&at_top));
        lists.find(|(_, list)| !list.children.is_empty()).map(|(file, _)| file.to_owned())
    };
    let file = ["PreToolUse", "PostToolUse"].into_iter().filter(is_new).find_map(hidden)?;
    Some(format!("Droid would then skip your own hooks in {file}; move them to hooks.json first"))
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let file = all.file_setting(&["hooksDisabled"], true).or(all.file_setting(&["hooks", "hooksDisabled"], true))?;
    Some(format!("{file} sets `hooksDisabled`"))
}

const BOOKKEEPING: &str = "Task TaskOutput TaskStop ToolSearch Skill TodoWrite AskUser ExitSpecMode WaitForScript";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    let operations = match input.tool {
        "Execute" => {
            // The model's own words about the command, which it rewrites on a retry.
            ["summary", "riskLevel", "riskLevelReason"].into_iter().for_each(|name| input.discard(name));
            input.shell("command")
        }
        "Create" => input.write("file_path", "content"),
        "Edit" => input.replace("file_path", "old_str", "new_str"),
        "MultiEdit" => input.replacements("file_path", "changes", "old_str", "new_str"),
        "ApplyPatch" => input.patch("input"),
        "Read" => input.read("file_path"),
        "Grep" => input.searches("path", "glob_pattern"),
        "FetchUrl" => input.fetch("url"),
        both if both.contains("___") => return Ok(input.before_joined(both, "___")),
        _ => return Ok(input.before_other(&DROID, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}
