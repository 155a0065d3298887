//! The MCP servers in a config file, and the guard in front of one.

use std::path::Path;

use handrail_base::document::{Document, Fault, Node, below, item_named, steps};
use handrail_home::config::Config;

use super::inventory::ConfigFile;
use super::remote::{ADDRESS_KEYS, Remote};
use super::{Unguardable, remote};
use crate::client::CommandForm;
use crate::launch::{GuardLine, Shell};
use crate::{Client, Machine, Os, launch};

/// How long before a client gives up on a call the guard has answered it.
const MARGIN_SECONDS: u64 = 10;

pub struct Server {
    pub name: String,
    pub at: Vec<String>,
    /// Set where the user's file keeps it for one project.
    pub project: Option<String>,
    pub disabled: bool,
    pub guard: Option<GuardLine>,
    /// Its own command line or its address, or why it has none that can be guarded.
    pub command: Result<Vec<String>, Unguardable>,
    /// What its entry starts, whether or not that can be guarded. Empty for a remote server.
    pub launch: Vec<String>,
    pub remote: Option<Remote>,
    /// It starts `handrail proxy`.
    pub is_proxy: bool,
    client: &'static Client,
    /// What has its `command`: the entry, or the entry's `transport`.
    launch_at: Vec<String>,
    /// The longest wait for an answer that the client sits through, in seconds.
    longest_wait: Option<u64>,
}

pub fn all(client: &'static Client, document: &Document) -> Vec<Server> {
    let projects = client.servers.projects_key.into_iter().flat_map(|key| {
        document.get(&[key]).into_iter().flat_map(|all| &all.children).map(move |one| steps(&[key, &one.key]))
    });
    let other = client.servers.other_key.map(steps);
    let scopes = [Vec::new()].into_iter().chain(projects);
    let tables = scopes.map(|scope| [scope, steps(client.servers.key)].concat()).chain(other.clone());
    let places = |table: Vec<String>| {
        let is_usual = |node: &&Node| if client.servers.is_list { node.has_items() } else { node.is_object() };
        let entries = document.get(&table).filter(is_usual).into_iter().flat_map(|node| &node.children);
        let step = |entry| {
            Some(name_of(client, entry)?).map(|it| if client.servers.is_list { item_named(it) } else { it.to_owned() })
        };
        entries.filter_map(step).map(move |step| below(&table, step))
    };
    let is_server = |at: &Vec<String>| Some(at) != other.as_ref() || document.get(&below(at, "type")).is_some();
    tables.flat_map(places).filter(is_server).filter_map(|at| find(client, document, &at)).collect()
}

pub fn name_of<'a>(client: &Client, entry: &'a Node) -> Option<&'a str> {
    if client.servers.is_list { entry.get("name")?.text() } else { Some(&entry.key) }
}

pub fn find(client: &'static Client, document: &Document, at: &[String]) -> Option<Server> {
    let entry = document.get(at)?;
    let flag = |key| entry.get(key).and_then(Node::flag);
    let (project, is_off_there) = match at {
        [projects, project, _, name] => {
            let switched_off = document.get(&[projects, project, "disabledMcpServers"]);
            (Some(project.clone()), switched_off.is_some_and(|list| list.lists(name)))
        }
        _ => (None, false),
    };
    let own_timeout = client.servers.timeout_key.and_then(|(key, units)| {
        Some(entry.get(key)?.scalar()?.as_f64().filter(|timeout| *timeout > 0.0)? as u64 / units)
    });
    // Claude Code's limit applies whatever the server's own timeout is.
    let timeout = match (own_timeout, client.servers.call_timeout) {
        (Some(own), Some(limit)) if client.servers.projects_key.is_some() => Some(own.min(limit)),
        (own, limit) => own.or(limit),
    };
    let name = name_of(client, entry)?.to_owned();
    let disabled = is_off_there || flag("disabled") == Some(true) || flag("enabled") == Some(false);
    let (entry, launch_at) = (transport(entry).unwrap_or(entry), launch_place(document, at));
    let words = command_line(entry);
    let guard = words.as_ref().ok().and_then(|words| GuardLine::read(words.first()?, words.get(1..)?));
    let remote = match &guard {
        Some(guard) => guard.is_remote().then(|| Ok(Remote::of_guard(guard, entry))),
        None if client.servers.remote.is_none() => is_remote(entry).then_some(Err(Unguardable::Remote)),
        None => is_remote(entry).then(|| Remote::of_entry(entry)),
    };
    let is_proxy = words.as_ref().is_ok_and(|words| launch::is_proxy(words));
    let launch = words.as_deref().map(launch::past_guard).unwrap_or_default().to_vec();
    let command = match (&remote, &guard) {
        (Some(remote), _) => remote.clone().map(|remote| vec![remote.address]),
        (None, Some(guard)) => words.map(|words| words.into_iter().skip(guard.arguments.len() + 1).collect()),
        (None, None) => words.and_then(|words| guardable(client, entry, words)),
    };
    Some(Server {
        name,
        launch_at,
        at: at.to_vec(),
        project,
        disabled,
        command,
        launch,
        remote: remote.and_then(Result::ok),
        is_proxy,
        client,
        guard,
        longest_wait: timeout.map(|timeout| timeout.saturating_sub(MARGIN_SECONDS).max(timeout / 2)),
    })
}

