//! The table of calls that cannot be sent or refused at once, and how each goes from one state to the next.
//!
//! ```text
//! Decide → LookingUp → (Judging → Record) → Asking → (Reread → LookingUp) → Release → sent
//! ```
//!
//! A call skips whatever it does not need. What was looked up must not change before the call is sent, so writes take
//! turns: a call that looks something up is first in a queue, and the writes behind it wait. A call leaves the queue
//! while it waits for a person, and while it waits for the judge unless it has looked something up.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use handrail_analysis::lookup::Answers;
use handrail_engine::Outcome;
use handrail_gate::{Answered, Asking, Canceller, Check, Decided, Passed, Refused, Ruling};
use handrail_mcp_wire::Key;

use crate::events::Event;
use crate::guard::Guard;
use crate::incoming::Incoming;
use crate::lookups::Gathering;
use crate::plan::PlannedRun;

/// Stands for a call in the table. It is never used again, as a client's id may be.
pub type Ticket = u64;

pub struct GuardedCall<'line> {
    pub ticket: Ticket,
    pub caller: Caller<'line>,
    is_queued: bool,
}

pub enum Caller<'line> {
    Client(Incoming<'line>),
    /// A person runs a previewed call from the window.
    Plan(Box<PlannedRun>),
}

pub enum State {
    /// A previewed call, until the client has opened its session or this time has come.
    AwaitingSession(Decided, Instant),
    /// It waits only for its turn, or for the client's input to be read.
    Ready(Step),
    LookingUp(Box<Gathering>),
    /// Another thread has the call's check, and sends it back in an [`Event::Call`].
    Judging(Canceller),
    /// The same, while an ask is open.
    Asking(Canceller),
    /// A previewed call that has been sent, as this request of the guard's own, and has until this time.
    Running(u64, Instant),
}

/// What is to be done next with a call's check.
pub enum Step {
    /// Decide it again, with its look-ups. Only that decision is journaled.
    Decide(Decided),
    /// Journal it and act on it, now that the judge has spoken.
    Record(Decided),
    /// Make its look-ups again, to see whether the approval still covers it.
    Reread(Answered),
    /// Act on the ask's outcome.
    Release(Answered),
}

#[derive(Default)]
pub struct WaitingCalls {
    table: BTreeMap<Ticket, (GuardedCall<'static>, State)>,
    /// It may still name calls that have left it.
    queue: VecDeque<Ticket>,
    last_ticket: Ticket,
}

impl State {
    fn deadline(&self) -> Option<Instant> {
        if let Self::AwaitingSession(_, deadline) | Self::Running(_, deadline) = self { Some(*deadline) } else { None }
    }

    fn needs_turn(&self) -> bool {
        match self {
            Self::Ready(Step::Decide(_) | Step::Reread(_)) => true,
            Self::Ready(Step::Record(decided)) => !decided.decision.read_only,
            Self::Ready(Step::Release(answered)) => answered.outcome().lets_run() && !answered.decision.read_only,
            _ => false,
        }
    }

    /// Whether it can only be sent because a person approves it.
    fn needs_approval(&self) -> bool {
        match self {
            Self::Asking(_) | Self::Ready(Step::Reread(_)) => true,
            Self::Ready(Step::Release(answered)) => answered.outcome().lets_run(),
            Self::LookingUp(gathering) => gathering.approved.is_some(),
            _ => false,
        }
    }
}

impl WaitingCalls {
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn has_unsent(&self) -> bool {
        self.table.values().any(|(_, state)| !matches!(state, State::Running(..)))
    }

    pub fn deadlines(&self) -> impl Iterator<Item = Instant> {
        self.table.values().filter_map(|(_, state)| state.deadline())
    }

    /// The call that the client knows by this id.
    pub fn find(&self, id: &Key) -> Option<Ticket> {
        let has_id = |call: &&GuardedCall| matches!(&call.caller, Caller::Client(it) if it.key() == Some(id));
        self.table.values().map(|(call, _)| call).find(has_id).map(|call| call.ticket)
    }

    pub fn state_of(&mut self, ticket: Ticket) -> Option<&mut State> {
        self.table.get_mut(&ticket).map(|(_, state)| state)
    }

