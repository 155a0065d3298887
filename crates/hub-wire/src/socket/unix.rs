//! Unix sockets, however long their path.

use std::fs::{File, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::{fs, io};

use interprocess::ConnectWaitMode;
pub use interprocess::local_socket::Listener;
use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{ConnectOptions, GenericFilePath, ListenerOptions, Name};

use super::Stream;

/// On macOS. Linux takes four bytes more.
const MAX_SOCKET_PATH: usize = 103;

pub fn listen(path: &Path) -> io::Result<Listener> {
    let listener = with_name(path, |name| {
        ListenerOptions::new().name(name).reclaim_name(false).try_overwrite(true).create_sync()
    })?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

pub fn connect(path: &Path, wait: ConnectWaitMode) -> io::Result<Stream> {
    with_name(path, |name| ConnectOptions::new().name(name).wait_mode(wait).connect_sync())
}

/// What was sent can still be read after this.
pub fn hang_up(stream: Stream) {
    drop(stream);
}

fn with_name<T>(path: &Path, open: impl FnOnce(Name) -> io::Result<T>) -> io::Result<T> {
    let open = |path: &Path| open(path.to_fs_name::<GenericFilePath>()?);
    match path.parent().zip(path.file_name()).filter(|_| path.as_os_str().len() > MAX_SOCKET_PATH) {
        None => open(path),
        Some((dir, file)) if cfg!(target_os = "linux") => {
            // The folder's descriptor gives it a short name.
            let folder = File::open(dir)?;
            open(&Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(file))
        }
        Some((dir, file)) => through_link(dir, |short| open(&short.join(file))),
    }
}

/// Gives `dir` a short name while `open` runs, where there is no /proc.
pub fn through_link<T>(dir: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    // Not in TMPDIR, which on macOS takes up half of the room.
    let private =
        tempfile::Builder::new().prefix("handrail-").permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp")?;
    let link = private.path().join("run");
    symlink(std::path::absolute(dir)?, &link)?;
    open(&link)
}
