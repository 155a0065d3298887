//! What the caller tells the engine about the machine.

use std::collections::BTreeMap;

/// Where an action happens. All paths are absolute and use `/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub cwd: String,
    /// The user's home folder, which `~` stands for.
    pub home: String,
    /// The root of the project that the agent was started in.
    pub project: String,
    /// Handrail's own home folder.
    pub handrail_home: String,
}

/// Answers about the paths that [`crate::Parsed::paths`] names. A path with no answer is taken as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub paths: BTreeMap<String, PathFacts>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathFacts {
    /// Where the path leads once every link is followed, if that is somewhere else.
    pub real: Option<String>,
    /// The root of the repository that holds it.
    pub repository: Option<String>,
    /// The file's present text, gathered only for a whole-file write that a rule compares.
    pub text: Option<String>,
}

impl Facts {
    /// The path as written, then where it really leads.
    pub fn spellings<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::once(path).chain(self.paths.get(path).and_then(|facts| facts.real.as_deref()))
    }

    pub fn repository(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.repository.as_deref()
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.text.as_deref()
    }
}
