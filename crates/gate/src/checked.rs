//! What follows from a decision: the call passes, is refused, or waits for a person.

use std::sync::Arc;

use handrail_analysis::{Action, Operation};
use handrail_base::digest;
use handrail_engine::map::Source;
use handrail_engine::{Decision, OnError, Outcome, Verdict, message};
use handrail_home::standing::Standing;
use handrail_home::{Home, Timestamp, retries};
use handrail_hub_wire::report_journal_fault;
use handrail_journal::{Event, Journal};
use handrail_team::Direct;
use serde_json::{Value, json};

use crate::paying::Paying;
use crate::{Asking, Brief, Whereabouts};

/// An action, with who wants it.
#[derive(Clone, Debug)]
pub struct Call {
    pub agent: String,
    /// The folder that the agent was started in, if it may have left it since.
    pub started_in: Option<String>,
    pub action: Action,
    /// Whatever else decides what runs, such as a tool's options that the action has no field for.
    pub options: Value,
}

pub enum Ruling {
    Pass {
        nudge: Option<String>,
    },
    /// The text is for the agent.
    Refuse(String),
    /// Call [`Checked::ask`].
    Ask,
}

/// A call that has been decided and journaled.
pub struct Checked {
    pub id: String,
    pub call: Call,
    pub whereabouts: Whereabouts,
    pub decision: Decision,
    pub(crate) paying: Option<Paying>,
    pub(crate) standing: Standing,
    pub(crate) is_monitored: bool,
    pub(crate) direct: Option<Arc<Direct>>,
    pub home: Home,
    pub(crate) watch: Option<std::sync::Arc<crate::Watch>>,
    /// Set if it has rules for the judge.
    pub(crate) brief: Option<Brief>,
    /// An error of its check is one that nobody is asked about.
    pub(crate) is_refused: bool,
    pub(crate) has_waited: bool,
    pub(crate) is_handed_over: bool,
}

impl Checked {
    /// Call this once: it uses up a retry that a person has allowed, and a pass keeps a payment's reservation.
    pub fn ruling(&self) -> Ruling {
        let decision = &self.decision;
        match decision.verdict {
            _ if decision.dry_run => Ruling::Refuse(message::dry_run(decision)),
            Verdict::Stop => self.after_lift().unwrap_or_else(|| Ruling::Refuse(message::stop(&self.id, decision))),
            _ if decision.awaits_judge() => {
                let cause = "the judge was not waited for".to_owned();
                self.record(&Outcome::Failed { cause: cause.clone() });
                Ruling::Refuse(message::unchecked(&[cause]))
            }
            _ if self.refuses_errors() => {
                self.record(&Outcome::Failed { cause: "the check could not be made".into() });
                Ruling::Refuse(message::unchecked(&decision.errors))
            }
            Verdict::Ask => Ruling::Ask,
            Verdict::Nudge | Verdict::Allow => self.pass(),
        }
    }

    fn pass(&self) -> Ruling {
        self.reserve().map_or_else(Ruling::Refuse, |()| Ruling::Pass { nudge: message::nudge(&self.decision) })
    }

    fn refuses_errors(&self) -> bool {
        let Decision { errors, read_only, on_error, .. } = &self.decision;
        self.is_refused || (!errors.is_empty() && !read_only && (*on_error == OnError::Block || self.paying.is_some()))
    }

    /// Uses up the one retry that a person has allowed a stopped action, if there is one.
    fn after_lift(&self) -> Option<Ruling> {
        let decision = &self.decision;
        if !decision.is_own_stop() || decision.awaits_judge() || self.refuses_errors() {
            return None;
        }
        let of = retries::take(&self.home, &self.digest(), Verdict::Stop, Timestamp::now())?;
        // They have lifted the stop, and not the rules that could not be checked this time.
        if !decision.errors.is_empty() && decision.must_be_checked() {
            return Some(Ruling::Ask);
        }
        self.recorded(Outcome::Retry { of }).lets_run().then(|| self.pass())
    }

    /// The ruling once an ask has ended. It is never [`Ruling::Ask`].
    pub fn ruling_after(&self, outcome: &Outcome) -> Ruling {
        if outcome.lets_run() {
            self.accept_shown(outcome);
            self.pass()
        } else {
            Ruling::Refuse(message::refusal(&self.id, &self.decision, outcome))
        }
    }

    /// The standing grants that answer the ask, if they cover all of it.
    pub(crate) fn grants(&self) -> Option<Vec<String>> {
        let Whereabouts { project, stays_inside } = &self.whereabouts;
        self.standing.grants_for(self.decision.deciding(), project, &self.digest()).filter(|_| *stays_inside)
    }

    /// Only a team rule's owner may answer for it, and the person at the agent's prompt need not be one.
    pub fn anyone_may_answer(&self) -> bool {
        self.decision.deciding().all(|finding| finding.source != Source::Team)
    }

    /// What an approval is bound to: all that decides what runs, and nothing that does not.
    pub fn digest(&self) -> String {
        let mut action = self.call.action.clone();
        if let Operation::Tool { annotations, folders, .. } = &mut action.operation {
            *annotations = None;
            folders.sort();
        }
        let records: Vec<_> = self.decision.lookups.iter().filter_map(|lookup| lookup.digest.as_ref()).collect();
        let options = self.paying.as_ref().map_or_else(|| self.call.options.clone(), Paying::terms);
        let call = match records.is_empty() {
            true => json!({"action": action, "options": options}),
            false => json!({"action": action, "options": options, "records": records}),
        };
        digest::of_json(match self.shown_definition() {
            Some(definition) => json!([call, definition]),
            None => call,
        })
    }

    /// Journals an outcome that the hub had no part in. The hub journals its own.
    pub fn record(&self, outcome: &Outcome) {
        // The check's own record has already reported a journal that cannot be written.
        let _ = self.append(&Event::Outcome { id: self.id.clone(), outcome: outcome.clone() });
    }

    /// The same, for an outcome that is still to be acted on. As at the hub, a yes that is not on disk does not count.
    pub(crate) fn recorded(&self, outcome: Outcome) -> Outcome {
        match self.append(&Event::Outcome { id: self.id.clone(), outcome: outcome.clone() }) {
            Err(error) if outcome.lets_run() => Outcome::Failed { cause: error.to_string() },
            _ => outcome,
        }
    }

    pub(crate) fn append(&self, event: &Event) -> handrail_home::Result<()> {
        let tell_hub = |error: &handrail_home::Error| report_journal_fault(&self.home.run(), error.to_string());
        let line = Journal::new(&self.home).append_line(event).inspect_err(tell_hub)?;
        self.direct.iter().for_each(|direct| direct.report(&line));
        Ok(())
    }

    /// Ends the ask without the hub.
    pub fn end(&self, outcome: Outcome) -> Asking {
        Asking::Ended(self.recorded(outcome))
    }
}
