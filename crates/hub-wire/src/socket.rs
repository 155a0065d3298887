//! A Unix socket in the hub's private folder, or a named pipe on Windows.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::time::Duration;

use interprocess::ConnectWaitMode;
use interprocess::local_socket::{ConnectOptions, ListenerOptions, Name, prelude::*};
pub use interprocess::local_socket::{Listener, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// An action may be as large as an MCP message, and escaping can make it larger.
const MAX_LINE_BYTES: u64 = 256 << 20;

const HUB: &str = "hub";

pub fn connect(dir: &Path) -> io::Result<Stream> {
    connect_to(dir, HUB)
}

/// `socket` tells the sockets of one folder apart.
pub fn connect_to(dir: &Path, socket: &str) -> io::Result<Stream> {
    let wait = ConnectWaitMode::Timeout(Duration::from_secs(2));
    with_name(dir, socket, |name| ConnectOptions::new().name(name).wait_mode(wait).connect_sync())
}

/// The caller must hold the hub's lock, because this displaces whatever listened before.
pub fn listen(dir: &Path) -> io::Result<Listener> {
    listen_as(dir, HUB)
}

pub fn listen_as(dir: &Path, socket: &str) -> io::Result<Listener> {
    let listener = with_name(dir, socket, |name| {
        ListenerOptions::new().name(name).reclaim_name(false).try_overwrite(true).create_sync()
    })?;
    #[cfg(unix)]
    std::fs::set_permissions(dir.join(format!("{socket}.sock")), std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(listener)
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

#[cfg(unix)]
fn with_name<T>(dir: &Path, socket: &str, open: impl FnOnce(Name) -> io::Result<T>) -> io::Result<T> {
    use std::os::fd::AsRawFd;

    use interprocess::local_socket::GenericFilePath;

    const MAX_SOCKET_PATH: usize = 103;
    let path = dir.join(format!("{socket}.sock"));
    if cfg!(target_os = "linux") && path.as_os_str().len() > MAX_SOCKET_PATH {
        // The folder's descriptor gives it a short name.
        let folder = std::fs::File::open(dir)?;
        return open(format!("/proc/self/fd/{}/{socket}.sock", folder.as_raw_fd()).to_fs_name::<GenericFilePath>()?);
    }
    open(path.to_fs_name::<GenericFilePath>()?)
}

#[cfg(windows)]
fn with_name<T>(dir: &Path, socket: &str, open: impl FnOnce(Name) -> io::Result<T>) -> io::Result<T> {
    let home = handrail_engine::digest::of_bytes(dir.to_string_lossy().to_lowercase().as_bytes());
    open(format!("handrail-{socket}-{home}").to_ns_name::<interprocess::local_socket::GenericNamespaced>()?)
}

pub fn send(mut stream: &Stream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

pub fn receive<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    if reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(serde_json::from_slice(&line)?)
}
