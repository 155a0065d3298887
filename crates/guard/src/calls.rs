//! What the guard remembers about the client's requests. The server's requests have ids of their own, and pass unseen.

use std::collections::{HashMap, HashSet, VecDeque};

use handrail_analysis::Annotations;
use handrail_gate::Canceller;
use serde_json::Value;

use crate::message::Key;
use crate::nudge::Nudge;
use crate::own_requests::OwnRequests;

/// A client need never come back for these, so the oldest are forgotten.
const MOST_FOLLOW_UPS: usize = 256;

#[derive(Default)]
pub struct Calls {
    /// Waiting for a person. Whoever removes a call from here decides its fate.
    pub held: HashMap<Key, Held>,
    /// Waiting for look-ups or the judge, or behind a call that waits for look-ups. A call that is removed from here is dropped.
    pub queued: Vec<Queued>,
    pub own: OwnRequests,
    /// Which of the forwarded requests are writes, and some that have since been answered.
    writes: HashSet<Key>,
    /// Sent to the server, and not yet answered.
    pub forwarded: HashMap<Key, Forwarded>,
    pub annotations: HashMap<String, Annotations>,
    /// Approved calls for which the server wants more input. The client repeats each under a new id.
    pub continuations: FollowUps<Continuation>,
    /// Nudges for calls that became tasks, by task id.
    pub task_nudges: FollowUps<(String, Nudge)>,
}

impl Calls {
    pub fn is_waiting(&self, key: &Key) -> bool {
        self.held.contains_key(key) || self.queued.iter().any(|queued| queued.has(key))
    }

    pub fn note_write(&mut self, key: Key) {
        if self.writes.len() > 2 * self.forwarded.len() {
            self.writes.retain(|known| self.forwarded.contains_key(known));
        }
        self.writes.insert(key);
    }

    /// Whether the server has been sent a write that it has not answered.
    pub fn has_open_write(&self) -> bool {
        self.own.has_open_write() || self.writes.iter().any(|key| self.forwarded.contains_key(key))
    }
}

pub struct Queued {
    pub ticket: String,
    pub id: Option<(Key, String)>,
    pub canceller: Canceller,
}

impl Drop for Queued {
    fn drop(&mut self) {
        self.canceller.cancel();
    }
}

impl Queued {
    pub fn has(&self, key: &Key) -> bool {
        self.id.as_ref().is_some_and(|(own, _)| own == key)
    }
}

pub struct Held {
    pub raw_id: String,
    pub check: String,
    pub canceller: Canceller,
}

pub struct Forwarded {
    pub raw_id: String,
    /// What it asks for, should the answer be a quote.
    pub item: String,
    pub awaits: Awaits,
}

/// What to do with the server's answer.
pub enum Awaits {
    Nothing,
    ToolList,
    ToolResult { nudge: Option<Nudge>, approval: Option<Approval> },
    TaskResult { task: String },
}

#[derive(Clone)]
pub struct Approval {
    pub check: String,
    pub digest: String,
}

pub struct Continuation {
    pub approval: Approval,
    pub request_state: Option<Value>,
}

pub struct FollowUps<T>(VecDeque<T>);

impl<T> Default for FollowUps<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> FollowUps<T> {
    pub fn remember(&mut self, item: T) {
        if self.0.len() == MOST_FOLLOW_UPS {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    pub fn take(&mut self, wanted: impl FnMut(&T) -> bool) -> Option<T> {
        self.0.iter().position(wanted).and_then(|index| self.0.remove(index))
    }
}