/// Cline moves an entry's command into this when it saves its file.
pub fn transport(entry: &Node) -> Option<&Node> {
    entry.get("transport").filter(|inner| inner.is_object())
}

/// Where the entry at `at` has its `command`.
pub fn launch_place(document: &Document, at: &[String]) -> Vec<String> {
    document.get(at).and_then(transport).map_or_else(|| at.to_vec(), |inner| below(at, &inner.key))
}

fn is_remote(entry: &Node) -> bool {
    let has_address = ADDRESS_KEYS.iter().any(|key| entry.get(key).is_some());
    let is_local = entry.get("type").and_then(Node::text).map(|kind| matches!(kind, "stdio" | "local"));
    has_address && (is_local != Some(true) || entry.get("command").is_none())
}

pub fn command_line(entry: &Node) -> Result<Vec<String>, Unguardable> {
    if is_remote(entry) {
        return Err(Unguardable::Remote);
    }
    let command = entry.get("command").ok_or(Unguardable::NoCommand)?;
    let command = if command.is_list() { command.children.as_slice() } else { std::slice::from_ref(command) };
    command.first().and_then(Node::text).filter(|program| !program.trim().is_empty()).ok_or(Unguardable::NoCommand)?;
    let arguments = match entry.get("args") {
        Some(list) if list.is_list() => list.children.as_slice(),
        Some(other) if other.scalar().is_none_or(|value| !value.is_null()) => return Err(Unguardable::BadArguments),
        _ => &[],
    };
    let word = |node: &Node| node.text().map_or_else(|| node.value().to_string(), str::to_owned);
    Ok(command.iter().chain(arguments).map(word).collect())
}

fn guardable(client: &Client, entry: &Node, words: Vec<String>) -> Result<Vec<String>, Unguardable> {
    if entry.get("sandboxEnabled").and_then(Node::flag) == Some(true) {
        return Err(Unguardable::Sandboxed);
    }
    if entry.get("experimental_environment").and_then(Node::text) == Some("remote") {
        return Err(Unguardable::OnAnotherMachine);
    }
    let is_list = entry.get("command").is_some_and(Node::is_list);
    let words = match (client.servers.command, words.as_slice()) {
        (form, _) if is_list && form.takes_list() => words,
        (form, _) if is_list || form == CommandForm::List => return Err(Unguardable::NoCommand),
        (CommandForm::ProgramOrLine, [line]) if line.contains(' ') && !Path::new(line).is_file() => split(line)?,
        (CommandForm::ListOrLine, [line, arguments @ ..]) => [&split_words(line)?, arguments].concat(),
        _ => words,
    };
    if launch::is_proxy(&words) {
        return Err(Unguardable::Proxy);
    }
    if words.first().is_some_and(|program| launch::is_handrail(program)) {
        return Err(Unguardable::Handrail);
    }
    Ok(words)
}