    pub fn take(&mut self, ticket: Ticket) -> Option<(GuardedCall<'static>, State)> {
        self.table.remove(&ticket)
    }

    /// It is in the table only once it has to wait.
    pub fn new_call<'line>(&mut self, caller: Caller<'line>) -> GuardedCall<'line> {
        self.last_ticket += 1;
        GuardedCall { ticket: self.last_ticket, caller, is_queued: false }
    }

    fn first_in_queue(&mut self) -> Option<Ticket> {
        while let Some(&first) = self.queue.front() {
            if self.table.get(&first).is_some_and(|(call, _)| call.is_queued) {
                return Some(first);
            }
            self.queue.pop_front();
        }
        None
    }

    fn tickets(&self, is_wanted: impl Fn(&GuardedCall, &State) -> bool) -> Vec<Ticket> {
        self.table.values().filter(|(call, state)| is_wanted(call, state)).map(|(call, _)| call.ticket).collect()
    }
}

impl Guard {
    /// Starts a client's call, which has been decided with no look-up.
    pub fn start(&mut self, incoming: Incoming, decided: Decided) {
        let call = self.waiting.new_call(Caller::Client(incoming));
        let is_behind_others = !decided.decision.read_only && self.waiting.first_in_queue().is_some();
        if is_behind_others || !decided.lookups_needed().is_empty() {
            tracing::debug!(parent: decided.span(), is_behind_others, "queued");
            self.enqueue(call, State::Ready(Step::Decide(decided)));
        } else {
            self.settle(call, decided);
        }
    }

    pub fn park(&mut self, call: GuardedCall, state: State) {
        let caller = match call.caller {
            Caller::Client(incoming) => Caller::Client(incoming.into_owned()),
            Caller::Plan(run) => Caller::Plan(run),
        };
        let call = GuardedCall { ticket: call.ticket, caller, is_queued: call.is_queued };
        if self.is_ending {
            return self.give_up(call, state);
        }
        self.waiting.table.insert(call.ticket, (call, state));
    }

    fn enqueue(&mut self, call: GuardedCall, state: State) {
        self.waiting.queue.push_back(call.ticket);
        self.park(GuardedCall { is_queued: true, ..call }, state);
    }

    /// Takes the check that another thread has sent back.
    pub fn take_back(&mut self, ticket: Ticket, step: Step) {
        match self.waiting.state_of(ticket) {
            Some(state) => *state = State::Ready(step),
            None => {
                self.cancelled_elsewhere = self.cancelled_elsewhere.saturating_sub(1);
                self.record_cancelled(step);
            }
        }
    }

    /// True if any call has moved.
    pub fn advance_calls(&mut self, has_caught_up: bool) -> bool {
        let outside = self.waiting.tickets(|call, state| !call.is_queued && self.can_move(state, has_caught_up));
        let mut has_moved = !outside.is_empty();
        for ticket in outside {
            match self.waiting.take(ticket) {
                Some((call, state)) if state.needs_turn() => self.enqueue(call, state),
                Some((call, state)) => self.go_on(call, state),
                None => {}
            }
        }
        while let Some(first) = self.waiting.first_in_queue()
            && self.waiting.table.get(&first).is_some_and(|(_, state)| self.can_move(state, has_caught_up))
            && let Some((call, state)) = self.waiting.take(first)
        {
            self.go_on(call, state);
            has_moved = true;
        }
        has_moved
    }

    fn can_move(&self, state: &State, has_caught_up: bool) -> bool {
        match state {
            State::AwaitingSession(_, deadline) => self.own.has_session() || Instant::now() >= *deadline,
            State::Ready(Step::Decide(_) | Step::Reread(_)) => true,
            // A cancellation may be older than the verdict or the approval, and still be unread.
            State::Ready(Step::Record(_)) => has_caught_up,
            State::Ready(Step::Release(answered)) => has_caught_up || !answered.outcome().lets_run(),
            State::LookingUp(gathering) => gathering.can_go_on(),
            State::Judging(_) | State::Asking(_) => false,
            State::Running(_, deadline) => Instant::now() >= *deadline,
        }
    }

