//! Raising an ask, waiting for its answer, and acting on that.
//!
//! An action that breaks both the person's rules and the team's is asked about twice: first on this machine, and then,
//! if that is approved, of the team. Each has its own grants and retries, so neither answer stands in for the other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_engine::map::{Response, Source};
use handrail_engine::{Finding, Outcome, Verdict, message};
use handrail_home::{Timestamp, retries};
use handrail_hub_wire::{Error, PendingAsk, Question};

use crate::check::lends_its_check;
use crate::services::OpenAsk;
use crate::{Canceller, Check, Passed, Refused, Whereabouts};

/// A call that needs a person's approval. Nobody has been asked yet.
#[must_use]
pub struct Ask {
    pub(crate) check: Box<Check>,
}

#[must_use]
pub enum Asking {
    /// There is nothing to wait for: a grant or a retry covers the call, or nobody can be asked.
    Answered(Answered),
    Waiting(Waiting),
}

/// An ask that is open.
#[must_use]
pub struct Waiting {
    check: Box<Check>,
    open: Open,
    /// The team is asked next, for what is left of the wait that began at this time.
    then_team: Option<(Instant, Duration)>,
}

/// An ask that has ended, and whose outcome is in the journal.
#[must_use]
pub struct Answered {
    check: Box<Check>,
    outcome: Outcome,
}

lends_its_check!(Ask, Waiting, Answered);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Own,
    Team,
}

enum Open {
    AtHub(PendingAsk),
    AtServer(Box<dyn OpenAsk>),
}

impl Ask {
    /// `agent_can_prompt` says that the agent has a prompt of its own, which really makes the call wait.
    pub fn raise(self, wait: Duration, agent_can_prompt: bool) -> Asking {
        // Nobody would learn the answer to that prompt, and so whether the money is spent.
        let agent_can_prompt = agent_can_prompt && self.paying.is_none();
        let has_team_side = !self.anyone_may_answer();
        if has_team_side && self.decision.deciding().all(|finding| finding.source == Source::Team) {
            return self.raise_with(Side::Team, wait, false);
        }
        match self.raise_with(Side::Own, wait, agent_can_prompt && !has_team_side) {
            Asking::Answered(Answered { check, outcome }) if has_team_side && outcome.lets_run() => {
                Self { check }.raise_with(Side::Team, wait, false)
            }
            Asking::Waiting(waiting) if has_team_side => {
                Asking::Waiting(Waiting { then_team: Some((Instant::now(), wait)), ..waiting })
            }
            asking => asking,
        }
    }

    /// Ends the ask without raising it, for an entrance that already has the answer or cannot wait for one.
    pub fn answer(self, outcome: Outcome) -> Answered {
        let outcome = self.record_answer(outcome);
        Answered { check: self.check, outcome }
    }

    fn raise_with(self, side: Side, wait: Duration, may_prompt: bool) -> Asking {
        let question = self.question(side);
        let opened = match self.answer_at_hand(&question) {
            Some(outcome) => Err(outcome),
            None if may_prompt && wait.is_zero() && !self.standing.away => Err(Outcome::HandedToAgent),
            None => self.open(side, question, wait).map_err(|error| match error {
                Error::NotRunning if may_prompt => Outcome::HandedToAgent,
                Error::NotRunning => Outcome::NoHub,
                error => Outcome::Failed { cause: error.to_string() },
            }),
        };
        match opened {
            Ok(open) => {
                tracing::info!(parent: &self.span, seconds = wait.as_secs(), "waiting for an answer");
                Asking::Waiting(Waiting { check: self.check, open, then_team: None })
            }
            Err(outcome) => Asking::Answered(self.answer(outcome)),
        }
    }

    /// A standing grant, or the retry that a late approval allows. The retry is used up.
    fn answer_at_hand(&self, question: &Question) -> Option<Outcome> {
        if self.whereabouts.stays_inside
            && let Some(grants) = self.standing.grants_for(question.asking(), &question.project, &question.digest)
        {
            return Some(Outcome::Granted { grants });
        }
        retries::take(self.home(), &question.retry_key(), Verdict::Ask, Timestamp::now())
            .map(|of| Outcome::Retry { of })
    }

    fn open(&self, side: Side, question: Question, wait: Duration) -> Result<Open, Error> {
        match &self.context.team {
            Some(team) if side == Side::Team => Ok(Open::AtServer(Arc::clone(team).ask(question, wait))),
            _ => PendingAsk::open(&self.home().run(), question, wait).map(Open::AtHub),
        }
    }

    fn question(&self, side: Side) -> Question {
        let Whereabouts { project, stays_inside } = &self.whereabouts;
        let belongs = |finding: &&Finding| {
            finding.response != Response::Ask || (finding.source == Source::Team) == (side == Side::Team)
        };
        Question {
            id: self.id.clone(),
            agent: self.call.agent.clone(),
            project: project.clone(),
            action: self.call.action.clone(),
            findings: self.decision.findings.iter().filter(belongs).cloned().collect(),
            can_be_granted: *stays_inside && self.decision.deciding().filter(belongs).all(Finding::can_be_granted),
            digest: self.digest(),
            session: self.context.options.circumstances.session.clone(),
        }
    }
}

impl Asking {
    /// For an entrance that can block, and whose calls are never cancelled.
    pub fn wait(self) -> Answered {
        self.wait_unless(&Canceller::default())
    }

    fn wait_unless(self, canceller: &Canceller) -> Answered {
        match self {
            Self::Answered(answered) => answered,
            Self::Waiting(waiting) => waiting.wait(canceller),
        }
    }
}

impl Waiting {
    /// Blocks until the ask ends. Cancelling withdraws it, and whatever goes wrong is a refusal.
    pub fn wait(self, canceller: &Canceller) -> Answered {
        let Self { check, open, then_team } = self;
        // The hub journals the outcomes of its own asks.
        let outcome = match open {
            Open::AtHub(ask) => {
                let withdrawal = ask.canceller();
                canceller.on_cancel(Box::new(move || withdrawal.cancel()));
                ask.wait().unwrap_or_else(|error| check.record_answer(Outcome::Failed { cause: error.to_string() }))
            }
            Open::AtServer(ask) => {
                canceller.on_cancel(ask.withdrawal());
                check.record_answer(ask.wait())
            }
        };
        match then_team {
            Some((started, wait)) if outcome.lets_run() => Ask { check }
                .raise_with(Side::Team, wait.saturating_sub(started.elapsed()), false)
                .wait_unless(canceller),
            _ => Answered { check, outcome },
        }
    }
}

impl Answered {
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Takes an approval back, as when the call was cancelled or its record changed meanwhile. A refusal stays as it is.
    pub fn overrule(self, outcome: Outcome) -> Self {
        if !self.outcome.lets_run() || outcome.lets_run() {
            return self;
        }
        Ask { check: self.check }.answer(outcome)
    }

    pub fn settle(self) -> Result<Passed, Refused> {
        let change = if matches!(self.outcome, Outcome::Approved(_)) { self.basis.change(self.home()) } else { None };
        let Self { check, outcome } = match change {
            Some(cause) => self.overrule(Outcome::Failed { cause: cause.to_owned() }),
            None => self,
        };
        tracing::info!(parent: &check.span, approved = outcome.lets_run(), "the ask has ended");
        if outcome.lets_run() {
            check.accept_shown(&outcome);
            return check.pass();
        }
        let message = message::refusal(&check.id, &check.decision, &outcome);
        Err(check.refuse(message))
    }
}
