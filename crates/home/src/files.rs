//! Private folders, and files that are replaced whole or not at all.

#[cfg(windows)]
mod access;

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{fs, io};

use handrail_base::{Ignore, encoding};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{AtPath, Result};

const RENEWED_AFTER: Duration = Duration::from_secs(14 * 24 * 60 * 60);

/// Creates `dir`, and any missing folder above it, for this user alone.
pub fn create_private_dir(dir: &Path) -> Result<()> {
    #[cfg(unix)]
    let created = std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).recursive(true).create(dir);
    #[cfg(windows)]
    let created = access::create_dir_all(dir);
    created.at("create", dir)
}

/// The same for the home folder, which a person may have made. Files on Windows have no mode, and are as private as
/// their folder, so there it is closed to others even then.
pub fn create_home_dir(dir: &Path) -> Result<()> {
    create_private_dir(dir)?;
    #[cfg(windows)]
    access::close_to_others(dir).at("make private", dir)?;
    Ok(())
}

/// Opens a file for this user alone, creating it and its folder if need be.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match (options.create(true).open(path), path.parent()) {
        (Err(error), Some(dir)) if error.kind() == io::ErrorKind::NotFound => {
            create_private_dir(dir)?;
            options.open(path).at("open", path)
        }
        (opened, _) => opened.at("open", path),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// On disk before the call returns.
    Synced,
    /// For what can be made again.
    Unsynced,
}

/// Replaces one of Handrail's own files atomically, with mode 0600.
pub fn replace_private(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let dir = path.parent().unwrap_or(Path::new("."));
    create_private_dir(dir)?;
    let mut sibling = tempfile::Builder::new().prefix(".handrail-").tempfile_in(dir).at("write in", dir)?;
    // Linux caches a file in pieces as large as its writes, and a program that touches one page holds the whole piece.
    bytes.chunks(64 << 10).try_for_each(|piece| sibling.write_all(piece)).at("write", path)?;
    if durability == Durability::Synced {
        sibling.as_file().sync_all().at("write", path)?;
    }
    // Not `persist`, which on Windows cannot replace a file that somebody is reading.
    let (_, draft) = sibling.keep().map_err(|failure| failure.error).at("write", path)?;
    rename(&draft, path).inspect_err(|_| discard(&draft)).at("replace", path)?;
    if durability == Durability::Synced { sync_dir(dir) } else { Ok(()) }
}

/// On Windows a virus scanner or an indexer opens each new file for a moment, and no rename works until it lets go.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if !cfg!(windows) {
        return fs::rename(from, to);
    }
    // Windows says only that access is denied. Opening the file tells why.
    let is_held =
        || OpenOptions::new().write(true).open(to).is_err_and(|it| it.raw_os_error() == Some(SHARING_VIOLATION));
    once_free(|| fs::rename(from, to)).map_err(|error| match is_held() {
        true => {
            io::Error::new(io::ErrorKind::ResourceBusy, "another program has it open. Close it there, and try again")
        }
        false => error,
    })
}

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// Tries again, for about a second, while Windows says that another program has the file open.
fn once_free<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in (0..10).map(|step| Duration::from_millis(1 << step)) {
        match attempt() {
            Err(error) if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => sleep(pause),
            done => return done,
        }
    }
    attempt()
}

/// Moves a file to `claimed`, a name that nobody else uses. Of any number of processes, at most one succeeds.
pub fn claim(path: &Path, claimed: &Path) -> io::Result<()> {
    // Windows renames a file by opening it first, so a rival that has it open would move it on from its new name.
    #[cfg(windows)]
    let _turn = {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        fs::symlink_metadata(path)?;
        let turn = path.parent().unwrap_or(path).with_extension("turn");
        once_free(|| {
            OpenOptions::new()
                .write(true)
                .create(true)
                .truncate(false)
                .share_mode(0)
                .custom_flags(DELETE_ON_CLOSE)
                .open(&turn)
        })?
    };
    rename(path, claimed)
}

/// Makes a rename or removal in `dir` survive a power cut.
#[cfg(unix)]
pub fn sync_dir(dir: &Path) -> Result<()> {
    File::open(dir).and_then(|dir| dir.sync_all()).at("sync", dir)
}

