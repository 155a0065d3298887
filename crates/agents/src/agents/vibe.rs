//! Mistral Vibe.

use std::path::PathBuf;

use handrail_base::agents::{Role, Scope, VIBE};
use handrail_base::document::item_named;
use serde_json::{Value, json};

use crate::client::{CommandForm, HOOK_TIMEOUT_SECONDS, Hooks, Installed, Layout, Servers, WorkLog};
use crate::hook::{Dialect, Event, Input, PayloadError, Reply, answer, idle, required};
use crate::layers::Layers;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    tried: true,
    hides_inner_refusals: true,
    needs_hook_for_nudges: true,
    servers: Servers {
        key: &["mcp_servers"],
        is_list: true,
        command: CommandForm::ListOrLine,
        complete_entry: |fields| fields.insert(0, ("transport", "stdio".into())),
        timeout_key: Some(("tool_timeout_sec", 1)),
        remote: None,
        ..Servers::USUAL
    },
    dialect: Some(&Dialect::usual(read, write)),
    hooks: Some(&Hooks {
        before: &[("pre_tool", None)],
        after: &["post_tool"],
        layout: Layout::Tables { event_key: "type", has_names: true },
        fail_closed: Some(|| ("strict", true.into())),
        entry: |command, _| json!({"command": command, "timeout": HOOK_TIMEOUT_SECONDS}),
        notice: |text| json!({"system_message": text}).to_string(),
        switched_off,
        settings,
        shell_payload: |command| json!({"hook_event_name": "pre_tool", "tool_name": "file_system.bash", "tool_input": {"command": command}}),
        denial: Some(("/decision", "deny")),
        ..Hooks::usual(&VIBE)
    }),
    work_log: Some(WorkLog { marks: &[&[r#""toolName":"file_system.bash""#]], time_after: r#""createdAt":"# }),
    ..Client::usual(&VIBE, "Start a new Vibe session.")
};

fn settings(machine: &Machine) -> Vec<PathBuf> {
    machine.files(&VIBE, Scope::Project, Role::Settings)
}

fn switched_off(machine: &Machine, installed: &Installed) -> Option<String> {
    let name = installed.name()?;
    let projects = Layers::read(machine, settings(machine).into_iter().filter(|file| file != installed.path));
    let (file, _) = projects.values(&["hooks", &item_named(name)]).next()?;
    Some(format!("{file} has a hook called `{name}`, which Vibe runs in its place"))
}

/// `run_typescript` only calls other tools, and each of those calls comes to the hook.
const BOOKKEEPING: &str = "run_typescript search_tool_functions self.wait self.sleep skill.read process.output \
    process.list process.stop subagent.spawn subagent.wait subagent.list subagent.stop subagent.interrupt \
    subagent.send_message ui.ask_user_question vibe.todo vibe.unified_harness_scratchpad todo task skill";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    match required(payload, "hook_event_name")? {
        "pre_tool" => {}
        "post_tool" => return Ok(Event::After),
        other => return Ok(idle(other, "post_agent")),
    }
    let mut input = Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"));
    if let Some(both) = input.tool.strip_prefix("mcp_") {
        return Ok(input.before_joined(both, "."));
    }
    let path = input.first_of(&["file_path", "path"]);
    let operations = match input.tool.trim_start_matches("file_system.") {
        "bash" | "process.start" => {
            input.move_to("cwd");
            input.export("env", "command");
            input.shell("command")
        }
        // What is typed into a running program may be a shell's next command.
        "process.write" if input.has("text") => input.shell("text"),
        "write_file" => input.write(path, "content"),
        "search_replace" | "edit" if input.has("old_string") => input.replace(path, "old_string", "new_string"),
        "search_replace" => input.replacements(path, "content", "old_str", "new_str"),
        "read_file" => input.read(path),
        "web_fetch" | "connector_web_search.open_url" => input.fetch("url"),
        _ => return Ok(input.before_other(&VIBE, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}

fn write(_: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let (reason, context) = match reply {
        Reply::Pass { nudge } => (None, nudge),
        Reply::Deny(reason) | Reply::Prompt(reason) => (Some(reason), None),
    };
    answer([
        ("decision", reason.is_some().then(|| "deny".into())),
        ("reason", reason.map(Value::from)),
        ("hook_specific_output", context.map(|text| json!({"additional_context": text}))),
        ("system_message", warning.map(Value::from)),
    ])
}
