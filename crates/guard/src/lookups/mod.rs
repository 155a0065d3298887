//! Makes the look-ups that a decision lacks, on the guard's own server or through another server's guard.

mod answer;
mod read;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use answer::text_of;
use handrail_analysis::lookup::{Answers, Lookup};
use handrail_base::{redact, text};
use handrail_gate::{Answered, Decided};
pub use read::{Asker, Read, ReadId, ReadNews, Reads};
use serde_json::Value;

use crate::guard::Guard;
use crate::own_requests::RequestError;
use crate::peers::PeerError;
use crate::waiting::{State, Ticket};

const MOST_AT_ONCE: usize = 8;
const REFERENCES_KEPT_FOR: Duration = Duration::from_secs(60);
const MOST_REFERENCES: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("no answer came in time")]
    TooSlow,
    #[error("it was refused, because it is not a read. If it is one, say so under [tools] in config.toml")]
    NotARead,
    #[error("it was refused, because it breaks the rule {0}")]
    BreaksRule(String),
    #[error("an earlier write to the server had not finished in time")]
    EarlierWrite,
    #[error("the server wants more input, or more time, than a look-up can give")]
    Unfinished,
    #[error("its answer is not JSON: \"{0}\"")]
    NotJson(String),
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    Peer(#[from] PeerError),
}

/// A call's look-ups so far. It is decided again after each round of them, and may then need more.
pub struct Gathering {
    pub decided: Decided,
    /// Set if the look-ups are being made again after an approval.
    pub approved: Option<Answered>,
    deadline: Instant,
    /// Of this round: those that have not been started, how many are under way, and the answers.
    lacking: VecDeque<Lookup>,
    running: usize,
    answers: Answers,
}

impl Gathering {
    pub fn new(decided: Decided, approved: Option<Answered>, timeout: Duration) -> Self {
        let deadline = Instant::now() + timeout;
        Self { decided, approved, deadline, lacking: VecDeque::new(), running: 0, answers: Answers::new() }
    }

    pub fn can_go_on(&self) -> bool {
        self.running == 0 || (self.running < MOST_AT_ONCE && !self.lacking.is_empty())
    }

    /// After [`Guard::gather`]: whether every look-up that a rule lacked has been made or has failed.
    pub fn is_complete(&self) -> bool {
        self.running == 0
    }
}

/// The reference data that was read lately.
#[derive(Default)]
struct References(HashMap<String, (Instant, Arc<Value>)>);

impl References {
    fn get(&self, key: &str, now: Instant) -> Option<Arc<Value>> {
        let (read, answer) = self.0.get(key)?;
        (now.duration_since(*read) < REFERENCES_KEPT_FOR).then(|| Arc::clone(answer))
    }

    fn keep(&mut self, key: String, answer: &Arc<Value>, now: Instant) {
        self.0.retain(|_, (read, _)| now.duration_since(*read) < REFERENCES_KEPT_FOR);
        if self.0.len() < MOST_REFERENCES {
            self.0.insert(key, (now, Arc::clone(answer)));
        }
    }
}

impl Guard {
    /// Starts what look-ups it can, and decides again whenever a round is complete.
    pub fn gather(&mut self, ticket: Ticket, mut it: Gathering) -> Gathering {
        loop {
            while it.running < MOST_AT_ONCE
                && let Some(lookup) = it.lacking.pop_front()
            {
                let (key, now) = (lookup.key(), Instant::now());
                if let Some(kept) = self.reads.references.get(&key, now) {
                    it.answers.insert(key, Ok(kept));
                } else if now >= it.deadline {
                    it.answers.insert(key, Err(self.cause_of(&LookupError::TooSlow)));
                } else {
                    tracing::debug!(parent: it.decided.span(), app = lookup.app, tool = lookup.tool, "looking up");
                    let wanted = Read { tool: lookup.tool, arguments: lookup.arguments, is_record: lookup.record };
                    self.start_read(&lookup.app, wanted, Asker::Call { ticket, key, since: now }, it.deadline);
                    it.running += 1;
                }
            }
            if it.running > 0 {
                return it;
            }
            if !it.answers.is_empty() {
                it.decided = self.gate.resume(it.decided, std::mem::take(&mut it.answers));
            }
            let mut keys = HashSet::new();
            it.lacking.extend(it.decided.lookups_needed().into_iter().filter(|lookup| keys.insert(lookup.key())));
            if it.lacking.is_empty() {
                // An answer that a rule could not use, such as "no such item", is asked for again next time.
                for failed in it.decided.decision.lookups.iter().filter(|lookup| lookup.cause.is_some()) {
                    self.reads.references.0.remove(&failed.key());
                }
                return it;
            }
        }
    }

    /// Gives a call the answer to one of its look-ups, unless the call has been cancelled.
    fn add_answer(&mut self, ticket: Ticket, key: String, answer: Result<Arc<Value>, LookupError>) {
        let answer = answer.map_err(|error| self.cause_of(&error));
        if let Some(State::LookingUp(gathering)) = self.waiting.state_of(ticket) {
            gathering.answers.insert(key, answer);
            gathering.running -= 1;
        }
    }

    /// For the agent and the journal.
    fn cause_of(&self, error: &LookupError) -> String {
        match error {
            LookupError::TooSlow => format!("no answer came within {} ms", self.options.timeout.as_millis()),
            error => text::one_line(&redact::text(&error.to_string()), 400),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reference_data_is_kept_for_sixty_seconds() {
        let (mut references, then) = (References::default(), Instant::now());
        references.keep("a".into(), &Arc::new(Value::Null), then);
        let is_kept = |seconds| references.get("a", then + Duration::from_secs(seconds)).is_some();
        assert_eq!([0, 59, 60].map(is_kept), [true, true, false]);
    }
}
