//! What the spend firewall makes of a payment.

use handrail_engine::map::Response;
use handrail_engine::payment::Spending;
use handrail_engine::{Finding, Verdict};
use serde::{Deserialize, Serialize};

use crate::{Amount, Payment};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendAssessment"))]
pub struct Assessment {
    pub verdict: Verdict,
    /// The limit that decided, such as `max-daily`.
    pub rule: String,
    pub reason: String,
    /// Before this payment. `None` if that cannot be read.
    pub left_today: Option<Amount>,
}

impl Assessment {
    /// For when the settings or the ledger cannot be read.
    pub fn stop(rule: &str, reason: String) -> Self {
        Self { verdict: Verdict::Stop, rule: rule.to_owned(), reason, left_today: None }
    }

    /// `None` for a payment that is allowed.
    pub fn finding(&self) -> Option<Finding> {
        let response = if self.verdict == Verdict::Stop { Response::Stop } else { Response::Ask };
        let fix = match self.rule.as_str() {
            "bad-payment" => Some("Call again without a payment, and sign exactly what is then quoted."),
            "max-daily" => {
                Some("Wait for the next day, which starts at 00:00 UTC, or ask the user to raise the limit.")
            }
            "max-per-request" | "denied" | "bad-score" => Some("Use another service, or ask the user about [spend]."),
            _ => None,
        };
        self.verdict
            .blocks()
            .then(|| Finding::spend_line(&self.rule, response, self.reason.clone(), fix.map(Into::into)))
    }

    pub fn spending(&self, payment: &Payment, score: Option<u8>) -> Spending {
        let left_today = self.left_today.map(String::from);
        Spending { amount: payment.amount_in_words(), payee: payment.payee.to_string(), left_today, score }
    }
}
