//! The requests that Handrail itself sends to a server, and their answers.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use crate::{Key, Object};

pub fn notice(method: &str, params: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":{},"params":{params}}}"#, json!(method))
}

/// Tells the other side to drop a request. `id` is raw JSON.
pub fn cancellation(id: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":"notifications/cancelled","params":{{"requestId":{id}}}}}"#)
}

/// Numbers the requests. By default each id is just that number, which suits a connection that has no other requests.
#[derive(Default)]
pub struct OwnIds {
    prefix: Option<String>,
    last: u64,
}

impl OwnIds {
    /// For a connection that also carries a client's requests. `prefix` must need no escapes in JSON.
    pub fn starting_with(prefix: String) -> Self {
        Self { prefix: Some(prefix), last: 0 }
    }

    /// The next request, without a line end.
    pub fn request(&mut self, method: &str, params: &Object) -> String {
        self.last += 1;
        format!(r#"{{"jsonrpc":"2.0","id":{},"method":{},"params":{params}}}"#, self.id(self.last), json!(method))
    }

    /// The number in an id of this form.
    pub fn number_in(&self, id: &Key) -> Option<u64> {
        let digits = match &self.prefix {
            Some(prefix) => id.0.strip_prefix('"')?.strip_prefix(prefix.as_str())?.strip_suffix('"')?,
            None => &id.0,
        };
        digits.parse().ok()
    }

    /// False if the line surely answers none of these requests. It is much quicker than reading the line's id.
    pub fn may_be_in(&self, line: &[u8]) -> bool {
        self.last > 0 && self.prefix.as_ref().is_none_or(|it| memchr::memmem::find(line, it.as_bytes()).is_some())
    }

    fn id(&self, number: u64) -> String {
        self.prefix.as_ref().map_or_else(|| number.to_string(), |prefix| format!("\"{prefix}{number}\""))
    }
}

/// The requests that have had no answer, each with whoever waits for it.
pub struct Requests<Waiter> {
    pub ids: OwnIds,
    open: BTreeMap<u64, Waiter>,
}

impl<Waiter> Requests<Waiter> {
    pub fn new(ids: OwnIds) -> Self {
        Self { ids, open: BTreeMap::new() }
    }

    /// Gives the request's number, and the message to send.
    pub fn open(&mut self, method: &str, params: &Object, waiter: Waiter) -> (u64, String) {
        let message = self.ids.request(method, params);
        self.open.insert(self.ids.last, waiter);
        (self.ids.last, message)
    }

    /// For a request whose answer has come. `None` if it was cancelled or answered before.
    pub fn close(&mut self, number: u64) -> Option<Waiter> {
        self.open.remove(&number)
    }

    /// Gives the notice to send, unless the request is already closed.
    pub fn cancel(&mut self, number: u64) -> Option<String> {
        self.close(number).map(|_| cancellation(&self.ids.id(number)))
    }

    /// For a server that has ended.
    pub fn close_all(&mut self) -> impl Iterator<Item = Waiter> + use<Waiter> {
        std::mem::take(&mut self.open).into_values()
    }

    /// Oldest first.
    pub fn waiters(&self) -> impl DoubleEndedIterator<Item = &Waiter> {
        self.open.values()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AnswerError {
    #[error("the server said: {}", handrail_base::text::one_line(.0, 300))]
    Refused(String),
    #[error("its answer has no result")]
    NoResult,
}

/// The result in an answer, as raw JSON.
pub fn result_of(answer: &Object) -> Result<&str, AnswerError> {
    if let Some(error) = answer.raw("error").filter(|error| *error != "null") {
        let message = Object::read(error.as_bytes()).and_then(|error| error.get("message"));
        return Err(AnswerError::Refused(message.unwrap_or_else(|| error.to_owned())));
    }
    answer.raw("result").ok_or(AnswerError::NoResult)
}

/// Follows a list from page to page.
#[derive(Default)]
pub struct Pages {
    /// Of the request for the next page.
    pub params: Object,
    cursors: HashSet<String>,
}

impl Pages {
    const MOST: usize = 1000;

    /// Takes the `nextCursor` of a page. False if the list ends there, runs in a circle, or is too long.
    pub fn turn(&mut self, cursor: Option<String>) -> bool {
        let Some(cursor) = cursor else { return false };
        self.params.set("cursor", &cursor);
        self.cursors.insert(cursor) && self.cursors.len() < Self::MOST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_known_by_its_id_and_closed_once() {
        for (ids, foreign) in [(OwnIds::default(), json!("1")), (OwnIds::starting_with("own-".into()), json!(1))] {
            let mut requests = Requests::new(ids);
            let (number, line) = requests.open("ping", &Object::default(), ());
            let id = Object::read(line.as_bytes()).unwrap().get("id").unwrap();
            assert_eq!([&id, &foreign].map(|id| requests.ids.number_in(&Key::of(id))), [Some(number), None]);
            assert_eq!(requests.cancel(number), Some(cancellation(&id.to_string())));
            assert_eq!((requests.close(number), requests.cancel(number)), (None, None));
        }
    }

    #[test]
    fn a_list_that_runs_in_a_circle_ends() {
        let mut pages = Pages::default();
        assert_eq!(["a", "b", "a"].map(|cursor| pages.turn(Some(cursor.into()))), [true, true, false]);
    }
}
