//! Remembers the latest answers, and lets identical calls that overlap share one.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Instant;

use handrail_base::sync::lock;

use crate::{Deadline, Fault, Result};

pub struct Cache<T> {
    capacity: usize,
    calls: Mutex<HashMap<String, LastUsed<T>>>,
}

type LastUsed<T> = (Instant, Arc<PendingAnswer<T>>);

struct PendingAnswer<T> {
    result: Mutex<Option<Result<T>>>,
    ended: Condvar,
    deadline: Deadline,
}

impl<T: Clone> Cache<T> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, calls: Mutex::default() }
    }

    /// An error reaches those who waited for it, and nobody later.
    pub fn get_or_ask(&self, key: &str, deadline: Deadline, ask: impl FnOnce() -> Result<T>) -> Result<T> {
        loop {
            let (call, is_ours) = self.join(key, deadline);
            if is_ours {
                let result = ask();
                *lock(&call.result) = Some(result.clone());
                call.ended.notify_all();
                return result;
            }
            let patience = deadline.at.min(call.deadline.at).saturating_duration_since(Instant::now());
            let waited = call.ended.wait_timeout_while(lock(&call.result), patience, |result| result.is_none());
            match waited.unwrap_or_else(PoisonError::into_inner).0.clone() {
                // The other caller may have had less time than we have.
                None => {}
                Some(Err(error)) if error.fault == Fault::TooSlow => {}
                Some(result) => return result,
            }
            deadline.left()?;
        }
    }

    fn join(&self, key: &str, deadline: Deadline) -> (Arc<PendingAnswer<T>>, bool) {
        let mut calls = lock(&self.calls);
        if let Some((used, call)) = calls.get_mut(key).filter(|(_, call)| call.is_of_use()) {
            *used = Instant::now();
            return (Arc::clone(call), false);
        }
        if calls.len() >= self.capacity && !calls.contains_key(key) {
            let oldest = calls.iter().min_by_key(|(_, (used, _))| *used).map(|(key, _)| key.clone());
            calls.remove(&oldest.unwrap_or_default());
        }
        let call = Arc::new(PendingAnswer { result: Mutex::new(None), ended: Condvar::new(), deadline });
        calls.insert(key.to_owned(), (Instant::now(), Arc::clone(&call)));
        (call, true)
    }
}

impl<T> PendingAnswer<T> {
    fn is_of_use(&self) -> bool {
        lock(&self.result).as_ref().map_or_else(|| self.deadline.left().is_ok(), Result::is_ok)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    fn soon() -> Deadline {
        Deadline::after(Duration::from_secs(60))
    }

    #[test]
    fn answers_are_kept_up_to_the_capacity_and_errors_never() {
        let cache = Cache::new(2);
        let get = |key, fresh| cache.get_or_ask(key, soon(), || Ok(fresh)).unwrap();
        assert!(cache.get_or_ask("a", soon(), || Err(Fault::Malformed.because("no"))).is_err());
        assert_eq!([get("a", 1), get("b", 2), get("a", 3), get("c", 4), get("a", 5), get("b", 6)], [1, 2, 1, 4, 1, 6]);
    }

    #[test]
    fn a_call_under_way_is_shared_and_each_caller_keeps_its_own_deadline() {
        let (cache, (started, has_started), (finish, may_finish)) = (&Cache::new(2), mpsc::channel(), mpsc::channel());
        std::thread::scope(|scope| {
            let slow = move || Ok(started.send(()).map(|()| may_finish.recv().unwrap()).unwrap());
            let first = scope.spawn(|| cache.get_or_ask("a", soon(), slow));
            has_started.recv().unwrap();
            let second = scope.spawn(|| cache.get_or_ask("a", soon(), || Ok(2)));
            let hurried = cache.get_or_ask("a", Deadline::after(Duration::from_millis(20)), || Ok(3));
            assert_eq!(hurried.unwrap_err().fault, Fault::TooSlow);
            finish.send(1).unwrap();
            assert_eq!([first, second].map(|call| call.join().unwrap().unwrap()), [1, 1]);
        });
    }
}
