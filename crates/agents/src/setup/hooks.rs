//! Handrail's entries in a hook file.

use handrail_base::document::{Document, Fault, Node, Syntax, below, steps};
use handrail_home::config::Config;
use serde_json::{Value, json};

use super::plugin;
use crate::agents::claude_code;
use crate::client::{Hooks, Layout};
use crate::hook::Reply;
use crate::launch::{HookLine, IfAbsent, MANAGED_FLAG, SHARED_FLAG, Shell};
use crate::{Machine, Os, agents, launch};

/// Earlier versions wrote these, which leave tools out.
const FORMER_MATCHERS: [&str; 4] = [
    "mcp__.*",
    "^(mcp__.*|Bash|PowerShell|WebFetch|WebSearch)$",
    "^(mcp__.*|Bash|PowerShell|Monitor|WebFetch|WebSearch|Read|Grep|Write|Edit|NotebookEdit|apply_patch|view_image)$",
    "^(Read|Write|StrReplace|Edit|Delete|Grep|WebFetch)$",
];

/// One of Handrail's entries.
pub struct Found {
    pub at: Vec<String>,
    /// What has its matcher: its group, or the entry itself.
    holder: Vec<String>,
    pub text: String,
    pub line: HookLine,
}

impl Found {
    /// The matcher, if the user has given it one that leaves tools out.
    pub fn narrowed_to<'a>(&self, document: &'a Document) -> Option<&'a str> {
        let holder = document.get(&self.holder)?;
        let matcher = holder.get("matcher").or(holder.get("match"))?.text();
        matcher.filter(|matcher| !matches!(*matcher, "" | "*" | ".*"))
    }

    /// False where the entry shares its group, and so its matcher, with hooks of the user's.
    fn has_own_matcher(&self, document: &Document) -> bool {
        let group = document.get(&below(&self.holder, "hooks"));
        self.holder == self.at || group.is_some_and(|list| list.children.len() == 1)
    }

    pub(super) fn take_out(&self, document: &mut Document) -> Result<(), Fault> {
        document.remove(if self.has_own_matcher(document) { &self.holder } else { &self.at })
    }
}

impl Hooks {
    pub fn shell(&self, os: Os) -> Shell {
        if os == Os::Windows { self.windows_shell } else { Shell::Posix }
    }

    /// The list in which an event's entries, or their groups, stand.
    pub(super) fn list_for(&self, event: &str) -> Vec<String> {
        if matches!(self.layout, Layout::Tables { .. }) { steps(self.key) } else { below(&steps(self.key), event) }
    }

    pub fn found_under(&self, document: &Document, event: &str) -> Vec<Found> {
        let positions = |list: Vec<String>| {
            let length = document.get(&list).filter(|node| node.has_items()).map_or(0, |node| node.children.len());
            (0..length).map(move |position| below(&list, position))
        };
        let ours = |holder: &Vec<String>, at: Vec<String>| {
            let entry = document.get(&at)?;
            let mut text = entry.get("command")?.text()?.to_owned();
            if let Some(arguments) = entry.get("args") {
                let arguments = arguments.children.iter().filter_map(Node::text).map(String::from).collect();
                text = HookLine { program: Some(text), arguments }.plain(Shell::Posix);
            }
            Some(Found { line: HookLine::read(&text)?, text, holder: holder.clone(), at })
        };
        let in_holder = |holder: Vec<String>| -> Vec<Found> {
            let places = match self.layout {
                Layout::Groups => positions(below(&holder, "hooks")).collect(),
                Layout::Tables { event_key, .. }
                    if document.get(&below(&holder, event_key)).and_then(Node::text) != Some(event) =>
                {
                    Vec::new()
                }
                _ => vec![holder.clone()],
            };
            places.into_iter().filter_map(|at| ours(&holder, at)).collect()
        };
        if self.plugin().is_some() {
            let whole =
                |line: HookLine| Found { at: Vec::new(), holder: Vec::new(), text: line.plain(Shell::Posix), line };
            return Vec::from_iter(plugin::line_in(document).map(whole));
        }
        positions(self.list_for(event)).flat_map(in_holder).collect()
    }

    /// The entry that can refuse a shell command.
    pub fn main_entry(&self, document: &Document) -> Option<Found> {
        self.found_under(document, self.before.first()?.0).into_iter().next()
    }

    /// Each event with its matcher.
    pub fn events(&self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        self.before.iter().copied().chain(self.after.iter().map(|event| (*event, None)))
    }

