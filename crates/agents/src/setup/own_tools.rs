//! The entry that gives a client Handrail's own MCP tools. It stands in the user's file, and has no guard.

use handrail_base::document::{Document, Fault, Node, below, steps};
use handrail_user_files::user_file;
use serde_json::{Value, json};

use super::hooks::prune;
use super::inventory::ConfigFile;
use super::sidecar::is_runnable;
use super::{HookState, HookSurvey, servers};
use crate::{Client, Machine, launch};

pub const NAME: &str = "handrail";

/// The first of the user's files that exists, else the first.
pub fn file(machine: &Machine, client: &'static Client) -> Option<ConfigFile> {
    let path = client.server_files(machine).into_iter().min_by_key(|path| !path.exists())?;
    Some(ConfigFile::new(client, path, None))
}

pub fn id(file: &ConfigFile) -> String {
    file.server_id(&[])
}

fn place(client: &Client) -> Vec<String> {
    client.servers.place(NAME)
}

/// Whether the entry starts `handrail mcp`, whatever it is called.
pub fn is_ours(entry: &Node) -> bool {
    starts(entry, &["mcp"])
}

pub(super) fn starts(entry: &Node, command: &[&str]) -> bool {
    let line = servers::command_line(servers::transport(entry).unwrap_or(entry));
    let words: Vec<_> = line.iter().flatten().map(String::as_str).collect();
    let ([program, "--home", _, words @ ..] | [program, words @ ..]) = words.as_slice() else { return false };
    launch::is_handrail(program) && words.starts_with(command)
}

/// Whether the entry is one of Handrail's own servers, which need no guard.
pub fn is_at(document: &Document, at: &[String]) -> bool {
    document.get(at).is_some_and(|entry| is_ours(entry) || starts(entry, &["review", "mcp"]))
}

/// Adds the entry, or fixes its command. Whatever else the user has put in it stays.
pub fn install(machine: &Machine, client: &Client, document: &mut Document) -> Result<(), Fault> {
    if document.get(&place(client)).is_some_and(|entry| !is_ours(entry)) {
        return Err(Fault(format!("another server is called {NAME}")));
    }
    write(machine, client, document, NAME, &["mcp"])
}

/// Makes the entry of this name start one of Handrail's own servers.
pub(super) fn write(
    machine: &Machine,
    client: &Client,
    document: &mut Document,
    name: &str,
    command: &[&str],
) -> Result<(), Fault> {
    let (at, program) = (client.servers.place(name), machine.home.sidecar().to_string_lossy().into_owned());
    if client.servers.expands(&program) {
        return Err(Fault(super::Unguardable::DollarInHome.to_string()));
    }
    let arguments = [launch::home_flag(&machine.home), steps(command), steps(&["--agent", client.id])].concat();
    let mut fields = match client.servers.command.takes_list() {
        true => vec![("command", json!([vec![program], arguments].concat()))],
        false => vec![("command", Value::from(program)), ("args", json!(arguments))],
    };
    if document.get(&at).is_none() {
        (client.servers.complete_entry)(&mut fields);
        if client.servers.is_list {
            document.push(&steps(client.servers.key), &json!({"name": name}))?;
        } else if document.get(client.servers.key).is_some_and(|all| document.spelling(all).starts_with('{')) {
            // In TOML, a table between braces cannot be added to under a header.
            document.set(&at, &json!({}))?;
        }
    }
    let at = servers::launch_place(document, &at);
    fields.iter().try_for_each(|(key, value)| document.set(&below(&at, key), value))
}

/// Makes the entry what it was in `before`, which is mostly absent.
pub fn revert(client: &Client, document: &mut Document, before: &Document) -> Result<(), Fault> {
    let at = place(client);
    if document.get(&at).is_some_and(|entry| !is_ours(entry)) {
        return Ok(());
    }
    match before.get(&at).filter(|old| is_ours(old)) {
        Some(old) => old.children.iter().try_for_each(|field| document.set(&below(&at, &field.key), &field.value())),
        None if document.get(&at).is_none() => Ok(()),
        None => document.remove(&at).and_then(|()| prune(document, &at, before)),
    }
}

/// Nothing is guarded any less without the entry, so one that has gone is not drift.
pub fn survey(machine: &Machine, file: &ConfigFile) -> HookSurvey {
    let tracked = user_file::is_tracked(&file.real);
    let cannot = |why: &str| HookState::CannotAdd { why: why.to_owned() };
    // Gemini CLI keeps its hooks in the same file, which setup does create.
    let is_missing = !file.path.exists() && file.client.hooks.is_none_or(|hooks| hooks.user_file(machine) != file.path);
    let state = file.read().map_or(cannot("its file cannot be read"), |document| {
        let mut repaired = document.clone();
        match (install(machine, file.client, &mut repaired), document.get(&place(file.client)).is_some_and(is_ours)) {
            (_, true) if tracked => HookState::On,
            _ if is_missing => cannot("it has no MCP config yet, and Handrail creates none"),
            (Err(fault), _) => cannot(&fault.0),
            (_, false) if tracked => cannot("git tracks its file, and the entry would name a path on this machine"),
            (_, false) if user_file::is_read_only(&file.real) => cannot("its file is read-only"),
            (_, false) => HookState::Absent,
            _ if repaired.bytes() == document.bytes() && is_runnable(&machine.home.sidecar()) => HookState::On,
            _ => HookState::Drifted { why: "its entry does not start this Handrail".to_owned() },
        }
    });
    HookSurvey::new(id(file), file, tracked, state)
}
