//! Copilot CLI. VS Code reads its hook files too.

use std::path::PathBuf;

use handrail_engine::Operation;
use serde_json::{Value, json};

use super::{claude_code, vscode};
use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, PromptHook, Servers, system_message};
use crate::hook::{Dialect, Event, Input, McpName, Reply, field};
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
    dialect: Some(&DIALECT),
    hooks: Some(&HOOKS),
};

/// The spelling that both Copilot CLI and VS Code take, so that one entry serves both.
pub(super) const HOOKS: Hooks = Hooks {
    agent: "copilot",
    user_file: |machine| within(&folder(machine), HOOK_FILE),
    project_file: ".github/hooks/handrail.json",
    events: &[("PreToolUse", None), ("PostToolUse", None)],
    grouped: false,
    versioned: true,
    windows_shell: Shell::PowerShell,
    blocks_if_absent: true,
    entry,
    notice: system_message,
    switched_off,
    shell_payload: |command| json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_name": "Bash", "tool_input": {"command": command}}),
    denial: claude_code::DENIAL,
    prompt: PromptHook::USUAL,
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

const DIALECT: Dialect = Dialect {
    read,
    write,
    call_key: |_| None,
    nudges_afterwards: false,
    has_prompt: |_| true,
    borrows_servers: &[claude_code::ID],
};

/// An entry under a PascalCase event gets Claude Code's payload, and one under a camelCase event gets Copilot's own.
pub(super) fn read(payload: &Value) -> Result<Event, String> {
    if payload.get("hook_event_name").is_some() {
        return claude_code::read_with(payload, |input| tool(input, payload.get("tool_use_id").is_some()));
    }
    match field(payload, "toolName") {
        Some(_) if payload.get("toolResult").is_some() || payload.get("error").is_some() => Ok(Event::After),
        Some(name) => tool(Input::new(payload, name, payload.get("toolArgs")), false),
        None if payload.get("sessionId").is_some() => Ok(Event::Other),
        None => Err("the payload has neither hook_event_name nor toolName".to_owned()),
    }
}

/// VS Code's tools count here too, so that no call goes unchecked if one sender is taken for the other.
fn tool(mut input: Input, is_vscode: bool) -> Result<Event, String> {
    let joined = |both: &str, separator| McpName::Joined { both: both.to_owned(), separator };
    let name = input.tool;
    // In Copilot CLI, `mcp_` is the start of a server's own name.
    let after_prefix = name.strip_prefix("mcp_").filter(|_| is_vscode || !name.contains('-'));
    match (own_tool(&mut input).or_else(|| vscode::tool(&mut input)), after_prefix) {
        (Some(operations), _) => Ok(input.before(operations?)),
        (None, Some(both)) => Ok(input.before_mcp(joined(both, "_"))),
        // No tool of its own has a dash.
        (None, None) if name.contains('-') => Ok(input.before_mcp(joined(name, "-"))),
        (None, None) => Ok(Event::Other),
    }
}

fn own_tool(input: &mut Input) -> Option<Result<Vec<Operation>, String>> {
    Some(match input.tool {
        "bash" | "Bash" | "powershell" => input.shell("command"),
        "write_bash" | "write_powershell" if input.has("input") => input.shell("input"),
        "apply_patch" | "Edit" if input.is_bare() || input.has("input") => input.patch("input"),
        "create" | "Write" => input.write("path", "file_text"),
        "str_replace_editor" | "Edit" if input.has("file_text") => input.write("path", "file_text"),
        "str_replace_editor" | "Edit" if !input.has("old_str") && !input.has("new_str") => input.read("path"),
        "edit" | "str_replace_editor" | "Edit" => input.replace("path", "old_str", "new_str"),
        "view" | "Read" => input.read("path"),
        "grep" | "rg" | "Grep" if input.has("path") => input.searches("path", "glob"),
        "grep" | "rg" | "Grep" => input.searches("paths", "glob"),
        "web_fetch" | "WebFetch" => input.fetches("url"),
        _ => return None,
    })
}

/// Both forms at once, which works under either spelling of the event.
fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let mut answer = claude_code::write(payload, reply, warning)?;
    let nested = answer.get("hookSpecificOutput").and_then(Value::as_object).cloned().unwrap_or_default();
    answer.as_object_mut()?.extend(nested.into_iter().filter(|(key, _)| key != "hookEventName"));
    Some(answer)
}
