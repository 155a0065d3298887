//! Decides about a payment from the settings and the ledger. Whatever cannot be read is a stop.

use handrail_engine::Verdict;
use handrail_home::Home;
use handrail_home::config::Config;
use handrail_x402::requests::{Assessed, Buyer};

use crate::ledger::{Ledger, Usage};
use crate::{Amount, Assessment, Payee, Payment, Settings, Used, ledger, line};

/// The decision for a payment that nobody has made. Nothing is reserved.
pub fn would_pay(home: &Home, amount: Amount, payee: &Payee, score: Option<u8>) -> Assessment {
    assess(home, &Payment { amount: Some(amount), payee: payee.clone(), ..Payment::default() }, score).assessment
}

/// Nothing is reserved.
pub fn assess(home: &Home, payment: &Payment, score: Option<u8>) -> Assessed {
    with_settings(home, payment, |settings| {
        let usage = Ledger::existing(home)?.map(|mut ledger| ledger.usage(payment)).transpose()?;
        Ok(decide(settings, payment, score, usage.unwrap_or_default()).0)
    })
}

/// Decides, and in the same transaction reserves the amount if the verdict is `acceptable` or milder.
pub fn reserve(home: &Home, payment: &Payment, score: Option<u8>, buyer: &Buyer, acceptable: Verdict) -> Assessed {
    with_settings(home, payment, |settings| {
        let mut ledger = Ledger::open(home)?;
        let (today, usage) = ledger.begin(payment)?;
        let (assessed, is_trial) = decide(settings, payment, score, usage);
        if assessed.assessment.verdict <= acceptable.min(Verdict::Ask) {
            today.add(payment, buyer, is_trial)?;
        }
        today.commit().map(|()| assessed)
    })
}

fn with_settings(home: &Home, payment: &Payment, work: impl FnOnce(&Settings) -> ledger::Result<Assessed>) -> Assessed {
    let stop = |rule, reason| Assessed::stop(payment, rule, reason);
    let settings = Config::load_for_check(home).map(|(config, _)| config.spend).map_err(|fault| fault.to_string());
    match settings.and_then(|settings| settings.fault.clone().map_or(Ok(settings), Err)) {
        Ok(settings) => work(&settings).unwrap_or_else(|fault| stop("ledger", format!("Nothing is paid: {fault}."))),
        Err(fault) => stop("settings", format!("Nothing is paid until the settings are fixed: {fault}")),
    }
}

/// Also tells whether the payment is a trial of a new payee.
fn decide(settings: &Settings, payment: &Payment, score: Option<u8>, usage: Usage) -> (Assessed, bool) {
    // What has no value in USDC still counts as something, so that a spent budget stops it.
    let amount = payment.amount.unwrap_or(Amount::from_micros(1));
    let used = if usage.is_repeat { Used::default() } else { usage.used };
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
    let left_today = Some(settings.max_daily.saturating_sub(usage.used.total));
    let assessment = Assessment { verdict, rule: rule.to_owned(), reason, left_today };
    (Assessed { assessment, score, doubt: payment.doubt.clone(), is_repeat: usage.is_repeat }, line.is_trial())
}
