//! Handles what the client sends: refuses what a server might misread, and hands tool calls to their check.

use std::sync::Arc;

use handrail_base::text;
use handrail_engine::{Outcome, Verdict};
use handrail_gate::{Call, Decided, Gate};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::calls::{Awaits, Forwarded};
use crate::checker::Checker;
use crate::framing::{Envelope, Frame};
use crate::incoming::Incoming;
use crate::message::{INVALID_REQUEST, Key, Message, Refusal};
use crate::relay::{Relay, lock};
use crate::{message, peers, replies};

pub struct FromClient {
    relay: Arc<Relay>,
    checker: Arc<Checker>,
}

impl FromClient {
    pub fn new(relay: Arc<Relay>, gate: Gate) -> Self {
        let checker = Arc::new(Checker::new(Arc::clone(&relay), gate));
        peers::serve(&checker);
        Self { relay, checker }
    }

    pub fn handle(&mut self, frame: Frame) {
        let line = match frame {
            Frame::Line(line) if line.trim_ascii().is_empty() => return,
            Frame::Line(line) => line,
            Frame::TooLong(envelope) => {
                return self.refuse(&envelope, &Refusal::new(INVALID_REQUEST, "it is over 64 MiB"));
            }
        };
        let handled = message::read_line(line).and_then(|value| match value {
            Value::Array(batch) => {
                self.handle_batch(line, batch);
                Ok(())
            }
            value => self.handle_one(line, Message::read(value)?),
        });
        if let Err(refusal) = handled {
            self.refuse(&Envelope::of(line), &refusal);
        }
    }

    fn refuse(&self, envelope: &Envelope, refusal: &Refusal) {
        self.relay.log(&format!("refused a message: {}", refusal.why));
        // Without a method, the id may be the server's, and the client would take our error for another call's.
        let id = envelope.id.as_deref().filter(|_| envelope.has_method).unwrap_or("null");
        self.relay.reply(replies::error(id, refusal.code, &refusal_text(refusal)));
    }

    fn handle_one(&mut self, line: &[u8], mut message: Message) -> Result<(), Refusal> {
        if let Some(name) = message.client_name() {
            self.checker.client_name.get_or_init(|| text::one_line(name, 40));
        }
        self.relay.folders.add_roots(&message.roots);
        if self.cancels_held_call(&message) {
            return Ok(());
        }
        let id = self.request_id(line, &message)?;
        if !message.is_call() {
            let request = |(key, raw_id)| (key, Forwarded { raw_id, item: message.item(), awaits: awaits(&message) });
            self.relay.forward(line, id.map(request));
            lock(&self.relay.calls).own.follow(&message);
            return Ok(());
        }
        let checked = self.decide(&mut message)?;
        Incoming::new(line, id, &message).start(&self.checker, checked);
        Ok(())
    }

    fn request_id(&self, line: &[u8], message: &Message) -> Result<Option<(Key, String)>, Refusal> {
        let Some(key) = message.key.clone().filter(|_| message.method.is_some()) else { return Ok(None) };
        let calls = lock(&self.relay.calls);
        if calls.is_waiting(&key) || calls.own.owns(&key) {
            return Err(Refusal::new(INVALID_REQUEST, "its id belongs to a call that is still waiting"));
        }
        drop(calls);
        let raw_id = message.whole_id.map(|id| id.to_string()).or_else(|| raw_id(line));
        Ok(Some((key, raw_id.unwrap_or_else(|| "null".into()))))
    }

    /// The server never saw a held call, so it is not told of the cancellation either.
    fn cancels_held_call(&self, message: &Message) -> bool {
        let cancelled = message.params.get("requestId").filter(|_| message.is("notifications/cancelled"));
        let Some(key) = cancelled.map(Key::of) else { return false };
        let mut calls = lock(&self.relay.calls);
        calls.forwarded.remove(&key);
        let was_queued = calls.queued.extract_if(.., |queued| queued.has(&key)).count() > 0;
        calls.held.remove(&key).map(|held| held.canceller.cancel()).is_some() || was_queued
    }

    fn decide(&self, message: &mut Message) -> Result<Decided, Refusal> {
        let options = self.relay.payments.options_of(message);
        let (tool, arguments) = message.take_tool_call()?;
        lock(&self.relay.calls).own.follow(message);
        Ok(self.checker.decide(Call { options, ..self.checker.call(tool, arguments) }))
    }

    /// A batch is forwarded only if every call in it is a read that no rule objects to.
    fn handle_batch(&mut self, line: &[u8], batch: Vec<Value>) {
        let raw: Vec<&RawValue> = serde_json::from_slice(line).unwrap_or_default();
        let envelopes: Vec<_> = raw.iter().map(|message| Envelope::of(message.get().as_bytes())).collect();
        let ids = || envelopes.iter().filter(|envelope| envelope.has_method).filter_map(|e| e.id.as_deref());
        match batch.into_iter().try_for_each(|value| self.admit_to_batch(Message::read(value)?)) {
            Ok(()) => {
                let request = |id: &str| {
                    Some((
                        Key::of_raw(id)?,
                        Forwarded { raw_id: id.into(), item: String::new(), awaits: Awaits::Nothing },
                    ))
                };
                self.relay.forward(line, ids().filter_map(request));
            }
            Err(refusal) if ids().next().is_none() => self.refuse(&Envelope::default(), &refusal),
            Err(refusal) => {
                self.relay.log(&format!("refused a batch: {}", refusal.why));
                let errors: Vec<_> =
                    ids().map(|id| replies::error(id, refusal.code, &refusal_text(&refusal))).collect();
                self.relay.reply(format!("[{}]", errors.join(",")));
            }
        }
    }

    fn admit_to_batch(&mut self, mut message: Message) -> Result<(), Refusal> {
        self.relay.folders.add_roots(&message.roots);
        self.cancels_held_call(&message);
        if !message.is_call() {
            return Ok(());
        }
        // A batch can neither wait for the judge nor carry its nudge.
        let decided = self.decide(&mut message)?;
        let checked = self.checker.record(decided);
        let is_open = checked.decision.pending.iter().any(|pending| pending.can_block() || pending.can_nudge());
        if checked.decision.read_only && checked.decision.verdict == Verdict::Allow && !is_open {
            return Ok(());
        }
        checked.abandon(Outcome::Failed { cause: "it was sent in a batch".into() });
        Err(Refusal::new(
            INVALID_REQUEST,
            "the batch holds a write, a payment, or a call that breaks a rule or needs the judge. Send each call by itself",
        ))
    }
}

fn raw_id(line: &[u8]) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Shape<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }
    serde_json::from_slice::<Shape>(line).map(|shape| shape.id.get().to_owned()).ok().or_else(|| Envelope::of(line).id)
}

fn awaits(message: &Message) -> Awaits {
    match (message.method.as_deref(), message.params.get("taskId").and_then(Value::as_str)) {
        (Some("tools/list"), _) => Awaits::ToolList,
        (Some("tasks/get" | "tasks/result"), Some(task)) => Awaits::TaskResult { task: task.to_owned() },
        _ => Awaits::Nothing,
    }
}

fn refusal_text(refusal: &Refusal) -> String {
    format!("Handrail did not forward this message: {}.", refusal.why)
}
