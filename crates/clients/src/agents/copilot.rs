//! Copilot CLI. VS Code reads its hook files too.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::claude_code;
use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, Servers, system_message};
use crate::launch::{HookLine, Shell};
use crate::machine::{entries, within};
use crate::{Client, Machine, user_file};

pub static CLIENT: Client = Client {
    id: "copilot",
    name: "Copilot CLI",
    tried: true,
    restart: "Start a new Copilot CLI session.",
    files,
    reads_comments: false,
    servers: Servers {
        project_file: Some(".github/mcp.json"),
        call_timeout: Some(180),
        timeout_key: Some(("timeout", 1000)),
        expands_bare_variables: true,
        ..Servers::USUAL
    },
    hooks: Some(&HOOKS),
};

/// The spelling that both Copilot CLI and VS Code take, so that one entry serves both.
pub(super) const HOOKS: Hooks = Hooks {
    agent: "copilot",
    user_file: |machine| within(&folder(machine), HOOK_FILE),
    project_file: ".github/hooks/handrail.json",
    events: &[("PreToolUse", None)],
    grouped: false,
    versioned: true,
    windows_shell: Shell::PowerShell,
    blocks_if_absent: true,
    entry,
    notice: system_message,
    switched_off,
    shell_payload: |command| json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_name": "Bash", "tool_input": {"command": command}}),
    denial: claude_code::DENIAL,
};
pub(super) const HOOK_FILE: &str = "hooks/handrail.json";

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("COPILOT_HOME", ".copilot")
}

fn files(machine: &Machine) -> Files {
    let folder = folder(machine);
    let is_made_for_vscode =
        entries(&folder) == [folder.join("hooks")] && entries(&folder.join("hooks")) == [within(&folder, HOOK_FILE)];
    Files {
        installed: (folder.is_dir() && !is_made_for_vscode) || machine.has_program("copilot"),
        servers: vec![folder.join("mcp-config.json")],
    }
}

fn entry(command: String, line: &HookLine) -> Value {
    if line.program.is_some() {
        return json!({"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS});
    }
    let windows = line.spell(Shell::PowerShell, true, system_message);
    json!({"type": "command", "command": command, "powershell": windows, "windows": windows, "timeout": HOOK_TIMEOUT_SECONDS})
}

fn switched_off(machine: &Machine, hook: &Installed) -> Option<String> {
    let settings = ["settings.json", "config.json"].map(|file| folder(machine).join(file));
    let path = settings.into_iter().chain([hook.path.to_owned()]).find(|path| {
        user_file::peek(path).and_then(|document| document.get(&["disableAllHooks"])?.flag()) == Some(true)
    })?;
    Some(format!("{} sets `disableAllHooks`", machine.short(&path)))
}
