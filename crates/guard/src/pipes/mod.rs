//! The streams to the client and to the server, of which none ever blocks.
//!
//! Each system has a `Poller`, which waits for the streams and for a `Waker`. An `Input` gives one read after each wait
//! that found it ready, so neither side can starve the other. An `Output` takes what it has room for.

#[cfg_attr(unix, path = "poll.rs")]
#[cfg_attr(not(unix), path = "threads.rs")]
mod system;

use std::collections::VecDeque;
use std::io;
use std::io::{ErrorKind, Write};

pub use system::{Input, Output, Poller, Waker};

/// An output, and what it had no room for. The event loop bounds that, by not reading from whoever causes it.
pub struct Outbox {
    /// `None` once it is closed, or has failed.
    output: Option<Output>,
    backlog: VecDeque<u8>,
    is_backed_up: bool,
}

impl Outbox {
    pub fn new(output: Output) -> Self {
        Self { output: Some(output), backlog: VecDeque::new(), is_backed_up: false }
    }

    pub fn send(&mut self, mut bytes: &[u8]) {
        let Some(output) = &mut self.output else { return };
        if !self.is_backed_up {
            let Ok(written) = write_some(output, bytes) else { return self.close() };
            bytes = bytes.get(written..).unwrap_or_default();
            self.is_backed_up = !bytes.is_empty() || output.flush().is_err();
        }
        self.backlog.extend(bytes);
    }

    /// Writes as much of the backlog as there is room for.
    pub fn flush(&mut self) {
        while let Some(output) = self.output.as_mut().filter(|_| self.is_backed_up) {
            match write_some(output, self.backlog.as_slices().0) {
                Err(_) => self.close(),
                Ok(0) => {
                    if self.backlog.is_empty() && output.flush().is_ok() {
                        (self.backlog, self.is_backed_up) = (VecDeque::new(), false);
                    }
                    return;
                }
                Ok(written) => drop(self.backlog.drain(..written)),
            }
        }
    }

    /// Drops the backlog too.
    pub fn close(&mut self) {
        *self = Self { output: None, backlog: VecDeque::new(), is_backed_up: false };
    }

    pub fn is_open(&self) -> bool {
        self.output.is_some()
    }

    pub fn is_backed_up(&self) -> bool {
        self.is_backed_up
    }

    /// The output, if it needs room.
    pub fn blocked(&self) -> Option<&Output> {
        self.output.as_ref().filter(|_| self.is_backed_up)
    }
}

fn write_some(output: &mut Output, bytes: &[u8]) -> io::Result<usize> {
    match if bytes.is_empty() { output.flush().map(|()| 0) } else { output.write(bytes) } {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
        written => written,
    }
}
