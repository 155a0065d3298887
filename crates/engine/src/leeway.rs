//! What a person may set aside, and what stays on whatever they choose.

use crate::map::{Response, Source};
use crate::{Decision, Finding, Verdict};

impl Finding {
    pub fn key(&self) -> String {
        format!("{}/{}", self.map, self.rule)
    }

    /// A team's rules are not the person's to set aside, and without self-protection an agent could set aside the rest.
    pub fn is_always_on(&self) -> bool {
        self.source == Source::Team || (self.source == Source::Builtin && self.rule.starts_with("self-"))
    }

    /// A rule that could not be evaluated may be a stop rule, so it is answered case by case.
    pub fn can_be_granted(&self) -> bool {
        self.response == Response::Ask && !self.is_always_on() && self.cannot_tell.is_none()
    }

    /// Whether the person could as well change the rule. A project's rules belong to all who work on it.
    pub fn is_own(&self) -> bool {
        matches!(self.source, Source::Builtin | Source::User) && !self.is_always_on()
    }
}

impl Decision {
    /// Sets aside every finding that a pause covers.
    pub fn pause(&mut self) {
        (self.findings, self.paused) = std::mem::take(&mut self.findings).into_iter().partition(Finding::is_always_on);
        self.verdict = self.findings.first().map_or(Verdict::Allow, |finding| finding.response.into());
    }

    /// Whether a person may let one retry of this stopped action through.
    pub fn is_own_stop(&self) -> bool {
        self.verdict == Verdict::Stop && self.findings.iter().all(|it| it.response == Response::Nudge || it.is_own())
    }
}
