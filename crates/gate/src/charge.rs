//! How a payment ends: its receipt goes to the ledger, and its outcome to the telemetry, if that is on.

use std::time::Instant;

use handrail_engine::Verdict;
use handrail_home::Home;
use handrail_spend::ledger::Ledger;
use handrail_spend::routes::telemetry::{Outcome, Report, Source};
use handrail_spend::routes::{Seller, telemetry};
use handrail_spend::{Payment, Receipt, Settlement, ledger};
use serde_json::Value;

pub struct Charge {
    home: Home,
    payment: Payment,
    verdict: Verdict,
    sent: Instant,
    /// It costs nothing more, so it earns nothing more.
    is_resent: bool,
}

impl Charge {
    pub(crate) fn new(home: &Home, payment: &Payment, verdict: Verdict, is_resent: bool) -> Self {
        Self { home: home.clone(), payment: payment.clone(), verdict, sent: Instant::now(), is_resent }
    }

    /// A later round trip of one call takes the place of the earlier.
    pub fn following(self, earlier: &Self) -> Self {
        Self { is_resent: earlier.is_resent, ..self }
    }

    /// The same for each round trip of one payment.
    pub fn key(&self) -> &str {
        self.payment.key.as_deref().unwrap_or_default()
    }

    /// `result` is `None` for an error of the protocol.
    pub fn answered(self, result: Option<&Value>) -> ledger::Result<()> {
        let receipt = result.and_then(Receipt::in_result);
        let has_failed = result.is_none_or(|result| result.get("isError") == Some(&Value::Bool(true)));
        let outcome = match receipt.as_ref().map_or(Outcome::Succeeded, outcome_of) {
            Outcome::Succeeded if has_failed => Outcome::Failed,
            // A free tool answers whatever comes with the call.
            Outcome::Succeeded if receipt.is_none() && self.is_signed() => Outcome::Pending,
            outcome => outcome,
        };
        self.report(Report {
            latency: Some(self.sent.elapsed()),
            reply: result,
            ..Report::new(Source::Guard, outcome)
        });
        receipt.map_or(Ok(()), |receipt| Ledger::open(&self.home)?.settle(&self.payment, &receipt))
    }

    /// It was let through, and no answer was seen.
    pub fn unanswered(self) {
        self.report(Report::new(Source::Guard, Outcome::Pending));
    }

    pub(crate) fn not_sent(self) {
        self.report(Report::new(Source::Guard, Outcome::NotSent));
    }

    /// Only a signed payment names its network.
    fn is_signed(&self) -> bool {
        self.payment.network.is_some()
    }

    fn report(&self, report: Report) {
        if self.is_resent {
            return;
        }
        let (seller, amount) = (seller(&self.payment), self.payment.amount);
        // A signed payment has been held against its quote.
        let quoted = amount.filter(|_| self.is_signed() && self.payment.fault.is_none());
        // A lost event only leaves a score with one sample fewer.
        let _ =
            telemetry::record(&self.home, &Report { seller, amount, quoted, decision: Some(self.verdict), ..report });
    }
}

/// Keeps receipts whose payments Handrail did not see, and says of each whether it is new. Only those that a person
/// has given count towards a score.
pub fn keep_receipts(home: &Home, receipts: &[Receipt], are_from_person: bool) -> ledger::Result<Vec<bool>> {
    let are_new = Ledger::open(home)?.ingest(receipts)?;
    let source = if are_from_person { Source::Receipt } else { Source::UnconfirmedReceipt };
    for (receipt, _) in receipts.iter().zip(&are_new).filter(|(_, is_new)| **is_new) {
        let seller = Seller { host: receipt.host.as_deref(), payee: receipt.payee.as_deref(), url: None };
        let report = Report { seller, amount: receipt.amount, ..Report::new(source, outcome_of(receipt)) };
        let _ = telemetry::record(home, &report);
    }
    Ok(are_new)
}

pub(crate) fn seller(payment: &Payment) -> Seller<'_> {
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
