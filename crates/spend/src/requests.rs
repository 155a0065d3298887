//! Answers the gate's requests. A payment's receipt goes to the ledger, and its outcome to the telemetry, if that is on.

use handrail_base::Ignore;
use handrail_engine::Verdict;
use handrail_home::Home;
use handrail_x402::requests::{Assessed, Ending, Request};
use serde_json::Value;

use crate::assess::{assess, reserve};
use crate::ledger::{Ledger, Result};
use crate::routes::telemetry::{
    Outcome, Report, Source, {self},
};
use crate::routes::{
    Seller, {self},
};
use crate::{Payment, Receipt, Settlement};

const ONLY_A_SAMPLE: &str = "a lost event only leaves a score with one sample fewer";

/// For `handrail_gate::services::Services::ledger`.
pub fn answer(home: &Home, request: Request) -> std::io::Result<Option<Assessed>> {
    let done = match request {
        Request::Assess(mut payment) => {
            let score = routes::score(home, seller(&payment)).unwrap_or_else(|error| {
                payment.doubt.get_or_insert(format!("the payee's score cannot be read ({error})"));
                None
            });
            return Ok(Some(Assessed { score, ..assess(home, &payment, score) }));
        }
        Request::Reserve { payment, score, buyer, acceptable } => {
            return Ok(Some(reserve(home, &payment, score, &buyer, acceptable)));
        }
        Request::Release(payment) => Ledger::open(home).and_then(|mut ledger| ledger.release(&payment)).map(drop),
        Request::End { payment, verdict, is_resent, ending } => end(home, &payment, verdict, is_resent, &ending),
        Request::Keep(receipt) => keep_receipts(home, &[receipt], false).map(drop),
    };
    done.map(|()| None).map_err(std::io::Error::other)
}

fn end(home: &Home, payment: &Payment, verdict: Verdict, is_resent: bool, ending: &Ending) -> Result<()> {
    // Only a signed payment names its network.
    let is_signed = payment.network.is_some();
    let (report, receipt) = match ending {
        Ending::NotSent => (Report::new(Source::Guard, Outcome::NotSent), None),
        Ending::Unanswered => (Report::new(Source::Guard, Outcome::Pending), None),
        Ending::Answered { result, latency } => {
            let reply = result.as_ref();
            let receipt = reply.and_then(Receipt::in_result);
            let has_failed = reply.is_none_or(|result| result.get("isError") == Some(&Value::Bool(true)));
            let outcome = match receipt.as_ref().map_or(Outcome::Succeeded, outcome_of) {
                Outcome::Succeeded if has_failed => Outcome::Failed,
                // A free tool answers whatever comes with the call.
                Outcome::Succeeded if receipt.is_none() && is_signed => Outcome::Pending,
                outcome => outcome,
            };
            (Report { latency: Some(*latency), reply, ..Report::new(Source::Guard, outcome) }, receipt)
        }
    };
    if !is_resent {
        // A signed payment has been compared with its quote.
        let quoted = payment.amount.filter(|_| is_signed && payment.fault.is_none());
        let report =
            Report { seller: seller(payment), amount: payment.amount, quoted, decision: Some(verdict), ..report };
        telemetry::record(home, &report).ignore(ONLY_A_SAMPLE);
    }
    receipt.map_or(Ok(()), |receipt| Ledger::open(home)?.settle(payment, &receipt))
}

/// Keeps receipts whose payments Handrail did not see, and says of each whether it is new. Only those that a person
/// has given count towards a score.
pub fn keep_receipts(home: &Home, receipts: &[Receipt], are_from_person: bool) -> Result<Vec<bool>> {
    let are_new = Ledger::open(home)?.ingest(receipts)?;
    let source = if are_from_person { Source::Receipt } else { Source::UnconfirmedReceipt };
    for (receipt, _) in receipts.iter().zip(&are_new).filter(|(_, is_new)| **is_new) {
        let seller = Seller { host: receipt.host.as_deref(), payee: receipt.payee.as_deref(), url: None };
        let report = Report { seller, amount: receipt.amount, ..Report::new(source, outcome_of(receipt)) };
        telemetry::record(home, &report).ignore(ONLY_A_SAMPLE);
    }
    Ok(are_new)
}

fn seller(payment: &Payment) -> Seller<'_> {
    let Payment { payee, resource, .. } = payment;
    Seller { host: payee.host.as_deref(), payee: payee.address.as_deref(), url: resource.as_deref() }
}

fn outcome_of(receipt: &Receipt) -> Outcome {
    match receipt.state {
        Settlement::Settled => Outcome::Succeeded,
        Settlement::Pending => Outcome::Pending,
        Settlement::Failed => Outcome::Failed,
    }
}
