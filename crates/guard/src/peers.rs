//! Each guard's local socket. Other guards read through it, and the window runs previewed calls.
//!
//! One connection carries one JSON line each way. Guards of different versions meet here, so a field may be added with
//! a default but never changed.

use std::io;
use std::io::BufReader;
use std::sync::mpsc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_engine::Answer;
use handrail_home::guards::RunningGuard;
use handrail_home::{Canonical, Home, files, guards, processes};
use handrail_hub_wire::socket;
use handrail_hub_wire::socket::{Listener, Stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::events::{Event, Events};
use crate::guard::Guard;
use crate::lookups::{Asker, LookupError, Read};

const PROTOCOL: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    protocol: u32,
    message: T,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    Read {
        read: Read,
        wait_ms: u32,
    },
    /// `seal` stands for the saved call as the person saw it.
    Run {
        id: String,
        seal: String,
        answer: Answer,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Found(Value),
    TooSlow,
    Ran,
    Failed(String),
}

#[derive(Debug, thiserror::Error)]
pub enum PeerError {
    #[error("no guard of that server is running")]
    NotRunning,
    #[error("guards of that name run in several other folders, and none in this one")]
    Ambiguous,
    #[error("its guard cannot be reached ({0}). Restart the agent")]
    Unreachable(io::Error),
    #[error("its guard ended before it answered ({0})")]
    Ended(io::Error),
    /// In the other guard's words.
    #[error("{0}")]
    Failed(String),
}

impl Reply {
    pub fn of_read(found: Result<Value, LookupError>) -> Self {
        match found {
            Ok(data) => Self::Found(data),
            Err(LookupError::TooSlow) => Self::TooSlow,
            Err(error) => Self::Failed(error.to_string()),
        }
    }

    pub fn send_to(self, peer: &Sender<Self>) {
        peer.send(self).ignore("the connection's thread has ended, so nobody waits for the reply");
    }
}

impl Guard {
    /// Without a socket the guard still guards. Whoever needs it is told that it cannot be reached.
    pub fn serve_peers(&self) {
        let Some(id) = &self.options.registered_as else { return };
        let dir = guards::sockets(self.gate.home());
        match files::create_private_dir(&dir).map_err(io::Error::other).and_then(|()| socket::listen_as(&dir, id)) {
            Ok(listener) => accept(listener, &self.events),
            Err(error) => self.log(&format!("cannot serve look-ups or run a plan: {error}")),
        }
    }

    pub fn take_from_peer(&mut self, request: Request, peer: Sender<Reply>) {
        match request {
            _ if self.is_ending => {}
            Request::Read { read, wait_ms } => {
                let deadline = Instant::now() + Duration::from_millis(wait_ms.into());
                self.start_read(&self.options.server.clone(), read, Asker::Peer(peer), deadline);
            }
            Request::Run { id, seal, answer } => self.start_previewed(&id, &seal, answer, peer),
        }
    }
}

/// Takes connections on another thread, until that fails.
pub fn accept(listener: Listener, events: &Events) {
    let of_listener = events.clone();
    events.after(move || {
        while let Ok(stream) = socket::accept(&listener) {
            let events = of_listener.clone();
            let serve = move || {
                let reply = Versioned { protocol: PROTOCOL, message: reply(&stream, &events) };
                socket::send(&stream, &reply).ignore("the other side has stopped waiting");
            };
            std::thread::Builder::new().spawn(serve).ignore("the connection closes, and the other side reports that");
        }
        Event::AcceptFailed(listener)
    });
}

fn reply(stream: &Stream, events: &Events) -> Reply {
    let Ok(Versioned { protocol: PROTOCOL, message }) = socket::receive(&mut BufReader::new(stream)) else {
        return Reply::Failed("its guard runs another version of Handrail. Restart the agent".into());
    };
    let (sender, reply) = mpsc::channel();
    events.send(Event::Peer(message, sender));
    reply.recv().unwrap_or_else(|_| Reply::Failed("its guard ended before it answered".into()))
}

pub fn request(home: &Home, guard: &RunningGuard, message: Request) -> Result<Reply, PeerError> {
    let stream = socket::connect_to(&guards::sockets(home), &guard.id).map_err(PeerError::Unreachable)?;
    let exchange = socket::send(&stream, &Versioned { protocol: PROTOCOL, message })
        .and_then(|()| socket::receive::<Versioned<Reply>>(&mut BufReader::new(&stream)));
    match exchange.map_err(PeerError::Ended)?.message {
        Reply::Failed(cause) => Err(PeerError::Failed(cause)),
        reply => Ok(reply),
    }
}

pub fn read(home: &Home, server: &str, read: Read, deadline: Instant) -> Result<Value, LookupError> {
    let wait_ms = u32::try_from(deadline.saturating_duration_since(Instant::now()).as_millis()).unwrap_or(u32::MAX);
    match request(home, &nearest(home, server)?, Request::Read { read, wait_ms })? {
        Reply::Found(data) => Ok(data),
        _ => Err(LookupError::TooSlow),
    }
}

/// Two projects may each have a server of this name, with data of its own. So this agent's guard comes first, then
/// this folder's, and none of the others is picked at random.
fn nearest(home: &Home, server: &str) -> Result<RunningGuard, PeerError> {
    let (parent, folder) = (processes::parent(), std::env::current_dir().and_then(|dir| dir.canonical()).ok());
    let nearness =
        |guard: &RunningGuard| (parent > 1 && guard.parent == parent, Some(&guard.folder) == folder.as_ref());
    let mut running: Vec<_> = guards::all(home).filter(|guard| guard.server.eq_ignore_ascii_case(server)).collect();
    running.sort_by_key(|guard| (nearness(guard), guard.id.clone()));
    let best = running.pop().ok_or(PeerError::NotRunning)?;
    if running.iter().any(|other| nearness(other) == nearness(&best) && other.folder != best.folder) {
        return Err(PeerError::Ambiguous);
    }
    Ok(best)
}