    /// The events without which ordinary tool calls would run unchecked. Every version has set them up.
    pub fn essential_events(&self) -> impl Iterator<Item = &'static str> {
        self.before.iter().map(|(event, _)| *event).filter(|event| *event != claude_code::SKILL_COMMAND)
    }

    /// Whether the hook is called after every call that runs.
    pub fn follow_every_call(&self, document: &Document) -> bool {
        let is_wide = |entry: &Found| entry.narrowed_to(document).is_none();
        !self.after.is_empty() && self.after.iter().all(|event| self.found_under(document, event).iter().any(is_wide))
    }

    /// The entry for an event. With `fails_closed`, one before a call blocks it when the hook cannot run.
    pub(super) fn entry_for(&self, machine: &Machine, event: &str, line: &HookLine, fails_closed: bool) -> Value {
        let shell = self.shell(machine.os);
        let fails_closed = fails_closed && self.before.iter().any(|(before, _)| *before == event);
        let if_absent = match self.refusal_when_missing(machine, event, line) {
            // A shared line is also read on machines that never had Handrail.
            Some(refusal) if fails_closed && line.program.is_some() => refusal,
            _ if self.blocks_if_absent || line.program.is_none() => IfAbsent::Print((self.notice)(launch::ABSENT)),
            _ => IfAbsent::Fail,
        };
        let make = self.policy.filter(|_| line.is_managed()).map_or(self.entry, |policy| policy.entry);
        let mut entry = make(line.spell(shell, &if_absent), line);
        if let (Layout::Tables { event_key, has_names }, Some(fields)) = (self.layout, entry.as_object_mut()) {
            fields.shift_insert(0, event_key.to_owned(), event.into());
            if has_names {
                fields.shift_insert(0, "name".to_owned(), format!("handrail-{event}").into());
            }
        }
        if let Some((setting, fields)) = self.fail_closed.filter(|_| fails_closed).zip(entry.as_object_mut()) {
            let (key, value) = setting();
            fields.insert(key.to_owned(), value);
        }
        entry
    }

    /// The entry itself has to say this, since nothing else of Handrail's may be left.
    pub(super) fn how_to_recover(&self, machine: &Machine, line: &HookLine) -> String {
        if line.is_managed() {
            return "Blocked, because the Handrail program is missing. Tell the user: an administrator has to run \
                    `handrail init --managed` again."
                .to_owned();
        }
        // `echo` would take a backslash for an escape.
        let file = machine.short(&self.user_file(machine)).replace('\\', "/");
        let ours = if self.plugin().is_some() { "" } else { "its hooks from " };
        format!(
            "Blocked, because the Handrail program is missing. Tell the user: run `handrail init` to put it back, or, \
             if Handrail was uninstalled, delete {ours}{file}."
        )
    }

    fn refusal_when_missing(&self, machine: &Machine, event: &str, line: &HookLine) -> Option<IfAbsent> {
        let (dialect, message) = (agents::find(self.agent)?.dialect?, self.how_to_recover(machine, line));
        if dialect.refuses_by_exit_code {
            return Some(IfAbsent::Refuse(message));
        }
        let refusal = (dialect.write)(&json!({"hook_event_name": event}), Reply::Deny(message), None)?;
        Some(IfAbsent::Print(refusal.to_string()))
    }

    /// Whether the essential entries are whole, as this or an earlier version writes them for `line`.
    pub(super) fn still_check_calls(&self, machine: &Machine, document: &Document, line: &HookLine) -> bool {
        if let Some(plugin) = self.plugin() {
            let mut copies = [true, false].into_iter().flat_map(|closed| self.bridge(machine, plugin, line, closed));
            return copies.any(|copy| copy.text() == document.text());
        }
        self.essential_events().all(|event| {
            let found = self.found_under(document, event);
            let present = found.first().and_then(|found| document.get(&found.at)).map(Node::value).unwrap_or_default();
            let is_written = |fails_closed| {
                let entry = self.entry_for(machine, event, line, fails_closed);
                entry.as_object().into_iter().flatten().all(|(key, value)| present.get(key) == Some(value))
            };
            found.len() == 1 && (is_written(true) || is_written(false))
        })
    }

    /// Adds the entries that are missing after the user's own, and fixes the others where they stand.
    /// Returns the command line that they have.
    pub fn install(&self, machine: &Machine, document: &mut Document, place: HookPlace) -> Result<HookLine, Fault> {
        let present = self.main_entry(document).map(|found| found.line);
        if self.plugin().is_some() && !plugin::is_bridge(document) && !document.text().trim().is_empty() {
            return Err(Fault("a plugin that is not Handrail's has this name".to_owned()));
        }
        if let Some(why) = present.is_none().then(|| (self.obstacle)(machine)).flatten() {
            return Err(Fault(why));
        }
        let mut flags = present.as_ref().map(|line| line.flags().to_vec()).unwrap_or_default();
        if place == HookPlace::Project && !flags.iter().any(|flag| flag == SHARED_FLAG) {
            flags.push(SHARED_FLAG.to_owned());
        }
        if place == HookPlace::Policy {
            let line = self.managed_line(machine);
            let put =
                |(event, matcher)| self.put(document, event, matcher, &self.entry_for(machine, event, &line, true));
            return self.events().try_for_each(put).map(|()| line);
        }
        let is_shared = place != HookPlace::Private || present.is_some_and(|line| line.program.is_none());
        let line = self.line(machine, flags, is_shared);
        // A project's hook must not stop a teammate's work.
        let fails_closed = place != HookPlace::Project && !Config::fails_open(&machine.home);
        if let Some(plugin) = self.plugin() {
            *document = self.bridge(machine, plugin, &line, fails_closed)?;
            return Ok(line);
        }
        if self.versioned && document.get(&["version"]).is_none() {
            document.set(&steps(&["version"]), &json!(1))?;
        }
        for (event, matcher) in self.events() {
            self.put(document, event, matcher, &self.entry_for(machine, event, &line, fails_closed))?;
        }
        Ok(line)
    }

    /// It names no home, since each user's own is the one that counts.
    fn managed_line(&self, machine: &Machine) -> HookLine {
        let program = Some(machine.home.sidecar().to_string_lossy().into_owned());
        HookLine { program, arguments: steps(&["hook", self.agent, MANAGED_FLAG]) }
    }

    /// A shared line names no path of this machine.
    pub(super) fn line(&self, machine: &Machine, flags: Vec<String>, is_shared: bool) -> HookLine {
        let arguments = [steps(&["hook", self.agent]), flags].concat();
        if is_shared {
            return HookLine { program: None, arguments };
        }
        let sidecar = machine.home.sidecar().to_string_lossy().into_owned();
        // Every shell on Windows takes forward slashes, and then most paths need no quotes.
        let program = if machine.os == Os::Windows { sidecar.replace('\\', "/") } else { sidecar };
        HookLine { program: Some(program), arguments: [launch::home_flag(&machine.home), arguments].concat() }
    }

    pub(super) fn put(
        &self,
        document: &mut Document,
        event: &str,
        matcher: Option<&str>,
        entry: &Value,
    ) -> Result<(), Fault> {
        let found = self.found_under(document, event);
        let Some((first, repeats)) = found.split_first() else {
            let mut item =
                if matches!(self.layout, Layout::Groups) { json!({ "hooks": [entry] }) } else { entry.clone() };
            if let (Some(matcher), Some(fields)) = (matcher, item.as_object_mut()) {
                fields.shift_insert(0, "matcher".to_owned(), matcher.into());
            }
            return document.push(&self.list_for(event), &item);
        };
        repeats.iter().rev().try_for_each(|repeat| repeat.take_out(document))?;
        let present = first.narrowed_to(document);
        let is_users_own = present.is_some_and(|present| {
            !FORMER_MATCHERS.contains(&present) && self.events().all(|(_, own)| own != Some(present))
        });
        if present != matcher && !is_users_own {
            if !first.has_own_matcher(document) {
                first.take_out(document)?;
                return self.put(document, event, matcher, entry);
            }
            let at = below(&first.holder, "matcher");
            match matcher {
                Some(matcher) => document.set(&at, &matcher.into())?,
                None => document.remove(&at)?,
            }
        }
        if let Some((key, _)) = self.fail_closed.map(|setting| setting()).filter(|(key, _)| entry.get(key).is_none()) {
            document.remove(&below(&first.at, key))?;
        }
        if entry.get("args").is_none() {
            document.remove(&below(&first.at, "args"))?;
        }
        let mut fields = entry.as_object().into_iter().flatten();
        fields.try_for_each(|(key, value)| document.set(&below(&first.at, key), value))
    }

    /// Makes Handrail's entries what they were in `before`, and drops the lists that were only there for them.
    pub fn revert(&self, document: &mut Document, before: &Document) -> Result<(), Fault> {
        if self.plugin().is_some() {
            if plugin::is_bridge(document) {
                *document = if plugin::is_bridge(before) { before.clone() } else { Document::empty(Syntax::Script) };
            }
            return Ok(());
        }
        for event in [self.events_in(document), self.events_in(before)].concat() {
            if let Some(old) = self.found_under(before, &event).first()
                && let Some(entry) = before.get(&old.at)
            {
                self.put(document, &event, old.narrowed_to(before), &entry.value())?;
                continue;
            }
            for found in self.found_under(document, &event).iter().rev() {
                found.take_out(document)?;
                prune(document, &self.list_for(&event), before)?;
            }
        }
        Ok(())
    }

    /// The events for which the file has any hook.
    fn events_in(&self, document: &Document) -> Vec<String> {
        let event = |listed: &Node| match self.layout {
            Layout::Tables { event_key, .. } => listed.get(event_key)?.text().map(String::from),
            _ => Some(listed.key.clone()),
        };
        document.get(self.key).into_iter().flat_map(|all| &all.children).filter_map(event).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookPlace {
    /// The user's own file.
    Private,
    /// The user's own file, kept in git and so read on other machines.
    Tracked,
    Project,
    /// The agent's system-wide file.
    Policy,
}

impl HookPlace {
    pub fn of(in_project: bool, is_tracked: bool) -> Self {
        match (in_project, is_tracked) {
            (true, _) => Self::Project,
            (false, true) => Self::Tracked,
            (false, false) => Self::Private,
        }
    }
}

/// Removes `path` and what lies above it, as far as each is empty and was not in `before`.
pub fn prune(document: &mut Document, mut path: &[String], before: &Document) -> Result<(), Fault> {
    while let Some((_, above)) = path.split_last() {
        if document.get(path).is_some_and(|node| node.children.is_empty()) && before.get(path).is_none() {
            document.remove(path)?;
        }
        path = above;
    }
    Ok(())
}
