//! What an entrance does about the payment in a check.

use handrail_engine::{Outcome, Verdict};
use handrail_spend::Assessment;

use super::{Paying, SIGNED, Stage};
use crate::{Charge, Checked};

impl Checked {
    /// The last word before the journal. Others may have spent since the decision, which then changes.
    pub(crate) fn settle_payment(&mut self, is_wanted: bool) {
        let Self { paying: Some(paying), decision, id, call, .. } = self else { return };
        if is_wanted {
            *paying.stage() = Stage::Wanted;
            if !decision.verdict.holds() && decision.errors.is_empty() && !decision.dry_run {
                paying.take_in(&paying.reserve(id, call, Verdict::Allow), decision);
            }
        }
        paying.verdict = decision.verdict;
        decision.show_payment();
    }

    /// Reserves the payment of a call that is about to be sent, unless that is done. The error is for the agent.
    pub fn reserve(&self) -> Result<(), String> {
        let Some(paying) = &self.paying else { return Ok(()) };
        if matches!(*paying.stage(), Stage::Decided | Stage::Wanted) {
            // An answer to another rule's ask is none to the firewall's.
            let was_asked = self.decision.findings.iter().any(|finding| finding.is_spend_line());
            let acceptable = if was_asked { Verdict::Ask } else { Verdict::Allow };
            let Assessment { verdict, reason, .. } = paying.reserve(&self.id, &self.call, acceptable);
            if verdict > acceptable {
                self.record(&Outcome::Failed { cause: reason.clone() });
                let next =
                    if verdict == Verdict::Ask { "If you send it again, the user is asked" } else { "Tell the user" };
                return Err(format!(
                    "Handrail checked this payment again before sending it, and it did not run. {reason} {next}."
                ));
            }
        }
        *paying.stage() = Stage::Passed;
        Ok(())
    }

    /// For a call that passed, and could not be sent.
    pub fn not_sent(&self) {
        self.paying.iter().for_each(Paying::withdraw);
    }

    /// For following the payment to its end, once the call has passed.
    pub fn charge(&self) -> Option<Charge> {
        self.paying.as_ref().map(Paying::charge)
    }

    /// Whether it makes a payment that the ledger does not have.
    pub fn pays_anew(&self) -> bool {
        self.paying.as_ref().is_some_and(|paying| !paying.is_repeat)
    }

    pub fn carries_payment(&self) -> bool {
        self.call.options.get(SIGNED).is_some()
    }
}
