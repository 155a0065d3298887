//! Reads a git repository: what is committed, and what a command would take away for good.
//!
//! It writes nothing, takes no lock and starts no program. So a filter, a hook or an fsmonitor that the repository
//! configures is never run, and a file that needs a filter to match its commit counts as changed.

mod changes;
mod commits;
mod history;
mod losses;
mod pushes;
mod tracked;
mod trees;
mod untracked;

use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::index::File as Index;
pub use history::{Names, Object};
pub use tracked::{Committed, Ignores, Tracked};
pub use untracked::{is_never_work, is_rebuilt};

/// The id of a commit, a tree or a file's content.
pub type Hash = [u8; 20];

fn hash_of(id: ObjectId) -> Hash {
    id.as_bytes().first_chunk().copied().unwrap_or_default()
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the repository cannot be read: {0}")]
    Unreadable(String),
    #[error("{0}")]
    Unknown(&'static str),
}

impl From<gix::Error> for Error {
    fn from(error: gix::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Repository {
    git: gix::Repository,
    /// The folder that is checked out.
    root: PathBuf,
}

impl Repository {
    /// With the user's own git settings.
    pub fn open(root: &Path) -> Result<Self> {
        Self::open_with(root, gix::open::Options::default())
    }

    /// Quicker, for questions that no setting bears on.
    pub fn open_without_settings(root: &Path) -> Result<Self> {
        Self::open_with(root, gix::open::Options::isolated())
    }

    fn open_with(root: &Path, options: gix::open::Options) -> Result<Self> {
        let git = gix::open_opts(root, options)?;
        Ok(Self { root: git.workdir().unwrap_or(root).to_owned(), git })
    }

    /// The folder with its commits, which all its worktrees share.
    pub fn common_folder(&self) -> &Path {
        self.git.common_dir()
    }

    pub fn setting(&self, name: &str) -> Option<String> {
        Some(self.git.config_snapshot().string(name)?.to_string())
    }

    /// False if git surely writes this file to disk just as it has stored it.
    pub fn may_convert(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().take_while(|folder| folder.starts_with(&self.root));
        self.setting("core.autocrlf").is_some_and(|value| value != "false" && value != "input")
            || self.setting("core.attributesFile").is_some()
            || self.common_folder().join("info/attributes").exists()
            || folders.any(|folder| folder.join(".gitattributes").exists())
    }

    /// Whether the file at this path of the repository has these bytes in the checked-out commit. `None` if it is not there.
    pub fn is_committed_as(&self, path: &str, bytes: &[u8]) -> Option<bool> {
        let committed = self.entry_at(self.head_tree().ok()??, path)?;
        Some(changes::is_same(committed, bytes))
    }

    pub fn is_ignored(&self, path: &str) -> Result<bool> {
        Ok(self.ignores(&self.index()?)?.at_path(path, None)?.is_excluded())
    }

    fn ignores(&self, index: &Index) -> Result<gix::AttributeStack<'_>> {
        Ok(self.git.excludes(index, None, gix::worktree::stack::state::ignore::Source::default())?)
    }

    fn index(&self) -> Result<Index> {
        // git does not check the index's own hash either.
        let index = Index::at_or_default(self.git.index_path(), self.git.object_hash(), true, Default::default())?;
        if index.is_sparse() { Err(Error::Unknown("the repository has a sparse index")) } else { Ok(index) }
    }

    /// The commit that a name such as `origin/main` or `HEAD~2` stands for.
    fn commit_named(&self, name: &str) -> Option<ObjectId> {
        Some(self.git.rev_parse_single(name).ok()?.object().ok()?.peel_to_commit().ok()?.id)
    }

    fn tree_of(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(self.git.find_commit(commit)?.tree_id()?.detach())
    }

    /// `None` before the first commit.
    fn head_tree(&self) -> Result<Option<ObjectId>> {
        self.git.head()?.id().map(|commit| self.tree_of(commit.detach())).transpose()
    }
}
