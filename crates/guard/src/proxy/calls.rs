//! One request of the client's, from its arrival to its answer.
//!
//! A server asks for input with a request of its own or, in the 2026 generation, with a result. Where the client is of
//! the other generation, the one is turned into the other.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, Key, Object};
use serde_json::json;

use crate::proxy::from_servers::Question;
use crate::proxy::link::{Link, Phase};
use crate::proxy::{Proxy, greeting};

const STATE_PREFIX: &str = "handrail-proxy-";
const INPUT_KEY: &str = "input";
const TIME_FOR_INPUT: Duration = Duration::from_secs(3600);
const MOST_ROUNDS: usize = 32;
/// Why an [`Event`] that cannot be delivered does not matter.
pub const NOBODY_WAITS: &str = "the request has already ended";

pub enum Event {
    Answer(Object),
    /// The server's guard has ended.
    Gone,
    Cancelled,
    /// A request of the server's, for a client that takes none.
    Asked(Object),
    /// That client has come back under a new id, with its responses.
    Resumed(Key, String, Object),
    /// The client's reply to a request of ours.
    Replied(Object),
}

pub struct Active {
    pub events: Sender<Event>,
    /// Tells it from a later request with the same id.
    number: Option<u64>,
    pub is_sent: bool,
    pub opens_session: bool,
}

pub struct ClientRequest {
    pub key: Key,
    pub id: String,
    pub method: String,
    number: u64,
    is_stateless: bool,
    events: Sender<Event>,
    inbox: Receiver<Event>,
    /// Closes once the tool call before this one has been sent, or never will be.
    pub before: Option<Receiver<()>>,
    /// The other end of the next one's `before`.
    pub unsent: Option<Sender<()>>,
}

pub enum Reply {
    Result(Object),
    Error(Object),
    Nothing,
}

impl Reply {
    pub fn error(code: i32, message: &str) -> Self {
        Self::Error(Object::of(&json!({"code": code, "message": message})))
    }

    /// A model reads a tool's failure, and may never see an error of the protocol.
    fn failure(call: &ClientRequest, text: &str) -> Self {
        match call.method.as_str() {
            "tools/call" => {
                Self::Result(Object::of(&json!({"content": [{"type": "text", "text": text}], "isError": true})))
            }
            _ => Self::error(INTERNAL_ERROR, text),
        }
    }
}

impl Link {
    /// A sentence on why it is not ready.
    pub fn trouble(&self) -> String {
        let clause = if let Phase::Failed(why) = self.phase() { why } else { "has not started yet".to_owned() };
        format!("The server `{}` {}.", self.name, clause.trim_end_matches('.'))
    }
}

impl Proxy {
    /// `None` for a request that needs no thread: one that is refused, or that carries on a parked call.
    pub fn begin(&self, key: Key, id: String, method: String, params: &Object) -> Option<ClientRequest> {
        let refuse = |code, why| {
            self.tell_client(&wire::error(&id, code, why));
            None
        };
        if lock(&self.active).contains_key(&key) {
            return refuse(INVALID_REQUEST, "This id belongs to a request that has not been answered.");
        }
        if let Some(state) = params.get::<String>("requestState").filter(|state| state.starts_with(STATE_PREFIX)) {
            // Sent on, it would run the call a second time.
            let Some(events) = lock(&self.parked).remove(&state) else {
                return refuse(INVALID_PARAMS, "The call that asked for this input has ended.");
            };
            let active = Active { events: events.clone(), number: None, is_sent: true, opens_session: false };
            lock(&self.active).insert(key.clone(), active);
            events.send(Event::Resumed(key, id, params.get("inputResponses").unwrap_or_default())).ignore(NOBODY_WAITS);
            return None;
        }
        let ((events, inbox), number) = (mpsc::channel(), self.number());
        let active = Active {
            events: events.clone(),
            number: Some(number),
            is_sent: false,
            opens_session: method == "initialize",
        };
        lock(&self.active).insert(key.clone(), active);
        let is_stateless = greeting::is_stateless(params);
        Some(ClientRequest { key, id, method, number, is_stateless, events, inbox, before: None, unsent: None })
    }

    pub fn is_wanted(&self, call: &ClientRequest) -> bool {
        lock(&self.active).get(&call.key).is_some_and(|active| active.number.is_none_or(|it| it == call.number))
    }

    /// Nothing is sent for a request that was cancelled.
    pub fn finish(&self, call: &ClientRequest, reply: Reply) {
        let line = match reply {
            Reply::Result(mut result) => {
                if call.is_stateless {
                    wire::make_stateless(&mut result, &call.method);
                }
                Some(wire::result(&call.id, &result))
            }
            Reply::Error(error) => Some(wire::error_from(&call.id, &error)),
            Reply::Nothing => None,
        };
        // Output is locked first, so that whoever sees the request gone writes after its answer.
        let _output = std::io::stdout().lock();
        if self.is_wanted(call) {
            lock(&self.active).remove(&call.key);
            line.iter().for_each(|line| self.tell_client(line));
            self.changed.announce();
        }
    }

