//! A client's call as it came in, and its ways out: to a person, to the server, or back to the client as a refusal.

use std::borrow::Cow;

use handrail_analysis::Operation;
use handrail_engine::{Outcome, Verdict};
use handrail_gate::{Ask, Asking, Check, Checkpoint, Passed, Refused, Saved};
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Key, Message};
use serde_json::Value;

use crate::forwarded::{Approval, Awaits, Forwarded};
use crate::guard::Guard;
use crate::nudge::Nudge;

pub struct Incoming<'line> {
    /// It is copied only if the call has to wait.
    line: Cow<'line, [u8]>,
    /// With the id as it was spelled. `None` for a call sent as a notification, which can get no answer.
    pub id: Option<(Key, String)>,
    item: String,
    /// False for a request of another method, such as one for a resource.
    is_tool_call: bool,
    is_stateless: bool,
    hook_call: Option<String>,
    /// For a later round trip of one call: the server's state, if it gave any.
    continues: Option<Option<Value>>,
}

impl<'line> Incoming<'line> {
    pub fn new(line: &'line [u8], id: Option<(Key, String)>, message: &Message) -> Self {
        Self {
            line: line.into(),
            id,
            item: message.item(),
            is_tool_call: message.is("tools/call"),
            is_stateless: message.is_stateless(),
            hook_call: message.hook_call(),
            continues: message.continues(),
        }
    }

    pub fn into_owned(self) -> Incoming<'static> {
        let Self { line, id, item, is_tool_call, is_stateless, hook_call, continues } = self;
        Incoming { line: line.into_owned().into(), id, item, is_tool_call, is_stateless, hook_call, continues }
    }

    pub fn key(&self) -> Option<&Key> {
        self.id.as_ref().map(|(key, _)| key)
    }
}

impl Guard {
    pub fn ask_for_client(&mut self, call: &Incoming, ask: Ask) -> Asking {
        let usual_wait = self.gate.config().ask_wait_for(&ask.call.agent);
        let prompted = || ask.take_prompted(call.hook_call.as_deref().filter(|_| usual_wait.is_zero())?);
        if let Some(of) = self.take_continuation(call, &ask).or_else(prompted) {
            Asking::Answered(ask.answer(Outcome::Retry { of }))
        } else if call.id.is_none() {
            Asking::Answered(ask.answer(Outcome::Failed { cause: "the call has no id, so it cannot wait".into() }))
        } else {
            ask.raise(self.options.ask_wait.unwrap_or(usual_wait), false)
        }
    }

    /// One approval covers all the round trips of one call, but no second payment.
    fn take_continuation(&mut self, call: &Incoming, check: &Check) -> Option<String> {
        let (state, digest) = (call.continues.as_ref().filter(|_| !check.pays_anew())?, check.digest());
        let found =
            self.forwarded.continuations.take(|known| known.approval.digest == digest && known.request_state == *state);
        found.map(|continuation| continuation.approval.check)
    }

    pub fn send_for_client(&mut self, call: Incoming, mut passed: Passed) {
        self.note_details(&call, &passed);
        let checkpoint = self.take_checkpoint(&mut passed);
        let was_asked = passed.decision.verdict == Verdict::Ask;
        let approval = was_asked.then(|| Approval { check: passed.id.clone(), digest: passed.digest() });
        if let Some(Err(error)) = passed.may_be_nudged_later().then(|| self.late.expect(&passed.id)) {
            self.log(&format!("the judge's nudges will not reach the model: {error}"));
        }
        match (call.key(), &passed.call.action.operation) {
            (Some(key), Operation::Tool { tool, arguments, .. }) if call.is_tool_call => {
                self.watcher.called(key, tool, arguments);
            }
            _ => self.watcher.sent(&call.line),
        }
        self.to_server.send(&call.line);

        let unsent_payment = match passed.charge() {
            Some(charge) if self.to_server.is_open() => {
                self.payments.sent(charge, call.key(), &call.item);
                false
            }
            charge => charge.is_some(),
        };
        if let Some((key, raw_id)) = call.id {
            // Only a tool's result has a place for a nudge.
            let nudge = passed.nudge();
            let may_nudge = call.is_tool_call && (nudge.is_some() || checkpoint.is_some() || self.late.is_in_use());
            let nudge = may_nudge.then(|| Box::new(Nudge::new(nudge, checkpoint, call.hook_call, &passed)));
            let (awaits, is_write) = (Awaits::ToolResult { nudge, approval }, !passed.decision.read_only);
            // If the server is gone, it is answered when the guard ends.
            self.forwarded.open.insert(key, Forwarded { raw_id, item: call.item, is_write, awaits });
        }
        if unsent_payment {
            passed.not_sent("the server had ended".into());
        }
    }

    pub fn take_checkpoint(&self, passed: &mut Passed) -> Option<Checkpoint> {
        let Saved { checkpoint, warning } = passed.take_saved();
        warning.iter().for_each(|warning| self.log(warning));
        checkpoint
    }

    pub fn refuse_for_client(&mut self, call: Incoming, refused: &Refused) {
        self.note_details(&call, refused);
        let mut why = refused.message().to_owned();
        if refused.decision.dry_run {
            let kept = match self.add_to_plan(refused, &call.line) {
                Ok(()) => "The user can see it, and run it, under Plan in the Handrail window.".to_owned(),
                Err(cause) => format!("It could not be added to the user's plan: {cause}."),
            };
            why = format!("{}\n{kept}", why.trim_end());
        }
        let Some((_, raw_id)) = call.id else { return };
        if call.is_tool_call {
            let why = self.late.add_to(Some(&why), None).unwrap_or(why);
            self.reply(wire::tool_error(&raw_id, &why, call.is_stateless));
        } else {
            self.reply(wire::refusal(&raw_id, &refused.id, &why));
        }
    }

    fn note_details(&mut self, call: &Incoming, check: &Check) {
        if call.is_tool_call || check.carries_payment() {
            self.details.note(call.key(), check);
        }
    }
}
