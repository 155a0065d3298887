//! Judged rules: those that wait for a model, and what its verdicts do to a decision. The caller asks the model.

use std::cmp::Reverse;

use handrail_analysis::{Action, Operation};
use handrail_base::text;
use serde::{Deserialize, Serialize};

use crate::map::{Response, Rule, Source};
use crate::{Decision, Finding};

/// A model's words may echo the action's, and are passed on to the agent.
const LONGEST_WORDS: usize = 600;

/// A judged rule that applies to the action, and that its instant check did not settle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub rule: Rule,
    /// What it becomes if it is broken.
    pub finding: Finding,
    pub tally: Tally,
    /// The parts of the action that it applies to. In a patch, those are its files.
    pub parts: Vec<usize>,
    /// Why its `when` or its instant check could not be evaluated. With no `parts`, no model can make up for that.
    pub doubt: Option<String>,
}

/// The list of a decision that a finding belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    InForce,
    Learning,
    Paused,
    Monitored,
}

/// What came of asking the judge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "opinion", rename_all = "snake_case")]
pub enum Opinion {
    Violates {
        reason: String,
        fix: Option<String>,
    },
    Complies {
        reason: String,
    },
    CannotTell {
        reason: String,
    },
    /// It is out of reach, or too slow.
    Failed {
        cause: String,
    },
}

/// How one judged rule stands in a decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Judged {
    /// As `map/rule`.
    pub rule: String,
    pub state: JudgedState,
    /// The judge's reason, or why it gave none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum JudgedState {
    NotAsked,
    /// Nobody waited for it, and its verdict has not been journaled.
    Later,
    Violates,
    Complies,
    CannotTell,
    Failed,
    NoJudge,
    /// It is a project's, and the person has not trusted that project.
    Untrusted,
    /// From a later version.
    #[serde(other)]
    Unknown,
}

/// An opinion as it bears on a decision. The journal keeps those that came late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    #[serde(flatten)]
    pub judged: Judged,
    pub tally: Tally,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
}

/// The words for a judge that is out of reach or too slow.
pub fn fault(cause: &str) -> String {
    format!("the judge gave no verdict: {}", text::one_line(cause, LONGEST_WORDS))
}

impl Pending {
    /// Whether its verdict could keep the action from running.
    pub fn can_block(&self) -> bool {
        self.tally == Tally::InForce && self.finding.response != Response::Nudge
    }

    pub fn can_nudge(&self) -> bool {
        self.tally == Tally::InForce && self.finding.response == Response::Nudge
    }

    /// What the judge is shown: of a patch, only the files that the rule applies to.
    pub fn share_of(&self, action: &Action) -> Action {
        let Operation::Patch { files } = &action.operation else { return action.clone() };
        let files: Vec<_> = self.parts.iter().filter_map(|part| files.get(*part).cloned()).collect();
        let operation = match <[_; 1]>::try_from(files) {
            Ok([file]) => Operation::Edit(file),
            Err(files) => Operation::Patch { files },
        };
        Action { operation, cwd: action.cwd.clone() }
    }

    pub fn hear(self, opinion: Opinion) -> Heard {
        let said = |words: String| Some(text::one_line(words.trim(), LONGEST_WORDS)).filter(|words| !words.is_empty());
        let (rule, finding) = (self.finding.key(), self.finding);
        let (state, reason, finding) = match opinion {
            Opinion::Violates { reason, fix } => {
                let (reason, fix) = (said(reason), fix.and_then(said).or(finding.fix));
                (JudgedState::Violates, reason.clone(), Some(Finding { judge_reason: reason, fix, ..finding }))
            }
            Opinion::Complies { reason } => (JudgedState::Complies, said(reason), None),
            Opinion::CannotTell { reason } => {
                let why = said(reason).unwrap_or_else(|| "the judge gave no reason".to_owned());
                let asks = finding.response != Response::Nudge;
                let ask = Finding { response: Response::Ask, cannot_tell: Some(why.clone()), ..finding };
                (JudgedState::CannotTell, Some(why), asks.then_some(ask))
            }
            Opinion::Failed { cause } => (JudgedState::Failed, said(cause), None),
        };
        Heard { judged: Judged { rule, state, reason }, tally: self.tally, finding }
    }
}

