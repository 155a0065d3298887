//! Where everything lives in Handrail's home folder.

use std::path::{Path, PathBuf};

use crate::{AtPath, Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Home {
    root: PathBuf,
    user: PathBuf,
}

impl Home {
    /// `--home` if given, else `HANDRAIL_HOME`, else `~/.handrail`. Nothing is created.
    pub fn locate(flag: Option<PathBuf>) -> Result<Self> {
        // On Windows that is USERPROFILE, as it is for the agents. Git Bash sets a HOME that the app would not see.
        let user = std::env::home_dir().ok_or(Error::NoHome)?;
        let moved = flag.or_else(|| std::env::var_os("HANDRAIL_HOME").filter(|dir| !dir.is_empty()).map(PathBuf::from));
        let root = match moved {
            Some(dir) => std::path::absolute(&dir).at("find", &dir)?,
            None => user.join(".handrail"),
        };
        Ok(Self { root, user })
    }

    pub fn new(root: PathBuf, user: PathBuf) -> Self {
        Self { root, user }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The user's own home folder.
    pub fn user(&self) -> &Path {
        &self.user
    }

    /// A path as a person types it, where `~` is their home folder.
    pub fn expand(&self, typed: &str) -> PathBuf {
        let in_home = typed.strip_prefix("~/").or((typed == "~").then_some(""));
        in_home.map_or_else(|| typed.into(), |rest| self.user().join(rest))
    }

    /// Whether an entry in a client's config needs `--home` to find this folder.
    pub fn is_moved(&self) -> bool {
        self.root != self.user.join(".handrail")
    }

    pub fn config(&self) -> PathBuf {
        self.root.join("config.toml")
    }

    pub fn maps(&self) -> PathBuf {
        self.root.join("maps")
    }

    pub fn backups(&self) -> PathBuf {
        self.root.join("backups")
    }

    pub fn journal(&self) -> PathBuf {
        self.root.join("journal")
    }

    /// What files were like before each action. It is as secret as any of them.
    pub fn checkpoints(&self) -> PathBuf {
        self.root.join("checkpoints")
    }

    /// What must survive a restart, apart from the journal.
    pub fn state(&self) -> PathBuf {
        self.root.join("state")
    }

    /// The team that this machine is signed in to: its rules, and what is still to be sent.
    pub fn team(&self) -> PathBuf {
        self.root.join("team")
    }

    /// Secrets, where there is no keychain. Self-protection keeps agents out of it.
    pub fn keys(&self) -> PathBuf {
        self.root.join("keys")
    }

    /// What can be deleted at any time.
    pub fn cache(&self) -> PathBuf {
        self.root.join("cache")
    }

    /// The hub's socket and lock.
    pub fn run(&self) -> PathBuf {
        self.root.join("run")
    }

    /// The stable path that clients launch.
    pub fn sidecar(&self) -> PathBuf {
        self.root.join("bin").join(format!("handrail{}", std::env::consts::EXE_SUFFIX))
    }
}
