//! One action's check, as every step of the path shows it.

use std::sync::Arc;

use handrail_analysis::Action;
use handrail_analysis::lookup::Answers;
use handrail_analysis::reach::Reach;
use handrail_base::Ignore;
use handrail_engine::map::Source;
use handrail_engine::{Decision, Outcome};
use handrail_home::Home;
use handrail_home::config::Checkpoints;
use handrail_home::standing::Standing;
use handrail_hub_wire::report_journal_fault;
use handrail_journal::{Event, Journal};
use serde_json::{Value, json};
use tracing::Span;

use crate::basis::Basis;
use crate::judging::Judging;
use crate::paying::Paying;
use crate::services::Team;
use crate::{Options, Whereabouts};

/// An action, and the agent that wants it.
#[derive(Clone, Debug)]
pub struct Call {
    pub agent: String,
    /// The folder that the agent was started in, if it may have left it since.
    pub started_in: Option<String>,
    pub action: Action,
    /// Whatever else decides what runs, such as a tool's options that the action has no field for.
    pub options: Value,
}

/// Only the gate owns one. Entrances borrow it from a step, so they can read its fields and cannot change them.
pub struct Check {
    pub id: String,
    pub call: Call,
    pub whereabouts: Whereabouts,
    pub decision: Decision,
    pub(crate) context: Arc<Context>,
    pub(crate) span: Span,
    /// The answers to the look-ups that have been made for it.
    pub(crate) answers: Answers,
    pub(crate) paying: Option<Paying>,
    pub(crate) basis: Basis,
    /// What is saved before it runs. It is empty while checkpoints are off.
    pub(crate) reach: Reach,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) standing: Standing,
    pub(crate) judging: Judging,
    pub(crate) is_monitored: bool,
    /// One of its errors refuses the call outright, where others would make it an ask.
    pub(crate) has_fatal_error: bool,
}

/// What all the checks of one gate share.
pub(crate) struct Context {
    pub home: Home,
    pub options: Options,
    pub team: Option<Arc<dyn Team>>,
}

impl Check {
    /// Keyed by the check's id. Whatever is logged inside it can be found by that id.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Only a team rule's owner may answer for it, and the person at the agent's prompt need not be one.
    pub fn anyone_may_answer(&self) -> bool {
        self.decision.deciding().all(|finding| finding.source != Source::Team)
    }

    /// What an approval of this call is bound to.
    pub fn digest(&self) -> String {
        let terms = self.paying.as_ref().map(Paying::terms);
        let options = terms.as_ref().unwrap_or(&self.call.options);
        let with_basis = self.basis.digest().map(|basis| json!([options, basis]));
        self.decision.approval_digest(&self.call.action, with_basis.as_ref().unwrap_or(options))
    }

    pub fn home(&self) -> &Home {
        &self.context.home
    }

    /// Journals how the call ended, for an ending that does not let it run.
    pub(crate) fn record_end(&self, outcome: Outcome) {
        self.append(&Event::Outcome { id: self.id.clone(), outcome })
            .ignore("the call does not run either way, and the hub has been told about the journal");
    }

    /// Journals an outcome that is still to be acted on. As at the hub, an approval that is not on disk does not count.
    pub(crate) fn record_answer(&self, outcome: Outcome) -> Outcome {
        match self.append(&Event::Outcome { id: self.id.clone(), outcome: outcome.clone() }) {
            Err(error) if outcome.lets_run() => Outcome::Failed { cause: error.to_string() },
            _ => outcome,
        }
    }

    pub(crate) fn append(&self, event: &Event) -> handrail_home::Result<()> {
        let line = Journal::new(self.home()).append_line(event).inspect_err(|error| {
            tracing::warn!(parent: &self.span, %error, "the journal cannot be written");
            report_journal_fault(&self.home().run(), error.to_string());
        })?;
        if let Some(team) = &self.context.team {
            Arc::clone(team).report(&line);
        }
        Ok(())
    }
}

/// Lets each step be read as its [`Check`].
macro_rules! lends_its_check {
    ($($step:ty),*) => {$(
        impl std::ops::Deref for $step {
            type Target = $crate::Check;

            fn deref(&self) -> &Self::Target {
                &self.check
            }
        }
    )*};
}
pub(crate) use lends_its_check;
