//! VS Code with Copilot.

use std::path::{Path, PathBuf};

use handrail_analysis::Operation;
use handrail_base::agents::{Agent, COPILOT, Role, Scope, VSCODE};
use serde_json::{Value, json};

use super::{claude_code, copilot};
use crate::client::{Hooks, Installed, RemoteForm, Servers};
use crate::hook::{Dialect, Event, Input, Likeness, PayloadError, has, is_stamped};
use crate::layers::Layers;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    is_installed,
    reads_comments: true,
    servers: Servers {
        key: &["servers"],
        in_use,
        complete_entry: |fields| fields.insert(0, ("type", "stdio".into())),
        // The limit of its "Copilot" sessions, which run on Copilot CLI's engine.
        call_timeout: Some(180),
        remote: Some(RemoteForm { variable_prefix: "env:", ..RemoteForm::USUAL }),
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        owner: &VSCODE,
        switched_off,
        settings,
        shell_payload: |command| {
            json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_use_id": "proof",
                   "tool_name": "run_in_terminal", "tool_input": {"command": command}})
        },
        ..copilot::HOOKS
    }),
    ..Client::usual(&VSCODE, "Reload VS Code's window.")
};

/// Those of the editions that are installed.
fn in_use(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.retain(|file| file.parent().is_some_and(Path::is_dir));
    files
}

/// The folder of its hook file is Copilot CLI's, and so does not count.
pub(super) fn is_installed(machine: &Machine, agent: &Agent) -> bool {
    !in_use(machine.files(agent, Scope::User, Role::Settings)).is_empty()
}

fn settings(machine: &Machine) -> Vec<PathBuf> {
    let [in_project, own] = [Scope::Project, Scope::User].map(|scope| machine.files(&VSCODE, scope, Role::Settings));
    [in_project, in_use(own)].concat()
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let policy = Layers::read(machine, machine.files(&VSCODE, Scope::System, Role::Settings));
    // Each edition has its own settings, so a file that switches hooks on does not undo another.
    let all = Layers::read(machine, settings(machine));
    let is_off = |(layers, key): (&Layers, &[&str])| {
        let (file, _) = layers.values(key).find(|(_, node)| node.flag() == Some(false))?;
        Some(format!("{file} sets `{}` to false", key.join(" › ")))
    };
    let switches: [(_, &[&str]); 3] = [
        (&policy, &["ChatHooks"]),
        (&all, &["chat.useHooks"]),
        (&all, &["chat.hookFilesLocations", "~/.copilot/hooks"]),
    ];
    let managed = || Layers::read(machine, [copilot::managed_settings(machine)]).lock_out_user_hooks();
    switches.into_iter().find_map(is_off).or_else(managed)
}

const DIALECT: Dialect = Dialect {
    likeness: |payload| Likeness::of(false, is_stamped(payload) && has(payload, "tool_use_id")),
    call_key: |_| None,
    nudges_afterwards: false,
    has_prompt: |_| true,
    borrows_servers: &[claude_code::ID, COPILOT.id],
    may_be_borrowed: true,
    ..Dialect::usual(copilot::read, claude_code::write)
};
const BOOKKEEPING: &str = "manage_todo_list memory resolve_memory_file_uri tool_search runSubagent search_subagent \
    explore_subagent execution_subagent switch_agent ask_questions vscode_askQuestions vscode_reviewPlan \
    vscode_get_confirmation vscode_get_confirmation_with_options vscode_get_terminal_confirmation get_terminal_output \
    await_terminal kill_terminal terminal_selection terminal_last_command get_task_output get_errors testFailure \
    test_failure get_vscode_api get_project_setup_info get_search_view_results";

pub(super) fn other_tool(mut input: Input) -> Event {
    // Where a task runs.
    input.move_to("workspaceFolder");
    input.before_other(&VSCODE, &[BOOKKEEPING, copilot::BOOKKEEPING])
}

pub(super) fn tool(input: &mut Input) -> Option<Result<Vec<Operation>, PayloadError>> {
    Some(match input.tool {
        "run_in_terminal" | "send_to_terminal" => input.shell("command"),
        "create_file" => input.write("filePath", "content"),
        "replace_string_in_file" => input.replace("filePath", "oldString", "newString"),
        "multi_replace_string_in_file" => {
            let one =
                |item| Input::new(&Value::Null, "edit", Some(&item)).replacement("filePath", "oldString", "newString");
            let files = input.list("replacements").into_iter().filter_map(|item| one(item).ok()).collect();
            Ok(vec![Operation::Patch { files }])
        }
        "insert_edit_into_file" => input.insert("filePath", "code"),
        "edit_notebook_file" => input.insert("filePath", "newCode"),
        "read_file" => input.read("filePath"),
        "grep_search" => input.searches("path", "includePattern"),
        "fetch_webpage" => input.fetches("urls"),
        _ => return None,
    })
}
