//! A tool call's way from its check to the server: it may wait for look-ups, for the judge, and then for a person.

use std::sync::Arc;
use std::time::Duration;

use handrail_analysis::Operation;
use handrail_engine::{Outcome, Verdict};
use handrail_gate::{Answered, Ask, Asking, Canceller, Check, Decided, Passed, Refused, Ruling, Waiting};
use serde_json::Value;

use crate::calls::{Approval, Awaits, Forwarded, Held, Queued};
use crate::checker::Checker;
use crate::message::{Key, Message};
use crate::nudge::Nudge;
use crate::relay::{Relay, lock};
use crate::{pipes, plan, replies};

/// A tool call, as the bytes that it came in.
pub struct Incoming<Line> {
    line: Line,
    /// `None` for a call sent as a notification, which can get no answer.
    pub id: Option<(Key, String)>,
    item: String,
    /// False for a request of another method, such as one for a resource.
    is_tool_call: bool,
    stateless: bool,
    hook_call: Option<String>,
    /// For a later round trip of one call: the server's state, if it gave any.
    continues: Option<Option<Value>>,
}

impl<'l> Incoming<&'l [u8]> {
    pub fn new(line: &'l [u8], id: Option<(Key, String)>, message: &Message) -> Self {
        let (item, is_tool_call, continues) = (message.item(), message.is("tools/call"), message.continues());
        Self {
            line,
            id,
            item,
            is_tool_call,
            stateless: message.is_stateless(),
            hook_call: message.hook_call(),
            continues,
        }
    }

    /// The caller holds the turn.
    pub fn start(self, checker: &Arc<Checker>, checked: Decided) {
        if !checked.lookups_needed().is_empty() || (!checked.decision.read_only && checker.queue.is_busy()) {
            self.owned().queue(checker, checked);
        } else {
            self.settle(checker, checked);
        }
    }
}

impl<Line: AsRef<[u8]>> Incoming<Line> {
    fn owned(self) -> Incoming<Vec<u8>> {
        let Self { line, id, item, is_tool_call, stateless, hook_call, continues } = self;
        Incoming { line: line.as_ref().to_vec(), id, item, is_tool_call, stateless, hook_call, continues }
    }

    /// The caller holds the turn.
    pub fn settle(self, checker: &Arc<Checker>, decided: Decided) {
        if decided.waits_for_judge() {
            return self.owned().await_judge(Arc::clone(checker), decided);
        }
        match checker.record(decided).rule() {
            Ruling::Ask(ask) => self.ask(checker, ask),
            Ruling::Refuse(preview) if preview.decision.dry_run => {
                let kept = match plan::collect(checker, &preview, self.line.as_ref()) {
                    Ok(()) => "The user can see it, and run it, under Plan in the Handrail window.".to_owned(),
                    Err(cause) => format!("It could not be added to the user's plan: {cause}."),
                };
                self.refuse(&checker.relay, &preview, format!("{}\n{kept}", preview.message().trim_end()));
            }
            Ruling::Refuse(refused) => self.carry_out(&checker.relay, Err(refused)),
            Ruling::Pass(passed) => self.carry_out(&checker.relay, Ok(passed)),
        }
    }

    fn ask(self, checker: &Arc<Checker>, ask: Ask) {
        let relay = &checker.relay;
        let usual_wait = lock(&checker.gate).config().ask_wait_for(&ask.call.agent);
        let prompted = || ask.take_prompted(self.hook_call.as_deref().filter(|_| usual_wait.is_zero())?);
        let asking = if let Some(of) = self.take_continuation(relay, &ask).or_else(prompted) {
            Asking::Answered(ask.answer(Outcome::Retry { of }))
        } else if self.id.is_none() {
            Asking::Answered(ask.answer(Outcome::Failed { cause: "the call has no id, so it cannot wait".into() }))
        } else {
            ask.raise(relay.options.ask_wait.unwrap_or(usual_wait), false)
        };
        match asking {
            Asking::Answered(answered) => {
                relay.log(&format!("{}: {}", answered.id, answered.outcome()));
                self.carry_out(relay, answered.settle());
            }
            Asking::Waiting(waiting) => self.owned().hold(Arc::clone(checker), waiting),
        }
    }

    /// One approval covers all the round trips of one call, but no second payment.
    fn take_continuation(&self, relay: &Relay, checked: &Check) -> Option<String> {
        let (state, digest) = (self.continues.as_ref().filter(|_| !checked.pays_anew())?, checked.digest());
        let found = lock(&relay.calls)
            .continuations
            .take(|known| known.approval.digest == digest && known.request_state == *state);
        found.map(|continuation| continuation.approval.check)
    }

    fn carry_out(self, relay: &Relay, settled: Result<Passed, Refused>) {
        match settled {
            Ok(passed) => self.send(relay, passed),
            Err(refused) => self.refuse(relay, &refused, refused.message().to_owned()),
        }
    }

    fn note_details(&self, relay: &Relay, check: &Check) {
        if self.is_tool_call || check.carries_payment() {
            relay.details.note(self.id.as_ref(), check);
        }
    }