/// Makes a rename or removal in `dir` survive a power cut, on the file systems that can sync a folder.
#[cfg(windows)]
pub fn sync_dir(dir: &Path) -> Result<()> {
    const OPENS_FOLDERS: u32 = 0x0200_0000;
    let mut options = OpenOptions::new();
    std::os::windows::fs::OpenOptionsExt::custom_flags(options.write(true), OPENS_FOLDERS);
    options.open(dir).and_then(|dir| dir.sync_all()).ignore("not every file system can sync a folder");
    Ok(())
}

/// Removes a file that is no longer needed.
pub fn discard(path: &Path) {
    if_present(fs::remove_file(path)).ignore("nothing depends on the removal of a file that is no longer needed");
}

/// `None` for a file that is not there. Any other failure is an error, never "empty".
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// The same for rules and settings, where a link that leads nowhere must not read as "there are none".
pub(crate) fn unless_missing<T>(result: io::Result<T>, path: &Path) -> io::Result<Option<T>> {
    match if_present(result)? {
        None if path.is_symlink() => Err(io::Error::other("it is a link that leads nowhere")),
        found => Ok(found),
    }
}

/// Reads at most `limit` + 1 bytes of a file that a person saved, as UTF-8 or as the UTF-16 that PowerShell writes.
pub fn read_typed(path: &Path, limit: usize) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    decode_typed(File::open(path)?, limit)
}

/// The same for any stream.
pub fn decode_typed(input: impl Read, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    // Decoding could shorten it, and the caller tells by its length that it was cut.
    if bytes.len() > limit {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    let decoded = encoding::decode(&bytes).intact();
    decoded.map(|it| it.text).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}

/// Keeps the last good copy of a file that a person edits.
pub(crate) fn keep_copy(copy: &Path, text: &str) {
    // A copy that is not renewed is taken for that of a file that is gone, and is pruned.
    let is_recent = || fs::metadata(copy).ok().and_then(|it| it.modified().ok()?.elapsed().ok()) < Some(RENEWED_AFTER);
    // That of the settings is never pruned, and every check comes by here for it.
    if fs::read(copy).ok().as_deref() != Some(text.as_bytes()) || !(copy.ends_with("config.toml") || is_recent()) {
        replace_private(copy, text.as_bytes(), Durability::Unsynced)
            .ignore("with a read-only home folder there is simply no fallback");
    }
}

/// One of Handrail's own JSON files, with its version first.
#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    body: T,
}

/// `None` for a file that is not there. One of another format is an error.
pub fn load_json<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    let Some(bytes) = if_present(fs::read(path)).at("read", path)? else { return Ok(None) };
    let stored: Versioned<serde_json::Value> =
        serde_json::from_slice(&bytes).map_err(io::Error::from).at("read", path)?;
    if stored.format != format {
        return Err(io::Error::other("a later version of Handrail wrote it")).at("read", path);
    }
    serde_json::from_value(stored.body).map_err(io::Error::from).at("read", path)
}

pub fn save_json(path: &Path, format: u32, body: &impl Serialize) -> Result<()> {
    let bytes = serde_json::to_vec(&Versioned { format, body }).map_err(io::Error::from).at("write", path)?;
    replace_private(path, &bytes, Durability::Synced)
}

/// A writer that was suspended while it held the lock must not make a hook time out, which would let the call run.
const LOCK_WAIT: Duration = Duration::from_secs(5);

/// The lock goes when the file is closed, also if the process dies.
pub fn lock(file: &File) -> io::Result<()> {
    let started = Instant::now();
    let mut pause = Duration::from_micros(50);
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_WAIT => std::thread::sleep(pause),
            Err(TryLockError::WouldBlock) => {
                return Err(io::Error::other("another process has had it locked for 5 seconds"));
            }
            Err(TryLockError::Error(error)) => return Err(error),
            Ok(()) => return Ok(()),
        }
        pause = (pause * 2).min(Duration::from_millis(4));
    }
}

/// What lies in `folder`, in name order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_is_in_use_is_tried_again() {
        let after = |codes: &[i32]| {
            let mut failures = codes.iter().map(|code| Err(io::Error::from_raw_os_error(*code)));
            once_free(|| failures.next().unwrap_or(Ok(()))).map_err(|error| error.raw_os_error())
        };
        assert_eq!(after(&[32, 5, 32]), Ok(()));
        assert_eq!(after(&[32, 2]), Err(Some(2)));
        assert_eq!(after(&[5; 11]), Err(Some(5)));
    }
}
