//! How a named pipe is found, and known to be ours.
//!
//! All users of a Windows machine share the pipes' names, and whoever takes a free one first owns it. So a listener
//! makes up a name, notes it in the private folder, and holds a lock beside the note. A name counts only under that lock.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Clients trust the name until this is dropped or the process ends.
pub struct Claim {
    _locked: File,
}

/// `create` must fail if a pipe of that name exists. The caller must be the only listener for `note`.
pub fn listen<T>(note: &Path, create: impl FnOnce(&str) -> io::Result<T>) -> io::Result<(Claim, T)> {
    // Before the lock is taken, which would vouch for the last listener's name.
    fs::write(note, "")?;
    let locked = File::create(lock_of(note))?;
    locked.lock()?;
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(io::Error::other)?;
    let name = format!(r"\\.\pipe\handrail-{:032x}", u128::from_le_bytes(random));
    let pipe = create(&name)?;
    fs::write(note, name + "\n")?;
    Ok((Claim { _locked: locked }, pipe))
}

/// The name is checked again once the pipe is open, since its listener may have ended and left it to a stranger.
pub fn connect<T>(note: &Path, open: impl FnOnce(&str) -> io::Result<T>) -> io::Result<T> {
    let name = claimed(note)?;
    let pipe = open(&name)?;
    if claimed(note)? == name { Ok(pipe) } else { Err(ErrorKind::ConnectionRefused.into()) }
}

fn claimed(note: &Path) -> io::Result<String> {
    // Shared, so that two clients that look at once do not take each other for the listener.
    match File::open(lock_of(note))?.try_lock_shared() {
        Err(TryLockError::WouldBlock) => {}
        Err(TryLockError::Error(error)) => return Err(error),
        Ok(()) => return Err(ErrorKind::ConnectionRefused.into()),
    }
    let text = fs::read_to_string(note)?;
    Ok(text.strip_suffix('\n').ok_or(ErrorKind::ConnectionRefused)?.to_owned())
}

/// A file of its own, because Windows lets nobody read a locked one.
fn lock_of(note: &Path) -> PathBuf {
    note.with_extension("claim")
}
