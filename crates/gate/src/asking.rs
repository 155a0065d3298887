//! Raising an ask, and waiting for its end.
//!
//! An action that breaks both the person's rules and the team's is asked about twice: first here, and then, if that
//! is a yes, of the team. Each has its own grants and retries, so neither answer stands in for the other.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use handrail_engine::map::{Response, Source};
use handrail_engine::{Finding, Outcome, Verdict};
use handrail_home::{Timestamp, retries};
use handrail_hub_wire::{Error, PendingAsk, Question};
use handrail_team::DirectAsk;

use crate::{Checked, Whereabouts};

pub enum Asking {
    Ended(Outcome),
    Waiting(Waiting),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Own,
    Team,
}

enum Pending {
    AtHub(PendingAsk),
    AtServer(Box<DirectAsk>),
}

impl Checked {
    /// Raises the ask. `agent_can_prompt` says that the agent has a prompt of its own that really holds the call.
    pub fn ask(&self, wait: Duration, agent_can_prompt: bool) -> Asking {
        // Nobody would learn the answer to that prompt, and so whether the money is spent.
        let agent_can_prompt = agent_can_prompt && self.paying.is_none();
        let has_team_side = !self.anyone_may_answer();
        if has_team_side && self.decision.deciding().all(|finding| finding.source == Source::Team) {
            return self.ask_of(Side::Team, wait, false);
        }
        match self.ask_of(Side::Own, wait, agent_can_prompt && !has_team_side) {
            Asking::Ended(outcome) if has_team_side && outcome.lets_run() => self.ask_of(Side::Team, wait, false),
            Asking::Waiting(waiting) => {
                Asking::Waiting(Waiting { then_team: has_team_side.then(|| (Instant::now(), wait)), ..waiting })
            }
            ended => ended,
        }
    }

    fn ask_of(&self, side: Side, wait: Duration, may_prompt: bool) -> Asking {
        let question = self.question(side);
        let grants = self.standing.grants_for(question.asking(), &question.project, &question.digest);
        if let Some(grants) = grants.filter(|_| self.whereabouts.stays_inside) {
            return self.end(Outcome::Granted { grants });
        }
        if let Some(of) = retries::take(&self.home, &question.retry_key(), Verdict::Ask, Timestamp::now()) {
            return self.end(Outcome::Retry { of });
        }
        if may_prompt && wait.is_zero() && !self.standing.away {
            return self.end(Outcome::HandedToAgent);
        }
        let opened = match self.direct.clone().filter(|_| side == Side::Team) {
            Some(direct) => Ok(Pending::AtServer(Box::new(DirectAsk::new(direct, question, wait)))),
            None => PendingAsk::open(&self.home.run(), question, wait).map(Pending::AtHub),
        };
        match opened {
            Ok(pending) => {
                let canceller = Canceller::default();
                canceller.aim_at(&pending);
                Asking::Waiting(Waiting { pending, canceller, then_team: None })
            }
            Err(Error::NotRunning) if may_prompt => self.end(Outcome::HandedToAgent),
            Err(Error::NotRunning) => self.end(Outcome::NoHub),
            Err(error) => self.end(Outcome::Failed { cause: error.to_string() }),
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
        }
    }
}

/// An ask that is open.
pub struct Waiting {
    pending: Pending,
    canceller: Canceller,
    /// The team is asked next, for what is left of this wait.
    then_team: Option<(Instant, Duration)>,
}

impl Waiting {
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Blocks until the ask ends. Whatever goes wrong from here on is a refusal.
    pub fn outcome(self, checked: &Checked) -> Outcome {
        let outcome = match self.pending {
            Pending::AtHub(ask) => {
                ask.wait().unwrap_or_else(|error| checked.recorded(Outcome::Failed { cause: error.to_string() }))
            }
            Pending::AtServer(ask) => checked.recorded(ask.wait()),
        };
        let Some((started, wait)) = self.then_team.filter(|_| outcome.lets_run()) else { return outcome };
        match checked.ask_of(Side::Team, wait.saturating_sub(started.elapsed()), false) {
            Asking::Ended(outcome) => outcome,
            Asking::Waiting(next) => {
                self.canceller.aim_at(&next.pending);
                next.outcome(checked)
            }
        }
    }
}

/// Withdraws an ask from another thread.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<Aim>>);

#[derive(Default)]
struct Aim {
    is_cancelled: bool,
    withdraw: Option<Box<dyn Fn() + Send>>,
}

impl Canceller {
    pub fn cancel(&self) {
        self.change(|aim| aim.is_cancelled = true);
    }

    fn aim_at(&self, pending: &Pending) {
        let withdraw: Box<dyn Fn() + Send> = match pending {
            Pending::AtHub(ask) => {
                let canceller = ask.canceller();
                Box::new(move || canceller.cancel())
            }
            Pending::AtServer(ask) => {
                let canceller = ask.canceller();
                Box::new(move || canceller.cancel())
            }
        };
        self.change(|aim| aim.withdraw = Some(withdraw));
    }

    /// A cancellation that falls between the two asks withdraws the second.
    fn change(&self, change: impl FnOnce(&mut Aim)) {
        let mut aim = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut aim);
        if let Aim { is_cancelled: true, withdraw: Some(withdraw) } = &*aim {
            withdraw();
        }
    }
}
