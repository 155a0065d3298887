//! The guard's own standard streams, where the other end is slow, deaf or gone.
//!
//! Only Unix tells how a pipe stands. Elsewhere each is taken to be in order.

use std::io;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::calls::Calls;
use crate::relay::{Relay, lock};

/// Standard input, which shows while a call is held whether all that came has been handled.
pub struct ClientInput(pub Arc<Relay>);

impl Read for ClientInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A queued call may come to be held while this waits.
        let may_hold = |calls: &Calls| !calls.held.is_empty() || !calls.queued.is_empty();
        if may_hold(&lock(&self.0.calls)) {
            self.0.awaits_client.store(true, Ordering::SeqCst);
            system::wait_for_input();
            self.0.awaits_client.store(false, Ordering::SeqCst);
        }
        let length = io::stdin().read(buffer)?;
        self.0.client_has_ended.store(length == 0, Ordering::SeqCst);
        // What a client sent just before it hung up is still checked and sent, as it is with no look-up.
        while length == 0 && !lock(&self.0.calls).queued.is_empty() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        Ok(length)
    }
}

/// Whether nothing that the client has sent, such as a cancellation, is still to be handled.
pub fn has_caught_up(relay: &Relay) -> bool {
    // In this order, input cannot move from the pipe to the reader unseen.
    system::has_input().is_none_or(|has_input| !has_input && relay.awaits_client.load(Ordering::SeqCst))
}

pub use system::{log_has_room, wait_for_hang_up};

#[cfg(unix)]
mod system {
    use std::io::{stderr, stdin};
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const AT_ONCE: Option<&Timespec> = Some(&Timespec { tv_sec: 0, tv_nsec: 0 });

    /// `None` for a stream that cannot be watched, as a terminal on macOS.
    fn events(stream: impl AsFd, wanted: PollFlags, patience: Option<&Timespec>) -> Option<PollFlags> {
        let mut watched = [PollFd::new(&stream, wanted)];
        rustix::io::retry_on_intr(|| poll(&mut watched, patience)).ok()?;
        let [watched] = watched;
        Some(watched.revents()).filter(|events| !events.contains(PollFlags::NVAL))
    }

    pub fn has_input() -> Option<bool> {
        events(stdin(), PollFlags::IN, AT_ONCE).map(|events| !events.is_empty())
    }

    pub fn wait_for_input() {
        events(stdin(), PollFlags::IN, None);
    }

    /// Reads nothing. False if the system cannot tell.
    pub fn wait_for_hang_up() -> bool {
        // Node gives its children sockets, and closes only its writing half.
        #[cfg(target_os = "linux")]
        let wanted = PollFlags::HUP | PollFlags::RDHUP;
        #[cfg(not(target_os = "linux"))]
        let wanted = PollFlags::HUP;
        events(stdin(), wanted, None).is_some_and(|events| events.intersects(wanted))
    }

    pub fn log_has_room() -> bool {
        events(stderr(), PollFlags::OUT, AT_ONCE).is_none_or(|events| !events.is_empty())
    }
}

#[cfg(not(unix))]
mod system {
    pub fn has_input() -> Option<bool> {
        None
    }

    pub fn wait_for_input() {}

    pub fn wait_for_hang_up() -> bool {
        false
    }

    pub fn log_has_room() -> bool {
        true
    }
}
