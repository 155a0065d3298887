//! The facts that a check asks for. Analysis and rules name them, and the gate fetches them.

use crate::lookup::Lookup;

/// One fact that is wanted. Each names the field of [`Facts`] that its answer goes into.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// Where a path leads, and the repository that it is in: `paths`.
    Path(String),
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
    /// A read of an MCP server: `lookups`.
    Lookup(Box<Lookup>),
}
