//! What parsing found out about an action, before any fact about the machine is known.

use crate::effects::Effect;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// True only when it is certain that nothing changes.
    pub read_only: bool,
    /// Every command that would run, with its wrappers taken off.
    pub commands: Vec<Command>,
    pub paths: Vec<PathTouch>,
    pub hosts: Vec<HostTouch>,
    /// Effects that follow from the text alone. Those that depend on where a path leads come from [`crate::effects`].
    pub effects: Vec<Effect>,
    /// Why the action could not be analysed, when it is past a limit.
    pub unreadable: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// The base name: `rm` for `/bin/rm`.
    pub program: String,
    pub args: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathTouch {
    /// Absolute and normalised, with links not yet followed.
    pub path: String,
    pub usage: Use,
    /// Everything below the path is touched too.
    pub recursive: bool,
}

impl PathTouch {
    pub fn file(path: String, usage: Use) -> Self {
        Self { path, usage, recursive: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostTouch {
    /// In lower case, without port or user.
    pub host: String,
    pub url: Option<String>,
}
