//! What the walker asks about the machine. A fact that is not known yet is noted as a need, and counts as unknown.

use handrail_base::paths;

use super::value::Value;
use super::walk::Walker;
use crate::{Need, Presence, Search, Setting, Site, Use};

/// How many searches of one command are tried on the disk.
const MOST_SEARCHES: usize = 16;
/// How many paths are looked for. Each answer can cost another walk.
const MOST_LOOKED_FOR: usize = 8;

impl<'p> Walker<'p> {
    /// Gives what is `known`, or notes the need for it. Nothing is known of another machine.
    fn ask<T>(&mut self, known: Option<T>, need: impl FnOnce() -> Need) -> Option<T> {
        if self.site != Site::Here || self.is_muted() {
            return None;
        }
        if known.is_none() {
            self.analysis.needs.push(need());
        }
        known
    }

    /// The git branch that a command at this point of the line would be on.
    pub fn branch(&mut self) -> Option<String> {
        if self.site == Site::Here && self.earlier.switched_to.is_some() {
            return self.earlier.switched_to.clone();
        }
        let folder = self.folder();
        self.ask(self.facts.branches.get(&folder), || Need::Branch(folder))?.clone()
    }

    /// What will be at a path at this point of the line.
    pub fn presence(&mut self, file: &Value) -> Option<Presence> {
        let path = self.resolve(&file.text);
        let known = self.facts.presence.get(&path).copied();
        let is_past_limit = known.is_none() && self.facts.presence.len() + self.analysis.needs.len() >= MOST_LOOKED_FOR;
        if is_past_limit || file.text.is_empty() || file.marks.glob || path.contains(paths::UNKNOWN) {
            return None;
        }
        self.spend(self.analysis.paths.len());
        let mut deleted = self.analysis.paths.iter().filter(|touch| touch.usage == Use::Delete);
        let may_be_gone = deleted.any(|touch| touch.glob || paths::below(&path, &touch.path).is_some());
        let found = self.ask(known, || Need::Presence(path))?;
        let may_differ = if found == Presence::Missing { self.earlier.changed_files } else { may_be_gone };
        (!may_differ).then_some(found)
    }

    pub fn machine_setting(&mut self, setting: Setting) -> Option<&'p str> {
        self.ask(self.facts.settings.get(&setting), || Need::Setting(setting))?.as_deref()
    }

    pub fn secrets_found_by(&mut self, search: Search) -> &'p [String] {
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return &[];
        }
        self.ask(self.facts.secrets_found.get(&search), || Need::Search(search)).map_or(&[], Vec::as_slice)
    }

    pub fn is_known_host(&mut self, host: &str) -> Option<bool> {
        self.ask(self.facts.known_hosts.get(host), || Need::KnownHost(host.to_owned())).copied()
    }

    /// The paths that a pattern in the last segment matches.
    pub fn matches(&mut self, pattern: &str) -> &'p [String] {
        let known = self.facts.paths.get(pattern).map(|known| known.matches.as_slice());
        self.ask(known, || Need::Matches(pattern.to_owned())).unwrap_or_default()
    }
}
