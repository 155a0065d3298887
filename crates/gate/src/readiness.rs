//! How much of a judged rule is at work.

use handrail_engine::map::Rule;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Readiness {
    Active,
    /// No judge is set up, but its instant check can find it broken.
    InstantOnly,
    /// No judge is set up.
    Inactive,
    /// It is a project's, and waits for `handrail trust`.
    Untrusted,
}

impl Readiness {
    /// `None` for a rule that is not judged.
    pub fn of(rule: &Rule, has_judge: bool, is_trusted: bool) -> Option<Self> {
        rule.judge.then_some(match &rule.instant {
            _ if !is_trusted => Self::Untrusted,
            _ if has_judge => Self::Active,
            Some(instant) if instant.violates.is_some() => Self::InstantOnly,
            _ => Self::Inactive,
        })
    }
}
