//! Claude Code.

use std::path::PathBuf;

use handrail_base::agents::switches::is_on;
use handrail_base::agents::{CLAUDE_CODE, Role, Scope};
use handrail_home::files::entries;
use serde_json::{Value, json};

use super::claude_mods;
use crate::client::{HOOK_TIMEOUT_SECONDS, Hooks, Installed, Policy, PromptHook, STATUS_LINE, Servers, WorkLog};
use crate::hook::{Dialect, Event, Input, McpName, PayloadError, Reply, answer, field, idle, required};
use crate::launch::{HookLine, Shell};
use crate::layers::Layers;
use crate::machine::within;
use crate::{Client, Machine};

pub const ID: &str = CLAUDE_CODE.id;
pub(crate) const GIT_BASH: &str = "CLAUDE_CODE_GIT_BASH_PATH";
const RESTRICTED_MODE: &str = "CLAUDE_CODE_RESTRICTED";

pub static CLIENT: Client = Client {
    needs_hook_for_nudges: true,
    variables: &[claude_mods::CACHE_VARIABLE, claude_mods::FOLDERS_VARIABLE, RESTRICTED_MODE, GIT_BASH],
    tried: true,
    servers: Servers {
        projects_key: Some("projects"),
        // Then the call becomes a background task, and the model carries on without its result.
        call_timeout: Some(120),
        timeout_key: Some(("timeout", 1000)),
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        before: &[("PreToolUse", None), (SKILL_COMMAND, None)],
        after: &["PostToolUse", "PostToolUseFailure"],
        windows_shell: Shell::Either,
        fail_closed: Some(block_on_failure),
        switched_off,
        at_risk,
        settings,
        prompt: Some(PromptHook::USUAL),
        policy: Some(&POLICY),
        ..Hooks::usual(&CLAUDE_CODE)
    }),
    work_log: WorkLog::of(&[&[r#""type":"tool_use""#, r#""name":"Bash""#]]),
    ..Client::usual(&CLAUDE_CODE, "Start a new Claude Code session.")
};

const POLICY: Policy = Policy {
    file: |machine| machine.file(&CLAUDE_CODE, Scope::System, Role::Settings).with_extension("d").join("handrail.json"),
    // With `args` there is no shell, whose start the user's settings could change.
    entry: |_, line| {
        let mut entry = entry(line.program.clone().unwrap_or_default(), line);
        entry.as_object_mut().map(|fields| fields.shift_insert(2, "args".to_owned(), json!(line.arguments)));
        entry
    },
    pin: None,
    switched_off: |machine, _| Layers::read(machine, managed_settings(machine)).disable_all_hooks(),
};

/// The event for a `` !`command` `` in a skill or a slash command, which runs without a tool call.
pub(crate) const SKILL_COMMAND: &str = "PreSkillShellCommand";

pub(crate) fn entry(command: String, _: &HookLine) -> Value {
    json!({"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS, "statusMessage": STATUS_LINE})
}

pub(crate) fn shell_payload(command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}})
}

pub(super) fn block_on_failure() -> (&'static str, Value) {
    ("onFailure", "block".into())
}

/// The strongest first: a drop-in overrides the main file, and the drop-ins before it.
fn managed_settings(machine: &Machine) -> Vec<PathBuf> {
    let main = machine.file(&CLAUDE_CODE, Scope::System, Role::Settings);
    let is_read = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".json") && !name.starts_with('.')
    };
    let drop_ins = entries(&main.with_extension("d")).into_iter().filter(is_read);
    drop_ins.rev().chain([main]).collect()
}

fn settings(machine: &Machine) -> Vec<PathBuf> {
    let others = [(Scope::Project, Role::Settings), (Scope::Project, Role::Hooks), (Scope::User, Role::Hooks)];
    [managed_settings(machine), others.map(|(scope, role)| machine.files(&CLAUDE_CODE, scope, role)).concat()].concat()
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let all = Layers::read(machine, settings(machine));
    let in_settings = |name: &str| {
        let (file, value) = all.values(&["env", name]).next()?;
        is_on(&value.value().to_string()).then(|| format!("{file} sets `{name}` under `env`"))
    };
    let is_restricted = machine.variables.get(RESTRICTED_MODE).is_some_and(|value| is_on(value));
    (Layers::read(machine, managed_settings(machine)).lock_out_user_hooks())
        .or_else(|| all.disable_all_hooks())
        .or_else(|| CLAUDE_CODE.off_variables.split_whitespace().find_map(in_settings))
        .or_else(|| is_restricted.then(|| format!("the environment sets `{RESTRICTED_MODE}`")))
}