/// For a client that splits the line as a shell would, and does nothing else that a shell does.
fn split_words(line: &str) -> Result<Vec<String>, Unguardable> {
    let is_plain = !line.contains(['&', '|', ';', '<', '>', '\\', '\n']);
    launch::words(line, Shell::Posix).filter(|_| is_plain).ok_or(Unguardable::WholeLine)
}

fn split(line: &str) -> Result<Vec<String>, Unguardable> {
    let is_plain = |words: &Vec<String>| {
        let is_assignment = words.first().is_some_and(|first| first.contains('='));
        let is_path_with_spaces = Path::new(line).is_absolute() && words.get(1).is_some_and(|w| !w.starts_with('-'));
        !is_assignment && !is_path_with_spaces && !line.contains(['&', '|', ';', '<', '>', '`', '\\'])
    };
    launch::words(line, Shell::Posix).filter(is_plain).ok_or(Unguardable::WholeLine)
}

impl Server {
    /// The guard that this server should have, or why it can have none. Flags that the user added stay.
    pub fn wanted_guard(
        &self,
        machine: &Machine,
        file: &ConfigFile,
        is_tracked: bool,
        ask_wait: u64,
    ) -> Result<GuardLine, Unguardable> {
        self.command.as_ref().map_err(|why| *why)?;
        let present = self.guard.as_ref();
        let is_shared = is_tracked || present.is_some_and(GuardLine::is_shared);
        let mut flags = match present.and_then(GuardLine::flags) {
            Some(flags) => flags.to_vec(),
            // The joined form, so that a name that starts with a dash is not taken for a flag.
            None if self.name.starts_with('-') => vec![format!("--server={}", self.name)],
            None => steps(&["--server", &self.name]),
        };
        if present.is_none() {
            flags.extend(steps(&["--agent", file.client.id]));
            flags.extend(self.remote.iter().flat_map(Remote::flags));
        }
        if let Some(at) = flags.iter().position(|flag| flag == "--home" || flag.starts_with("--home=")) {
            let length = if flags.get(at).is_some_and(|flag| flag == "--home") { 2 } else { 1 };
            flags.drain(at..flags.len().min(at + length));
        }
        // A guard for no agent or another one was written by hand or for another client, and so was its wait.
        if present.is_none_or(|guard| guard.flag("--agent") == Some(file.client.id)) {
            if let Some(at) = flags.iter().position(|flag| flag == "--ask-wait") {
                flags.drain(at..flags.len().min(at + 2));
            }
            // Teammates have settings of their own.
            let ask_wait = if is_shared { Config::default().ask_wait.as_secs() } else { ask_wait };
            if let Some(longest) = self.longest_wait.filter(|longest| *longest < ask_wait)
                && !flags.iter().any(|flag| flag.starts_with("--ask-wait="))
            {
                flags.extend(["--ask-wait".to_owned(), longest.to_string()]);
            }
        }
        if is_shared {
            return match present {
                _ if self.remote.is_some() => Err(Unguardable::TrackedRemote),
                // It is the whole team's line, which one person's settings must not move.
                Some(guard) if guard.is_shared() => Ok(guard.clone()),
                _ if machine.os == Os::Windows || machine.home.is_moved() => Err(Unguardable::TrackedLocal),
                _ => Ok(GuardLine::shared(flags)),
            };
        }
        let line = GuardLine::direct(&machine.home, flags);
        if file.client.servers.expands(&line.program) {
            return Err(Unguardable::DollarInHome);
        }
        Ok(line)
    }

