//! Tells which paths below a folder have changed since it was last asked, so that nobody has to look at them all.
//!
//! Linux queues an event before the call that caused it returns, so a write that has ended is never missed. Other
//! systems give no such promise, and there the answer is always "anything".

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
mod linux;

/// Follows the folders that it is given, each without its subfolders.
#[derive(Default)]
pub struct Changes {
    /// `None` while it cannot vouch for anything.
    #[cfg(target_os = "linux")]
    following: Option<linux::Following>,
}

#[cfg(target_os = "linux")]
impl Changes {
    /// Forgets every folder, and starts again below `root`.
    pub fn restart(&mut self, root: &Path) {
        self.following = linux::Following::start(root).ok();
    }

    /// `folder` is relative to the root. Call it before looking at what the folder contains.
    pub fn follow(&mut self, folder: &Path) {
        self.following.take_if(|following| following.add(folder).is_err());
    }

    /// The changed paths, relative to the root. `None` means that anything may have changed, until the next restart.
    pub fn take(&mut self) -> Option<BTreeSet<PathBuf>> {
        let changed = self.following.as_mut()?.take();
        self.following.take_if(|_| changed.is_none());
        changed
    }
}

#[cfg(not(target_os = "linux"))]
impl Changes {
    pub fn restart(&mut self, _root: &Path) {}

    pub fn follow(&mut self, _folder: &Path) {}

    pub fn take(&mut self) -> Option<BTreeSet<PathBuf>> {
        None
    }
}
