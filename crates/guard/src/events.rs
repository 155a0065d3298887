//! How other threads report to the event loop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};

use handrail_base::Ignore;
use handrail_hub_wire::socket::Listener;

use crate::lookups::{ReadId, ReadNews};
use crate::peers;
use crate::pipes::Waker;
use crate::waiting::{Step, Ticket};

pub enum Event {
    /// A call is back from the judge or from a person.
    Call(Ticket, Step),
    /// A look-up is back from the judge or from another guard.
    Read(ReadId, ReadNews),
    /// Another guard or the window wants something.
    Peer(peers::Request, Sender<peers::Reply>),
    /// The guard's socket could not take a connection.
    AcceptFailed(Listener),
    ServerExited,
    Interrupted,
    /// Work that a call waits for has panicked, or could not be started.
    Crashed,
}

#[derive(Clone)]
pub struct Events {
    sender: Sender<Event>,
    waker: Waker,
}

impl Events {
    pub fn new(waker: Waker) -> (Self, Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        (Self { sender, waker }, events)
    }

    pub fn send(&self, event: Event) {
        self.sender.send(event).ignore("the guard has ended, and sends nothing more");
        self.waker.wake();
    }

    /// Runs work that blocks on a thread of its own, and sends the event that it gives.
    pub fn after(&self, work: impl FnOnce() -> Event + Send + 'static) {
        let events = self.clone();
        let report = move || events.send(catch_unwind(AssertUnwindSafe(work)).unwrap_or(Event::Crashed));
        if let Err(error) = std::thread::Builder::new().spawn(report) {
            tracing::error!(%error, "cannot start a thread");
            self.send(Event::Crashed);
        }
    }
}