    /// Puts `guard` in front of the server's own command, or takes the one that is there away.
    pub fn set_guard(&self, document: &mut Document, guard: Option<&GuardLine>) -> Result<(), Fault> {
        if self.guard.as_ref() == guard {
            return Ok(());
        }
        match (&self.remote, &self.guard, guard) {
            // The user has put a server of the other kind under this name since.
            (remote, _, Some(guard)) if remote.is_some() != guard.is_remote() => return Ok(()),
            (Some(remote), None, Some(guard)) => return remote.wrap(self.client, document, &self.at, guard),
            (Some(remote), Some(present), None) => return remote.restore(self.client, document, &self.at, present),
            (Some(_), _, Some(guard)) => return remote::set_command(document, &self.at, guard),
            _ => {}
        }
        let (command, arguments) = (below(&self.launch_at, "command"), below(&self.launch_at, "args"));
        let ours = self.guard.as_ref().map_or(0, |present| present.arguments.len() + 1);
        let is_list = document.get(&command).is_some_and(Node::is_list);
        if is_list || (ours == 0 && self.client.servers.command.takes_list()) {
            return set_guard_in_list(document, &command, ours, guard);
        }
        let program_at = ours.checked_sub(1).map_or(command.clone(), |position| below(&arguments, position));
        let program = document.get(&program_at).ok_or_else(|| Fault(Unguardable::NoCommand.to_string()))?;
        // The program moves as the file spells it, unless it is a whole command line.
        let own = match &self.command {
            Ok(words) if ours == 0 && words.first().map(String::as_str) != program.text() => {
                words.iter().map(|word| document.quote(word)).collect()
            }
            _ => vec![document.spelling(program).to_owned()],
        };
        if ours > 0 {
            document.remove_items(&arguments, 0..ours)?;
        }
        let Some(guard) = guard else { return document.set_spelled(&command, &own.concat()) };
        let lead: Vec<_> = guard.arguments.iter().map(|word| document.quote(word)).chain(own).collect();
        document.prepend(&arguments, &lead)?;
        document.set(&command, &guard.program.as_str().into())
    }
}

/// The first `ours` words of the list at `command` are the guard that it has now. A line there becomes a list.
fn set_guard_in_list(
    document: &mut Document,
    command: &[String],
    ours: usize,
    guard: Option<&GuardLine>,
) -> Result<(), Fault> {
    if let Some(line) = document.get(command).and_then(Node::text) {
        let words = split_words(line).map_err(|why| Fault(why.to_string()))?;
        let words: Vec<_> = words.iter().map(|word| document.quote(word)).collect();
        document.prepend(command, &words)?;
    }
    if ours > 0 {
        document.remove_items(command, 0..ours)?;
    }
    let Some(guard) = guard else { return Ok(()) };
    let lead: Vec<_> = [&guard.program].into_iter().chain(&guard.arguments).map(|word| document.quote(word)).collect();
    document.prepend(command, &lead)
}

/// Gives the server at `at` the guard that it had in `before`, which is mostly none.
pub fn revert(client: &'static Client, document: &mut Document, at: &[String], before: &Document) -> Result<(), Fault> {
    let Some(server) = find(client, document, at) else { return Ok(()) };
    let excerpt = before.excerpt(at);
    let before = excerpt.as_ref().map_or(before, |excerpt| &excerpt.document);
    let old = find(client, before, at);
    let old_guard = old.as_ref().and_then(|old| old.guard.as_ref());
    if let Some(old) = old.as_ref().filter(|old| old.remote.is_some()) {
        let mut after = before.clone();
        old.set_guard(&mut after, server.guard.as_ref())?;
        if let Some(restored) = remote::with_old_text(document, before, &after, at) {
            *document = restored;
            return Ok(());
        }
    }
    server.set_guard(document, old_guard)?;
    let (command, arguments) = (below(&server.launch_at, "command"), below(&server.launch_at, "args"));
    let is_same_server = old.as_ref().is_some_and(|old| old.command == server.command);
    let had_arguments = before.get(&arguments).is_some_and(|list| !list.children.is_empty());
    match before.get(&command) {
        Some(line) if client.servers.command.takes_list() => {
            let is_unchanged =
                is_same_server && before.get(&arguments).map(Node::value) == document.get(&arguments).map(Node::value);
            if is_unchanged && !line.is_list() { document.set_spelled(&command, before.spelling(line)) } else { Ok(()) }
        }
        Some(program) if server.guard.is_some() && is_same_server && !had_arguments => {
            document.set_spelled(&command, before.spelling(program))?;
            match before.get(&arguments) {
                Some(empty) => document.set(&arguments, &empty.value()),
                None => document.remove(&arguments),
            }
        }
        _ => Ok(()),
    }
}
