//! The client's requests that the server has been sent. The server's requests have ids of their own, and pass unseen.

use std::collections::{HashMap, VecDeque};

use handrail_analysis::Annotations;
use handrail_mcp_wire::Key;
use serde_json::Value;

use crate::nudge::Nudge;

/// A client need never come back for these, so the oldest are forgotten.
const MOST_FOLLOW_UPS: usize = 256;

#[derive(Default)]
pub struct Forwards {
    /// Those that the server has not answered.
    pub open: HashMap<Key, Forwarded>,
    /// The ids of the calls that were dropped unsent, because the guard is ending.
    pub dropped: Vec<String>,
    /// From the answers to `tools/list`.
    pub annotations: HashMap<String, Annotations>,
    /// Approved calls for which the server wants more input. The client repeats each under a new id.
    pub continuations: FollowUps<Continuation>,
    /// Nudges for calls that became tasks, by task id.
    pub task_nudges: FollowUps<(String, Nudge)>,
}

impl Forwards {
    /// The ids of all the requests that have had no answer.
    pub fn take_unanswered(&mut self) -> Vec<String> {
        self.dropped.drain(..).chain(self.open.drain().map(|(_, request)| request.raw_id)).collect()
    }
}

pub struct Forwarded {
    pub raw_id: String,
    /// What it asks for, in case the answer is a quote.
    pub item: String,
    pub is_write: bool,
    pub awaits: Awaits,
}

/// What to do with the server's answer.
pub enum Awaits {
    Nothing,
    ToolList,
    ToolResult { nudge: Option<Box<Nudge>>, approval: Option<Approval> },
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