    fn go_on(&mut self, call: GuardedCall<'static>, state: State) {
        match state {
            State::AwaitingSession(decided, _) => self.enqueue(call, State::Ready(Step::Decide(decided))),
            State::Ready(Step::Decide(earlier)) => {
                let decided = self.gate.resume(earlier, Answers::new());
                self.look_up(call, Gathering::new(decided, None, self.options.timeout));
            }
            State::Ready(Step::Reread(approved)) => {
                let decided = self.gate.decide(approved.call.clone());
                self.look_up(call, Gathering::new(decided, Some(approved), self.options.timeout));
            }
            State::LookingUp(gathering) => self.look_up(call, *gathering),
            State::Ready(Step::Record(decided)) => self.settle(call, decided),
            State::Ready(Step::Release(answered)) => self.release(call, answered),
            State::Judging(_) | State::Asking(_) => self.park(call, state),
            State::Running(request, _) => {
                self.cancel_own(request);
                if let Caller::Plan(run) = call.caller {
                    run.end(Ok(()));
                }
            }
        }
    }

    fn look_up(&mut self, call: GuardedCall, gathering: Gathering) {
        let gathering = self.gather(call.ticket, gathering);
        if !gathering.is_complete() {
            return self.park(call, State::LookingUp(Box::new(gathering)));
        }
        match (gathering.approved, &call.caller) {
            (Some(approved), _) => {
                let answered = match change_since(&approved, &gathering.decided) {
                    Some(cause) => approved.overrule(Outcome::Failed { cause }),
                    None => approved,
                };
                self.park(call, State::Ready(Step::Release(answered)));
            }
            (None, Caller::Client(_)) => self.settle(call, gathering.decided),
            (None, Caller::Plan(_)) => self.settle(call, gathering.decided.despite_dry_run()),
        }
    }

    /// Takes a call whose look-ups are made to the judge, or else to its record and its ruling.
    fn settle(&mut self, mut call: GuardedCall, mut decided: Decided) {
        if decided.waits_for_judge() {
            tracing::debug!(parent: decided.span(), "waiting for the judge");
            call.is_queued &= !decided.decision.lookups.is_empty();
            let span = decided.span().clone();
            return self.wait_aside(call, State::Judging, span, move |canceller| {
                decided.await_judge(canceller);
                Step::Record(decided)
            });
        }
        let ask = match self.record(decided).rule() {
            Ruling::Pass(passed) => return self.send(call, passed),
            Ruling::Refuse(refused) => return self.refuse(call, &refused, None),
            Ruling::Ask(ask) => ask,
        };
        let asking = match &call.caller {
            Caller::Client(incoming) => self.ask_for_client(incoming, ask),
            Caller::Plan(run) => run.ask(ask, self.gate.config().ask_wait),
        };
        match asking {
            Asking::Answered(answered) => self.release(call, answered),
            Asking::Waiting(waiting) => {
                call.is_queued = false;
                let span = waiting.span().clone();
                self.wait_aside(call, State::Asking, span, move |canceller| {
                    let answered = waiting.wait(canceller);
                    let may_be_outdated = answered.outcome().lets_run() && !answered.decision.lookups.is_empty();
                    if may_be_outdated { Step::Reread(answered) } else { Step::Release(answered) }
                });
            }
        }
    }

    fn wait_aside(
        &mut self,
        call: GuardedCall,
        state: fn(Canceller) -> State,
        span: tracing::Span,
        wait: impl FnOnce(&Canceller) -> Step + Send + 'static,
    ) {
        let (ticket, canceller) = (call.ticket, Canceller::default());
        self.park(call, state(canceller.clone()));
        self.events.after(move || Event::Call(ticket, span.in_scope(|| wait(&canceller))));
    }

    fn release(&mut self, call: GuardedCall, mut answered: Answered) {
        if self.folders.have_grown_since(&answered.call.action.operation, self.gate.home()) {
            let cause = "the server was given another folder while the ask waited, so the call has to be made again";
            answered = answered.overrule(Outcome::Failed { cause: cause.into() });
        }
        self.log_outcome(&answered);
        let outcome = answered.outcome().clone();
        match answered.settle() {
            Ok(passed) => self.send(call, passed),
            Err(refused) => self.refuse(call, &refused, Some(outcome)),
        }
    }

