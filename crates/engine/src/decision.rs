//! The result of a check. The agent's message, the notification, the journal and `why` all render this one value.

use handrail_analysis::lookup::{Lookup, LookupState};
use handrail_analysis::{Need, Risk};
use serde::{Deserialize, Serialize};

use crate::judging::{Judged, Pending};
use crate::map::{Quote, Response, Source};
use crate::payment::Spending;
use crate::{Evidence, OnError};

/// Ordered from the mildest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Allow,
    Nudge,
    Ask,
    Stop,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Nudge => "nudge",
            Self::Ask => "ask",
            Self::Stop => "stop",
        }
    }

    /// Whether it keeps the action from running by itself: a stop or an ask.
    pub fn blocks(self) -> bool {
        self >= Self::Ask
    }
}

impl From<Response> for Verdict {
    fn from(response: Response) -> Self {
        match response {
            Response::Nudge => Self::Nudge,
            Response::Ask => Self::Ask,
            Response::Stop => Self::Stop,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Decision {
    pub verdict: Verdict,
    pub read_only: bool,
    /// Every rule that was broken, strictest first.
    pub findings: Vec<Finding>,
    /// What rules that are still learning would have done. These never change the verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning: Vec<Finding>,
    /// What rules would have done, had Handrail not been paused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<Finding>,
    /// What rules would have done, had monitor mode been off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub monitored: Vec<Finding>,
    /// Each judged rule that applies and that no instant check settled, with what the judge made of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judged: Vec<Judged>,
    /// Those of them that the judge is still to be asked about.
    #[serde(skip)]
    pub pending: Vec<Pending>,
    /// The facts that a rule lacked. With them it may decide otherwise.
    #[serde(skip)]
    pub needs: Vec<Need>,
    /// A write that was only previewed. Whatever the verdict, it did not run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// The reads that its rules needed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lookups: Vec<Lookup>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<String>,
    /// For a tool call: how much harm it could do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// For a tool call: what it does, in one line, such as "deletes notes/a.txt".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    /// For a tool call whose arguments showed it to be a write: how.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The payment that the action makes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payment: Option<Spending>,
    /// The maps that govern this write but found none of their fields in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmapped: Vec<String>,
    /// Why some rules could not be checked, such as a map that does not parse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// What those, and a judge that is out of reach, do to a write.
    #[serde(skip)]
    pub on_error: OnError,
    /// Faults that left the check whole, such as a broken map whose last good copy was used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub map: String,
    pub map_name: String,
    pub rule: String,
    pub response: Response,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    pub source: Source,
    /// The rows of the rule's `each` list that broke it, counted from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<u32>,
    /// Set when the rule applies but could not be evaluated, with the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cannot_tell: Option<String>,
    /// Why the judge found it broken, in the model's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// The owner of this team's rule allows a standing grant for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub grantable: bool,
}

impl Finding {
    /// For what Handrail finds by itself, with no rule in a map.
    pub(crate) fn of_handrail(map: &str, map_name: &str, rule: &str, response: Response, text: String) -> Self {
        Self {
            map: map.to_owned(),
            map_name: map_name.to_owned(),
            rule: rule.to_owned(),
            response,
            text,
            owner: None,
            quote: None,
            fix: None,
            source: Source::Builtin,
            rows: Vec::new(),
            cannot_tell: None,
            judge_reason: None,
            evidence: Vec::new(),
            grantable: false,
        }
    }
}

impl Decision {
    /// Puts it after the findings that are as strict.
    pub(crate) fn add_finding(&mut self, finding: Finding) {
        self.verdict = self.verdict.max(finding.response.into());
        self.findings.insert(self.findings.partition_point(|other| other.response >= finding.response), finding);
    }

    /// Adds what other maps made of the same action.
    pub fn join(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.findings.sort_by_key(|finding| std::cmp::Reverse(finding.response));
        self.verdict = self.verdict.max(other.verdict);
        self.read_only &= other.read_only;
        self.learning.extend(other.learning);
        self.judged.extend(other.judged);
        self.pending.extend(other.pending);
        self.unmapped.extend(other.unmapped);
        self.lookups.extend(other.lookups);
    }

    /// The look-ups that a rule still lacks.
    pub fn lookups_needed(&self) -> Vec<Lookup> {
        self.lookups.iter().filter(|lookup| lookup.state == LookupState::Needed).cloned().collect()
    }

    /// Whether any rule has found something, or may yet.
    pub fn has_anything(&self) -> bool {
        !(self.findings.is_empty() && self.learning.is_empty() && self.pending.is_empty() && self.lookups.is_empty())
    }

    /// The findings that set the verdict.
    pub fn deciding(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| Verdict::from(finding.response) == self.verdict)
    }
}
