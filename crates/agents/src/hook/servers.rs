//! An MCP call is the guard's to check, if there is one. Otherwise it is the hook's.

use std::path::{Path, PathBuf};

use handrail_analysis::Operation;
use handrail_analysis::names::flattened;
use handrail_base::document::Document;
use handrail_home::guards::RunningGuard;
use handrail_home::{Canonical, guards, processes};
use handrail_user_files::user_file;
use serde_json::Value;

use super::McpName;
use crate::setup::{inventory, own_tools, servers};
use crate::{Client, Machine, agents};

/// Copilot CLI has this one without any entry.
const BUILT_IN_SERVER: &str = "github-mcp-server";

pub enum McpCall {
    /// A guard is about to check it.
    Guarded(Operation),
    Unguarded(Operation),
}

/// In doubt the call is unguarded, and the hook checks it.
///
/// A file alone does not show that: the agent may have started its servers before the file changed. So the guard
/// has to be running, too.
pub fn mcp_call(machine: &Machine, caller: &'static Client, name: McpName, arguments: Value) -> McpCall {
    // Claude Code's file can be megabytes long. It starts a server in the project's folder, which tells as much.
    let goes_by_folder = caller.servers.projects_key.is_some();
    let entries = if goes_by_folder { Vec::new() } else { configured(machine, caller) };
    let (app, tool) = match name {
        McpName::Exact { server, tool } => (server, tool),
        McpName::Joined { both, separator } => split(&both, separator, &entries),
    };
    let starter =
        |guard: &RunningGuard| processes::ancestor(guard.parent, caller.servers.relays).unwrap_or(guard.parent);
    let is_ours = |guard: &RunningGuard| !caller.tried || processes::is_launcher(starter(guard));
    let is_guarded = if goes_by_folder {
        let project = machine.project.as_ref().and_then(|project| project.canonical().ok());
        let is_here = |guard: &RunningGuard| guard.stands_for(caller.id) && Some(&guard.folder) == project.as_ref();
        guards::running(&machine.home, &app).any(|guard| is_here(&guard) && is_ours(&guard))
    } else {
        // Which of several entries of one name counts is the client's business, so each must have its guard.
        let alike: Vec<_> = entries.iter().filter(|entry| flattened(&entry.name) == flattened(&app)).collect();
        let may_be_ours =
            |guard: &RunningGuard| (guard.agent.is_some() || guard.stands_for(caller.id)) && is_ours(guard);
        let is_proxied = !alike.is_empty() && alike.iter().all(|entry| entry.is_proxy);
        let mut proxies = alike.iter().filter(|_| is_proxied).flat_map(|it| guards::running(&machine.home, &it.name));
        let lines: Option<Vec<_>> = alike.iter().map(|entry| entry.guard.as_ref()).collect();
        proxies.any(|proxy| proxy.stands_for(caller.id) && is_ours(&proxy))
            || lines.into_iter().flatten().any(|line| {
                let mut running =
                    line.flag("--server").into_iter().flat_map(|name| guards::running(&machine.home, name));
                running.any(|guard| guard.agent.as_deref() == line.flag("--agent") && may_be_ours(&guard))
            })
    };
    let operation = Operation::Tool { app, tool, arguments, annotations: None, folders: Vec::new() };
    if is_guarded { McpCall::Guarded(operation) } else { McpCall::Unguarded(operation) }
}

/// Whether `server` is Handrail's own, here or on a team's server. A project's file cannot make another pass for it.
pub fn is_own_server(machine: &Machine, caller: &'static Client, server: &str) -> bool {
    let is_stranger = |(file, document): (inventory::ConfigFile, Document)| {
        let mut alike = servers::all(file.client, &document)
            .into_iter()
            .filter(|entry| flattened(&entry.name) == flattened(server));
        file.project.is_some() && alike.any(|entry| !own_tools::is_at(&document, &entry.at))
    };
    let name = flattened(server);
    (matches!(name.as_str(), own_tools::NAME | "handrail_team") || crate::setup::review_tools::is_name(&name))
        && !documents(machine, caller).any(is_stranger)
}

/// The names under which clients start `handrail proxy` here, each with its client's id. A proxy counts as the guard of
/// these, since the guards that it starts go by names that the agent does not know.
pub fn proxy_names(machine: &Machine) -> Vec<(&'static str, String)> {
    let (projects, mut names) = (projects(machine), Vec::new());
    for client in agents::CLIENTS {
        let files = inventory::server_files(machine, client, &projects);
        let documents = files.iter().filter_map(|file| user_file::peek(&file.real));
        let mut entries: Vec<_> = documents.flat_map(|document| servers::all(client, &document)).collect();
        entries
            .retain(|entry| entry.project.as_ref().is_none_or(|it| projects.iter().any(|here| here == Path::new(it))));
        let is_always_proxy =
            |name: &str| entries.iter().all(|entry| entry.is_proxy || flattened(&entry.name) != flattened(name));
        names.extend(
            entries.iter().filter(|it| it.is_proxy && is_always_proxy(&it.name)).map(|it| (client.id, it.name.clone())),
        );
    }
    names
}

pub(super) fn projects(machine: &Machine) -> Vec<PathBuf> {
    let above = machine.project.iter().flat_map(|project| project.ancestors());
    above.take_while(|dir| *dir != machine.home.user()).map(Path::to_owned).collect()
}

fn configured(machine: &Machine, caller: &'static Client) -> Vec<servers::Server> {
    documents(machine, caller).flat_map(|(file, document)| servers::all(file.client, &document)).collect()
}

fn documents(machine: &Machine, caller: &'static Client) -> impl Iterator<Item = (inventory::ConfigFile, Document)> {
    let projects = projects(machine);
    let borrowed = caller.dialect.iter().flat_map(|dialect| dialect.borrows_servers).filter_map(|id| agents::find(id));
    let files = [caller]
        .into_iter()
        .chain(borrowed)
        .flat_map(move |client| inventory::server_files(machine, client, &projects));
    files
        .filter(|file| file.project.is_some() || file.client.servers.projects_key.is_none())
        .filter_map(|file| user_file::peek(&file.real).map(|document| (file, document)))
}

/// By the longest configured name that fits, else at a separator.
fn split(both: &str, separator: &str, entries: &[servers::Server]) -> (String, String) {
    let tool_after = |server: &str| {
        let (start, rest) = both.split_at_checked(flattened(server).len())?;
        rest.strip_prefix(separator).filter(|_| flattened(start) == flattened(server))
    };
    let names = entries.iter().map(|entry| entry.name.as_str()).chain([BUILT_IN_SERVER]);
    let known = names.filter_map(|server| Some((server, tool_after(server)?))).max_by_key(|(server, _)| server.len());
    let (server, tool) = known.or(both.split_once(separator)).unwrap_or(("", both));
    (server.to_owned(), tool.to_owned())
}
