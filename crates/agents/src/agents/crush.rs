//! Crush. It has no hook after a call.

use handrail_base::agents::CRUSH;
use serde_json::{Value, json};

use super::claude_code;
use crate::Client;
use crate::client::{Hooks, Layout, Patience, Servers};
use crate::hook::{Dialect, Event, Input, PayloadError, Reply, renamed};
use crate::launch::Shell;

pub static CLIENT: Client = Client {
    servers: Servers {
        key: &["mcp"],
        complete_entry: |fields| fields.insert(0, ("type", "stdio".into())),
        expands_bare_variables: true,
        // It runs `$(…)` in a header.
        remote: None,
        ..Servers::USUAL
    },
    dialect: Some(&Dialect {
        with_usual_keys: |payload| renamed(payload, &[("event", "hook_event_name")]),
        nudges_afterwards: false,
        ..Dialect::usual(|payload| claude_code::read_with(payload, tool), write)
    }),
    hooks: Some(&Hooks {
        after: &[],
        layout: Layout::Lists,
        patience: Patience::TEN_MINUTES,
        // It has a shell of its own.
        windows_shell: Shell::Posix,
        needs_git_bash: false,
        entry: |command, _| json!({"name": "Handrail", "command": command, "timeout": 600}),
        notice: |text| json!({"context": text}).to_string(),
        shell_payload: |command| json!({"event": "PreToolUse", "tool_name": "bash", "tool_input": {"command": command}}),
        denial: Some(("/decision", "deny")),
        ..Hooks::usual(&CRUSH)
    }),
    ..Client::usual(&CRUSH, "Restart Crush.")
};

const BOOKKEEPING: &str = "agent todos question job_output job_kill crush_info crush_logs list_mcp_resources";

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    if let Some(both) = input.tool.strip_prefix("mcp_") {
        return Ok(input.before_joined(both, "_"));
    }
    let operations = match input.tool {
        "bash" => {
            input.move_to("working_dir");
            input.shell("command")
        }
        "write" => input.write("file_path", "content"),
        "edit" => input.replace("file_path", "old_string", "new_string"),
        "multiedit" => input.replacements("file_path", "edits", "old_string", "new_string"),
        "view" => input.read("file_path"),
        "grep" => input.searches("path", "include"),
        "fetch" | "agentic_fetch" if input.has("url") => input.fetch("url"),
        "download" => Ok([input.fetch("url")?, input.write("file_path", "")?].concat()),
        _ => return Ok(input.before_other(&CRUSH, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}

fn write(_: &Value, reply: Reply, _: Option<String>) -> Option<Value> {
    match reply {
        Reply::Pass { nudge } => nudge.map(|nudge| json!({"context": nudge})),
        Reply::Deny(reason) | Reply::Prompt(reason) => Some(json!({"decision": "deny", "reason": reason})),
    }
}
