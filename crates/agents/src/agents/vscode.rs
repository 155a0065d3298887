//! VS Code with Copilot.

use std::path::PathBuf;

use handrail_analysis::Operation;
use handrail_home::files::entries;
use serde_json::{Value, json};

use super::{claude_code, copilot};
use crate::client::{Files, Hooks, Installed, RemoteForm, Servers};
use crate::hook::{Dialect, Event, Input};
use crate::layers::Layers;
use crate::machine::within;
use crate::{Client, Machine};

pub static CLIENT: Client = Client {
    id: "vscode",
    name: "VS Code",
    tried: false,
    restart: "Reload VS Code's window.",
    files,
    reads_comments: true,
    servers: Servers {
        key: "servers",
        project_file: Some(".vscode/mcp.json"),
        // The limit of its "Copilot" sessions, which run on Copilot CLI's engine.
        call_timeout: Some(180),
        remote: RemoteForm { variable_prefix: "env:", ..RemoteForm::USUAL },
        ..Servers::USUAL
    },
    dialect: Some(&DIALECT),
    hooks: Some(&Hooks {
        user_file: |machine| within(&machine.in_home(".copilot"), copilot::HOOK_FILE),
        switched_off,
        settings,
        shell_payload: |command| {
            json!({"hook_event_name": "PreToolUse", "timestamp": "", "tool_use_id": "proof",
                   "tool_name": "run_in_terminal", "tool_input": {"command": command}})
        },
        ..copilot::HOOKS
    }),
};

fn user_folders(machine: &Machine) -> Vec<PathBuf> {
    let editions = ["Code", "Code - Insiders"].map(|edition| machine.app_settings().join(edition));
    let portable = machine.variable("VSCODE_PORTABLE").map(|folder| folder.join("user-data"));
    portable.into_iter().chain(editions).map(|folder| folder.join("User")).filter(|folder| folder.is_dir()).collect()
}

fn files(machine: &Machine) -> Files {
    let folders = user_folders(machine);
    let profiles = folders.iter().flat_map(|folder| [vec![folder.clone()], entries(&folder.join("profiles"))].concat());
    Files { installed: !folders.is_empty(), servers: profiles.map(|profile| profile.join("mcp.json")).collect() }
}

fn settings(machine: &Machine) -> Vec<PathBuf> {
    let in_project = machine.project.iter().map(|project| within(project, ".vscode"));
    in_project.chain(user_folders(machine)).map(|folder| folder.join("settings.json")).collect()
}

fn switched_off(machine: &Machine, _: &Installed) -> Option<String> {
    let policy = Layers::read(machine, [PathBuf::from("/etc/vscode/policy.json")]);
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
    read: copilot::read,
    write: claude_code::write,
    call_key: |_| None,
    nudges_afterwards: false,
    has_prompt: |_| true,
    borrows_servers: &[claude_code::ID, "copilot"],
};
const BOOKKEEPING: &str = "manage_todo_list memory resolve_memory_file_uri tool_search runSubagent search_subagent \
    explore_subagent execution_subagent switch_agent ask_questions vscode_askQuestions vscode_reviewPlan \
    vscode_get_confirmation vscode_get_confirmation_with_options vscode_get_terminal_confirmation get_terminal_output \
    await_terminal kill_terminal terminal_selection terminal_last_command get_task_output get_errors testFailure \
    test_failure get_vscode_api get_project_setup_info get_search_view_results";

pub(super) fn other_tool(mut input: Input) -> Event {
    // Where a task runs.
    input.move_to("workspaceFolder");
    input.before_other(CLIENT.id, &[BOOKKEEPING, copilot::BOOKKEEPING].join(" "))
}

pub(super) fn tool(input: &mut Input) -> Option<Result<Vec<Operation>, String>> {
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
