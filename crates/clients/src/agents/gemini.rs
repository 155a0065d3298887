//! Gemini CLI.

use std::path::PathBuf;

use serde_json::json;

use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, Servers, system_message};
use crate::launch::Shell;
use crate::machine::within;
use crate::{Client, Machine, user_file};

const PROJECT_FILE: &str = ".gemini/settings.json";
/// Gemini CLI shows it while the hook runs.
const HOOK_NAME: &str = "Handrail";

pub static CLIENT: Client = Client {
    id: "gemini",
    name: "Gemini CLI",
    tried: true,
    restart: "Start a new Gemini CLI session.",
    files: |machine| Files {
        installed: folder(machine).is_dir() || machine.has_program("gemini"),
        servers: vec![settings(machine)],
    },
    reads_comments: true,
    servers: Servers {
        project_file: Some(PROJECT_FILE),
        call_timeout: Some(600),
        timeout_key: Some(("timeout", 1000)),
        expands_bare_variables: true,
        ..Servers::USUAL
    },
    hooks: Some(&Hooks {
        agent: "gemini",
        user_file: settings,
        project_file: PROJECT_FILE,
        // Only the second can tell the model anything about a call that runs.
        events: &[("BeforeTool", None), ("AfterTool", None)],
        grouped: true,
        versioned: false,
        windows_shell: Shell::PowerShell,
        blocks_if_absent: true,
        entry: |command, _| json!({"name": HOOK_NAME, "type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS * 1000}),
        notice: system_message,
        switched_off,
        shell_payload: |command| json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": command}}),
        denial: "/decision",
    }),
};

fn folder(machine: &Machine) -> PathBuf {
    machine.variable("GEMINI_CLI_HOME").unwrap_or(machine.home.user().to_owned()).join(".gemini")
}

fn settings(machine: &Machine) -> PathBuf {
    folder(machine).join("settings.json")
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let in_project = machine.project.iter().map(|project| within(project, PROJECT_FILE));
    in_project.chain([settings(machine)]).find_map(|path| {
        let document = user_file::peek(&path)?;
        let config = document.get(&["hooksConfig"])?;
        if config.get("enabled").and_then(|node| node.flag()) == Some(false) {
            return Some(format!("{} sets `hooksConfig.enabled` to false", machine.short(&path)));
        }
        let is_listed = config.get("disabled")?.lists(HOOK_NAME);
        is_listed.then(|| format!("{} lists it under `hooksConfig.disabled`", machine.short(&path)))
    })
}