    pub fn forward(&self, call: &mut ClientRequest, server: usize, mut params: Object) -> Reply {
        let Some(link) = self.links.get(server) else { return Reply::Nothing };
        for _ in 0..MOST_ROUNDS {
            let result = match self.send_and_wait(call, link, &params) {
                Reply::Result(result) => result,
                other => return other,
            };
            if call.is_stateless || result.get::<&str>("resultType") != Some("input_required") {
                return Reply::Result(result);
            }
            let responses = match self.ask_client(call, result.get("inputRequests").unwrap_or_default()) {
                Ok(responses) => responses,
                Err(reply) => return reply,
            };
            params.retain(|key| key != "requestState");
            result.raw("requestState").into_iter().for_each(|state| params.set_raw("requestState", state));
            params.set("inputResponses", &responses);
        }
        Reply::failure(call, &format!("The server `{}` keeps asking for more input.", link.name))
    }

    fn send_and_wait(&self, call: &mut ClientRequest, link: &Link, params: &Object) -> Reply {
        if !self.is_wanted(call) {
            return Reply::Nothing;
        }
        // A server that has been started again takes no call before its greeting.
        let sent = link.about().and_then(|_| link.send(&call.method, params, call.events.clone(), call.is_stateless));
        let Some(id) = sent else {
            return Reply::failure(call, &format!("{} The call did not run.", link.trouble()));
        };
        call.unsent = None;
        lock(&self.active).entry(call.key.clone()).and_modify(|active| active.is_sent = true);
        self.changed.announce();
        let mut early = VecDeque::new();
        loop {
            match early.pop_front().or_else(|| call.inbox.recv().ok()) {
                Some(Event::Answer(answer)) => {
                    let error = || answer.get("error").map(Reply::Error);
                    let reply = answer.get("result").map(Reply::Result).or_else(error);
                    return reply.unwrap_or_else(|| Reply::failure(call, "The server's answer has no result."));
                }
                Some(Event::Asked(request)) if self.park(call, link, &request, &mut early).is_some() => {}
                Some(Event::Asked(_) | Event::Cancelled) => {
                    link.cancel(id);
                    return Reply::Nothing;
                }
                Some(Event::Resumed(..) | Event::Replied(_)) => {}
                Some(Event::Gone) | None => {
                    return Reply::failure(call, &format!("{} It is not known whether the call ran.", link.trouble()));
                }
            }
        }
    }

    /// Answers the call with the server's request, and waits for the client to repeat it. `None` if it does not.
    fn park(&self, call: &mut ClientRequest, link: &Link, request: &Object, early: &mut VecDeque<Event>) -> Option<()> {
        let state = format!("{STATE_PREFIX}{:x}", getrandom::u64().unwrap_or_else(|_| self.number()));
        lock(&self.parked).insert(state.clone(), call.events.clone());
        let mut wanted = request.clone();
        wanted.retain(|key| matches!(key, "method" | "params"));
        let result =
            json!({"resultType": "input_required", "inputRequests": {INPUT_KEY: wanted}, "requestState": state});
        self.finish(call, Reply::Result(Object::of(&result)));
        let responses = loop {
            match call.inbox.recv_timeout(TIME_FOR_INPUT) {
                Ok(Event::Resumed(key, id, responses)) => {
                    (call.key, call.id) = (key, id);
                    break Some(responses);
                }
                Ok(Event::Cancelled) | Err(_) => break None,
                Ok(other) => early.push_back(other),
            }
        };
        lock(&self.parked).remove(&state);
        // To the server's next run, the id would mean another request.
        if early.iter().any(|event| matches!(event, Event::Gone)) {
            return responses.map(drop);
        }
        let id = request.raw("id")?;
        link.write(match responses.as_ref().and_then(|responses| responses.get(INPUT_KEY)) {
            Some(response) => wire::result(id, &response),
            None => wire::error(id, INTERNAL_ERROR, "The client gave no response."),
        });
        responses.map(drop)
    }

    /// Puts each of a result's requests to the client in turn.
    fn ask_client(&self, call: &ClientRequest, requests: BTreeMap<String, Object>) -> Result<Object, Reply> {
        let mut responses = Object::default();
        for (name, mut request) in requests {
            let number = self.number();
            lock(&self.questions).insert(number, Question::OfCall(call.events.clone()));
            request.set("jsonrpc", "2.0");
            request.set("id", &number);
            self.tell_client(&request.to_string());
            let Ok(Event::Replied(reply)) = call.inbox.recv() else {
                lock(&self.questions).remove(&number);
                self.tell_client(&wire::cancellation(&number.to_string()));
                return Err(Reply::Nothing);
            };
            let refused = || Reply::failure(call, "The server asked for input that the client did not give.");
            responses.set_raw(&name, reply.raw("result").ok_or_else(refused)?);
        }
        Ok(responses)
    }
}
