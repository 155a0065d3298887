//! `[spend]`: what agents may pay, and to whom.

mod amount;
mod meant;
mod read;

pub use amount::Amount;
pub(super) use read::read;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendSettings"))]
pub struct Settings {
    pub max_per_request: Amount,
    pub max_daily: Amount,
    pub ask_above: Amount,
    /// Hosts, which may be patterns, and payee addresses.
    pub trusted: Vec<String>,
    pub denied: Vec<String>,
    pub strategy: Strategy,
    pub unknown: TrialCaps,
    pub score: ScoreLines,
    #[serde(skip)]
    pub wallets: Vec<Wallet>,
    /// The first setting here that could not be read. Its default may be looser than was meant, so nothing is paid.
    pub fault: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let cents = |cents: u64| Amount::from_micros(cents * 10_000);
        Self {
            max_per_request: cents(25),
            max_daily: cents(500),
            ask_above: cents(10),
            trusted: Vec::new(),
            denied: Vec::new(),
            strategy: Strategy::Balanced,
            unknown: TrialCaps { max_per_request: cents(2), max_daily: cents(25) },
            score: ScoreLines { allow_from: 80, ask_below: 60, stop_below: 35 },
            wallets: Vec::new(),
            fault: None,
        }
    }
}

/// What happens to a payment to an unknown payee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendStrategy"))]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    Strict,
    Balanced,
    Explorer,
}

impl Strategy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Balanced => "balanced",
            Self::Explorer => "explorer",
        }
    }
}

/// What unknown payees may be paid unasked. The daily cap is for all of them together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TrialCaps {
    pub max_per_request: Amount,
    pub max_daily: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ScoreLines {
    pub allow_from: u8,
    pub ask_below: u8,
    pub stop_below: u8,
}

/// Tools that pay by themselves, with the paths of the arguments that say how much and to whom.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wallet {
    pub apps: Vec<String>,
    pub tools: Vec<String>,
    pub amount: Option<String>,
    /// The amount is a count of millionths.
    pub is_atomic: bool,
    /// What a call counts as, for a tool that takes no amount.
    pub price: Option<Amount>,
    pub payee: Option<String>,
    pub host: Option<String>,
    pub asset: Option<String>,
}
