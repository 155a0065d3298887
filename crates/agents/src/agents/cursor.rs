//! Cursor.

use handrail_base::agents::CURSOR;
use serde_json::{Value, json};

use crate::Client;
use crate::client::{CommandForm, HOOK_TIMEOUT_SECONDS, Hooks, Layout, PromptHook, RemoteForm, Servers};
use crate::hook::{Dialect, Event, Input, Likeness, McpName, PayloadError, Reply, answer, field, has, idle, required};

pub static CLIENT: Client = Client {
    reads_comments: true,
    servers: Servers {
        command: CommandForm::ProgramOrLine,
        remote: Some(RemoteForm { needs_type: false, variable_prefix: "env:", ..RemoteForm::USUAL }),
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        // Only the first two can leave a call to Cursor's own prompt, so the third leaves their tools to them.
        before: &[
            ("beforeShellExecution", None),
            ("beforeMCPExecution", None),
            ("preToolUse", Some("^(?!Shell$|MCP:).*")),
        ],
        after: &["postToolUse", "postToolUseFailure"],
        layout: Layout::Lists,
        versioned: true,
        fail_closed: Some(|| ("failClosed", true.into())),
        entry: |command, _| json!({"command": command, "timeout": HOOK_TIMEOUT_SECONDS}),
        notice: |text| json!({"permission": "allow", "user_message": text}).to_string(),
        shell_payload: |command| json!({"hook_event_name": "beforeShellExecution", "cursor_version": "", "command": command}),
        denial: Some(("/permission", "deny")),
        prompt: Some(PromptHook { event: "beforeSubmitPrompt", timeout: 1, go_on: Some(r#"{"continue":true}"#) }),
        ..Hooks::usual(&CURSOR)
    }),
    ..Client::usual(&CURSOR, "Restart Cursor.")
};

const DIALECT: Dialect = Dialect {
    likeness: |payload| Likeness::of(has(payload, "cursor_version") || has(payload, "workspace_roots"), false),
    // The events before and after a call share nothing finer.
    call_key: |payload| field(payload, "conversation_id").map(String::from),
    nudges_afterwards: true,
    has_prompt: |payload| {
        matches!(field(payload, "hook_event_name"), Some("beforeShellExecution" | "beforeMCPExecution"))
    },
    borrows_hooks: &[super::claude_code::ID],
    may_be_borrowed: true,
    ..Dialect::usual(read, write)
};
const IDLE_EVENTS: &str = "sessionStart sessionEnd beforeSubmitPrompt afterShellExecution afterMCPExecution \
                           afterFileEdit afterAgentResponse afterAgentThought subagentStart subagentStop preCompact \
                           stop beforeTabFileRead afterTabFileEdit";
const BOOKKEEPING: &str =
    "Task TodoWrite AskQuestion SwitchMode CreatePlan UpdateCurrentStep Await AwaitShell ReadLints ListMcpResources";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    let event = required(payload, "hook_event_name")?;
    let mut input = match event {
        "preToolUse" | "beforeMCPExecution" => {
            Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"))
        }
        "beforeShellExecution" => Input::new(payload, "Shell", Some(&json!({"command": payload.get("command")}))),
        "beforeReadFile" => Input::new(payload, "Read", Some(&json!({"file_path": payload.get("file_path")}))),
        "postToolUse" | "postToolUseFailure" => return Ok(Event::After),
        other => return Ok(idle(other, IDLE_EVENTS)),
    };
    // The user's hook runs in ~/.cursor, and file tools name no folder.
    input.started_in = payload.pointer("/workspace_roots/0").and_then(Value::as_str).map(folder);
    input.cwd = input.cwd.as_deref().map(folder).or(input.started_in.clone());
    let tool = if event == "beforeMCPExecution" { Some(input.tool) } else { input.tool.strip_prefix("MCP:") };
    if let Some(tool) = tool {
        let server = field(payload, "mcp_server_name").unwrap_or_default().to_owned();
        return Ok(input.before_mcp(McpName::Exact { server, tool: tool.to_owned() }));
    }
    let path = if input.has("path") { "path" } else { "file_path" };
    let operations = match input.tool {
        "Shell" => {
            input.move_to("working_directory");
            input.shell("command")
        }
        "Write" if input.has("content") => input.write(path, "content"),
        "Write" if input.has("contents") => input.write(path, "contents"),
        "Write" | "StrReplace" | "Edit" => input.replace(path, "old_string", "new_string"),
        "Delete" => input.delete(path),
        "Read" => input.read(path),
        "Grep" => input.searches(path, "glob"),
        "WebFetch" => input.fetches("url"),
        "EditNotebook" if input.has("target_notebook") => input.replace("target_notebook", "old_string", "new_string"),
        _ => return Ok(input.before_other(&CURSOR, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}

/// On Windows a folder comes as `/C:/Users/…`.
fn folder(path: &str) -> String {
    path.strip_prefix('/').filter(|rest| rest.get(1..3) == Some(":/")).unwrap_or(path).to_owned()
}

/// Cursor blocks a call unless the answer fits its schema, and "allow" is the only documented way to let one pass.
fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let (permission, reason) = match (field(payload, "hook_event_name").unwrap_or_default(), reply) {
        ("postToolUse" | "postToolUseFailure", Reply::Pass { nudge }) => {
            return answer([("additional_context", nudge.map(Value::from))]).or(Some(json!({})));
        }
        ("beforeSubmitPrompt", _) => return Some(json!({"continue": true})),
        (_, Reply::Pass { .. }) => ("allow", None),
        (_, Reply::Deny(reason)) => ("deny", Some(reason)),
        (_, Reply::Prompt(question)) => ("ask", Some(question)),
    };
    let shown =
        [reason.clone(), warning].into_iter().flatten().reduce(|reason, warning| format!("{reason}\n{warning}"));
    answer([
        ("permission", Some(permission.into())),
        ("user_message", shown.map(Value::from)),
        ("agent_message", reason.map(Value::from)),
    ])
}
