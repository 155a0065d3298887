//! The lines on standard error, which clients keep as the server's log.

use std::io::Write;

use handrail_base::{Ignore, text};

/// The line is dropped if the client has let the log fill up.
pub fn log(server: &str, line: &str) {
    if has_room() {
        let line = format!("handrail: {server}: {}\n", text::one_line(line, 1000));
        std::io::stderr().write_all(line.as_bytes()).ignore("the journal has every decision");
    }
}

#[cfg(unix)]
fn has_room() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stderr = std::io::stderr();
    let mut watched = [PollFd::new(&stderr, PollFlags::OUT)];
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default()))) != Ok(0)
}

/// Only Unix can tell.
#[cfg(not(unix))]
fn has_room() -> bool {
    true
}
