//! The folders under staged review. Each stays watched until a person says otherwise, whether or not a server runs.

use std::collections::BTreeSet;
use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use handrail_base::digest;
use serde::{Deserialize, Serialize};

use crate::{AtPath, Home, Result, files, places};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Watched {
    /// Where each really is.
    roots: BTreeSet<PathBuf>,
}

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("review")
}

fn path(home: &Home) -> PathBuf {
    dir(home).join("watched.json")
}

pub fn roots(home: &Home) -> Result<BTreeSet<PathBuf>> {
    Ok(files::load_json::<Watched>(&path(home), FORMAT)?.unwrap_or_default().roots)
}

/// The folder in which the check command of `root` runs. Its log and its lock lie beside it.
pub fn check_copy(home: &Home, root: &Path) -> PathBuf {
    let key: String = digest::of_bytes(places::text(root).as_bytes()).chars().take(24).collect();
    home.cache().join("review").join(key)
}

/// Tells whether it was a change. If so, `record` has journaled it first.
pub fn set(home: &Home, root: &Path, is_watched: bool, record: impl FnOnce() -> Result<()>) -> Result<bool> {
    let lock = files::open_private(&home.run().join("watched.lock"), OpenOptions::new().write(true))?;
    crate::files::lock(&lock).at("lock", &path(home))?;
    let mut roots = roots(home)?;
    if !(if is_watched { roots.insert(root.to_owned()) } else { roots.remove(root) }) {
        return Ok(false);
    }
    record()?;
    files::save_json(&path(home), FORMAT, &Watched { roots })?;
    Ok(true)
}

fn servers_lock(home: &Home) -> PathBuf {
    home.run().join("review-servers.lock")
}

/// A review server counts as running for as long as it keeps this.
pub fn announce_server(home: &Home) -> Result<File> {
    let path = servers_lock(home);
    let file = files::open_private(&path, OpenOptions::new().read(true).write(true))?;
    file.lock_shared().at("lock", &path)?;
    Ok(file)
}

pub fn is_served(home: &Home) -> bool {
    File::open(servers_lock(home)).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}
