//! A Unix socket in the hub's private folder, or a named pipe on Windows.

#[cfg_attr(unix, path = "socket/unix.rs")]
#[cfg_attr(windows, path = "socket/windows.rs")]
mod system;

use std::io;
use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::Ignore;
use interprocess::ConnectWaitMode;
pub use interprocess::local_socket::Stream;
use serde::Serialize;
use serde::de::DeserializeOwned;
#[cfg(unix)]
pub use system::through_link;
pub use system::{Listener, accept, hang_up};

/// An action may be as large as an MCP message, and escaping can make it larger.
const MAX_LINE_BYTES: u64 = 256 << 20;

const HUB: &str = "hub";

pub fn connect(dir: &Path) -> io::Result<Stream> {
    connect_to(dir, HUB)
}

/// `socket` tells the sockets of one folder apart.
pub fn connect_to(dir: &Path, socket: &str) -> io::Result<Stream> {
    system::connect(&path(dir, socket), ConnectWaitMode::Timeout(Duration::from_secs(2)))
}

/// The caller must hold the hub's lock, because this displaces whatever listened before.
pub fn listen(dir: &Path) -> io::Result<Listener> {
    listen_as(dir, HUB)
}

pub fn listen_as(dir: &Path, socket: &str) -> io::Result<Listener> {
    system::listen(&path(dir, socket))
}

/// The socket itself, or on Windows the note that names its pipe.
fn path(dir: &Path, socket: &str) -> PathBuf {
    dir.join(format!("{socket}.sock"))
}

/// Limits how long one read or write may block. Named pipes have no such limit, and go without.
pub fn set_patience(stream: &Stream, patience: Option<Duration>) {
    use interprocess::local_socket::traits::Stream as _;
    stream
        .set_recv_timeout(patience)
        .and_then(|()| stream.set_send_timeout(patience))
        .ignore("callers have deadlines of their own");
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
