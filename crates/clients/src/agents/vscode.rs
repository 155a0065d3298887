//! VS Code with Copilot.

use std::path::PathBuf;

use serde_json::json;

use super::copilot;
use crate::client::{Files, Hooks, Installed, Servers};
use crate::machine::{entries, within};
use crate::{Client, Machine, user_file};

pub static CLIENT: Client = Client {
    id: "vscode",
    name: "VS Code",
    tried: false,
    restart: "Reload VS Code's window.",
    files,
    reads_comments: true,
    servers: Servers {
        key: "servers",
        project_file: Some(".vscode/mcp.json"),
        // The limit of its "Copilot" sessions, which run on Copilot CLI's engine.
        call_timeout: Some(180),
        ..Servers::USUAL
    },
    hooks: Some(&Hooks {
        user_file: |machine| within(&machine.in_home(".copilot"), copilot::HOOK_FILE),
        switched_off,
        shell_payload: |command| {
            json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_use_id": "proof",
                   "tool_name": "run_in_terminal", "tool_input": {"command": command}})
        },
        ..copilot::HOOKS
    }),
};

fn user_folders(machine: &Machine) -> Vec<PathBuf> {
    let editions = ["Code", "Code - Insiders"].map(|edition| machine.app_settings().join(edition));
    let portable = machine.variable("VSCODE_PORTABLE").map(|folder| folder.join("user-data"));
    portable.into_iter().chain(editions).map(|folder| folder.join("User")).filter(|folder| folder.is_dir()).collect()
}

fn files(machine: &Machine) -> Files {
    let folders = user_folders(machine);
    let profiles = folders.iter().flat_map(|folder| [vec![folder.clone()], entries(&folder.join("profiles"))].concat());
    Files { installed: !folders.is_empty(), servers: profiles.map(|profile| profile.join("mcp.json")).collect() }
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let is_off = |path: &PathBuf| {
        user_file::peek(path).and_then(|document| document.get(&["chat.useHooks"])?.flag()) == Some(false)
    };
    let path = user_folders(machine).into_iter().map(|folder| folder.join("settings.json")).find(is_off)?;
    Some(format!("{} sets `chat.useHooks` to false", machine.short(&path)))
}
