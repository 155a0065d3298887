//! A tool call's way from its check to the server: it may wait for look-ups, for the judge, and then for a person.

use std::sync::Arc;
use std::time::Duration;

use handrail_analysis::Operation;
use handrail_engine::{Outcome, Verdict};
use handrail_gate::{Asking, Checked, Ruling, Waiting};
use serde_json::Value;

use crate::calls::{Approval, Awaits, Forwarded, Held, Queued};
use crate::checker::{Checker, needs_lookups};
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
    pub fn start(self, checker: &Arc<Checker>, checked: Checked) {
        if needs_lookups(&checked) || (!checked.decision.read_only && checker.queue.is_busy()) {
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
    pub fn settle(self, checker: &Arc<Checker>, mut checked: Checked) {
        if checked.waits_for_judge() {
            return self.owned().await_judge(Arc::clone(checker), checked);
        }
        checker.write_down(&mut checked);
        match checked.ruling() {
            Ruling::Ask => self.ask(checker, checked),
            Ruling::Refuse(preview) if checked.decision.dry_run => {
                let kept = match plan::collect(checker, &checked, self.line.as_ref()) {
                    Ok(()) => "The user can see it, and run it, under Plan in the Handrail window.".to_owned(),
                    Err(cause) => format!("It could not be added to the user's plan: {cause}."),
                };
                self.carry_out(&checker.relay, &checked, Ruling::Refuse(format!("{}\n{kept}", preview.trim_end())));
            }
            ruling => self.carry_out(&checker.relay, &checked, ruling),
        }
    }

    fn ask(self, checker: &Arc<Checker>, checked: Checked) {
        let relay = &checker.relay;
        let usual_wait = lock(&checker.gate).rules().config().ask_wait_for(&checked.call.agent);
        let prompted = || checked.take_prompted(self.hook_call.as_deref().filter(|_| usual_wait.is_zero())?);
        let asking = if let Some(of) = self.take_continuation(relay, &checked).or_else(prompted) {
            checked.end(Outcome::Retry { of })
        } else if self.id.is_none() {
            checked.end(Outcome::Failed { cause: "the call has no id, so it cannot wait".into() })
        } else {
            checked.ask(relay.options.ask_wait.unwrap_or(usual_wait), false)
        };
        match asking {
            Asking::Ended(outcome) => {
                relay.log(&format!("{}: {outcome}", checked.id));
                self.carry_out(relay, &checked, checked.ruling_after(&outcome));
            }
            Asking::Waiting(waiting) => self.owned().hold(Arc::clone(checker), checked, waiting),
        }
    }

    /// One approval covers all the round trips of one call, but no second payment.
    fn take_continuation(&self, relay: &Relay, checked: &Checked) -> Option<String> {
        let (state, digest) = (self.continues.as_ref().filter(|_| !checked.pays_anew())?, checked.digest());
        let found = lock(&relay.calls)
            .continuations
            .take(|known| known.approval.digest == digest && known.request_state == *state);
        found.map(|continuation| continuation.approval.check)
    }

    fn carry_out(self, relay: &Relay, checked: &Checked, ruling: Ruling) {
        if self.is_tool_call || checked.carries_payment() {
            relay.details.note(self.id.as_ref(), checked);
        }
        match (ruling, self.id) {
            (Ruling::Pass { nudge }, id) => {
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
                relay.payments.forward(relay, checked, self.line.as_ref(), request);
            }
            (Ruling::Refuse(why), Some((_, raw_id))) if !self.is_tool_call => {
                relay.reply(replies::refusal(&raw_id, &checked.id, &why));
            }
            (Ruling::Refuse(why), Some((_, raw_id))) => {
                let why = relay.late.add_to(Some(&why), None).unwrap_or(why);
                relay.reply(replies::tool_error(&raw_id, &why, self.stateless));
            }
            (Ruling::Refuse(_) | Ruling::Ask, _) => {}
        }
    }
}

impl Incoming<Vec<u8>> {
    /// It is decided again when its turn comes, and only that decision is journaled.
    fn queue(self, checker: &Arc<Checker>, first: Checked) {
        let ticket = first.id;
        lock(&checker.relay.calls).queued.push(Queued { ticket: ticket.clone(), id: self.id.clone() });
        let shared = Arc::clone(checker);
        checker.queue.push(move || {
            let (checker, relay) = (&shared, &shared.relay);
            let is_wanted = || lock(&relay.calls).queued.iter().any(|queued| queued.ticket == ticket);
            let mut checked = checker.decide_fully(first.call, is_wanted);
            // What was looked up must not change before the call is sent, so this one is judged in its turn.
            if !checked.decision.lookups.is_empty() {
                checked.await_judge(is_wanted);
            }
            // Held until the call is sent, so that a cancellation either stops it here or follows it to the server.
            let _turn = lock(&relay.turn);
            if is_wanted() {
                self.settle(checker, checked);
            } else {
                checked.await_judge(|| false);
                checker.write_down(&mut checked);
                checked.record(&Outcome::Cancelled);
            }
            lock(&relay.calls).queued.retain(|queued| queued.ticket != ticket);
        });
    }

    fn hold(self, checker: Arc<Checker>, checked: Checked, waiting: Waiting) {
        let Some((key, raw_id)) = self.id.clone() else { return };
        let held = Held { raw_id, check: checked.id.clone(), canceller: waiting.canceller() };
        lock(&checker.relay.calls).held.insert(key.clone(), held);
        std::thread::spawn(move || {
            let outcome = waiting.outcome(&checked);
            // An approved write also waits its turn, so that it cannot slip between another's look-up and its call.
            let may_be_outdated = || !checked.decision.lookups.is_empty() || checker.has_new_folder(&checked);
            if !outcome.lets_run() || !(may_be_outdated() || checker.queue.is_busy()) {
                return self.release(&checker.relay, &key, &checked, outcome);
            }
            let shared = Arc::clone(&checker);
            checker.queue.push(move || {
                let outdated = shared.outdated(&checked).map(|cause| Outcome::Failed { cause });
                let outcome = outdated.inspect(|failure| checked.record(failure)).unwrap_or(outcome);
                self.release(&shared.relay, &key, &checked, outcome);
            });
        });
    }

    fn release(self, relay: &Relay, key: &Key, checked: &Checked, mut outcome: Outcome) {
        // A cancellation may be older than the answer, and still wait behind a write to a busy server.
        while outcome.lets_run() && lock(&relay.calls).held.contains_key(key) && !pipes::has_caught_up(relay) {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _turn = lock(&relay.turn);
        let mut calls = lock(&relay.calls);
        let is_still_wanted = calls.held.get(key).is_some_and(|held| held.check == checked.id);
        if is_still_wanted {
            calls.held.remove(key);
        }
        drop(calls);
        if !is_still_wanted && outcome.lets_run() {
            outcome = Outcome::Cancelled;
            checked.record(&outcome);
        }
        relay.log(&format!("{}: {outcome}", checked.id));
        if is_still_wanted {
            self.carry_out(relay, checked, checked.ruling_after(&outcome));
        }
    }
}
