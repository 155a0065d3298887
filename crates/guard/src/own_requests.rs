//! Requests that the guard itself sends to its server. The client sees neither them nor their answers.

use std::collections::HashMap;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use handrail_base::{json, text};
use serde_json::{Value, json};

use crate::calls::Calls;
use crate::framing::{Envelope, Frame};
use crate::message::{Key, Message};
use crate::relay::{Relay, lock};

type Answer = Result<Value, String>;

#[derive(Default)]
pub struct OwnRequests {
    /// Starts every id. It is random, and made when the first is needed.
    prefix: Option<String>,
    sent: u64,
    pending: HashMap<Key, Pending>,
    session: Session,
}

struct Pending {
    answer: Sender<Answer>,
    is_write: bool,
}

/// How the client talks to the server. The guard's own requests follow it.
#[derive(Default, PartialEq)]
enum Session {
    #[default]
    NotOpen,
    Initialized,
    Stateless(Value),
}

impl OwnRequests {
    /// Takes note of a message that the client has sent.
    pub fn follow(&mut self, message: &Message) {
        match (message.method.as_deref(), message.stateless_version()) {
            (Some("initialize"), _) => self.session = Session::NotOpen,
            (Some("notifications/initialized"), _) => self.session = Session::Initialized,
            (None | Some("ping"), _) => {}
            _ if message.key.is_none() => {}
            (_, Some(version)) => self.session = Session::Stateless(version.clone()),
            (_, None) => self.session = Session::Initialized,
        }
    }

    pub fn owns(&self, key: &Key) -> bool {
        self.prefix.as_ref().is_some_and(|prefix| key.is_text_starting_with(prefix))
    }

    pub fn has_open_write(&self) -> bool {
        self.pending.values().any(|pending| pending.is_write)
    }

    /// `None` until the client has opened its session.
    fn meta(&self) -> Option<String> {
        let version = match &self.session {
            Session::NotOpen => return None,
            Session::Initialized => return Some(String::new()),
            Session::Stateless(version) => version,
        };
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": "handrail", "version": env!("CARGO_PKG_VERSION")},
        });
        Some(format!(r#","_meta":{meta}"#))
    }
}

/// Looks at the calls until `look` finds something, or the time is up.
pub fn wait_until<T>(relay: &Relay, deadline: Instant, look: impl Fn(&Calls) -> Option<T>) -> Option<T> {
    loop {
        let found = look(&lock(&relay.calls));
        if found.is_some() || Instant::now() >= deadline {
            return found;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A request that is ready to be sent.
pub struct Request {
    id: Value,
    line: String,
    is_write: bool,
}

pub struct Sent {
    id: Value,
    answer: Receiver<Answer>,
}

impl Request {
    /// `params` are the members of the request's parameters as JSON, so that stored arguments keep their exact bytes.
    pub fn new(relay: &Relay, method: &str, params: &str, deadline: Instant) -> Result<Self, String> {
        let meta = wait_until(relay, deadline, |calls| calls.own.meta())
            .ok_or("its client has not opened a session with it yet")?;
        let params = format!("{params}{meta}");
        let own = &mut lock(&relay.calls).own;
        own.sent += 1;
        let prefix = own.prefix.get_or_insert_with(|| format!("handrail-{}-", handrail_home::new_id()));
        let (id, params) = (json!(format!("{prefix}{}", own.sent)), params.trim_start_matches(','));
        let line = format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{{{params}}}}}\n");
        Ok(Self { id, line, is_write: false })
    }

    pub fn tool_call(relay: &Relay, tool: &str, arguments: &str, deadline: Instant) -> Result<Self, String> {
        Self::new(relay, "tools/call", &format!(r#""name":{},"arguments":{arguments}"#, json!(tool)), deadline)
    }

    pub fn writing(self) -> Self {
        Self { is_write: true, ..self }
    }

    pub fn send(self, relay: &Relay) -> Sent {
        let (sender, answer) = mpsc::channel();
        lock(&relay.calls).own.pending.insert(Key::of(&self.id), Pending { answer: sender, is_write: self.is_write });
        relay.forward(self.line.as_bytes(), None);
        Sent { id: self.id, answer }
    }
}

impl Sent {
    /// The request's result. `None` if the time ran out, and then the server is told to stop.
    pub fn answer(self, relay: &Relay, deadline: Instant) -> Option<Answer> {
        let answer = self.answer.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        if answer.is_none() {
            lock(&relay.calls).own.pending.remove(&Key::of(&self.id));
            let notice =
                json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": self.id}});
            relay.forward(format!("{notice}\n").as_bytes(), None);
        }
        answer
    }
}

/// True for an answer to one of the guard's own requests, however late it comes.
pub fn take_answer(relay: &Relay, frame: &Frame) -> bool {
    let Some(prefix) = lock(&relay.calls).own.prefix.clone() else { return false };
    let key_of = |envelope: &Envelope| {
        let key = Key::of_raw(envelope.id.as_deref().filter(|_| !envelope.has_method)?)?;
        key.is_text_starting_with(&prefix).then_some(key)
    };
    let key = match frame {
        Frame::Line(line) => memchr::memmem::find(line, prefix.as_bytes()).and_then(|_| key_of(&Envelope::of(line))),
        Frame::TooLong(envelope) => key_of(envelope),
    };
    let Some(key) = key else { return false };
    let pending = lock(&relay.calls).own.pending.remove(&key);
    if let Some(pending) = pending {
        let _ = pending.answer.send(match frame {
            Frame::Line(line) => result_of(line),
            Frame::TooLong(_) => Err("its answer is over 64 MiB".to_owned()),
        });
    }
    true
}

fn result_of(line: &[u8]) -> Answer {
    let mut reply = json::read(line).map_err(|fault| format!("its answer cannot be read: {fault}"))?;
    if let Some(error) = reply.get("error").filter(|error| !error.is_null()) {
        let message = error.get("message").and_then(Value::as_str).map_or_else(|| error.to_string(), String::from);
        return Err(format!("the server said: {}", text::one_line(&message, 300)));
    }
    reply.get_mut("result").map(Value::take).ok_or_else(|| "its answer has no result".to_owned())
}
