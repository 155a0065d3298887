//! What a command puts at stake, beyond what its effects say.

use serde::{Deserialize, Serialize};

use crate::Spot;

#[derive(Clone, Debug, PartialEq)]
pub struct Stake {
    pub at: Spot,
    pub what: AtStake,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AtStake {
    /// Whatever the repository answers. If `may_shrink`, an earlier command in the line may save some of that first.
    Work {
        query: LossQuery,
        may_shrink: bool,
    },
    Nothing,
    /// It cannot be known, and why.
    Unknown(&'static str),
    /// The command's target, as a person would recognise it.
    Production(String),
}

/// A question to the repository that contains `folder`: what would this take away?
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LossQuery {
    pub folder: String,
    /// It lies in a temporary folder. If its commits do too, it is a throwaway clone.
    pub is_temporary: bool,
    pub removal: Removal,
}

/// Paths are absolute, and may be patterns. With none, the whole repository is meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Removal {
    /// The branch `from` moves to `to`. The commits in `kept` get a name of their own first.
    Reset {
        from: String,
        to: String,
        discards_changes: bool,
        kept: Vec<String>,
        /// A rebase that is under way has been aborted by then.
        follows_abort: bool,
    },
    /// `branch`, if there is one of that name, is pointed at `to`.
    Move {
        branch: String,
        to: String,
        kept: Vec<String>,
    },
    /// Files are overwritten from the index, or else from the commit `source`.
    Changes {
        paths: Vec<String>,
        source: Option<String>,
    },
    Untracked {
        paths: Vec<String>,
        takes_folders: bool,
        takes_repositories: bool,
        ignored: Ignored,
        spared: Vec<String>,
    },
    /// One entry, counted from the newest, or all.
    Stash(Option<usize>),
    /// The entry that `git stash` would make now. With nothing to stash it makes none, and the newest goes in its place.
    NewStash {
        takes_untracked: bool,
    },
    Branches {
        names: Vec<String>,
        kept: Vec<String>,
    },
    /// The worktree that `folder` is.
    Worktree,
    /// `head` is what HEAD will be by then. A refspec with no source deletes.
    Push {
        remote: Option<String>,
        refspecs: Vec<String>,
        head: String,
        has_lease: bool,
    },
}

/// What `git clean` does with ignored files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ignored {
    Kept,
    AlsoRemoved,
    OnlyRemoved,
}

/// A repository's answer. The error says why it cannot be known, and is empty where there is no repository.
pub type LossAnswer = Result<Loss, String>;

/// Work that exists nowhere else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Loss {
    /// The most valuable first. The counts below include those that are not listed.
    pub files: Vec<LostFile>,
    pub changed_files: u32,
    pub untracked_files: u32,
    /// Of the files whose lines were counted.
    pub lines: u32,
    pub commits: Vec<LostCommit>,
    pub commit_count: u32,
    pub stashes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LostFile {
    /// Relative to the repository. A repository or worktree inside it is one path, with a `/` at its end.
    pub path: String,
    pub is_untracked: bool,
    /// How many lines are new or changed. Not counted for a file that is large or not text, nor for very many files.
    pub lines: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LostCommit {
    pub id: String,
    pub subject: String,
    pub author: String,
    /// Its author is the user that git is set up with.
    pub is_own: bool,
}

impl Loss {
    pub fn is_empty(&self) -> bool {
        self.changed_files + self.untracked_files + self.commit_count + self.stashes == 0
    }

    /// The authors of the lost commits, apart from the user.
    pub fn other_authors(&self) -> Vec<&str> {
        let others = self.commits.iter().filter(|commit| !commit.is_own);
        let mut names: Vec<_> = others.map(|commit| commit.author.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn add(&mut self, other: &Self) {
        self.files.extend_from_slice(&other.files);
        self.commits.extend_from_slice(&other.commits);
        self.changed_files += other.changed_files;
        self.untracked_files += other.untracked_files;
        self.lines += other.lines;
        self.commit_count += other.commit_count;
        self.stashes += other.stashes;
    }
}
