//! Money, as a whole number of millionths of a USDC.

use std::fmt;
use std::str::FromStr;

use handrail_base::text;
use serde::{Deserialize, Serialize};

const DECIMALS: usize = 6;
const MICROS_IN_ONE: u64 = 1_000_000;

/// It is written as a decimal string, such as "0.25".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[serde(into = "String", try_from = "String")]
pub struct Amount(u64);

impl Amount {
    pub const ZERO: Self = Self(0);
    /// Above every limit that can be set, and small enough for SQLite.
    pub const MAX: Self = Self(i64::MAX.unsigned_abs());

    pub const fn from_micros(micros: u64) -> Self {
        if micros > Self::MAX.0 { Self::MAX } else { Self(micros) }
    }

    pub fn micros(self) -> u64 {
        self.0
    }

    pub fn saturating_add(self, other: Self) -> Self {
        Self::from_micros(self.0.saturating_add(other.0))
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// Reads a count of millionths, as x402 writes USDC.
    pub fn from_units(digits: &str) -> Option<Self> {
        (!digits.is_empty() && are_digits(digits)).then(|| digits.parse().map_or(Self::MAX, Self::from_micros))
    }

    /// For what an agent is about to pay, which must never be read as less than it is.
    pub fn rounded_up(typed: &str) -> Option<Self> {
        read(typed).map(|(amount, has_more)| amount.saturating_add(Self(has_more.into())))
    }
}

fn are_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The amount, and whether decimals were cut off it.
fn read(typed: &str) -> Option<(Amount, bool)> {
    let typed = typed.trim().to_ascii_lowercase();
    let number = typed.strip_prefix('$').unwrap_or(&typed);
    let number = number.strip_suffix("usdc").unwrap_or(number).trim();
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let (kept, cut) = fraction.split_at_checked(DECIMALS).unwrap_or((fraction, ""));
    let amount = Amount::from_units(&format!("{whole}{kept:0<DECIMALS$}"))?;
    (are_digits(cut) && whole.len() + kept.len() > 0).then(|| (amount, cut.bytes().any(|digit| digit != b'0')))
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{typed}` {problem}")]
pub struct AmountError {
    typed: String,
    problem: &'static str,
}

impl FromStr for Amount {
    type Err = AmountError;

    fn from_str(typed: &str) -> Result<Self, AmountError> {
        let problem = match read(typed) {
            Some((Self::MAX, _)) => "is too large",
            Some((amount, false)) => return Ok(amount),
            Some((_, true)) => "has more than the 6 decimals of USDC",
            None => "is not an amount of USDC, such as 0.25",
        };
        Err(AmountError { typed: text::one_line(typed, 60), problem })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = format!("{:06}", self.0 % MICROS_IN_ONE);
        out.pad(&format!("{}.{:0<2}", self.0 / MICROS_IN_ONE, fraction.trim_end_matches('0')))
    }
}

impl std::iter::Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Self::saturating_add)
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        amount.to_string()
    }
}

impl TryFrom<String> for Amount {
    type Error = AmountError;

    fn try_from(typed: String) -> Result<Self, AmountError> {
        typed.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_exact_and_reads_back() {
        for (typed, micros, shown) in
            [("5", 5_000_000, "5.00"), (" $.1 ", 100_000, "0.10"), ("0.0000010 USDC", 1, "0.000001"), ("0.", 0, "0.00")]
        {
            let amount: Amount = typed.parse().unwrap();
            assert_eq!((amount.micros(), amount.to_string().as_str()), (micros, shown));
        }
        for wrong in
            ["", ".", "$", "-1", "+1", "1,000", "1e3", "0x10", "1.2.3", "0.0000001", "٣", "99999999999999999999"]
        {
            assert!(wrong.parse::<Amount>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_payment_is_never_read_as_less() {
        assert_eq!(Amount::rounded_up("0.1000001"), Some(Amount(100_001)));
        assert_eq!(Amount::rounded_up("18446744073709.551617"), Some(Amount::MAX));
        assert_eq!(Amount::from_units("18446744073709551617"), Some(Amount::MAX));
    }
}
