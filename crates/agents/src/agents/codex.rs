//! Codex.

use std::path::{Path, PathBuf};

use handrail_base::agents::{CODEX, Role, Scope};
use handrail_base::digest;
use handrail_base::document::Document;
use handrail_home::places;
use handrail_user_files::user_file;
use serde_json::{Value, json};

use super::claude_code;
use crate::client::{Hooks, Installed, Policy, PromptHook, RemoteForm, Servers, WorkLog};
use crate::hook::{Dialect, Event, Likeness, McpName, PayloadError, field, has};
use crate::layers::Layers;
use crate::machine::within;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    needs_hook_for_nudges: true,
    tried: true,
    servers: Servers {
        key: &["mcp_servers"],
        call_timeout: Some(300),
        timeout_key: Some(("tool_timeout_sec", 1)),
        remote: Some(RemoteForm {
            headers_key: "http_headers",
            needs_type: false,
            forwards_variables: true,
            ..RemoteForm::USUAL
        }),
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        fail_closed: Some(claude_code::block_on_failure),
        switched_off,
        settings,
        needs_trust: true,
        shell_payload: |command| {
            let mut payload = claude_code::shell_payload(command);
            payload.as_object_mut().map(|fields| fields.insert("turn_id".to_owned(), "proof".into()));
            payload
        },
        prompt: Some(PromptHook::USUAL),
        policy: Some(&POLICY),
        ..Hooks::usual(&CODEX)
    }),
    work_log: WorkLog::of(&[
        &[r#""type":"function_call""#, r#""name":"exec_command""#],
        &[r#""type":"custom_tool_call""#, "tools.exec_command("],
    ]),
    ..Client::usual(&CODEX, "Start a new Codex session.")
};

const POLICY: Policy = Policy {
    file: |machine| machine.file(&CODEX, Scope::System, Role::Settings),
    entry: claude_code::entry,
    // Codex does not start if the file has both names for this table.
    pin: Some(|document| match document.get(&["feature_requirements"]) {
        Some(_) => &["feature_requirements", "hooks"],
        None => &["features", "hooks"],
    }),
    switched_off: |_, _| None,
};

fn own_config(machine: &Machine) -> PathBuf {
    machine.file(&CODEX, Scope::User, Role::Servers)
}

/// The strongest first. A project's file counts only if the user trusts the project.
fn settings(machine: &Machine) -> Vec<PathBuf> {
    let (own, mut projects) = (own_config(machine), machine.project_folders());
    let config = user_file::peek(&own);
    let is_trusted = |dir: &&Path| {
        let level = config.as_ref().and_then(|config| config.get(&["projects", dir.to_str()?, "trust_level"])?.text());
        level == Some("trusted")
    };
    if !projects.iter().any(is_trusted) {
        projects.clear();
    }
    let [managed, defaults] = [Role::Settings, Role::Defaults].map(|role| machine.files(&CODEX, Scope::System, role));
    let in_project = |dir| CODEX.project_files(Role::Servers).map(move |file| within(dir, &file));
    managed.into_iter().chain(projects.into_iter().flat_map(in_project)).chain([own]).chain(defaults).collect()
}

fn switched_off(machine: &Machine, hook: &Installed) -> Option<String> {
    let required = Layers::read(machine, [machine.file(&CODEX, Scope::System, Role::Settings)]);
    if let Some(file) = required.file_setting(&["allow_managed_hooks_only"], true) {
        return Some(format!(
            "{file} sets `allow_managed_hooks_only`, so only an administrator can add Handrail's hook"
        ));
    }
    let all = Layers::read(machine, settings(machine));
    let is_off = |(layers, table): (&Layers, &str)| {
        let file =
            |name| Some(format!("{} sets `{table}.{name} = false`", layers.file_setting(&[table, name], false)?));
        ["hooks", "codex_hooks"].into_iter().find_map(file)
    };
    [(&required, "feature_requirements"), (&all, "features")]
        .into_iter()
        .find_map(is_off)
        .or_else(|| untrusted(machine, hook))
}

fn untrusted(machine: &Machine, hook: &Installed) -> Option<String> {
    const UNTRUSTED: &str = "Codex skips a hook until you trust it. Start `codex`, and trust Handrail's hooks when it \
                             says that hooks need review";
    let Some(config) = user_file::peek(&own_config(machine)) else { return Some(UNTRUSTED.to_owned()) };
    hook.entries.iter().find_map(|at| {
        let [_, event, group, _, position] = at.as_slice() else { return None };
        let event = match event.as_str() {
            "PreToolUse" => "pre_tool_use",
            "UserPromptSubmit" => "user_prompt_submit",
            _ => "post_tool_use",
        };
        let spellings = [hook.path.to_owned(), user_file::resolve(hook.path)];
        let keys = spellings.map(|file| format!("{}:{event}:{group}:{position}", file.display()));
        let state = keys.iter().find_map(|key| config.get(&["hooks", "state", key]));
        if state.and_then(|state| state.get("enabled")?.flag()) == Some(false) {
            return Some("it is switched off in Codex's `/hooks`".to_owned());
        }
        let trusted = state.and_then(|state| state.get("trusted_hash")?.text());
        (trusted.is_none() || trusted != trust_hash(hook.document, at, event).as_deref()).then(|| UNTRUSTED.to_owned())
    })
}

/// Codex trusts an entry as it was when the user reviewed it. Handrail only compares this, and never writes it.
fn trust_hash(document: &Document, at: &[String], event: &str) -> Option<String> {
    let mut entry = document.get(at)?.value();
    entry.as_object_mut()?.entry("async").or_insert(false.into());
    let mut identity = json!({"event_name": event, "hooks": [entry]});
    if let Some(matcher) = document.get(at.get(..3)?)?.get("matcher") {
        identity.as_object_mut()?.insert("matcher".to_owned(), matcher.value());
    }
    Some(format!("sha256:{}", digest::of_json(identity)))
}

const DIALECT: Dialect = Dialect {
    likeness: |payload| Likeness::of(has(payload, "turn_id"), false),
    nudges_afterwards: false,
    // It runs a call that is answered with "ask".
    has_prompt: |_| false,
    may_be_borrowed: true,
    ..Dialect::usual(read, claude_code::write)
};
/// `exec` runs JavaScript that can only call other tools, and each of those calls comes to the hook.
const BOOKKEEPING: &str = "update_plan request_user_input request_user_input_async request_permissions tool_search \
    tool_suggest list_agent_models spawn_agent Agent send_input send_message followup_task wait_agent resume_agent \
    close_agent interrupt_agent list_agents exec wait sleep get_goal create_goal update_goal new_context \
    get_context_remaining list_mcp_resources list_mcp_resource_templates";

fn read(payload: &Value) -> Result<Event, PayloadError> {
    claude_code::read_with(payload, |mut input| {
        // `cwd` is the folder that the model chose for this call. The hook itself runs in the session's.
        let own_folder = || Some(places::text(&std::env::current_dir().ok()?));
        input.started_in = field(payload, "workspace_cwd").map(String::from).or_else(own_folder);
        if let Some(both) = input.tool.strip_prefix("mcp__") {
            return Ok(input.before_mcp(McpName::Joined { both: both.to_owned(), separator: "__" }));
        }
        let operations = match input.tool {
            "Bash" => input.shell("command"),
            "apply_patch" => input.patch("command"),
            "view_image" => input.read("path"),
            "read_mcp_resource" => return Ok(input.before_resource()),
            _ => return Ok(input.before_other(&CODEX, &[BOOKKEEPING])),
        }?;
        Ok(input.before(operations))
    })
}
