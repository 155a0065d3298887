//! Claude Code.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, PromptHook, STATUS_LINE, Servers, system_message};
use crate::hook::{Dialect, Event, Input, McpName, Reply, answer, field, idle, required};
use crate::launch::{HookLine, Shell};
use crate::machine::within;
use crate::{Client, Machine, Os, user_file};

pub const ID: &str = "claude-code";

pub static CLIENT: Client = Client {
    id: ID,
    name: "Claude Code",
    tried: true,
    restart: "Start a new Claude Code session.",
    files,
    reads_comments: false,
    servers: Servers {
        project_file: Some(".mcp.json"),
        projects_key: Some("projects"),
        // Then the call becomes a background task, and the model carries on without its result.
        call_timeout: Some(120),
        timeout_key: Some(("timeout", 1000)),
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        agent: ID,
        user_file: |machine| folder(machine).join("settings.json"),
        project_file: ".claude/settings.json",
        events: EVENTS,
        grouped: true,
        versioned: false,
        windows_shell: Shell::Posix,
        blocks_if_absent: false,
        entry,
        notice: system_message,
        switched_off,
        shell_payload,
        denial: DENIAL,
        prompt: PromptHook::USUAL,
    }),
};

/// The second hands over the guard's and the judge's nudges, and sees the output that taint remembers.
pub(super) const EVENTS: &[(&str, Option<&str>)] = &[("PreToolUse", None), ("PostToolUse", Some(CHECKED_TOOLS))];
/// Claude Code's and Codex's.
pub(crate) const CHECKED_TOOLS: &str =
    "^(mcp__.*|Bash|PowerShell|Monitor|WebFetch|WebSearch|Read|Grep|Write|Edit|NotebookEdit|apply_patch|view_image)$";
pub(super) const DENIAL: &str = "/hookSpecificOutput/permissionDecision";

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", ".claude")
}

fn files(machine: &Machine) -> Files {
    let state = machine.variable("CLAUDE_CONFIG_DIR").unwrap_or(machine.home.user().to_owned()).join(".claude.json");
    Files { installed: folder(machine).is_dir() || machine.has_program("claude"), servers: vec![state] }
}

pub(super) fn entry(command: String, _: &HookLine) -> Value {
    json!({"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS, "statusMessage": STATUS_LINE})
}

pub(super) fn shell_payload(command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}})
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let managed = PathBuf::from(match machine.os {
        Os::Linux => "/etc/claude-code/managed-settings.json",
        Os::Mac => "/Library/Application Support/ClaudeCode/managed-settings.json",
        Os::Windows => r"C:\Program Files\ClaudeCode\managed-settings.json",
    });
    let in_project = [".claude/settings.local.json", ".claude/settings.json"]
        .into_iter()
        .filter_map(|file| Some(within(machine.project.as_ref()?, file)));
    let strongest_first =
        [managed.clone()].into_iter().chain(in_project).chain([folder(machine).join("settings.json")]);
    let setting = |key: &'static str, path: PathBuf| {
        let is_on = user_file::peek(&path)?.get(&[key])?.flag()?;
        Some(is_on.then(|| format!("{} sets `{key}`", machine.short(&path))))
    };
    let only_managed = setting("allowManagedHooksOnly", managed).flatten();
    only_managed.or_else(|| strongest_first.into_iter().find_map(|path| setting("disableAllHooks", path))?)
}

const DIALECT: Dialect = Dialect {
    read,
    write,
    call_key,
    nudges_afterwards: false,
    has_prompt: |payload| PROMPTING_MODES.contains(&field(payload, "permission_mode").unwrap_or("default")),
    borrows_servers: &[],
};
/// The modes in which a hook's "ask" is known to reach a person or else block the call.
const PROMPTING_MODES: &[&str] = &["default", "manual", "acceptEdits", "plan", "auto", "dontAsk"];
const IDLE_EVENTS: &str = "SessionStart SessionEnd UserPromptSubmit PermissionRequest PermissionDenied Notification \
                           Stop SubagentStart SubagentStop PreCompact PostCompact";

fn read(payload: &Value) -> Result<Event, String> {
    read_with(payload, |mut input| {
        if let Some(both) = input.tool.strip_prefix("mcp__") {
            let name = mcp_name(both, payload.pointer("/mcp_server/name").and_then(Value::as_str));
            return Ok(input.before_mcp(name));
        }
        let operations = match input.tool {
            "Bash" | "PowerShell" => input.shell("command"),
            "Monitor" if input.has("command") => input.shell("command"),
            "Read" => input.read("file_path"),
            "Grep" => input.searches("path", "glob"),
            "WebFetch" => input.fetches("url"),
            "Write" => input.write("file_path", "content"),
            "Edit" => input.replace("file_path", "old_string", "new_string"),
            "NotebookEdit" => input.insert("notebook_path", "new_source"),
            _ => Ok(Vec::new()),
        }?;
        Ok(input.before(operations))
    })
}

/// The server's part of `both` is its name letter for letter, with some letters replaced.
fn mcp_name(both: &str, server: Option<&str>) -> McpName {
    let Some(server) = server else { return McpName::Joined { both: both.to_owned(), separator: "__" } };
    let after_name = both.get(server.len()..).and_then(|rest| rest.strip_prefix("__"));
    let tool = after_name.or(both.split_once("__").map(|(_, tool)| tool)).unwrap_or(both);
    McpName::Exact { server: server.to_owned(), tool: tool.to_owned() }
}

/// The events that other agents took over from Claude Code. `tool` reads a call that is about to run.
pub(super) fn read_with(payload: &Value, tool: impl FnOnce(Input) -> Result<Event, String>) -> Result<Event, String> {
    match required(payload, "hook_event_name")? {
        "PreToolUse" => tool(Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"))),
        "PostToolUse" | "PostToolUseFailure" => Ok(Event::After),
        other => Ok(idle(other, IDLE_EVENTS)),
    }
}

/// The guard finds the same id in the call's `_meta`.
pub(super) fn call_key(payload: &Value) -> Option<String> {
    field(payload, "tool_use_id").map(String::from)
}

/// Codex discards an answer with any key more than these.
pub(super) fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let event = field(payload, "hook_event_name").unwrap_or("PreToolUse");
    let decide = |decision: &str, reason: String| json!({"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason});
    let output = match reply {
        Reply::Pass { nudge } => nudge.map(|nudge| json!({"hookEventName": event, "additionalContext": nudge})),
        Reply::Deny(reason) => Some(decide("deny", reason)),
        Reply::Prompt(reason) => Some(decide("ask", reason)),
    };
    answer([("hookSpecificOutput", output), ("systemMessage", warning.map(Value::from))])
}