    fn send(self, relay: &Relay, passed: Passed) {
        self.note_details(relay, &passed);
        let (checked, nudge, id): (&Check, _, _) = (&passed, passed.nudge(), self.id);
        let was_asked = checked.decision.verdict == Verdict::Ask;
        let approval = was_asked.then(|| Approval { check: checked.id.clone(), digest: checked.digest() });
        if let Some(Err(error)) = checked.may_be_nudged_later().then(|| relay.late.expect(&checked.id)) {
            relay.log(&format!("the judge's nudges will not reach the model: {error}"));
        }
        // Only a tool's result has a place for one.
        let may_nudge = self.is_tool_call && (nudge.is_some() || relay.late.is_in_use());
        let nudge = may_nudge.then(|| Nudge::new(nudge, self.hook_call, checked));
        let awaits = Awaits::ToolResult { nudge, approval };
        if let Some((key, _)) = id.as_ref().filter(|_| !checked.decision.read_only) {
            lock(&relay.calls).note_write(key.clone());
        }
        match (&id, &checked.call.action.operation) {
            (Some((key, _)), Operation::Tool { tool, arguments, .. }) if self.is_tool_call => {
                relay.watcher.called(key, tool, arguments);
            }
            _ => relay.watcher.sent(self.line.as_ref()),
        }
        let request = id.map(|(key, raw_id)| (key, Forwarded { raw_id, item: self.item, awaits }));
        relay.payments.forward(relay, passed, self.line.as_ref(), request);
    }

    fn refuse(self, relay: &Relay, check: &Check, why: String) {
        self.note_details(relay, check);
        let Some((_, raw_id)) = self.id else { return };
        if self.is_tool_call {
            let why = relay.late.add_to(Some(&why), None).unwrap_or(why);
            relay.reply(replies::tool_error(&raw_id, &why, self.stateless));
        } else {
            relay.reply(replies::refusal(&raw_id, &check.id, &why));
        }
    }
}

impl Incoming<Vec<u8>> {
    /// It is decided again when its turn comes, and only that decision is journaled.
    fn queue(self, checker: &Arc<Checker>, first: Decided) {
        let (ticket, canceller) = (first.id.clone(), Canceller::default());
        let queued = Queued { ticket: ticket.clone(), id: self.id.clone(), canceller: canceller.clone() };
        lock(&checker.relay.calls).queued.push(queued);
        let shared = Arc::clone(checker);
        checker.queue.push(move || {
            let (checker, relay) = (&shared, &shared.relay);
            let mut decided = checker.decide_fully(first.call.clone(), || !canceller.is_cancelled());
            // What was looked up must not change before the call is sent, so this one is judged in its turn.
            if !decided.decision.lookups.is_empty() {
                decided.await_judge(&canceller);
            }
            // Held until the call is sent, so that a cancellation either stops it here or follows it to the server.
            let _turn = lock(&relay.turn);
            if canceller.is_cancelled() {
                checker.record(decided).abandon(Outcome::Cancelled);
            } else {
                self.settle(checker, decided);
            }
            lock(&relay.calls).queued.retain(|queued| queued.ticket != ticket);
        });
    }

    fn hold(self, checker: Arc<Checker>, waiting: Waiting) {
        let Some((key, raw_id)) = self.id.clone() else { return };
        let canceller = Canceller::default();
        let held = Held { raw_id, check: waiting.id.clone(), canceller: canceller.clone() };
        lock(&checker.relay.calls).held.insert(key.clone(), held);
        std::thread::spawn(move || {
            let answered = waiting.wait(&canceller);
            // An approved write also waits its turn, so that it cannot slip between another's look-up and its call.
            let may_be_outdated = || !answered.decision.lookups.is_empty() || checker.has_new_folder(&answered);
            if !answered.outcome().lets_run() || !(may_be_outdated() || checker.queue.is_busy()) {
                return self.release(&checker.relay, &key, answered);
            }
            let shared = Arc::clone(&checker);
            checker.queue.push(move || {
                let answered = match shared.outdated(&answered) {
                    Some(cause) => answered.overrule(Outcome::Failed { cause }),
                    None => answered,
                };
                self.release(&shared.relay, &key, answered);
            });
        });
    }

    fn release(self, relay: &Relay, key: &Key, answered: Answered) {
        // A cancellation may be older than the answer, and still wait behind a write to a busy server.
        while answered.outcome().lets_run() && lock(&relay.calls).held.contains_key(key) && !pipes::has_caught_up(relay)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _turn = lock(&relay.turn);
        let mut calls = lock(&relay.calls);
        let is_still_wanted = calls.held.get(key).is_some_and(|held| held.check == answered.id);
        if is_still_wanted {
            calls.held.remove(key);
        }
        drop(calls);
        let answered = if is_still_wanted { answered } else { answered.overrule(Outcome::Cancelled) };
        relay.log(&format!("{}: {}", answered.id, answered.outcome()));
        if is_still_wanted {
            self.carry_out(relay, answered.settle());
        }
    }
}
