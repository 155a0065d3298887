//! A payment as rules and people see it. The spend firewall's own lines are in `handrail-spend`.

use std::fmt;

use handrail_base::text;
use serde::{Deserialize, Serialize};

use crate::map::{Response, Source};
use crate::{Decision, Evidence, Finding};

/// The map that the spend firewall's findings name.
const MAP: &str = "spend";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Spending {
    /// With its unit, as in "0.05 USDC".
    pub amount: String,
    /// Its address and host, as far as they are known.
    pub payee: String,
    /// In USDC, before this payment. `None` if the ledger cannot be read.
    pub left_today: Option<String>,
    /// The payee's route score.
    pub score: Option<u8>,
}

impl fmt::Display for Spending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Pays {} to {}.", text::one_line(&self.amount, 160), text::one_line(&self.payee, 160))?;
        self.left_today.iter().try_for_each(|left| write!(out, " Left today: {} USDC.", text::one_line(left, 40)))
    }
}

impl Finding {
    pub fn spend_line(rule: &str, response: Response, text: String, fix: Option<String>) -> Self {
        Self { fix, ..Self::of_handrail(MAP, "Spend firewall", rule, response, text) }
    }

    pub fn is_spend_line(&self) -> bool {
        self.source == Source::Builtin && self.map == MAP
    }
}

impl Decision {
    /// Takes in what the spend firewall makes of the payment, in place of what it made of it before.
    pub fn set_payment(&mut self, spending: Spending, line: Option<Finding>) {
        self.findings.retain(|finding| !finding.is_spend_line());
        if let Some(line) = line {
            self.findings.insert(self.findings.partition_point(|other| other.response > line.response), line);
        }
        self.verdict = self.findings.first().map(|finding| finding.response.into()).unwrap_or_default();
        self.payment = Some(spending);
        self.show_payment();
    }

    /// Whoever is asked sees the payment once, whichever rule asks. The person and the team are asked apart.
    pub fn show_payment(&mut self) {
        let Some(spending) = &self.payment else { return };
        for finding in &mut self.findings {
            finding.evidence.retain(|evidence| !matches!(evidence, Evidence::Payment(_)));
        }
        for is_teams in [false, true] {
            let mut side = self.findings.iter_mut().filter(|finding| (finding.source == Source::Team) == is_teams);
            if let Some(first) = side.find(|finding| finding.response != Response::Nudge) {
                first.evidence.insert(0, Evidence::Payment(spending.clone()));
            }
        }
    }
}
