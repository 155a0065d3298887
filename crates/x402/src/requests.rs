//! What the gate asks of the ledger. These are data, so that another program can answer them.

use std::time::Duration;

use handrail_engine::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Assessment, Payment, Receipt};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Decides about a payment, and reserves nothing. It is answered with an [`Assessed`].
    Assess(Payment),
    /// Decides again, and in the same transaction reserves the amount if the verdict is `acceptable` or milder. It is
    /// answered with an [`Assessed`].
    Reserve { payment: Payment, score: Option<u8>, buyer: Buyer, acceptable: Verdict },
    /// Takes a reservation back.
    Release(Payment),
    /// Tells how a payment ended. A payment that `is_resent` costs nothing more, so it earns its seller no score.
    End { payment: Payment, verdict: Verdict, is_resent: bool, ending: Ending },
    /// Keeps a receipt that a server passed on, for a payment that Handrail did not see.
    Keep(Receipt),
}

/// The call that a payment comes with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Buyer {
    pub agent: String,
    pub server: String,
    pub tool: String,
    pub check: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    NotSent,
    /// It was sent, and no answer was seen.
    Unanswered,
    /// `result` is `None` for an error of the protocol.
    Answered {
        result: Option<Value>,
        latency: Duration,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Assessed {
    pub assessment: Assessment,
    /// The payee's score in the catalogue of paid services.
    pub score: Option<u8>,
    /// Why the payment cannot be vouched for, including what the ledger found.
    pub doubt: Option<String>,
    /// The ledger already has this very payment.
    pub is_repeat: bool,
}

impl Assessed {
    /// For a payment that is stopped because the settings or the ledger cannot be read.
    pub fn stop(payment: &Payment, rule: &str, reason: String) -> Self {
        Self { assessment: Assessment::stop(rule, reason), score: None, doubt: payment.doubt.clone(), is_repeat: false }
    }
}
