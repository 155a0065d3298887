//! What a person may set aside, and what stays on whatever they choose.

use crate::judging::Tally;
use crate::map::{Response, Source};
use crate::{Decision, Finding, Verdict, builtin};

/// The rule that a server's `approve` switch stands for.
const APPROVE_WRITES: &str = "approve-writes";

impl Finding {
    pub fn key(&self) -> String {
        format!("{}/{}", self.map, self.rule)
    }

    /// A team's rules are not the person's to set aside, and without self-protection an agent could set aside the rest.
    /// Money that is spent does not come back, so its limits change only where they are set.
    pub fn is_always_on(&self) -> bool {
        self.source == Source::Team
            || self.is_spend_line()
            || (self.source == Source::Builtin && self.rule.starts_with("self-"))
    }

    /// A rule that could not be evaluated may be a stop rule, so it is answered case by case. A changed
    /// definition is accepted as it was shown, and a grant would accept the next one unseen.
    pub fn can_be_granted(&self) -> bool {
        let is_allowed = if self.source == Source::Team { self.grantable } else { !self.is_always_on() };
        let shows_change = self.evidence.iter().any(|evidence| evidence.diff().is_some());
        self.response == Response::Ask && is_allowed && self.cannot_tell.is_none() && !self.is_switch() && !shows_change
    }

    /// It is turned off at its switch, and not by a grant or a change of rules.
    fn is_switch(&self) -> bool {
        self.source == Source::Builtin && self.rule == APPROVE_WRITES
    }

    /// Whether the person could as well change the rule. A project's rules belong to all who work on it.
    pub fn is_own(&self) -> bool {
        matches!(self.source, Source::Builtin | Source::User) && !self.is_always_on()
    }
}

impl Decision {
    /// Sets aside every finding that a pause covers.
    pub fn pause(&mut self) {
        self.paused = self.set_aside(Tally::Paused);
    }

    /// The same for monitor mode.
    pub fn monitor(&mut self) {
        self.monitored = self.set_aside(Tally::Monitored);
    }

    /// Rules that could not be checked are set aside with the rest.
    fn set_aside(&mut self, tally: Tally) -> Vec<Finding> {
        self.warnings.append(&mut self.errors);
        let covered = self.pending.iter_mut().filter(|it| it.tally == Tally::InForce && !it.finding.is_always_on());
        covered.for_each(|pending| pending.tally = tally);
        let aside = self.findings.extract_if(.., |finding| !finding.is_always_on()).collect();
        self.verdict = self.findings.first().map_or(Verdict::Allow, |finding| finding.response.into());
        aside
    }

    /// Makes an ask of a write to `app`, unless it is stopped anyway.
    pub fn ask_before_write(&mut self, app: &str) {
        if self.read_only || self.verdict == Verdict::Stop {
            return;
        }
        let text = format!("Every write to {app} needs approval.");
        self.add_finding(Finding::of_handrail(builtin::ID, "Approve writes", APPROVE_WRITES, Response::Ask, text));
    }

    /// A failed look-up is an error of the check if a rule that blocks actions needed it, and else a warning. Says
    /// whether any was an error.
    pub fn report_failed_lookups(&mut self) -> bool {
        let errors = self.errors.len();
        for lookup in &self.lookups {
            let Some(cause) = &lookup.cause else { continue };
            let is_unchecked =
                |finding: &Finding| finding.cannot_tell.is_some() && lookup.rules.contains(&finding.key());
            let faults = if self.findings.iter().any(is_unchecked) { &mut self.errors } else { &mut self.warnings };
            let fault = format!("The look-up `{}` on `{}` failed: {cause}", lookup.tool, lookup.app);
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        self.errors.len() > errors
    }

    /// Whether a person may let one retry of this stopped action through.
    pub fn is_own_stop(&self) -> bool {
        self.verdict == Verdict::Stop && self.findings.iter().all(|it| it.response == Response::Nudge || it.is_own())
    }
}
