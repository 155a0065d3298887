//! Which guards are running, so that a hook can leave their calls to them.
//!
//! Each guard keeps a file locked. The lock ends with the process, however that ends.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::PathBuf;

use handrail_engine::digest;
use serde::{Deserialize, Serialize};

use crate::{AtPath, Home, Result, files, journal, processes};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct RunningGuard {
    format: u32,
    pub agent: Option<String>,
    /// Where it was started.
    pub folder: PathBuf,
    /// The process that started it.
    pub parent: u32,
}

/// The guard counts as running until this is dropped.
pub struct Registration {
    _locked: File,
    path: PathBuf,
}

impl Drop for Registration {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.path.with_extension("json"));
        let _ = fs::remove_file(&self.path);
    }
}

fn dir(home: &Home, server: &str) -> PathBuf {
    home.run().join("guards").join(digest::of_bytes(server.as_bytes()))
}

pub fn register(home: &Home, server: &str, agent: Option<&str>) -> Result<Registration> {
    // A client with no hook has nobody else to clear away what its killed guards have left.
    running(home, server).for_each(drop);
    let path = dir(home, server).join(journal::new_check_id());
    let folder = std::env::current_dir().and_then(fs::canonicalize).at("find", ".".as_ref())?;
    let guard = RunningGuard { format: FORMAT, agent: agent.map(String::from), folder, parent: processes::parent() };
    let locked = files::open_private(&path, OpenOptions::new().write(true))?;
    locked.lock().at("lock", &path)?;
    // Beside the lock and after it: Windows lets nobody read a locked file, and an unlocked one is cleared away.
    let mut facts = files::open_private(&path.with_extension("json"), OpenOptions::new().write(true))?;
    let text = serde_json::to_vec(&guard).map_err(std::io::Error::from);
    text.and_then(|text| facts.write_all(&text)).at("write", &path)?;
    Ok(Registration { _locked: locked, path })
}

/// Clears away what killed guards have left.
pub fn running(home: &Home, server: &str) -> impl Iterator<Item = RunningGuard> + use<> {
    let paths = dir(home, server).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some()).filter_map(|facts| {
        let lock = facts.with_extension("");
        // Shared, so that two hooks that look at once do not take each other for the guard.
        match File::open(&lock).ok()?.try_lock_shared() {
            Err(TryLockError::WouldBlock) => serde_json::from_slice(&fs::read(&facts).ok()?)
                .ok()
                .filter(|guard: &RunningGuard| guard.format == FORMAT),
            Err(TryLockError::Error(_)) => None,
            Ok(()) => {
                let _ = (fs::remove_file(&facts), fs::remove_file(&lock));
                None
            }
        }
    })
}
