//! Which guards are running, so that a hook can leave their calls to them.
//!
//! Each guard keeps a file locked. The lock ends with the process, however that ends.

use std::fs;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::PathBuf;

use handrail_base::digest;
use serde::{Deserialize, Serialize};

use crate::config::Switches;
use crate::{AtPath, Canonical, Home, Result, files, processes};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct RunningGuard {
    format: u32,
    #[serde(skip)]
    pub id: String,
    #[serde(default)]
    pub server: String,
    /// What its flags have switched on.
    #[serde(default)]
    pub switches: Switches,
    pub agent: Option<String>,
    /// Where it was started.
    pub folder: PathBuf,
    /// The process that started it.
    pub parent: u32,
}

impl RunningGuard {
    /// Whether an agent's hook may leave calls to it. One that somebody started by hand, to try something out, is not
    /// the guard of an agent's server of the same name.
    pub fn stands_for(&self, agent: &str) -> bool {
        self.agent.as_deref().map_or(!self.switches.dry_run && !self.switches.monitor, |own| own == agent)
    }
}

/// The guard counts as running until this is dropped.
pub struct Registration {
    _locked: File,
    path: PathBuf,
    pub id: String,
    /// Files that end with it.
    others: Vec<PathBuf>,
}

impl Drop for Registration {
    fn drop(&mut self) {
        files::discard(&self.path.with_extension("json"));
        files::discard(&self.path);
        self.others.iter().for_each(|path| files::discard(path));
    }
}

fn dir(home: &Home, server: &str) -> PathBuf {
    home.run().join("guards").join(digest::of_bytes(server.as_bytes()))
}

/// Where guards listen. Its path is short, as a socket's must be.
pub fn sockets(home: &Home) -> PathBuf {
    home.run().join("g")
}

/// A folder that changes when a guard whose flags switch something on starts or ends.
pub fn switched(home: &Home) -> PathBuf {
    home.run().join("switched")
}

fn other_files(home: &Home, id: &str) -> Vec<PathBuf> {
    let socket = sockets(home).join(format!("{id}.sock"));
    let pipe_claim = cfg!(windows).then(|| socket.with_extension("claim"));
    [socket, switched(home).join(id)].into_iter().chain(pipe_claim).collect()
}

pub fn register(home: &Home, server: &str, agent: Option<&str>, switches: Switches) -> Result<Registration> {
    // A client with no hook has nobody else to clear away what its killed guards have left.
    running(home, server).for_each(drop);
    let id = crate::new_id();
    let path = dir(home, server).join(&id);
    let folder = std::env::current_dir().and_then(|folder| folder.canonical()).at("find", ".".as_ref())?;
    let (agent, parent) = (agent.map(String::from), processes::parent());
    let guard = RunningGuard { format: FORMAT, id, server: server.to_owned(), switches, agent, folder, parent };
    let locked = files::open_private(&path, OpenOptions::new().write(true))?;
    locked.lock().at("lock", &path)?;
    // Beside the lock and after it: Windows lets nobody read a locked file, and an unlocked one is cleared away.
    let mut facts = files::open_private(&path.with_extension("json"), OpenOptions::new().write(true))?;
    let text = serde_json::to_vec(&guard).map_err(std::io::Error::from);
    text.and_then(|text| facts.write_all(&text)).at("write", &path)?;
    if switches != Switches::default() {
        files::open_private(&switched(home).join(&guard.id), OpenOptions::new().write(true))?;
    }
    Ok(Registration { _locked: locked, path, others: other_files(home, &guard.id), id: guard.id })
}

/// Clears away what killed guards have left.
pub fn running(home: &Home, server: &str) -> impl Iterator<Item = RunningGuard> + use<> {
    running_in(home.clone(), dir(home, server))
}

/// The guards of every server.
pub fn all(home: &Home) -> impl Iterator<Item = RunningGuard> {
    let servers = home.run().join("guards").read_dir().into_iter().flatten().flatten();
    servers.flat_map(|server| running_in(home.clone(), server.path()))
}

fn running_in(home: Home, dir: PathBuf) -> impl Iterator<Item = RunningGuard> {
    let paths = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some()).filter_map(move |facts| {
        let lock = facts.with_extension("");
        let id = lock.file_name()?.to_string_lossy().into_owned();
        // Shared, so that two hooks that look at once do not take each other for the guard.
        match File::open(&lock).ok()?.try_lock_shared() {
            Err(TryLockError::WouldBlock) => serde_json::from_slice(&fs::read(&facts).ok()?)
                .ok()
                .filter(|guard: &RunningGuard| guard.format == FORMAT)
                .map(|guard| RunningGuard { id, ..guard }),
            Err(TryLockError::Error(_)) => None,
            Ok(()) => {
                files::discard(&facts);
                files::discard(&lock);
                other_files(&home, &id).iter().for_each(|path| files::discard(path));
                None
            }
        }
    })
}
