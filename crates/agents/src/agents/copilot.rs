//! Copilot CLI. VS Code reads its hook files too.

use std::path::{Path, PathBuf};

use handrail_analysis::Operation;
use handrail_base::agents::{Agent, CLAUDE_CODE, COPILOT, Role, Scope, VSCODE};
use handrail_base::digest;
use handrail_home::files::entries;
use serde_json::{Value, json};

use super::{claude_code, vscode};
use crate::client::{HOOK_TIMEOUT_SECONDS, Hooks, Installed, Layout, PromptHook, Servers, WorkLog, system_message};
use crate::hook::{Dialect, Event, Input, Likeness, McpName, PayloadError, Reply, field, has, is_stamped};
use crate::launch::{ABSENT, HookLine, IfAbsent, Shell};
use crate::layers::Layers;
use crate::machine::within;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    is_installed,
    tried: true,
    servers: Servers {
        complete_entry: |fields| fields.push(("tools", json!(["*"]))),
        call_timeout: Some(180),
        timeout_key: Some(("timeout", 1000)),
        expands_bare_variables: true,
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&HOOKS),
    work_log: WorkLog::of(&[&[r#""tool.execution_start""#, r#""toolName":"bash""#]]),
    ..Client::usual(&COPILOT, "Start a new Copilot CLI session.")
};

/// The spelling that both Copilot CLI and VS Code take, so that one entry serves both.
pub(super) const HOOKS: Hooks = Hooks {
    layout: Layout::Lists,
    versioned: true,
    blocks_if_absent: true,
    entry,
    switched_off,
    settings,
    shell_payload: |command| json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_name": "Bash", "tool_input": {"command": command}}),
    prompt: Some(PromptHook::USUAL),
    ..Hooks::usual(&COPILOT)
};

/// Its folder does not count if setup made it only for VS Code's hook.
fn is_installed(machine: &Machine, agent: &Agent) -> bool {
    let hook_file = HOOKS.user_file(machine);
    let is_alone = |path: &Path| path.parent().is_some_and(|folder| entries(folder) == [path]);
    let is_made_for_vscode = hook_file.ancestors().take(2).all(is_alone) && vscode::is_installed(machine, &VSCODE);
    (machine.has_folder_of(agent) && !is_made_for_vscode) || machine.has_program_of(agent)
}

fn entry(command: String, line: &HookLine) -> Value {
    if line.program.is_some() {
        return json!({"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS});
    }
    let windows = line.spell(Shell::PowerShell, &IfAbsent::Print(system_message(ABSENT)));
    json!({"type": "command", "command": command, "powershell": windows, "windows": windows, "timeout": HOOK_TIMEOUT_SECONDS})
}

pub(super) fn managed_settings(machine: &Machine) -> PathBuf {
    machine.file(&COPILOT, Scope::System, Role::Settings)
}

/// The strongest first.
fn settings(machine: &Machine) -> Vec<PathBuf> {
    let of_claude = [Role::Settings, Role::Hooks].into_iter().flat_map(|role| CLAUDE_CODE.project_files(role));
    let root = machine.project_folders().pop();
    let in_repository =
        COPILOT.project_files(Role::Settings).chain(of_claude).filter_map(|file| Some(within(root?, &file)));
    in_repository.chain(machine.files(&COPILOT, Scope::User, Role::Settings)).collect()
}

fn switched_off(machine: &Machine, hook: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let listed_as_disabled = || {
        let keys: Vec<_> = hook.entries.iter().filter_map(|at| disable_key(hook, at)).collect();
        let (file, _) = all.values(&["disabledHooks"]).find(|(_, list)| keys.iter().any(|key| list.lists(key)))?;
        Some(format!("{file} lists it under `disabledHooks`"))
    };
    (Layers::read(machine, [managed_settings(machine)]).lock_out_user_hooks())
        .or_else(|| all.disable_all_hooks())
        .or_else(|| Layers::read(machine, [hook.path.to_owned()]).disable_all_hooks())
        .or_else(listed_as_disabled)
}

/// What Copilot CLI calls an entry in `disabledHooks`: a digest of its event, and of the entry in Copilot's own form.
fn disable_key(hook: &Installed, at: &[String]) -> Option<String> {
    let (event, entry) = (at.get(1)?, hook.document.get(at)?);
    let command = entry.get("command")?;
    let own_form = json!({
        "type": "command",
        "bash": command.value(),
        "powershell": entry.get("powershell").unwrap_or(command).value(),
        "timeoutSec": entry.get("timeout")?.value(),
        "_vsCodeCompat": event,
    });
    let (first, rest) = event.split_at_checked(1)?;
    Some(digest::of_bytes(format!("{}{rest}\0{own_form}", first.to_lowercase()).as_bytes()))
}

const DIALECT: Dialect = Dialect {
    likeness: |payload| {
        let is_own_form =
            field(payload, "hook_event_name").is_none() && (has(payload, "toolName") || has(payload, "sessionId"));
        Likeness::of(is_own_form, is_stamped(payload) && !has(payload, "tool_use_id"))
    },
    call_key: |_| None,
    nudges_afterwards: false,
    has_prompt: |_| true,
    borrows_servers: &[claude_code::ID],
    may_be_borrowed: true,
    ..Dialect::usual(read, write)
};
/// `sql` works on a scratch database of the session's own.
pub(super) const BOOKKEEPING: &str = "report_intent update_todo ask_user exit_plan_mode task_complete think skill task sql \
    session_store_sql read_agent list_agents write_agent read_bash write_bash stop_bash list_bash read_powershell \
    write_powershell stop_powershell list_powershell fetch_copilot_cli_documentation tool_search_tool tool_search_tool_regex";

/// An entry under a PascalCase event gets Claude Code's payload, and one under a camelCase event gets Copilot's own.
pub(super) fn read(payload: &Value) -> Result<Event, PayloadError> {
    if payload.get("hook_event_name").is_some() {
        return claude_code::read_with(payload, |input| tool(input, payload.get("tool_use_id").is_some()));
    }
    match field(payload, "toolName") {
        Some(_) if payload.get("toolResult").is_some() || payload.get("error").is_some() => Ok(Event::After),
        Some(name) => tool(Input::new(payload, name, payload.get("toolArgs")), false),
        None if payload.get("sessionId").is_some() => Ok(Event::Other),
        None => Err(PayloadError::NoField("hook_event_name or toolName")),
    }
}

/// VS Code's tools count here too, so that no call goes unchecked if one sender is taken for the other.
fn tool(mut input: Input, is_vscode: bool) -> Result<Event, PayloadError> {
    let joined = |both: &str, separator| McpName::Joined { both: both.to_owned(), separator };
    let name = input.tool;
    // In Copilot CLI, `mcp_` is the start of a server's own name.
    let after_prefix = name.strip_prefix("mcp_").filter(|_| is_vscode || !name.contains('-'));
    match (own_tool(&mut input).or_else(|| vscode::tool(&mut input)), after_prefix) {
        (Some(operations), _) => Ok(input.before(operations?)),
        (None, Some(both)) => Ok(input.before_mcp(joined(both, "_"))),
        // No tool of its own has a dash.
        (None, None) if name.contains('-') => Ok(input.before_mcp(joined(name, "-"))),
        (None, None) if is_vscode => Ok(vscode::other_tool(input)),
        // Under a PascalCase event, some tools go by Claude Code's names.
        (None, None) => {
            Ok(input.before_other(&COPILOT, &[BOOKKEEPING, claude_code::BOOKKEEPING, CLAUDE_CODE.unchecked_tools]))
        }
    }
}

fn own_tool(input: &mut Input) -> Option<Result<Vec<Operation>, PayloadError>> {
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
