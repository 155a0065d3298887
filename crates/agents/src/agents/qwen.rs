//! Qwen Code. Its entries and answers are Claude Code's, and its tools and servers Gemini CLI's.

use std::path::PathBuf;
use std::time::Duration;

use handrail_base::agents::{QWEN, Role, Scope};
use serde_json::{Value, json};

use super::{claude_code, gemini};
use crate::client::{Hooks, Installed, Patience, PromptHook, STATUS_LINE, WorkLog};
use crate::hook::{Dialect, Event, Input, PayloadError};
use crate::layers::Layers;
use crate::{Client, Machine};

const SYSTEM_SETTINGS: &str = "QWEN_CODE_SYSTEM_SETTINGS_PATH";
const HOOK_NAME: &str = "Handrail";
/// Some versions run the call after 60 seconds, whatever the entry says. Others read 1000 or more as milliseconds.
const TIMEOUT_SECONDS: u64 = 58;

pub static CLIENT: Client = Client {
    tried: true,
    variables: &[SYSTEM_SETTINGS],
    reads_comments: true,
    servers: gemini::SERVERS,
    dialect: Some(&Dialect::usual(read, claude_code::write)),
    hooks: Some(&Hooks {
        after: &["PostToolUse", "PostToolUseFailure"],
        patience: Patience { ask: Duration::from_secs(50), deadline: Some(Duration::from_secs(55)) },
        fail_closed: Some(claude_code::block_on_failure),
        entry: |command, _| json!({"name": HOOK_NAME, "type": "command", "command": command, "timeout": TIMEOUT_SECONDS, "statusMessage": STATUS_LINE}),
        switched_off,
        settings,
        shell_payload: |command| json!({"hook_event_name": "PreToolUse", "tool_name": "run_shell_command", "tool_input": {"command": command}}),
        prompt: Some(PromptHook::USUAL),
        ..Hooks::usual(&QWEN)
    }),
    work_log: WorkLog::of(&[&[r#""functionCall""#, r#""name":"run_shell_command""#]]),
    ..Client::usual(&QWEN, "Start a new Qwen Code session.")
};

/// The strongest first.
fn settings(machine: &Machine) -> Vec<PathBuf> {
    let [system, defaults] = [Role::Settings, Role::Defaults].map(|role| machine.file(&QWEN, Scope::System, role));
    let others = [Scope::Project, Scope::User].map(|scope| machine.files(&QWEN, scope, Role::Hooks)).concat();
    [vec![machine.variable(SYSTEM_SETTINGS).unwrap_or(system)], others, vec![defaults]].concat()
}

fn switched_off(machine: &Machine, installed: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    // A hook without a name is listed by a key with a digest in it, so any key for this event may be Handrail's.
    let may_be_ours = |name: &str| name == HOOK_NAME || name.starts_with("v1:PreToolUse:*:");
    (all.file_listing(&["hooks", "disabled"], may_be_ours)
        .map(|file| format!("{file} lists it under `hooks.disabled`")))
    .or_else(|| all.disable_all_hooks())
    .or_else(|| installed.has_entry_with("enabled", false).then(|| "its entry sets `enabled` to false".to_owned()))
}

/// The calls that `exec` and `tool_call` make come to the hook one by one.
const BOOKKEEPING: &str = "exec tool_call tool_search todo_write agent skill enter_plan_mode exit_plan_mode \
    ask_user_question ask_user_question_async wait_for_user_input search_memory cron_list loop_wakeup list_agents \
    list_sub_sessions wait_sub_sessions get_context_remaining task_stop task_create task_update task_list team_create \
    team_delete team_plan_approval request_shutdown send_message structured_output record_artifact";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    claude_code::read_with(payload, tool)
}

fn tool(mut input: Input) -> Result<Event, PayloadError> {
    if let Some(both) = input.tool.strip_prefix("mcp__") {
        return Ok(input.before_joined(both, "__"));
    }
    let operations = match input.tool {
        "run_shell_command" | "monitor" => {
            // The model's own view of the command, which it rewrites on a retry.
            input.discard("risk");
            input.move_to("directory");
            input.shell("command")
        }
        "write_file" => input.write("file_path", "content"),
        "edit" => input.replace("file_path", "old_string", "new_string"),
        "notebook_edit" => input.insert("notebook_path", "new_source"),
        "read_file" => input.read("file_path"),
        "grep_search" => input.searches("path", "glob"),
        "web_fetch" => input.fetch("url"),
        _ => return Ok(input.before_other(&QWEN, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}
