//! Handles what the client sends: checks tool calls, and forwards, refuses or holds them.

use std::sync::Arc;
use std::time::Duration;

use handrail_engine::{Action, Operation, Outcome, Verdict, text};
use handrail_gate::{Asking, Call, Checked, Gate, Ruling, Waiting};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::calls::{Approval, Awaits, Forwarded, Held};
use crate::framing::{Envelope, Frame};
use crate::message::{self, INVALID_REQUEST, Key, Message, Refusal};
use crate::nudge::Nudge;
use crate::relay::{Relay, lock};
use crate::{pipes, replies};

pub struct FromClient {
    relay: Arc<Relay>,
    gate: Gate,
    cwd: Option<String>,
    /// What the client calls itself, for when no `--agent` was given.
    client_name: Option<String>,
}

/// A tool call on its way, as the bytes that it came in.
struct Incoming<Line> {
    line: Line,
    /// `None` for a call sent as a notification, which can get no answer.
    id: Option<(Key, String)>,
    stateless: bool,
    hook_call: Option<String>,
}

impl FromClient {
    pub fn new(relay: Arc<Relay>, gate: Gate) -> Self {
        let cwd = std::env::current_dir().ok().as_deref().map(handrail_store::facts::text);
        Self { relay, gate, cwd, client_name: None }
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
        if let Some(name) = message.client_name().filter(|_| self.client_name.is_none()) {
            self.client_name = Some(text::one_line(name, 40));
        }
        if self.cancels_held_call(&message) {
            return Ok(());
        }
        let id = self.request_id(line, &message)?;
        if !message.is("tools/call") {
            self.relay.forward(line, id.map(|(key, raw_id)| (key, Forwarded { raw_id, awaits: awaits(&message) })));
            return Ok(());
        }
        let checked = self.check(&mut message)?;
        let call = Incoming { line, id, stateless: message.is_stateless(), hook_call: message.hook_call() };
        match checked.ruling(self.relay.options.on_error) {
            Ruling::Ask => self.ask(call, &message, checked),
            ruling => call.carry_out(&self.relay, &checked, ruling),
        }
        Ok(())
    }

    fn request_id(&self, line: &[u8], message: &Message) -> Result<Option<(Key, String)>, Refusal> {
        let Some(key) = message.key.clone().filter(|_| message.method.is_some()) else { return Ok(None) };
        if lock(&self.relay.calls).held.contains_key(&key) {
            return Err(Refusal::new(INVALID_REQUEST, "its id belongs to a call that is still waiting for approval"));
        }
        Ok(Some((key, raw_id(line).unwrap_or_else(|| "null".into()))))
    }

    /// The server never saw a held call, so it is not told of the cancellation either.
    fn cancels_held_call(&self, message: &Message) -> bool {
        let cancelled = message.params.get("requestId").filter(|_| message.is("notifications/cancelled"));
        let Some(key) = cancelled.map(Key::of) else { return false };
        let mut calls = lock(&self.relay.calls);
        calls.forwarded.remove(&key);
        calls.held.remove(&key).map(|held| held.canceller.cancel()).is_some()
    }

    fn check(&mut self, message: &mut Message) -> Result<Checked, Refusal> {
        let (tool, arguments) = message.take_tool_call()?;
        let options = &self.relay.options;
        let annotations = lock(&self.relay.calls).annotations.get(&tool).copied();
        let operation = Operation::Tool { app: options.server.clone(), tool, arguments, annotations };
        let checked = self.gate.check(Call {
            agent: options.agent.as_ref().or(self.client_name.as_ref()).map_or("mcp", String::as_str).to_owned(),
            started_in: None,
            action: Action { operation, cwd: self.cwd.clone() },
            options: Value::Null,
        });
        self.relay.log(&decision_line(&checked));
        Ok(checked)
    }

    fn ask(&mut self, call: Incoming<&[u8]>, message: &Message, checked: Checked) {
        let usual_wait = self.gate.rules().config().ask_wait_for(&checked.call.agent);
        let prompted = || checked.take_prompted(call.hook_call.as_deref().filter(|_| usual_wait.is_zero())?);
        let asking = if let Some(of) = self.take_continuation(message, &checked).or_else(prompted) {
            checked.end(Outcome::Retry { of })
        } else if call.id.is_none() {
            checked.end(Outcome::Failed { cause: "the call has no id, so it cannot wait".into() })
        } else {
            checked.ask(self.relay.options.ask_wait.unwrap_or(usual_wait), false)
        };
        match asking {
            Asking::Ended(outcome) => {
                self.relay.log(&format!("{}: {outcome}", checked.id));
                call.carry_out(&self.relay, &checked, checked.ruling_after(&outcome));
            }
            Asking::Waiting(waiting) => self.hold(call, checked, waiting),
        }
    }

