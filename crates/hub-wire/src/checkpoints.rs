//! The hub's socket for checkpoints. As on the judge's, the client waits for no greeting.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::{Ignore, text};
use serde::{Deserialize, Serialize};

use crate::socket;

/// The protocol's version is in the name.
pub const SOCKET: &str = "checkpoints-1";
/// A hub that has not taken the request by then is stuck, and looking at the disk is quicker.
const TIME_TO_START: Duration = Duration::from_millis(200);
const TIME_TO_SAVE: Duration = Duration::from_secs(30);

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered with `true` at once, and then with the id of the project's area, or `null`.
    Save { root: PathBuf, identity: Identity },
    /// Not answered.
    Lost(Loss),
}

/// A folder's device and inode. An agent in a sandbox may have other files under the same path as the hub.
pub type Identity = (u64, u64);

/// Uncommitted work that a step has destroyed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub check: String,
    pub agent: String,
    pub session: String,
    pub project: String,
    pub deleted: usize,
    pub overwritten: usize,
    /// The first few, relative to the project.
    pub files: Vec<String>,
}

impl Loss {
    /// Such as "deleted 3 uncommitted files".
    pub fn in_words(&self) -> String {
        let files = |count| text::counted(count, "uncommitted file");
        match (self.deleted, self.overwritten) {
            (deleted, 0) => format!("deleted {}", files(deleted)),
            (0, overwritten) => format!("overwrote {}", files(overwritten)),
            (deleted, overwritten) => format!("deleted or overwrote {}", files(deleted + overwritten)),
        }
    }
}

/// `None` where the hub cannot follow changes, and so would be no quicker.
pub fn identity(folder: &Path) -> Option<Identity> {
    #[cfg(target_os = "linux")]
    let of = |found| Some((std::os::unix::fs::MetadataExt::dev(&found), std::os::unix::fs::MetadataExt::ino(&found)));
    #[cfg(not(target_os = "linux"))]
    let of = |_| None;
    folder.metadata().ok().and_then(of)
}

/// `None` if no hub has saved it. `dir` is the hub's folder.
pub fn save_project(dir: &Path, root: &Path) -> Option<[u8; 20]> {
    let request = Request::Save { root: root.to_owned(), identity: identity(root)? };
    let stream = socket::connect_to(dir, SOCKET).ok()?;
    let mut reader = BufReader::new(&stream);
    socket::set_patience(&stream, Some(TIME_TO_START));
    socket::send(&stream, &request).ok()?;
    let _: bool = socket::receive(&mut reader).ok()?;
    socket::set_patience(&stream, Some(TIME_TO_SAVE));
    socket::receive(&mut reader).ok()?
}

pub fn report_loss(dir: &Path, loss: Loss) {
    let Ok(stream) = socket::connect_to(dir, SOCKET) else { return };
    socket::send(&stream, &Request::Lost(loss)).ignore("the agent is told too, and `handrail rewind` lists it");
    socket::hang_up(stream);
}
