//! Gemini CLI.

use std::path::PathBuf;

use handrail_engine::Operation;
use handrail_store::processes;
use serde_json::{Value, json};

use crate::client::{Files, HOOK_TIMEOUT_SECONDS, Hooks, Installed, PromptHook, RemoteForm, Servers, system_message};
use crate::hook::{Dialect, Event, Input, McpName, Reply, answer, field, idle, required};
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
        remote: RemoteForm { http_address_key: Some("httpUrl"), needs_type: false, ..RemoteForm::USUAL },
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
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
        prompt: PromptHook { event: "BeforeAgent", timeout: 1200, go_on: None },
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

const DIALECT: Dialect = Dialect {
    read,
    write,
    // There is no call id.
    call_key: |payload| {
        Some(json!(["session_id", "tool_name", "tool_input"].map(|name| payload.get(name))).to_string())
    },
    nudges_afterwards: true,
    has_prompt: |_| !is_headless(),
    borrows_servers: &[],
};
const IDLE_EVENTS: &str = "SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection PreCompress Notification";

fn read(payload: &Value) -> Result<Event, String> {
    match required(payload, "hook_event_name")? {
        "BeforeTool" => {}
        "AfterTool" => return Ok(Event::After),
        other => return Ok(idle(other, IDLE_EVENTS)),
    }
    let mut input = Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"));
    // The rest of `mcp_context` holds the server's arguments with their secrets filled in, and is never read.
    if let Some(context) = payload.get("mcp_context").filter(|context| context.is_object()) {
        let (server, tool) = (required(context, "server_name")?.into(), required(context, "tool_name")?.into());
        return Ok(input.before_mcp(McpName::Exact { server, tool }));
    }
    let operations = match input.tool {
        "run_shell_command" => {
            input.move_to("dir_path");
            input.shell("command")
        }
        "write_file" => input.write("file_path", "content"),
        "replace" => {
            // The model's own words about the edit, which it rewrites on a retry.
            let _ = input.text("instruction");
            input.replace("file_path", "old_string", "new_string")
        }
        "read_file" => input.read("file_path"),
        "read_many_files" => input.reads("include"),
        "grep_search" => input.searches("dir_path", "include_pattern"),
        "web_fetch" if input.has("url") => input.fetches("url"),
        "web_fetch" => input.text("prompt").map(|prompt| addresses_in(&prompt)),
        _ => Ok(Vec::new()),
    }?;
    Ok(input.before(operations))
}

/// Gemini CLI takes each word with `://` in it for an address.
fn addresses_in(prompt: &str) -> Vec<Operation> {
    let words = prompt.split_whitespace().filter(|word| word.contains("://"));
    let bare =
        words.map(|word| word.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end_matches([',', ')', '.']));
    bare.map(|url| Operation::Fetch { url: url.to_owned() }).collect()
}

fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let (decision, reason, context, message) = match reply {
        Reply::Pass { nudge } => (None, None, nudge, warning),
        Reply::Deny(reason) => (Some("deny"), Some(reason), None, warning),
        // Its prompt shows the message, and not the reason.
        Reply::Prompt(question) => {
            (Some("ask"), None, None, Some([question].into_iter().chain(warning).collect::<Vec<_>>().join("\n")))
        }
    };
    let output =
        context.map(|text| json!({"hookEventName": field(payload, "hook_event_name"), "additionalContext": text}));
    answer([
        ("decision", decision.map(Value::from)),
        ("reason", reason.map(Value::from)),
        ("hookSpecificOutput", output),
        ("systemMessage", message.map(Value::from)),
    ])
}

/// With nobody to ask, Gemini CLI answers "ask" by ending the whole run as if it had gone well. Windows does not tell.
fn is_headless() -> bool {
    processes::start_of(processes::parent()).is_some_and(|processes::Start { words, has_terminal }| {
        let has_prompt_flag = words.iter().any(|word| matches!(word.split('=').next(), Some("-p" | "--prompt")));
        words.iter().take(4).any(|word| word.ends_with("/gemini") || word.contains("gemini-cli"))
            && (has_prompt_flag || !has_terminal)
    })
}
