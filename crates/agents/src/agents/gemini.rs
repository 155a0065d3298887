//! Gemini CLI.

use std::path::{Path, PathBuf};

use handrail_analysis::Operation;
use handrail_base::agents::{GEMINI, Role, Scope};
use handrail_home::processes;
use handrail_user_files::user_file;
use serde_json::{Value, json};

use crate::client::{HOOK_TIMEOUT_SECONDS, Hooks, Installed, Policy, PromptHook, RemoteForm, Servers, WorkLog};
use crate::hook::{
    Dialect, Event, Input, Likeness, McpName, PayloadError, Reply, answer, call_by_arguments, field, idle, is_stamped,
    required,
};
use crate::layers::Layers;
use crate::{Client, Machine};

const SYSTEM_DEFAULTS: &str = "GEMINI_CLI_SYSTEM_DEFAULTS_PATH";
const SYSTEM_SETTINGS: &str = "GEMINI_CLI_SYSTEM_SETTINGS_PATH";
const TRUSTED_FOLDERS: &str = "GEMINI_CLI_TRUSTED_FOLDERS_PATH";
const TRUST_WORKSPACE: &str = "GEMINI_CLI_TRUST_WORKSPACE";
const RESTRICTED_MODE: &str = "GEMINI_RESTRICTED_MODE";
/// Gemini CLI shows it while the hook runs.
const HOOK_NAME: &str = "Handrail";

