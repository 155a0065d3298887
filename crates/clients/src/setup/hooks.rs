//! Handrail's entries in a hook file.

use serde_json::{Value, json};

use crate::client::Hooks;
use crate::document::{Document, Fault, Node, below, steps};
use crate::launch::{self, HookLine, SHARED_FLAG, Shell};
use crate::{Machine, Os};

/// One of Handrail's entries.
pub struct Found {
    pub at: Vec<String>,
    pub text: String,
    pub line: HookLine,
}

impl Found {
    /// The matcher, if the user has given it one that leaves tools out.
    pub fn narrowed_to<'a>(&self, document: &'a Document) -> Option<&'a str> {
        let matcher = document.get(self.at.get(..3)?)?.get("matcher")?.text();
        matcher.filter(|matcher| !matches!(*matcher, "" | "*" | ".*"))
    }
}

impl Hooks {
    pub fn shell(&self, os: Os) -> Shell {
        if os == Os::Windows { self.windows_shell } else { Shell::Posix }
    }

    pub fn found_under(&self, document: &Document, event: &str) -> Vec<Found> {
        let positions = |list: Vec<String>| {
            let length = document.get(&list).filter(|node| node.is_list()).map_or(0, |node| node.children.len());
            (0..length).map(move |position| below(&list, position))
        };
        let mut places: Vec<_> = positions(steps(&["hooks", event])).collect();
        if self.grouped {
            places = places.iter().flat_map(|group| positions(below(group, "hooks"))).collect();
        }
        let ours = |at: Vec<String>| {
            let text = document.get(&at)?.get("command")?.text()?;
            Some(Found { line: HookLine::read(text)?, text: text.to_owned(), at })
        };
        places.into_iter().filter_map(ours).collect()
    }

    /// The entry that can refuse a shell command.
    pub fn main_entry(&self, document: &Document) -> Option<Found> {
        self.found_under(document, self.events.first()?.0).into_iter().next()
    }

    /// Adds the entries that are missing after the user's own, and mends the others where they stand.
    pub fn install(&self, machine: &Machine, document: &mut Document, place: HookPlace) -> Result<(), Fault> {
        let present = self.main_entry(document).map(|found| found.line);
        let is_new = present.is_none();
        let mut flags = present.as_ref().map(|line| line.flags().to_vec()).unwrap_or_default();
        if place == HookPlace::Project && !flags.iter().any(|flag| flag == SHARED_FLAG) {
            flags.push(SHARED_FLAG.to_owned());
        }
        let is_shared = place != HookPlace::Private || present.is_some_and(|line| line.program.is_none());
        let line = self.line(machine, flags, is_shared);
        let entry = (self.entry)(line.spell(self.shell(machine.os), self.blocks_if_absent, self.notice), &line);
        if self.versioned && document.get(&["version"]).is_none() {
            document.set(&steps(&["version"]), &json!(1))?;
        }
        self.events.iter().try_for_each(|(event, matcher)| self.put(document, event, *matcher, &entry))?;
        self.follow_ends(machine, document, &entry, is_new)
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
            let mut item = if self.grouped { json!({ "hooks": [entry] }) } else { entry.clone() };
            if let (Some(matcher), Some(fields)) = (matcher, item.as_object_mut()) {
                fields.shift_insert(0, "matcher".to_owned(), matcher.into());
            }
            return document.push(&steps(&["hooks", event]), &item);
        };
        repeats.iter().rev().try_for_each(|repeat| self.take_out(document, &repeat.at))?;
        // The entry after a call once saw MCP calls alone.
        if let (Some(matcher), Some(group)) = (matcher, first.at.get(..3))
            && first.narrowed_to(document) == Some("mcp__.*")
            && document.get(&below(group, "hooks")).is_some_and(|entries| entries.children.len() == 1)
        {
            document.set(&below(group, "matcher"), &matcher.into())?;
        }
        let mut fields = entry.as_object().into_iter().flatten();
        fields.try_for_each(|(key, value)| document.set(&below(&first.at, key), value))
    }

    pub(super) fn take_out(&self, document: &mut Document, at: &[String]) -> Result<(), Fault> {
        let is_alone_in_group = self.grouped
            && at.get(..4).and_then(|list| document.get(list)).is_some_and(|list| list.children.len() == 1);
        document.remove(if is_alone_in_group { at.get(..3).unwrap_or(at) } else { at })
    }

    /// Makes Handrail's entries what they were in `before`, and drops the lists that were only there for them.
    pub fn revert(&self, document: &mut Document, before: &Document) -> Result<(), Fault> {
        let named = |document: &Document| document.get(&["hooks"]).map(|all| all.children.clone()).unwrap_or_default();
        for Node { key: event, .. } in [named(document), named(before)].concat() {
            if let Some(old) = self.found_under(before, &event).first().and_then(|old| before.get(&old.at)) {
                let matcher = self.events.iter().find(|(name, _)| *name == event).and_then(|(_, matcher)| *matcher);
                self.put(document, &event, matcher, &old.value())?;
                continue;
            }
            for found in self.found_under(document, &event).iter().rev() {
                self.take_out(document, &found.at)?;
                prune(document, &steps(&["hooks", &event]), before)?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookPlace {
    /// The user's own file.
    Private,
    /// The user's own file, kept in git and so read on other machines.
    Tracked,
    Project,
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
