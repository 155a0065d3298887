//! Decides about a payment from the settings and the ledger. Whatever cannot be read is a stop.

use handrail_engine::map::Response;
use handrail_engine::payment::Spending;
use handrail_engine::{Finding, Verdict};
use handrail_home::Home;
use handrail_home::config::Config;
use serde::Serialize;

use crate::ledger::{Buyer, Ledger, Standing};
use crate::{Amount, Payee, Payment, Settings, Used, ledger, line};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "SpendAssessment"))]
pub struct Assessment {
    pub verdict: Verdict,
    /// The line that decided, such as `max-daily`.
    pub rule: &'static str,
    pub reason: String,
    /// Before this payment. `None` if that cannot be read.
    pub left_today: Option<Amount>,
    /// The ledger already has this very payment.
    #[serde(skip)]
    pub is_repeat: bool,
    #[serde(skip)]
    is_trial: bool,
}

/// The decision for a payment that nobody has made. Nothing is reserved.
pub fn would_pay(home: &Home, amount: Amount, payee: &Payee, score: Option<u8>) -> Assessment {
    assess(home, &Payment { amount: Some(amount), payee: payee.clone(), ..Payment::default() }, score)
}

/// Nothing is reserved.
pub fn assess(home: &Home, payment: &Payment, score: Option<u8>) -> Assessment {
    with_settings(home, |settings| {
        let standing = Ledger::existing(home)?.map(|mut ledger| ledger.standing(payment)).transpose()?;
        Ok(decide(settings, payment, score, standing.unwrap_or_default()))
    })
}

/// Decides, and in the same transaction reserves the amount if the verdict is `acceptable` or milder.
pub fn reserve(home: &Home, payment: &Payment, score: Option<u8>, buyer: &Buyer, acceptable: Verdict) -> Assessment {
    with_settings(home, |settings| {
        let mut ledger = Ledger::open(home)?;
        let (today, standing) = ledger.begin(payment)?;
        let assessment = decide(settings, payment, score, standing);
        if assessment.verdict <= acceptable.min(Verdict::Ask) {
            today.add(payment, buyer, assessment.is_trial)?;
        }
        today.commit().map(|()| assessment)
    })
}

fn with_settings(home: &Home, work: impl FnOnce(&Settings) -> ledger::Result<Assessment>) -> Assessment {
    let settings = Config::load_for_check(home).map(|(config, _)| config.spend).map_err(|fault| fault.to_string());
    match settings.and_then(|settings| settings.fault.clone().map_or(Ok(settings), Err)) {
        Ok(settings) => work(&settings).unwrap_or_else(|fault| stop("ledger", format!("Nothing is paid: {fault}."))),
        Err(fault) => stop("settings", format!("Nothing is paid until the settings are mended: {fault}")),
    }
}

fn stop(rule: &'static str, reason: String) -> Assessment {
    Assessment { verdict: Verdict::Stop, rule, reason, left_today: None, is_repeat: false, is_trial: false }
}

fn decide(settings: &Settings, payment: &Payment, score: Option<u8>, standing: Standing) -> Assessment {
    // What has no value in USDC still counts as something, so that a spent budget stops it.
    let amount = payment.amount.unwrap_or(Amount::from_micros(1));
    let used = if standing.is_repeat { Used::default() } else { standing.used };
    let line = line(settings, amount, &payment.payee, score, used);
    let (verdict, (rule, reason)) = match (&payment.fault, &payment.doubt, line.verdict()) {
        (Some(fault), ..) => (Verdict::Stop, ("bad-payment", format!("The payment is refused: {fault}."))),
        (_, Some(doubt), Verdict::Allow | Verdict::Ask) => {
            (Verdict::Ask, ("unknown-payment", format!("The payment cannot be checked: {doubt}.")))
        }
        (.., verdict) => match line.explained(settings, amount) {
            (rule @ ("max-daily" | "max-per-request"), _) if payment.amount.is_none() => {
                (verdict, (rule, "The limits leave nothing to pay with.".to_owned()))
            }
            explained => (verdict, explained),
        },
    };
    let left_today = Some(settings.max_daily.saturating_sub(standing.used.total));
    Assessment { verdict, rule, reason, left_today, is_repeat: standing.is_repeat, is_trial: line.is_trial() }
}

impl Assessment {
    /// `None` for a payment that is allowed.
    pub fn finding(&self) -> Option<Finding> {
        let response = if self.verdict == Verdict::Stop { Response::Stop } else { Response::Ask };
        let fix = match self.rule {
            "bad-payment" => Some("Call again without a payment, and sign exactly what is then quoted."),
            "max-daily" => {
                Some("Wait for the next day, which starts at 00:00 UTC, or ask the user to raise the limit.")
            }
            "max-per-request" | "denied" | "bad-score" => Some("Use another service, or ask the user about [spend]."),
            _ => None,
        };
        self.verdict.holds().then(|| Finding::spend_line(self.rule, response, self.reason.clone(), fix.map(Into::into)))
    }

    pub fn spending(&self, payment: &Payment, score: Option<u8>) -> Spending {
        let left_today = self.left_today.map(String::from);
        Spending { amount: payment.amount_in_words(), payee: payment.payee.to_string(), left_today, score }
    }
}
