//! The facts that a check asks for. Analysis and rules name them, and the gate fetches them.

use crate::stakes::LossQuery;

/// One fact that is wanted. Each names the field of [`crate::Facts`] that its answer goes into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// Where a path leads, and the repository that it is in: `paths`.
    Path(String),
    /// Whether anything is at a path that a script tests: `presence`.
    Presence(String),
    /// The files that a pattern matches: `paths`.
    Matches(String),
    /// A file's present text: `paths`.
    Text(String),
    /// Where the home folder, the project or Handrail's home really is: `real_places`.
    RealPlace(String),
    /// The git branch that is checked out in a folder: `branches`.
    Branch(String),
    /// The folders under staged review: `watched`.
    WatchedFolders,
    /// The text of a file that is run, or that defines tasks: `scripts`.
    Script(String),
    /// Whether such a file was there before the agent, as it is now: `established`.
    Authorship(String),
    /// The value of one of this machine's settings: `settings`.
    Setting(Setting),
    /// What a git command would take away: `losses`.
    Loss(LossQuery),
    /// The secret files from which a search would print a line: `secrets_found`.
    Search(Search),
    /// Whether the user has connected to a host with ssh: `known_hosts`.
    KnownHost(String),
}

/// Something that is set outside a command, and that decides what the command does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Setting {
    GitAlias {
        folder: String,
        name: String,
    },
    /// A variable that names a target. Of a URL, only the host and path are given.
    Variable(String),
    /// With its namespace. `config` is a file that the command names, in place of the usual one.
    KubeContext {
        config: Option<String>,
    },
    GoogleProject,
    AzureSubscription,
    DockerContext,
    TerraformWorkspace {
        folder: String,
    },
}

/// A search through everything below a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Search {
    pub folder: String,
    /// A regular expression for the lines that are printed. `None` if that cannot be told.
    pub lines: Option<String>,
    /// It prints lines around a match too.
    pub has_context: bool,
    pub skips_hidden: bool,
    pub skips_ignored: bool,
    /// Patterns for names. If there are any of the first, a file must match one.
    pub included: Vec<String>,
    pub excluded: Vec<String>,
}
