//! Slips in settings that tighten. Ignoring one would leave off a protection that its writer believes to be on.

use handrail_analysis::names;
use handrail_base::suggest;
use handrail_engine::map::{MapError, Table};

use super::Config;

/// A fault that may hide a protection, where there is no telling which. The writes that it could cover cannot be checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Unread {
    /// `None` for every write.
    pub server: Option<String>,
    pub fault: MapError,
}

impl Config {
    /// For a call to `server`, or for an action that is no tool call.
    pub fn unread_for(&self, server: Option<&str>) -> impl Iterator<Item = &MapError> {
        let covers = move |own: &String| server.is_some_and(|server| names::is_same_server(own, server));
        self.unread.iter().filter(move |it| it.server.as_ref().is_none_or(covers)).map(|it| &it.fault)
    }
}

/// The keys that stand for `name`: itself, and those that are nearer to it than to the other `known` ones.
pub fn spellings<'t>(table: &Table<'t>, name: &str, known: &[&str]) -> Vec<&'t str> {
    table.keys().filter(|key| suggest::closest(key, known.iter().copied()) == Some(name)).collect()
}

/// The keys that are near none of the `known` ones, and do not switch something off.
pub fn strangers<'t>(table: &Table<'t>, known: &[&str]) -> Vec<&'t str> {
    let is_stranger = |key: &&str| suggest::closest(key, known.iter().copied()).is_none();
    table.keys().filter(is_stranger).filter(|key| table.flag(key) != Ok(Some(false))).take(10).collect()
}
