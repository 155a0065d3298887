//! Reads each server's guard: answers go to those who wait for them, and requests and notices to the client.

use std::process::ChildStdout;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Frame, INTERNAL_ERROR, Lines, Object, SUBSCRIPTION_KEY};

use crate::proxy::Proxy;
use crate::proxy::calls::{Event, NOBODY_WAITS};
use crate::proxy::link::Link;

/// Who waits for the client's reply.
pub enum Question {
    /// With the server's own id for its request.
    OfServer(usize, String),
    OfCall(Sender<Event>),
}

impl Proxy {
    pub fn read_server(&self, server: usize, link: &Link, output: ChildStdout) {
        let mut lines = Lines::new(output);
        while let Some(frame) = lines.next() {
            let message = match frame {
                Frame::Line(line) => Object::read(line),
                // The decision's details can take an answer over the limit.
                Frame::TooLong(envelope) => envelope.answered_id().and_then(|id| {
                    Object::read(wire::error(id, INTERNAL_ERROR, "The server's answer is over 64 MiB.").as_bytes())
                }),
            };
            let Some(message) = message else { continue };
            match (message.get::<String>("method"), message.raw("id").map(String::from)) {
                (None, _) => link.answered(message),
                (Some(method), Some(id)) => self.pass_request(server, link, &method, id, message),
                (Some(method), None) => self.pass_notice(server, &method, message.get("params").unwrap_or_default()),
            }
        }
    }

    fn pass_request(&self, server: usize, link: &Link, method: &str, id: String, mut request: Object) {
        if method == "ping" {
            link.write(wire::result(&id, &Object::default()));
        } else if self.await_session() {
            let number = self.number();
            lock(&self.questions).insert(number, Question::OfServer(server, id));
            request.set("id", &number);
            self.tell_client(&request.to_string());
        } else if link.newest_call().is_none_or(|call| call.send(Event::Asked(request)).is_err()) {
            link.write(wire::error(&id, INTERNAL_ERROR, "This client can be asked only during a call."));
        }
    }

    /// Whether the client has a session. A quick server asks for the roots while `initialize` still waits for a slow one.
    fn await_session(&self) -> bool {
        let is_opening = || lock(&self.active).values().any(|request| request.opens_session);
        self.changed.wait_until(Duration::MAX, || !is_opening());
        self.has_session.load(Ordering::Relaxed)
    }

    pub fn pass_reply(&self, mut reply: Object) {
        let Some(number) = reply.get::<u64>("id") else { return };
        let question = lock(&self.questions).remove(&number);
        match question {
            Some(Question::OfServer(server, id)) => {
                reply.set_raw("id", &id);
                self.links.get(server).into_iter().for_each(|link| link.write(reply.to_string()));
            }
            Some(Question::OfCall(call)) => call.send(Event::Replied(reply)).ignore(NOBODY_WAITS),
            None => {}
        }
    }

    fn pass_notice(&self, server: usize, method: &str, params: Object) {
        match method {
            // Its token is the client's own.
            "notifications/progress" => self.tell_client(&wire::notice(method, &params)),
            "notifications/cancelled" => {
                self.withdraw_questions(server, |id| Some(id) == params.raw("requestId"), &params);
            }
            "notifications/subscriptions/acknowledged" => {}
            _ => self.announce(method, params),
        }
    }

    /// Tells the client that these requests of a server's need no reply, and lets none through.
    pub fn withdraw_questions(&self, server: usize, has_id: impl Fn(&str) -> bool, params: &Object) {
        let is_it = |it: &Question| matches!(it, Question::OfServer(by, id) if *by == server && has_id(id));
        let withdrawn: Vec<_> = lock(&self.questions).extract_if(|_, question| is_it(question)).collect();
        for (number, _) in withdrawn {
            let mut params = params.clone();
            params.set("requestId", &number);
            self.tell_client(&wire::notice("notifications/cancelled", &params));
        }
    }

    /// A client of the 2026 generation is told only what it listens for.
    pub fn announce(&self, method: &str, mut params: Object) {
        if params.raw("_meta").is_some() {
            params.change("_meta", |meta| meta.retain(|key| key != SUBSCRIPTION_KEY));
        }
        if self.has_session.load(Ordering::Relaxed) && self.await_session() {
            return self.tell_client(&wire::notice(method, &params));
        }
        let list = method.strip_prefix("notifications/").and_then(|rest| rest.strip_suffix("/list_changed"));
        let uri = params.get::<String>("uri").filter(|_| method == "notifications/resources/updated");
        for (id, filter) in lock(&self.listeners).values() {
            let uris = filter.get::<Vec<String>>("resourceSubscriptions").unwrap_or_default();
            let wants_list = list.is_some_and(|list| filter.get(&format!("{list}ListChanged")) == Some(true));
            if wants_list || uri.as_ref().is_some_and(|uri| uris.contains(uri)) {
                params.change("_meta", |meta| meta.set_raw(SUBSCRIPTION_KEY, id));
                self.tell_client(&wire::notice(method, &params));
            }
        }
    }
}
