//! The folders that an MCP server may take a relative path from, where no guard stands in front of it to know them.

use std::path::Path;

use handrail_analysis::{Operation, names};
use handrail_base::document::Node;
use handrail_base::paths::Place;
use handrail_base::{paths, url};
use handrail_home::{Home, places, server_folders};
use handrail_user_files::user_file;
use serde_json::Value;

use super::servers::projects;
use crate::agents::claude_code;
use crate::setup::{inventory, servers};
use crate::{Client, Machine, agents, upstreams};

/// For a call that `caller`'s hook sees. The agent may have left the folder that it started its servers in.
pub fn add_for_hook(machine: &Machine, caller: &'static Client, payload: &Value, call: &mut Operation) {
    call.add_server_folders(|server| {
        let borrowed = caller.dialect.iter().flat_map(|it| it.borrows_servers).filter_map(|id| agents::find(id));
        let Some(mut folders) = configured(machine, [caller].into_iter().chain(borrowed), server) else {
            return Vec::new();
        };
        let roots = payload.get("workspace_roots").and_then(Value::as_array).into_iter().flatten();
        let roots = roots.filter_map(|root| url::file(&format!("file:{}", root.as_str()?)));
        let here = super::field(payload, "cwd").map(|cwd| places::text(Path::new(cwd)));
        let started = machine.project.as_deref().map(places::text);
        folders.extend(started.into_iter().chain(roots).filter(|folder| Some(folder) != here.as_ref()));
        folders
    });
}

/// For a call that no agent has made yet, so that any agent's entry of that name may be the one.
pub fn add_from_any_agent(home: &Home, cwd: Option<&str>, call: &mut Operation) {
    call.add_server_folders(|server| {
        let machine = Machine::current(home.clone(), Some(places::place(home, cwd, None).cwd.into()));
        configured(&machine, agents::CLIENTS.iter().copied(), server).unwrap_or_default()
    });
}

/// `None` if the server is known to be remote.
fn configured(machine: &Machine, clients: impl Iterator<Item = &'static Client>, name: &str) -> Option<Vec<String>> {
    let projects = projects(machine);
    let place = places::place(&machine.home, machine.project.as_deref().map(places::text).as_deref(), None);
    let is_here = |project: &String| projects.iter().any(|it| it == Path::new(project)) || *project == place.cwd;
    let (mut folders, mut is_remote) = (Vec::new(), None);
    for file in clients.flat_map(|client| inventory::server_files(machine, client, &projects)) {
        let Some(document) = user_file::peek(&file.real) else { continue };
        for server in servers::all(file.client, &document) {
            if names::flattened(&server.name) == names::flattened(name) && server.project.as_ref().is_none_or(is_here) {
                is_remote = Some(is_remote != Some(false) && server.remote.is_some());
                folders.extend(of_entry(&server.launch, document.get(&server.at), &place));
            }
        }
    }
    let plugin_files = if name.starts_with("plugin") { claude_code::plugin_server_files(machine) } else { Vec::new() };
    for document in plugin_files.iter().filter_map(|file| user_file::peek(file)) {
        let entries = document.get(&["mcpServers"]).unwrap_or(document.root()).children.iter();
        for entry in entries.filter(|entry| names::is_same_server(&entry.key, name)) {
            let arguments = entry.get("args").into_iter().flat_map(|list| &list.children);
            let words = entry.get("command").into_iter().chain(arguments).filter_map(Node::text);
            folders.extend(of_entry(&words.map(str::to_owned).collect::<Vec<_>>(), Some(entry), &place));
        }
    }
    (is_remote != Some(true)).then_some(folders)
}

fn of_entry(launch: &[String], entry: Option<&Node>, place: &Place) -> Vec<String> {
    let variable = |name: &str| match name {
        "workspaceFolder" => Some(place.cwd.clone()),
        _ if agents::CLIENTS.iter().any(|client| client.project_variable == Some(name)) => Some(place.cwd.clone()),
        _ => upstreams::variable(name),
    };
    let expanded = |text: &str| upstreams::expand(text, &variable).unwrap_or_else(|_| text.to_owned());
    let field = |key| entry?.get(key);
    let cwd = field("cwd").and_then(Node::text).map(|folder| paths::resolve(&expanded(folder), place));
    let variables = field("env").into_iter().flat_map(|env| &env.children);
    let variables = variables.filter(|it| server_folders::is_folder_variable(&it.key)).filter_map(Node::text);
    // Some agents take the whole line in `command`, and a path there may be a launcher script.
    let may_name_folder = |(index, word): &(usize, &String)| *index > 0 || word.contains([' ', '/']);
    let words: Vec<_> = launch
        .iter()
        .enumerate()
        .filter(may_name_folder)
        .map(|(_, word)| word.as_str())
        .chain(variables)
        .map(expanded)
        .collect();
    let started = Place { cwd: cwd.clone().unwrap_or_else(|| place.cwd.clone()), ..place.clone() };
    server_folders::named_in(&words, &started).into_iter().chain(cwd).collect()
}
