//! From a decision to its record, and from there to a pass, a refusal or an ask.

use std::time::Duration;

use handrail_analysis::lookup::Lookup;
use handrail_engine::{Decision, OnError, Outcome, Verdict, message};
use handrail_home::{Timestamp, command, retries};
use handrail_journal::{Circumstances, Event};

use crate::check::lends_its_check;
use crate::{Ask, Canceller, Check, Entrance, Saved};

/// A call that has been decided. Nothing about it is journaled yet, so dropping it leaves no trace.
#[must_use]
pub struct Decided {
    pub(crate) check: Box<Check>,
}

/// A call whose decision is in the journal.
#[must_use]
pub struct Recorded {
    pub(crate) check: Box<Check>,
}

#[must_use]
pub enum Ruling {
    Pass(Passed),
    Refuse(Refused),
    Ask(Ask),
}

/// A call that may run. Its payment, if it makes one, is reserved, and what it could destroy is saved.
pub struct Passed {
    saved: Saved,
    pub(crate) check: Box<Check>,
}

/// A call that must not run.
pub struct Refused {
    check: Box<Check>,
    message: String,
}

lends_its_check!(Decided, Recorded, Passed, Refused);

impl Decided {
    /// The facts that only a guard can fetch. It gives the answers to [`crate::Gate::resume`]. Recorded as it is, the
    /// rules that lack them cannot tell.
    pub fn lookups_needed(&self) -> Vec<Lookup> {
        self.decision.lookups_needed()
    }

    /// For a previewed write that a person has now chosen to run.
    pub fn despite_dry_run(mut self) -> Self {
        self.check.decision.dry_run = false;
        self
    }

    /// For whoever only asked what would happen.
    pub fn into_decision(self) -> Decision {
        self.check.decision
    }

    /// Journals the decision before anyone learns the verdict. It first waits for the judge, if a verdict could still
    /// block the call, and afterwards hands the judge the rules that nobody waits for.
    pub fn record(mut self) -> Recorded {
        self.await_judge(&Canceller::default());
        self.record_without_judge()
    }

    /// For a call that cannot wait. If a judged rule could have blocked it, it is refused.
    pub fn record_without_judge(self) -> Recorded {
        let mut check = self.check;
        check.reserve_if_allowed();
        let to_judge = check.prepare_hand_over();
        if let Err(error) = check.append(&check.as_event()) {
            check.go_on_unrecorded(format!("the journal cannot be written: {error}"));
        }
        if let Some(line) = to_judge {
            check.hand_over(line);
        }
        Recorded { check }
    }
}

impl Recorded {
    /// It uses up a retry that a person has allowed, and a pass reserves a payment.
    pub fn rule(self) -> Ruling {
        let check = self.check;
        let decision = &check.decision;
        if decision.dry_run {
            let message = message::dry_run(decision);
            return Ruling::Refuse(check.refuse(message));
        }
        if decision.verdict == Verdict::Stop {
            return check.stop_unless_lifted();
        }
        if decision.awaits_judge() {
            let cause = "the judge was not waited for".to_owned();
            let message = message::unchecked(std::slice::from_ref(&cause));
            return Ruling::Refuse(check.fail(cause, message));
        }
        if check.is_refused_for_errors() {
            let message = message::unchecked(&decision.errors);
            return Ruling::Refuse(check.fail("the check could not be made".into(), message));
        }
        if decision.verdict == Verdict::Ask { Ruling::Ask(Ask { check }) } else { check.pass().into() }
    }

    /// For a call that will not run whatever its verdict, such as one that was cancelled. Journals why.
    pub fn abandon(self, outcome: Outcome) {
        self.check.record_end(outcome);
    }
}

impl Ruling {
    /// For an entrance that can block, and whose agent has no prompt of its own. An ask waits for up to `wait`.
    pub fn settle(self, wait: Duration) -> Result<Passed, Refused> {
        match self {
            Self::Pass(passed) => Ok(passed),
            Self::Refuse(refused) => Err(refused),
            Self::Ask(ask) => ask.raise(wait, false).wait().settle(),
        }
    }
}

impl From<Result<Passed, Refused>> for Ruling {
    fn from(settled: Result<Passed, Refused>) -> Self {
        settled.map_or_else(Self::Refuse, Self::Pass)
    }
}

