//! Windsurf, now Devin Desktop. The hooks are those of its Cascade agent, which takes no text about a call that passes.

use std::time::Duration;

use handrail_base::agents::WINDSURF;
use serde_json::{Value, json};

use crate::Client;
use crate::client::{Hooks, Layout, Patience, RemoteForm, Servers};
use crate::hook::{Dialect, Event, Input, McpName, PayloadError, call_by_arguments, field, renamed, required};
use crate::launch::{HookLine, IfAbsent, Shell};

pub static CLIENT: Client = Client {
    servers: Servers {
        remote: Some(RemoteForm {
            address_key: "serverUrl",
            needs_type: false,
            variable_prefix: "env:",
            ..RemoteForm::USUAL
        }),
        ..Servers::USUAL
    },
    dialect: Some(&Dialect {
        with_usual_keys,
        refuses_by_exit_code: true,
        call_key: call_by_arguments,
        nudges_afterwards: false,
        ..Dialect::usual(read, |_, _, _| None)
    }),
    hooks: Some(&Hooks {
        before: &[
            ("pre_run_command", None),
            ("pre_write_code", None),
            ("pre_read_code", None),
            ("pre_mcp_tool_use", None),
        ],
        after: &["post_run_command", "post_write_code", "post_mcp_tool_use"],
        layout: Layout::Lists,
        // It documents no limit, so this keeps under the shortest that is usual.
        patience: Patience { ask: Duration::from_secs(25), deadline: Some(Duration::from_secs(28)) },
        // Each entry has a line for PowerShell too.
        windows_shell: Shell::Posix,
        needs_git_bash: false,
        entry,
        notice: str::to_owned,
        shell_payload: |command| json!({"agent_action_name": "pre_run_command", "tool_info": {"command_line": command}}),
        denial: None,
        ..Hooks::usual(&WINDSURF)
    }),
    ..Client::usual(&WINDSURF, "Restart Windsurf (Devin Desktop).")
};

fn entry(command: String, line: &HookLine) -> Value {
    // Only this form hands the hook's exit code on.
    let powershell = line.spell(Shell::PowerShell, &IfAbsent::Refuse("The Handrail program is missing.".to_owned()));
    match line.program.as_ref().is_some_and(|program| program.ends_with(".exe")) {
        true => json!({"command": command, "powershell": powershell}),
        false => json!({"command": command}),
    }
}

/// Its events are its tools.
fn with_usual_keys(payload: Value) -> Value {
    let mut payload = renamed(payload, &[("tool_info", "tool_input"), ("trajectory_id", "session_id")]);
    let mut take = |name: &str| payload.get_mut("tool_input")?.as_object_mut()?.remove(name);
    let (cwd, output) = (take("cwd"), take("mcp_result"));
    let (moment, tool) = field(&payload, "agent_action_name").and_then(|event| event.split_once('_')).unzip();
    let usual = [
        ("hook_event_name", json!(moment.map(|moment| if moment == "pre" { "before" } else { "after" }))),
        ("tool_name", json!(tool)),
        ("tool_response", json!(output)),
        ("cwd", json!(cwd.as_ref().or(payload.get("cwd")))),
    ];
    if let Some(fields) = payload.as_object_mut() {
        fields.extend(usual.map(|(key, value)| (key.to_owned(), value)));
    }
    payload
}

fn read(payload: &Value) -> Result<Event, PayloadError> {
    crate::hook::neutral::read_with(payload, |mut input| {
        let operations = match input.tool {
            "run_command" => input.shell("command_line"),
            "write_code" => input.replacements("file_path", "edits", "old_string", "new_string"),
            "read_code" => input.read("file_path"),
            "mcp_tool_use" => {
                let call = payload.get("tool_input").unwrap_or(&Value::Null);
                let (server, tool) = (required(call, "mcp_server_name")?, required(call, "mcp_tool_name")?);
                let name = McpName::Exact { server: server.to_owned(), tool: tool.to_owned() };
                return Ok(Input::new(payload, tool, call.get("mcp_tool_arguments")).before_mcp(name));
            }
            "user_prompt" => return Ok(Event::Other),
            _ => return Ok(input.before_other(&WINDSURF, &[])),
        }?;
        Ok(input.before(operations))
    })
}