    /// One approval covers all the round trips of one call.
    fn take_continuation(&self, message: &Message, checked: &Checked) -> Option<String> {
        let request_state = message.params.get("requestState");
        request_state.or(message.params.get("inputResponses"))?;
        let digest = checked.digest();
        let found = lock(&self.relay.calls)
            .continuations
            .take(|known| known.approval.digest == digest && known.request_state.as_ref() == request_state);
        found.map(|continuation| continuation.approval.check)
    }

    fn hold(&self, call: Incoming<&[u8]>, checked: Checked, waiting: Waiting) {
        let Some((key, raw_id)) = call.id.clone() else { return };
        let held = Held { raw_id, check: checked.id.clone(), canceller: waiting.canceller() };
        lock(&self.relay.calls).held.insert(key.clone(), held);
        let call =
            Incoming { line: call.line.to_vec(), id: call.id, stateless: call.stateless, hook_call: call.hook_call };
        let relay = Arc::clone(&self.relay);
        std::thread::spawn(move || {
            let mut outcome = waiting.outcome(&checked);
            // A cancellation may be older than the answer, and still wait behind a write to a busy server.
            while outcome.lets_run() && lock(&relay.calls).held.contains_key(&key) && !pipes::has_caught_up(&relay) {
                std::thread::sleep(Duration::from_millis(1));
            }
            // Held until the call is sent, so that a cancellation either stops it here or follows it to the server.
            let _turn = lock(&relay.turn);
            let mut calls = lock(&relay.calls);
            let is_still_wanted = calls.held.get(&key).is_some_and(|held| held.check == checked.id);
            if is_still_wanted {
                calls.held.remove(&key);
            }
            drop(calls);
            if !is_still_wanted && outcome.lets_run() {
                outcome = Outcome::Cancelled;
                checked.record(&outcome);
            }
            relay.log(&format!("{}: {outcome}", checked.id));
            if is_still_wanted {
                call.carry_out(&relay, &checked, checked.ruling_after(&outcome));
            }
        });
    }

    /// A batch is forwarded only if every call in it is a read that no rule objects to.
    fn handle_batch(&mut self, line: &[u8], batch: Vec<Value>) {
        let raw: Vec<&RawValue> = serde_json::from_slice(line).unwrap_or_default();
        let envelopes: Vec<_> = raw.iter().map(|message| Envelope::of(message.get().as_bytes())).collect();
        let ids = || envelopes.iter().filter(|envelope| envelope.has_method).filter_map(|e| e.id.as_deref());
        match batch.into_iter().try_for_each(|value| self.admit_to_batch(Message::read(value)?)) {
            Ok(()) => {
                let request =
                    |id: &str| Some((Key::of_raw(id)?, Forwarded { raw_id: id.into(), awaits: Awaits::Nothing }));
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
        self.cancels_held_call(&message);
        if !message.is("tools/call") {
            return Ok(());
        }
        let checked = self.check(&mut message)?;
        if checked.decision.read_only && checked.decision.verdict == Verdict::Allow {
            return Ok(());
        }
        checked.record(&Outcome::Failed { cause: "it was sent in a batch".into() });
        Err(Refusal::new(
            INVALID_REQUEST,
            "the batch holds a write, or a call that breaks a rule. Send each call by itself",
        ))
    }
}

impl<Line: AsRef<[u8]>> Incoming<Line> {
    fn carry_out(self, relay: &Relay, checked: &Checked, ruling: Ruling) {
        match (ruling, self.id) {
            (Ruling::Pass { nudge }, id) => {
                let was_asked = checked.decision.verdict == Verdict::Ask;
                let approval = was_asked.then(|| Approval { check: checked.id.clone(), digest: checked.digest() });
                let nudge = nudge.map(|text| Nudge::new(text, self.hook_call, checked));
                let awaits = Awaits::ToolResult { nudge, approval };
                relay.forward(self.line.as_ref(), id.map(|(key, raw_id)| (key, Forwarded { raw_id, awaits })));
            }
            (Ruling::Refuse(why), Some((_, raw_id))) => relay.reply(replies::tool_error(&raw_id, &why, self.stateless)),
            (Ruling::Refuse(_) | Ruling::Ask, _) => {}
        }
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

/// The arguments stay out of it, because clients keep a server's stderr in logs of their own.
fn decision_line(Checked { id, call, decision, .. }: &Checked) -> String {
    let tool = match &call.action.operation {
        Operation::Tool { tool, .. } => tool.as_str(),
        _ => "",
    };
    let rules = decision.findings.iter().map(|finding| format!(" {}/{}", finding.map, finding.rule));
    let faults = decision.errors.iter().chain(&decision.warnings).map(|fault| format!(" ({fault})"));
    format!("{} {tool} {id}{}", decision.verdict.name(), rules.chain(faults).collect::<String>())
}