    fn send(&mut self, call: GuardedCall, passed: Passed) {
        match call.caller {
            Caller::Client(incoming) => self.send_for_client(incoming, passed),
            Caller::Plan(mut run) => match self.send_previewed(call.ticket, &mut run, passed) {
                Ok(running) => self.park(GuardedCall { caller: Caller::Plan(run), is_queued: false, ..call }, running),
                Err(error) => run.end(Err(error)),
            },
        }
    }

    /// `outcome` is that of the call's ask, if it had one.
    fn refuse(&mut self, call: GuardedCall, refused: &Refused, outcome: Option<Outcome>) {
        match call.caller {
            Caller::Client(incoming) => self.refuse_for_client(incoming, refused),
            Caller::Plan(run) => run.refuse(refused, outcome),
        }
    }

    /// True if the call was waiting. The server never saw it, and the client gets no answer.
    pub fn cancel(&mut self, id: &Key) -> bool {
        let call = self.waiting.find(id).and_then(|ticket| self.waiting.take(ticket));
        call.map(|(call, state)| self.end_wait(call.ticket, state)).is_some()
    }

    /// For when the client has hung up. No approval counts after that.
    pub fn drop_asks(&mut self) {
        self.give_up_all(State::needs_approval);
    }

    pub fn drop_unsent(&mut self) {
        self.give_up_all(|state| !matches!(state, State::Running(..)));
    }

    fn give_up_all(&mut self, is_meant: fn(&State) -> bool) {
        for ticket in self.waiting.tickets(|_, state| is_meant(state)) {
            self.waiting.take(ticket).into_iter().for_each(|(call, state)| self.give_up(call, state));
        }
    }

    /// The client is told when the guard ends, together with the calls that the server has not answered.
    fn give_up(&mut self, call: GuardedCall, state: State) {
        if let Caller::Client(Incoming { id: Some((_, raw_id)), .. }) = call.caller {
            self.forwarded.dropped.push(raw_id);
        }
        self.end_wait(call.ticket, state);
    }

    fn end_wait(&mut self, ticket: Ticket, state: State) {
        match state {
            State::Judging(canceller) | State::Asking(canceller) => {
                canceller.cancel();
                self.cancelled_elsewhere += 1;
            }
            State::AwaitingSession(decided, _) => self.record_cancelled(Step::Decide(decided)),
            State::Ready(step) => self.record_cancelled(step),
            State::LookingUp(gathering) => {
                self.reads.drop_unsent_of(ticket);
                self.record_cancelled(gathering.approved.map_or(Step::Decide(gathering.decided), Step::Reread));
            }
            State::Running(request, _) => self.cancel_own(request),
        }
    }

    fn record_cancelled(&self, step: Step) {
        match step {
            Step::Decide(decided) | Step::Record(decided) => {
                tracing::info!(parent: decided.span(), "cancelled");
                self.record(decided).abandon(Outcome::Cancelled);
            }
            Step::Reread(answered) | Step::Release(answered) => {
                tracing::info!(parent: answered.span(), "cancelled");
                self.log_outcome(&answered.overrule(Outcome::Cancelled));
            }
        }
    }

    fn log_outcome(&self, answered: &Answered) {
        self.log(&format!("{}: {}", answered.id, answered.outcome()));
    }
}

/// Why an approval no longer covers its call, now that the look-ups have been made again.
fn change_since(approved: &Answered, now: &Decided) -> Option<String> {
    let failure = |check: &Check| check.decision.lookups.iter().find_map(|lookup| lookup.cause.clone());
    if let (Some(cause), None) = (failure(now), failure(approved)) {
        return Some(format!("what was looked up could not be read again after the approval ({cause})"));
    }
    let was_named = |key| approved.decision.findings.iter().any(|finding| finding.key() == key);
    let asks_more = now.decision.verdict.blocks() && !now.decision.deciding().all(|it| was_named(it.key()));
    (now.digest() != approved.digest() || now.decision.verdict > approved.decision.verdict || asks_more)
        .then(|| "the record changed while the ask waited, so the call has to be made and checked again".to_owned())
}
