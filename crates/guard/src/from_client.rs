//! Handles what the client sends: refuses what a server might misread, and hands tool calls to their check.

use handrail_analysis::tool;
use handrail_base::text;
use handrail_engine::{Outcome, Verdict};
use handrail_gate::{Call, Decided};
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Envelope, Frame, INVALID_REQUEST, Key, Message, Refusal};
use handrail_x402::Payment;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::forwarded::{Awaits, Forwarded};
use crate::guard::Guard;
use crate::incoming::Incoming;

impl Guard {
    pub fn take_from_client(&mut self, frame: Frame) {
        let line = match frame {
            Frame::Line(line) if line.trim_ascii().is_empty() => return,
            Frame::Line(line) => line,
            Frame::TooLong(envelope) => return self.refuse_message(envelope.request_id(), &Refusal::too_long()),
        };
        let handled = wire::read_line(line).and_then(|value| match value {
            Value::Array(batch) => {
                self.take_batch(line, batch);
                Ok(())
            }
            value => self.take_message(line, Message::read(value)?),
        });
        if let Err(refusal) = handled {
            self.refuse_message(Envelope::of(line).request_id(), &refusal);
        }
    }

    fn refuse_message(&mut self, id: Option<&str>, refusal: &Refusal) {
        self.log(&format!("refused a message: {refusal}"));
        self.reply(wire::not_forwarded(id, refusal));
    }

    fn take_message(&mut self, line: &[u8], mut message: Message) -> Result<(), Refusal> {
        if self.client_name.is_none() {
            self.client_name = message.client_name().map(|name| text::one_line(name, 40));
        }
        self.folders.add_roots(&message.roots);
        if self.cancels_waiting_call(&message) {
            return Ok(());
        }
        let id = self.request_id(line, &message)?;
        if needs_check(&message) {
            let decided = self.decide(&mut message)?;
            self.start(Incoming::new(line, id, &message), decided);
        } else {
            let request =
                |raw_id| Forwarded { raw_id, item: message.item(), is_write: false, awaits: awaits(&message) };
            self.forwarded.open.extend(id.map(|(key, raw_id)| (key, request(raw_id))));
            self.forward(line);
            self.own.follow(&message);
        }
        Ok(())
    }

    fn request_id(&self, line: &[u8], message: &Message) -> Result<Option<(Key, String)>, Refusal> {
        let Some(key) = message.key.clone().filter(|_| message.method.is_some()) else { return Ok(None) };
        if self.waiting.find(&key).is_some() || self.own.owns(&key) {
            return Err(Refusal::new(INVALID_REQUEST, "its id belongs to a call that is still waiting"));
        }
        let raw_id = message.whole_id.map(|id| id.to_string()).or_else(|| raw_id(line));
        Ok(Some((key, raw_id.unwrap_or_else(|| "null".into()))))
    }

    /// The server never saw a call that waits, so it is not told of the cancellation either.
    fn cancels_waiting_call(&mut self, message: &Message) -> bool {
        let cancelled = message.params.get("requestId").filter(|_| message.is("notifications/cancelled"));
        let Some(key) = cancelled.map(Key::of) else { return false };
        self.forwarded.open.remove(&key);
        self.cancel(&key)
    }

    /// With no look-up made, and nothing journaled.
    fn decide(&mut self, message: &mut Message) -> Result<Decided, Refusal> {
        let options = self.payments.options_of(message);
        let (tool, arguments) = message.take_tool_call()?;
        self.own.follow(message);
        Ok(self.gate.decide(Call { options, ..self.call(tool, arguments) }))
    }

    /// A batch is forwarded only if every call in it is a read that no rule objects to.
    fn take_batch(&mut self, line: &[u8], batch: Vec<Value>) {
        let raw: Vec<&RawValue> = serde_json::from_slice(line).unwrap_or_default();
        let envelopes: Vec<_> = raw.iter().map(|message| Envelope::of(message.get().as_bytes())).collect();
        let ids = || envelopes.iter().filter_map(Envelope::request_id);
        match batch.into_iter().try_for_each(|value| self.admit_to_batch(Message::read(value)?)) {
            Ok(()) => {
                let request = |id: &str| Forwarded {
                    raw_id: id.into(),
                    item: String::new(),
                    is_write: false,
                    awaits: Awaits::Nothing,
                };
                self.forwarded.open.extend(ids().filter_map(|id| Some((Key::of_raw(id)?, request(id)))));
                self.forward(line);
            }
            Err(refusal) if ids().next().is_none() => self.refuse_message(None, &refusal),
            Err(refusal) => {
                self.log(&format!("refused a batch: {refusal}"));
                let errors: Vec<_> = ids().map(|id| wire::not_forwarded(Some(id), &refusal)).collect();
                self.reply(format!("[{}]", errors.join(",")));
            }
        }
    }

    fn admit_to_batch(&mut self, mut message: Message) -> Result<(), Refusal> {
        self.folders.add_roots(&message.roots);
        self.cancels_waiting_call(&message);
        if !needs_check(&message) {
            return Ok(());
        }
        // A batch can neither wait for the judge nor carry its nudge.
        let decided = self.decide(&mut message)?;
        let recorded = self.record(decided);
        let is_open = recorded.decision.pending.iter().any(|pending| pending.can_block() || pending.can_nudge());
        if recorded.decision.read_only && recorded.decision.verdict == Verdict::Allow && !is_open {
            return Ok(());
        }
        recorded.abandon(Outcome::Failed { cause: "it was sent in a batch".into() });
        Err(Refusal::new(
            INVALID_REQUEST,
            "the batch contains a write, a payment, or a call that breaks a rule or needs the judge. Send each call by itself",
        ))
    }
}

/// Whether it calls a tool, asks for a resource or a prompt, or pays for anything.
fn needs_check(message: &Message) -> bool {
    let listens_for_lists = message.is("subscriptions/listen")
        && message.params.get("notifications").is_none_or(|wanted| wanted.get("resourceSubscriptions").is_none());
    let reads =
        !listens_for_lists && message.method.as_deref().is_some_and(|it| text::listed(tool::PROTOCOL_READS, it));
    message.is("tools/call") || reads || !Payment::carried_by(&message.params).is_empty()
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
