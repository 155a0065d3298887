//! Each guard's local socket. Other guards read through it, and the window runs previewed calls.
//!
//! One connection carries one JSON line each way. Guards of different versions meet here, so a field may be added with
//! a default but never changed.

use std::io::BufReader;
use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_engine::Answer;
use handrail_home::guards::RunningGuard;
use handrail_home::{Home, files, guards, processes};
use handrail_hub_wire::socket;
use handrail_hub_wire::socket::Stream;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::checker::Checker;
use crate::lookups::Read;
use crate::{lookups, plan};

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

/// Without a socket the guard still guards. Whoever needs it is told that it cannot be reached.
pub fn serve(checker: &Arc<Checker>) {
    let Some(id) = &checker.relay.options.registered_as else { return };
    let dir = guards::sockets(&checker.home);
    let listener = files::create_private_dir(&dir).map_err(std::io::Error::other);
    let listener = match listener.and_then(|()| socket::listen_as(&dir, id)) {
        Ok(listener) => listener,
        Err(error) => return checker.relay.log(&format!("cannot serve look-ups or run a plan: {error}")),
    };
    let checker = Arc::clone(checker);
    std::thread::spawn(move || {
        loop {
            let Ok(stream) = socket::accept(&listener) else {
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            let checker = Arc::clone(&checker);
            let _ = std::thread::Builder::new().spawn(move || {
                socket::send(&stream, &Versioned { protocol: PROTOCOL, message: reply(&checker, &stream) })
            });
        }
    });
}

fn reply(checker: &Arc<Checker>, stream: &Stream) -> Reply {
    let replied = match socket::receive(&mut BufReader::new(stream)) {
        Ok(Versioned { protocol: PROTOCOL, message: Request::Read { read, wait_ms } }) => {
            let deadline = Instant::now() + Duration::from_millis(wait_ms.into());
            lookups::read(checker, read, deadline).map(|found| found.map_or(Reply::TooSlow, Reply::Found))
        }
        Ok(Versioned { protocol: PROTOCOL, message: Request::Run { id, seal, answer } }) => {
            plan::run_here(checker, &id, &seal, answer).map(|()| Reply::Ran)
        }
        _ => Err("its guard is of another version. Restart the agent".to_owned()),
    };
    replied.unwrap_or_else(Reply::Failed)
}

pub fn request(home: &Home, guard: &RunningGuard, message: Request) -> Result<Reply, String> {
    let stream = socket::connect_to(&guards::sockets(home), &guard.id)
        .map_err(|error| format!("its guard cannot be reached ({error}). Restart the agent"))?;
    let exchange = socket::send(&stream, &Versioned { protocol: PROTOCOL, message })
        .and_then(|()| socket::receive::<Versioned<Reply>>(&mut BufReader::new(&stream)));
    match exchange.map_err(|error| format!("its guard ended before it answered ({error})"))?.message {
        Reply::Failed(cause) => Err(cause),
        reply => Ok(reply),
    }
}

/// `None` if the time ran out.
pub fn read(home: &Home, server: &str, read: Read, deadline: Instant) -> Result<Option<Value>, String> {
    let wait_ms = u32::try_from(deadline.saturating_duration_since(Instant::now()).as_millis()).unwrap_or(u32::MAX);
    match request(home, &nearest(home, server)?, Request::Read { read, wait_ms })? {
        Reply::Found(data) => Ok(Some(data)),
        _ => Ok(None),
    }
}

/// Two projects may each have a server of this name, with data of its own. So this agent's guard comes first, then
/// this folder's, and between strangers none is picked at random.
fn nearest(home: &Home, server: &str) -> Result<RunningGuard, String> {
    let (parent, folder) = (processes::parent(), std::env::current_dir().and_then(|dir| dir.canonicalize()).ok());
    let nearness =
        |guard: &RunningGuard| (parent > 1 && guard.parent == parent, Some(&guard.folder) == folder.as_ref());
    let mut running: Vec<_> = guards::all(home).filter(|guard| guard.server.eq_ignore_ascii_case(server)).collect();
    running.sort_by_key(|guard| (nearness(guard), guard.id.clone()));
    let best = running.pop().ok_or("no guard of that server is running")?;
    if running.iter().any(|other| nearness(other) == nearness(&best) && other.folder != best.folder) {
        return Err("guards of that name run in several other folders, and none in this one".into());
    }
    Ok(best)
}
