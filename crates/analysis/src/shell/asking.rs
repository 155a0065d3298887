//! What the walker asks about the machine. A fact that is not known yet is noted as a need, and counts as unknown.

use super::walk::Walker;
use crate::{Need, Search, Setting, Site};

/// How many searches of one command are tried on the disk.
const MOST_SEARCHES: usize = 16;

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