pub static CLIENT: Client = Client {
    variables: &[SYSTEM_DEFAULTS, SYSTEM_SETTINGS, TRUSTED_FOLDERS, TRUST_WORKSPACE, RESTRICTED_MODE],
    tried: true,
    reads_comments: true,
    servers: SERVERS,
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        before: &[("BeforeTool", None)],
        after: &["AfterTool"],
        blocks_if_absent: true,
        entry: |command, _| entry(HOOK_NAME, command),
        switched_off,
        settings,
        shell_payload: |command| json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": command}}),
        denial: Some(("/decision", "deny")),
        prompt: Some(PromptHook { event: "BeforeAgent", timeout: 1200, go_on: None }),
        policy: Some(&POLICY),
        ..Hooks::usual(&GEMINI)
    }),
    work_log: WorkLog::of(&[&[r#""toolCalls""#, r#""name":"run_shell_command""#]]),
    ..Client::usual(&GEMINI, "Start a new Gemini CLI session.")
};

pub(super) const SERVERS: Servers = Servers {
    call_timeout: Some(600),
    timeout_key: Some(("timeout", 1000)),
    expands_bare_variables: true,
    remote: Some(RemoteForm { http_address_key: Some("httpUrl"), needs_type: false, ..RemoteForm::USUAL }),
    ..Servers::USUAL
};

const POLICY: Policy = Policy {
    file: |machine| machine.file(&GEMINI, Scope::System, Role::Settings),
    // Under a name of its own, so that it stays on when a user switches their own off.
    entry: |command, _| entry("Handrail (managed)", command),
    pin: Some(|_| &["hooksConfig", "enabled"]),
    switched_off: |machine, installed| {
        let is_elsewhere = machine.variable(SYSTEM_SETTINGS).is_some_and(|file| file != installed.path);
        let open = installed.path.ancestors().find(|path| !crate::setup::is_root_s_alone(path));
        (is_elsewhere.then(|| format!("the environment sets `{SYSTEM_SETTINGS}`")))
            .or(open.map(|path| {
                format!("Gemini CLI skips the file, because others than root can change {}", path.display())
            }))
            .or_else(|| switched_off(machine, installed))
    },
};

fn entry(name: &str, command: String) -> Value {
    json!({"name": name, "type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS * 1000})
}

/// The strongest first.
fn settings(machine: &Machine) -> Vec<PathBuf> {
    let [usual, defaults] = [Role::Settings, Role::Defaults].map(|role| machine.file(&GEMINI, Scope::System, role));
    let system = machine.variable(SYSTEM_SETTINGS).unwrap_or(usual);
    let beside_it = system.with_file_name(defaults.file_name().unwrap_or_default());
    let others = [Scope::Project, Scope::User].map(|scope| machine.files(&GEMINI, scope, Role::Hooks)).concat();
    [vec![system], others, vec![machine.variable(SYSTEM_DEFAULTS).unwrap_or(beside_it)]].concat()
}

fn switched_off(machine: &Machine, installed: &Installed) -> Option<String> {
    let name = installed.name().unwrap_or(HOOK_NAME);
    let all = Layers::read(machine, settings(machine));
    if let Some(file) = all.file_setting(&["hooksConfig", "enabled"], false) {
        return Some(format!("{file} sets `hooksConfig.enabled` to false"));
    }
    if let Some(file) = all.file_listing(&["hooksConfig", "disabled"], |listed| listed == name) {
        return Some(format!("{file} lists it under `hooksConfig.disabled`"));
    }
    let cause = distrust(machine, &all)?;
    Some(format!("Gemini CLI runs no hooks in a folder that it does not trust, and {cause}"))
}

/// About a folder that no rule covers, Gemini CLI asks before it starts.
fn distrust(machine: &Machine, settings: &Layers) -> Option<String> {
    let is_set = |name: &str, value: &str| machine.variables.get(name).is_some_and(|found| found == value);
    let mut switches = [(RESTRICTED_MODE, "true"), (TRUST_WORKSPACE, "false")].into_iter();
    if let Some((name, value)) = switches.find(|(name, value)| is_set(name, value)) {
        return Some(format!("the environment sets `{name}={value}`"));
    }
    let trusts_all = settings.file_setting(&["security", "folderTrust", "enabled"], false).is_some();
    if trusts_all || is_set(TRUST_WORKSPACE, "true") {
        return None;
    }
    let file = machine.variable(TRUSTED_FOLDERS);
    let file = file.unwrap_or_else(|| machine.file(&GEMINI, Scope::User, Role::Trust));
    let (rules, project) = (user_file::peek(&file)?, user_file::resolve(machine.project.as_ref()?));
    let covering = rules.root().children.iter().filter(|rule| {
        let steps_up = usize::from(rule.text() == Some("TRUST_PARENT"));
        Path::new(&rule.key).ancestors().nth(steps_up).is_some_and(|dir| project.starts_with(user_file::resolve(dir)))
    });
    let closest = covering.max_by_key(|rule| rule.key.len())?;
    (closest.text() == Some("DO_NOT_TRUST")).then(|| format!("{} says not to trust this one", machine.short(&file)))
}

const DIALECT: Dialect = Dialect {
    likeness: |payload| {
        Likeness::of(matches!(field(payload, "hook_event_name"), Some("BeforeTool" | "AfterTool")), is_stamped(payload))
    },
    call_key: call_by_arguments,
    nudges_afterwards: true,
    has_prompt: |_| !is_headless(),
    may_be_borrowed: true,
    ..Dialect::usual(read, write)
};
const IDLE_EVENTS: &str = "SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection PreCompress Notification";
const BOOKKEEPING: &str = "write_todos update_topic ask_user enter_plan_mode exit_plan_mode activate_skill invoke_agent \
    complete_task get_internal_docs list_mcp_resources list_background_processes read_background_output \
    tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    match required(payload, "hook_event_name")? {
        "BeforeTool" => {}
        "AfterTool" => return Ok(Event::After),
        other => return Ok(idle(other, IDLE_EVENTS)),
    }
    let mut input = Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"));
    // The rest of `mcp_context` contains the server's arguments with their secrets filled in, and is never read.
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
            input.discard("instruction");
            input.replace("file_path", "old_string", "new_string")
        }
        "read_file" => input.read("file_path"),
        "read_many_files" => input.reads("include"),
        "grep_search" => input.searches("dir_path", "include_pattern"),
        "web_fetch" if input.has("url") => input.fetches("url"),
        "web_fetch" => input.text("prompt").map(|prompt| addresses_in(&prompt)),
        "read_mcp_resource" => return resource(input),
        _ => return Ok(input.before_other(&GEMINI, &[BOOKKEEPING])),
    }?;
    Ok(input.before(operations))
}

/// Its address is `SERVER:URI`, or a URI alone, which Gemini CLI looks for in every server.
fn resource(mut input: Input) -> Result<Event, PayloadError> {
    let address = input.text("uri")?;
    let with_server = address.split_once(':').filter(|(_, uri)| !uri.starts_with('/') && uri.contains(':'));
    let (server, uri) = with_server.unwrap_or((CLIENT.id, &address));
    input.default_to("server", server);
    input.default_to("uri", uri);
    Ok(input.before_resource())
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
