//! Makes the look-ups that a decision lacks, on the guard's own server or through another server's guard.

mod answer;
mod read;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

pub use answer::text_of;
use handrail_analysis::lookup::{Fetched, Lookup};
use handrail_base::{redact, text};
pub use read::{Read, read};
use serde_json::Value;

use crate::checker::Checker;
use crate::peers;
use crate::relay::lock;

const MOST_AT_ONCE: usize = 8;
const REFERENCES_KEPT_FOR: Duration = Duration::from_secs(60);
const MOST_REFERENCES: usize = 4096;
/// How soon a cancelled call stops holding up the writes behind it.
const CANCELLATION_SEEN_WITHIN: Duration = Duration::from_millis(20);

/// The reference data that was read lately.
#[derive(Default)]
pub struct References(Mutex<HashMap<String, (Instant, Arc<Value>)>>);

impl References {
    fn get(&self, key: &str, now: Instant) -> Option<Arc<Value>> {
        let known = lock(&self.0);
        known.get(key).filter(|(read, _)| now.duration_since(*read) < REFERENCES_KEPT_FOR).map(|(_, it)| Arc::clone(it))
    }

    fn keep(&self, key: String, answer: &Arc<Value>, now: Instant) {
        let mut known = lock(&self.0);
        known.retain(|_, (read, _)| now.duration_since(*read) < REFERENCES_KEPT_FOR);
        if known.len() < MOST_REFERENCES {
            known.insert(key, (now, Arc::clone(answer)));
        }
    }

    fn forget(&self, key: &str) {
        lock(&self.0).remove(key);
    }

    /// An answer that a rule could not use, such as "no such item", is asked for again next time.
    pub fn forget_failed(&self, lookups: &[Lookup]) {
        lookups.iter().filter(|lookup| lookup.cause.is_some()).for_each(|lookup| self.forget(&lookup.key()));
    }
}

/// An answer or a cause for each, by its key. Whatever a server does, this returns by the deadline.
pub fn fetch(
    checker: &Arc<Checker>,
    needed: impl Iterator<Item = Lookup>,
    deadline: Instant,
    is_wanted: impl Fn() -> bool,
) -> BTreeMap<String, Fetched> {
    let too_slow = format!("no answer came within {} ms", checker.relay.options.timeout.as_millis());
    let (mut answers, mut lacking) = (BTreeMap::new(), Vec::new());
    for lookup in needed {
        let key = lookup.key();
        let kept = checker.references.get(&key, Instant::now());
        let is_kept = kept.is_some();
        if answers.insert(key, kept.ok_or_else(|| too_slow.clone())).is_none() && !is_kept {
            lacking.push(lookup);
        }
    }
    let (sender, fetched) = mpsc::channel();
    let threads = lacking.len().min(MOST_AT_ONCE);
    let lacking = Arc::new(Mutex::new(lacking.into_iter()));
    for _ in 0..threads {
        let (checker, lacking, sender) = (Arc::clone(checker), Arc::clone(&lacking), sender.clone());
        std::thread::spawn(move || {
            let next = || lock(&lacking).next().filter(|_| Instant::now() < deadline);
            std::iter::from_fn(next).try_for_each(|lookup| sender.send((lookup.key(), one(&checker, lookup, deadline))))
        });
    }
    drop(sender);
    // A moment longer, for a thread to say what it was still waiting for.
    while is_wanted() && Instant::now() < deadline + CANCELLATION_SEEN_WITHIN {
        match fetched.recv_timeout(CANCELLATION_SEEN_WITHIN) {
            Ok((key, answer)) => answers.extend(answer.map(|answer| (key, answer))),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    if !is_wanted() {
        answers.clear();
    }
    answers
}

/// `None` if the time ran out.
fn one(checker: &Checker, lookup: Lookup, deadline: Instant) -> Option<Fetched> {
    let (key, asked) = (lookup.key(), Instant::now());
    let Lookup { app, tool, arguments, record, .. } = lookup;
    let wanted = Read { tool, arguments, is_record: record };
    let answer = if app.eq_ignore_ascii_case(&checker.relay.options.server) {
        read(checker, wanted, deadline)
    } else {
        peers::read(&checker.home, &app, wanted, deadline)
    };
    let answer = answer.transpose()?.map(Arc::new).map_err(|cause| text::one_line(&redact::text(&cause), 400));
    if let Some(answer) = answer.as_ref().ok().filter(|_| !record) {
        checker.references.keep(key, answer, asked);
    }
    Some(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reference_data_is_kept_for_sixty_seconds() {
        let (references, then) = (References::default(), Instant::now());
        references.keep("a".into(), &Arc::new(Value::Null), then);
        let is_kept = |seconds| references.get("a", then + Duration::from_secs(seconds)).is_some();
        assert_eq!([0, 59, 60].map(is_kept), [true, true, false]);
    }
}