fn at_risk(machine: &Machine) -> Option<String> {
    // Claude Code keeps a copy of an organisation's settings here. They apply only while it is signed in to that one.
    let fetched = Layers::read(machine, [machine.folder(&CLAUDE_CODE).join("remote-settings.json")]);
    if let Some(why) = fetched.lock_out_user_hooks().or_else(|| fetched.disable_all_hooks()) {
        return Some(format!("Claude Code skips it while signed in to your organisation: {why}"));
    }
    if Layers::read(machine, managed_settings(machine)).file_setting(&["allowManagedModsOnly"], true).is_some() {
        return None;
    }
    let plugin =
        claude_mods::overruling(machine, &machine.folder(&CLAUDE_CODE), &Layers::read(machine, settings(machine)))?;
    Some(format!(
        "the mod in {} makes the final decision on tool calls, and can run one that Handrail blocked. To rule that \
         out, disable it in Claude Code's `/plugin`",
        machine.short(&plugin)
    ))
}

/// The files in which the enabled plugins list their MCP servers.
pub(crate) fn plugin_server_files(machine: &Machine) -> Vec<PathBuf> {
    let plugins =
        claude_mods::enabled_plugins(machine, &machine.folder(&CLAUDE_CODE), &Layers::read(machine, settings(machine)));
    plugins
        .iter()
        .flat_map(|plugin| [".mcp.json", ".claude-plugin/plugin.json"].map(|file| within(plugin, file)))
        .collect()
}

const DIALECT: Dialect = Dialect {
    nudges_afterwards: false,
    has_prompt: |payload| {
        !is_skill_command(payload) && PROMPTING_MODES.contains(&field(payload, "permission_mode").unwrap_or("default"))
    },
    may_be_borrowed: true,
    ..Dialect::usual(read, write)
};
/// The modes in which a hook's "ask" is known to reach a person or else block the call.
const PROMPTING_MODES: &[&str] = &["default", "manual", "acceptEdits", "plan", "auto", "dontAsk"];
const IDLE_EVENTS: &str = "SessionStart SessionEnd UserPromptSubmit PermissionRequest PermissionDenied Notification \
                           Stop SubagentStart SubagentStop PreCompact PostCompact";
/// What a subagent, a workflow or a skill goes on to do comes to the hook call by call.
pub(super) const BOOKKEEPING: &str = "Workflow ToolSearch TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput \
    TaskStop BashOutput KillShell KillBash ListAgents SendMessage TeamCreate TeamDelete ReportFindings StructuredOutput \
    ScheduleWakeup Sleep CronList ListMcpResourcesTool RefreshMcpTools WaitForMcpServers ReadNotifications \
    PushNotification ProposeGoal ProposeSkills OfferChromeSetup ShowOnboardingRolePicker";

fn read(payload: &Value) -> Result<Event, PayloadError> {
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
            "LSP" if input.has("filePath") => input.read("filePath"),
            "ReadMcpResourceTool" => return Ok(input.before_resource()),
            tool => {
                if tool == "Artifact" {
                    input.default_to("action", "publish");
                }
                return Ok(input.before_other(&CLAUDE_CODE, &[BOOKKEEPING]));
            }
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
pub(super) fn read_with(
    payload: &Value,
    tool: impl FnOnce(Input) -> Result<Event, PayloadError>,
) -> Result<Event, PayloadError> {
    match required(payload, "hook_event_name")? {
        "PreToolUse" | SKILL_COMMAND => {
            tool(Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input")))
        }
        "PostToolUse" | "PostToolUseFailure" => Ok(Event::After),
        other => Ok(idle(other, IDLE_EVENTS)),
    }
}

fn is_skill_command(payload: &Value) -> bool {
    field(payload, "hook_event_name") == Some(SKILL_COMMAND)
}

/// Codex discards an answer with any key more than these.
pub(super) fn write(payload: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let event = field(payload, "hook_event_name").unwrap_or("PreToolUse");
    let decide = |decision: &str, reason: String| json!({"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason});
    let output = match reply {
        // The model is told nothing about a skill's command that runs, so the user is.
        Reply::Pass { nudge: Some(nudge) } if is_skill_command(payload) => {
            let message: Vec<_> = [nudge].into_iter().chain(warning).collect();
            return Some(json!({"systemMessage": message.join("\n")}));
        }
        Reply::Pass { nudge } => nudge.map(|nudge| json!({"hookEventName": event, "additionalContext": nudge})),
        Reply::Deny(reason) => Some(decide("deny", reason)),
        Reply::Prompt(reason) => Some(decide("ask", reason)),
    };
    answer([("hookSpecificOutput", output), ("systemMessage", warning.map(Value::from))])
}
