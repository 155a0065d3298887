//! What the gate has found out about the machine.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::stakes::{LossAnswer, LossQuery};
use crate::{PathTouch, Search, Setting, Site, lookup};

/// The answers to each [`crate::Need`] so far. A path with no answer is taken as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub paths: BTreeMap<String, PathFacts>,
    pub presence: BTreeMap<String, Presence>,
    /// The branch that is checked out in each folder, if any is.
    pub branches: BTreeMap<String, Option<String>>,
    /// Where the home folder, the project and Handrail's home really are, for those that lie behind a link.
    pub real_places: BTreeMap<String, String>,
    /// Where the folders under staged review really are.
    pub watched: Vec<String>,
    pub lookups: lookup::Known,
    /// `None` for a file that is missing, or is not text.
    pub scripts: BTreeMap<String, Option<Script>>,
    /// True for a script that is committed and unchanged, or that a tool has generated.
    pub established: BTreeMap<String, bool>,
    pub settings: BTreeMap<Setting, Option<String>>,
    pub losses: BTreeMap<LossQuery, LossAnswer>,
    pub secrets_found: BTreeMap<Search, Vec<String>>,
    pub known_hosts: BTreeMap<String, bool>,
    /// What the user calls production, besides the usual words.
    pub production_names: Vec<String>,
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Missing,
    File,
    Folder,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Script {
    Text(Arc<str>),
    /// It is there, and was not read. `stamp` changes when the file does.
    Unread {
        why: String,
        stamp: String,
    },
}

impl Script {
    /// No longer file is read.
    pub const MOST_BYTES: usize = 1 << 20;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathFacts {
    /// Where the path leads once every link is followed, if that is somewhere else.
    pub real: Option<String>,
    /// The root of the repository that contains it.
    pub repository: Option<String>,
    /// The file's present text, gathered only for a write that a rule compares and for an agent's config.
    pub text: Option<String>,
    /// Where the link itself really is, if the path names one.
    pub link: Option<String>,
    pub is_folder: bool,
    /// Nothing is there yet.
    pub is_missing: bool,
    /// The files that a pattern matches.
    pub matches: Vec<String>,
}

impl Facts {
    /// The path as written, then where it really leads, then what it matches if it is a pattern.
    pub fn spellings<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let others = self.paths.get(path).into_iter().flat_map(|facts| facts.real.iter().chain(&facts.matches));
        std::iter::once(path).chain(others.map(String::as_str))
    }

    /// The same, except that removing a link does not reach what it leads to.
    pub fn reached_by<'a>(&'a self, touch: &'a PathTouch) -> Vec<&'a str> {
        match self.paths.get(&touch.path).and_then(|facts| facts.link.as_deref()) {
            _ if touch.site != Site::Here => vec![&touch.path],
            Some(link) if !touch.follows_link => vec![&touch.path, link],
            _ => self.spellings(&touch.path).collect(),
        }
    }

    pub fn repository(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.repository.as_deref()
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.text.as_deref()
    }
}
