//! Requests that the guard itself sends to its server. The client sees neither them nor their answers.

use handrail_base::json;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{AnswerError, Envelope, Frame, Key, Message, Object, OwnIds, Requests};
use serde_json::{Value, json};

use crate::guard::Guard;
use crate::lookups::ReadId;
use crate::waiting::Ticket;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("its client has not opened a session with it yet")]
    NoSession,
    #[error("its answer is over 64 MiB")]
    TooLong,
    #[error("its answer cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error(transparent)]
    Answer(#[from] AnswerError),
}

/// Who waits for the answer.
pub enum Purpose {
    Lookup(ReadId),
    /// A previewed write.
    Run(Ticket),
}

pub struct OwnRequests {
    requests: Requests<Purpose>,
    session: Session,
}

/// How the client talks to the server. The guard's own requests follow it.
#[derive(PartialEq)]
enum Session {
    NotOpen,
    Initialized,
    Stateless(Value),
}

impl OwnRequests {
    pub fn new() -> Self {
        let ids = OwnIds::starting_with(format!("handrail-{}-", handrail_home::new_id()));
        Self { requests: Requests::new(ids), session: Session::NotOpen }
    }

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

    pub fn has_session(&self) -> bool {
        self.session != Session::NotOpen
    }

    pub fn owns(&self, id: &Key) -> bool {
        self.requests.ids.number_in(id).is_some()
    }
}

/// `arguments` is JSON, so that stored arguments keep their exact bytes.
pub fn tool_call(tool: &str, arguments: &str) -> Object {
    let mut params = Object::default();
    params.set("name", tool);
    params.set_raw("arguments", arguments);
    params
}

impl Guard {
    /// Gives the request's number. The client must have opened its session.
    pub fn send_own(&mut self, method: &str, mut params: Object, purpose: Purpose) -> u64 {
        if let Session::Stateless(version) = &self.own.session {
            let meta =
                json!({wire::VERSION_KEY: version, wire::CAPABILITIES_KEY: {}, wire::CLIENT_KEY: wire::own_info()});
            params.set("_meta", &meta);
        }
        let (number, request) = self.own.requests.open(method, &params, purpose);
        self.forward((request + "\n").as_bytes());
        number
    }

    /// Tells the server to stop, unless it has answered.
    pub fn cancel_own(&mut self, number: u64) {
        if let Some(notice) = self.own.requests.cancel(number) {
            self.forward((notice + "\n").as_bytes());
        }
    }

    /// Whether the server has been sent a write that it has not answered.
    pub fn has_open_write(&self) -> bool {
        self.own.requests.waiters().any(|purpose| matches!(purpose, Purpose::Run(_)))
            || self.forwarded.open.values().any(|request| request.is_write)
    }

    /// True for an answer to one of the guard's own requests, however late it comes.
    pub fn take_own_answer(&mut self, frame: &Frame) -> bool {
        let ids = &self.own.requests.ids;
        let number_in = |envelope: &Envelope| ids.number_in(&Key::of_raw(envelope.answered_id()?)?);
        let number = match frame {
            Frame::Line(line) if ids.may_be_in(line) => number_in(&Envelope::of(line)),
            Frame::Line(_) => None,
            Frame::TooLong(envelope) => number_in(envelope),
        };
        let Some(number) = number else { return false };
        match self.own.requests.close(number) {
            Some(Purpose::Lookup(id)) => self.take_read_answer(id, result_in(frame)),
            Some(Purpose::Run(ticket)) => self.finish_previewed(ticket, result_in(frame)),
            None => {}
        }
        true
    }
}

fn result_in(frame: &Frame) -> Result<Value, RequestError> {
    let Frame::Line(line) = frame else { return Err(RequestError::TooLong) };
    let answer = serde_json::from_str(&String::from_utf8_lossy(line))?;
    Ok(json::read(wire::result_of(&answer)?.as_bytes())?)
}
