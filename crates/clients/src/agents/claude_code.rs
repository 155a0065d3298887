//! Claude Code.

use std::path::PathBuf;

use handrail_engine::{Action, FileEdit, Operation, Replacement};
use serde_json::{Map, Value, json};

use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, STATUS_LINE, Servers, system_message};
use crate::hook::{Event, PendingCall, Reply};
use crate::launch::{HookLine, Shell};
use crate::machine::within;
use crate::{Client, Machine, Os, user_file};

pub static CLIENT: Client = Client {
    id: "claude-code",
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
    hooks: Some(&Hooks {
        agent: "claude-code",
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
    }),
};

/// The second only hands over the guard's nudges.
pub(super) const EVENTS: &[(&str, Option<&str>)] = &[("PreToolUse", None), ("PostToolUse", Some("mcp__.*"))];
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

pub const ID: &str = "claude-code";
/// The modes in which a hook's "ask" is known to reach a person or else block the call.
const PROMPTING_MODES: &[&str] = &["default", "manual", "acceptEdits", "plan"];

/// An error says why a payload that should hold an action does not.
pub fn read_event(payload: &Value) -> Result<Event, String> {
    let field = |name: &str| payload.get(name).and_then(Value::as_str);
    if field("hook_event_name").ok_or("the payload has no hook_event_name")? != "PreToolUse" {
        return Ok(Event::Other);
    }
    let tool = field("tool_name").ok_or("the payload has no tool_name")?;
    let mut input = payload.get("tool_input").and_then(Value::as_object).cloned().unwrap_or_default();
    let Some(operation) = take_operation(tool, &mut input)? else { return Ok(Event::Other) };
    // Codex sends the same shape, with a `turn_id`, and runs a call that is answered with "ask".
    let can_prompt =
        field("turn_id").is_none() && PROMPTING_MODES.contains(&field("permission_mode").unwrap_or("default"));
    let action = Action { operation, cwd: field("cwd").map(String::from) };
    Ok(Event::Before(Box::new(PendingCall { action, options: Value::Object(input), can_prompt })))
}

/// Moves what the action is made of out of `input`, and leaves the options.
fn take_operation(tool: &str, input: &mut Map<String, Value>) -> Result<Option<Operation>, String> {
    if matches!(tool, "Bash" | "PowerShell") {
        input.remove("description");
    }
    let mut take = |name: &str| match input.remove(name) {
        Some(Value::String(text)) => Ok(text),
        _ => Err(format!("the {tool} call has no {name}")),
    };
    let edit = |path, replace| Operation::Edit(FileEdit { path, replace, ..FileEdit::default() });
    Ok(Some(match tool {
        "Bash" | "PowerShell" => Operation::Shell { command: take("command")? },
        "Read" => Operation::Read { path: take("file_path")? },
        "WebFetch" => Operation::Fetch { url: take("url")? },
        "Write" => Operation::Edit(FileEdit {
            path: take("file_path")?,
            content: Some(take("content")?),
            ..FileEdit::default()
        }),
        "Edit" => edit(take("file_path")?, vec![Replacement { old: take("old_string")?, new: take("new_string")? }]),
        "NotebookEdit" => {
            let new = take("new_source").unwrap_or_default();
            edit(take("notebook_path")?, vec![Replacement { old: String::new(), new }])
        }
        // It prints the lines that it finds, so it reads the file that it is pointed at.
        "Grep" => match take("path") {
            Ok(path) => Operation::Read { path },
            Err(_) => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

/// `None` when there is nothing to say. The warning reaches only the user.
pub fn write_reply(reply: Reply, warning: Option<String>) -> Option<Value> {
    let decide = |decision: &str, reason: String| json!({"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason});
    let output = match reply {
        Reply::Pass { nudge } => nudge.map(|nudge| json!({"hookEventName": "PreToolUse", "additionalContext": nudge})),
        Reply::Deny(reason) => Some(decide("deny", reason)),
        Reply::Prompt(reason) => Some(decide("ask", reason)),
    };
    let fields = [("hookSpecificOutput", output), ("systemMessage", warning.map(Value::from))];
    let answer: Map<_, _> = fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    (!answer.is_empty()).then_some(Value::Object(answer))
}