impl Passed {
    /// What the agent is told along with the result.
    pub fn nudge(&self) -> Option<String> {
        message::nudge(&self.decision)
    }

    pub fn take_saved(&mut self) -> Saved {
        std::mem::take(&mut self.saved)
    }

    /// For a call that could not be sent after all. Takes its reservation back, and journals the cause.
    pub fn not_sent(mut self, cause: String) {
        self.check.paying.iter_mut().for_each(|paying| paying.withdraw());
        self.check.record_end(Outcome::Failed { cause });
    }
}

impl Refused {
    /// For the agent.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Check {
    fn as_event(&self) -> Event {
        let mut decision = self.decision.clone();
        // They would be the same in every record.
        decision.judged.retain(|judged| !judged.is_inactive());
        decision.redact_for_record(&self.call.action.operation);
        let branch = (!decision.read_only).then(|| handrail_facts::branch(&self.whereabouts.project)).flatten();
        Event::Check {
            circumstances: Circumstances { branch, ..self.context.options.circumstances.clone() },
            id: self.id.clone(),
            agent: self.call.agent.clone(),
            project: self.whereabouts.project.clone(),
            action: Box::new(self.call.action.clone()),
            digest: self.decision.is_own_stop().then(|| self.digest()),
            decision: Box::new(decision),
        }
    }

    /// A write that cannot be journaled is refused. The hook only warns, because with a full disk its agent could not
    /// even make room.
    fn go_on_unrecorded(&mut self, error: String) {
        let is_hook = matches!(self.context.options.entrance, Entrance::Hook);
        let only_warns = is_hook && self.decision.on_error != OnError::Block && self.paying.is_none();
        if self.is_monitored || only_warns {
            self.decision.warnings.push(error);
        } else {
            self.has_fatal_error |= self.decision.must_be_checked();
            self.decision.errors.push(error);
        }
    }

    fn is_refused_for_errors(&self) -> bool {
        let Decision { errors, read_only, on_error, .. } = &self.decision;
        let fails_closed = *on_error == OnError::Block || self.paying.is_some();
        self.has_fatal_error || (fails_closed && !read_only && !errors.is_empty())
    }

    /// A person can lift a stop of their own for one retry. That retry is used up here.
    fn stop_unless_lifted(self: Box<Self>) -> Ruling {
        let decision = &self.decision;
        if decision.is_own_stop()
            && !decision.awaits_judge()
            && !self.is_refused_for_errors()
            && let Some(of) = retries::take(self.home(), &self.digest(), Verdict::Stop, Timestamp::now())
        {
            // They have lifted the stop, and not the rules that could not be checked this time.
            if !decision.errors.is_empty() && decision.must_be_checked() {
                return Ruling::Ask(Ask { check: self });
            }
            if self.record_answer(Outcome::Retry { of }).lets_run() {
                return self.pass().into();
            }
        }
        let message = message::stop(&self.id, decision);
        Ruling::Refuse(self.refuse(message))
    }

    /// The only way to a [`Passed`].
    pub(crate) fn pass(mut self: Box<Self>) -> Result<Passed, Refused> {
        if let Err(assessment) = self.reserve_to_send() {
            let (reason, may_ask) = (assessment.reason, assessment.verdict == Verdict::Ask);
            let next = if may_ask { "If you send it again, the user is asked" } else { "Tell the user" };
            let message =
                format!("Handrail checked this payment again before sending it, and it did not run. {reason} {next}.");
            return Err(self.fail(reason, message));
        }
        tracing::info!(parent: &self.span, verdict = self.decision.verdict.name(), "passed");
        Ok(Passed { saved: self.save(), check: self })
    }

    pub(crate) fn refuse(self: Box<Self>, message: String) -> Refused {
        tracing::info!(parent: &self.span, verdict = self.decision.verdict.name(), "refused");
        let message = command::with_path(self.home(), message);
        Refused { check: self, message }
    }

    /// Refuses a call for a cause that its record does not show, and journals that cause.
    fn fail(self: Box<Self>, cause: String, message: String) -> Refused {
        self.record_end(Outcome::Failed { cause });
        self.refuse(message)
    }
}
