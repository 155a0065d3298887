//! Claude Code.

use handrail_engine::{Action, FileEdit, Operation, Replacement};
use serde_json::{Map, Value, json};

use crate::hook::{Event, PendingCall, Reply};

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