impl Judged {
    /// The `rule` of the entry that stands for a map's rules on trial whose turn it was not.
    pub fn rest_of(map: &str) -> String {
        format!("{map}/*")
    }

    /// Nothing was or could be asked.
    pub fn is_inactive(&self) -> bool {
        matches!(self.state, JudgedState::NoJudge | JudgedState::Untrusted)
    }

    pub fn lacks_verdict(&self) -> bool {
        !matches!(self.state, JudgedState::Violates | JudgedState::Complies | JudgedState::CannotTell)
    }
}

impl std::fmt::Display for Judged {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = match self.state {
            JudgedState::NotAsked => "was not judged: the judge was not asked",
            JudgedState::Later => "is judged after the action runs, and has no verdict yet",
            JudgedState::Violates => "was judged to be broken",
            JudgedState::Complies => "was judged to pass",
            JudgedState::CannotTell => "could not be decided by the judge",
            JudgedState::Failed => "was not judged",
            JudgedState::NoJudge => "was not judged: no judge is set up",
            JudgedState::Untrusted => "was not judged: it waits for `handrail trust`",
            JudgedState::Unknown => "has a state that this version does not know",
        };
        write!(out, "{} {words}", self.rule)?;
        self.reason.iter().try_for_each(|reason| write!(out, ": {reason}"))
    }
}

impl Decision {
    /// Settles each pending rule that no model will be asked about. Call it before anything is set aside.
    pub fn sort_out_pending(&mut self, has_judge: bool) {
        self.sort_out_pending_by_source(|_| has_judge);
    }

    /// The same, where only some maps' rules have a judge.
    pub fn sort_out_pending_by_source(&mut self, has_judge: impl Fn(Source) -> bool) {
        let is_settled = |it: &mut Pending| !has_judge(it.finding.source) || it.parts.is_empty();
        for pending in self.pending.extract_if(.., is_settled).collect::<Vec<_>>() {
            let has_instant = pending.rule.instant.as_ref().is_some_and(|instant| instant.violates.is_some());
            match pending.doubt.clone().filter(|_| has_judge(pending.finding.source) || has_instant) {
                Some(reason) => self.add_heard(pending.hear(Opinion::CannotTell { reason })),
                None => self.mark(&pending.finding.key(), JudgedState::NoJudge),
            }
        }
    }

    /// Whether a verdict that could block the action is still missing.
    pub fn awaits_judge(&self) -> bool {
        self.pending.iter().any(Pending::can_block)
    }

    /// Says how a rule stands that has not been asked about.
    pub fn mark(&mut self, rule: &str, state: JudgedState) {
        if let Some(judged) = self.judged.iter_mut().find(|it| it.state == JudgedState::NotAsked && it.rule == rule) {
            judged.state = state;
        }
    }

    /// A judge that failed is an error of the check if its verdict could have blocked the action, and else a warning.
    /// The rule then asks, as one that cannot be told does.
    pub fn hear(&mut self, pending: Pending, opinion: Opinion) {
        let mut unjudged = None;
        if let Opinion::Failed { cause } = &opinion {
            let fault = fault(cause);
            if pending.can_block() && self.must_be_checked() {
                let cannot_tell = Some(fault.clone());
                unjudged = Some(Finding { response: Response::Ask, cannot_tell, ..pending.finding.clone() });
            }
            let faults = if pending.can_block() { &mut self.errors } else { &mut self.warnings };
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        let heard = pending.hear(opinion);
        self.add_heard(Heard { finding: heard.finding.or(unjudged), ..heard });
    }

    /// A rule has one verdict, so hearing of it again changes nothing.
    pub fn add_heard(&mut self, Heard { judged, tally, finding }: Heard) {
        let is_open = |it: &&mut Judged| matches!(it.state, JudgedState::NotAsked | JudgedState::Later);
        let Some(known) = self.judged.iter_mut().filter(is_open).find(|it| it.rule == judged.rule) else { return };
        *known = judged;
        let Some(finding) = finding else { return };
        let list = match tally {
            Tally::InForce => {
                self.verdict = self.verdict.max(finding.response.into());
                &mut self.findings
            }
            Tally::Learning => &mut self.learning,
            Tally::Paused => &mut self.paused,
            Tally::Monitored => &mut self.monitored,
        };
        list.push(finding);
        list.sort_by_key(|finding| Reverse(finding.response));
    }
}
