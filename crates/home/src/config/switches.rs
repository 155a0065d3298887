//! How one server's writes are treated.

use handrail_analysis::names;
use serde::{Deserialize, Serialize};

use super::Config;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Switches {
    /// Writes are only previewed.
    pub dry_run: bool,
    /// Every write is an ask.
    pub approve: bool,
    /// Broken rules are journaled, and block nothing.
    pub monitor: bool,
}

impl Switches {
    /// What is on in either.
    pub fn or(self, other: Self) -> Self {
        Self {
            dry_run: self.dry_run || other.dry_run,
            approve: self.approve || other.approve,
            monitor: self.monitor || other.monitor,
        }
    }
}

impl Config {
    /// For a call to `server`, or for an action that is no tool call.
    pub fn switches(&self, server: Option<&str>) -> Switches {
        let is_its = |name: &str| server.is_some_and(|server| names::is_same_server(name, &server.to_lowercase()));
        let own = self.servers.iter().filter(|(name, _)| is_its(name)).map(|(_, switches)| *switches);
        own.fold(Switches { monitor: self.monitor, ..Switches::default() }, Switches::or)
    }
}
