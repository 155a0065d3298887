//! The payment in an action, from its decision to its end.
//!
//! A call that passes has had its payment reserved. A reservation whose call does not pass is taken back when the check
//! is dropped.

use std::io;
use std::time::Instant;

use handrail_analysis::{Action, Operation, Parsed};
use handrail_base::Ignore;
use handrail_engine::{Decision, Finding, Verdict};
use handrail_home::Home;
use handrail_home::config::spend::Settings;
use handrail_x402::requests::{Assessed, Buyer, Ending, Request};
use handrail_x402::{Assessment, Payment, Receipt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Call, Check, Passed, services};

const SIGNED: &str = "x402/payment";
const CONTINUES: &str = "continues-payment";
const ONLY_FOR_SCORES: &str = "with no receipt to keep, only the seller's score loses a sample";

impl Call {
    /// The `options` of a call that carries a signed payment.
    pub fn options_paying(payment: &Payment) -> Value {
        json!({SIGNED: payment})
    }

    /// The `options` of a later round trip of a wallet's call, whose payment has this key.
    pub fn options_continuing(key: &str) -> Value {
        json!({CONTINUES: key})
    }
}

pub(crate) struct Paying {
    home: Home,
    payment: Payment,
    score: Option<u8>,
    is_repeat: bool,
    verdict: Verdict,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// It has only been decided, and may never be made.
    Decided,
    /// An agent is really trying to make it.
    Wanted,
    Reserved,
    Passed,
}

impl Paying {
    pub(crate) fn find(home: &Home, settings: &Settings, action: &Action, options: Option<&Value>) -> Option<Self> {
        let option = |name| options?.get(name);
        let payment = match &action.operation {
            Operation::Payment { host, amount } => Payment::typed(host, amount),
            Operation::Tool { app, tool, arguments, .. } => {
                match (option(SIGNED), Payment::by_wallet(settings, app, tool, arguments)) {
                    (None, None) => return None,
                    (Some(_), Some(_)) => Payment::faulty("it is signed for a wallet's tool, which pays as well"),
                    (Some(signed), None) => {
                        Payment::deserialize(signed).unwrap_or_else(|fault| Payment::faulty(fault.to_string()))
                    }
                    (None, Some(payment)) => {
                        Payment { key: option(CONTINUES).and_then(Value::as_str).map(String::from), ..payment }
                    }
                }
            }
            _ => return None,
        };
        let (home, verdict, stage) = (home.clone(), Verdict::Allow, Stage::Decided);
        Some(Self { home, payment, score: None, is_repeat: false, verdict, stage })
    }

    /// Lets the rules that name payments see one that comes with a tool call.
    pub(crate) fn add_to(&self, parsed: &mut Parsed) {
        let (payee, amount) = (&self.payment.payee, self.payment.amount.map_or("unknown".into(), String::from));
        if parsed.call.is_some() {
            let host = [&payee.host, &payee.claimed_host, &payee.address].into_iter().flatten().next();
            parsed.add_payment(host.cloned().unwrap_or_default(), amount, payee.address.clone());
        }
    }

    /// Adds what the spend limits say to the decision.
    pub(crate) fn assess(&mut self, decision: &mut Decision) {
        let assessed = self.ask_ledger(Request::Assess(self.payment.clone()));
        self.score = assessed.score;
        self.payment.doubt.clone_from(&assessed.doubt);
        self.add_to_decision(&assessed, decision);
    }

    fn add_to_decision(&mut self, Assessed { assessment, is_repeat, .. }: &Assessed, decision: &mut Decision) {
        self.is_repeat = *is_repeat;
        decision.set_payment(assessment.spending(&self.payment, self.score), assessment.finding());
    }

    /// A payment with no nonce is known by its check.
    pub(crate) fn of_check(mut self, check: &str) -> Self {
        self.payment.key.get_or_insert_with(|| check.to_owned());
        self
    }

    /// What an approval is bound to. A buyer signs its retry with a new nonce, so that is left out.
    pub(crate) fn terms(&self) -> Value {
        json!(Payment { key: None, ..self.payment.clone() })
    }

    /// A ledger that does not answer stops the payment.
    fn ask_ledger(&self, request: Request) -> Assessed {
        let answer = services::ledger(&self.home, request)
            .and_then(|answer| answer.ok_or_else(|| io::Error::other("the spend ledger gave no answer")));
        answer.unwrap_or_else(|error| Assessed::stop(&self.payment, "ledger", format!("Nothing is paid: {error}.")))
    }

    fn reserve(&mut self, check: &str, call: &Call, acceptable: Verdict) -> Assessed {
        let (server, tool) = match &call.action.operation {
            Operation::Tool { app, tool, .. } => (app.clone(), tool.clone()),
            _ => Default::default(),
        };
        let buyer = Buyer { agent: call.agent.clone(), server, tool, check: check.to_owned() };
        let (payment, score) = (self.payment.clone(), self.score);
        let assessed = self.ask_ledger(Request::Reserve { payment, score, buyer, acceptable });
        if assessed.assessment.verdict <= acceptable {
            self.stage = Stage::Reserved;
        }
        assessed
    }

    pub(crate) fn withdraw(&mut self) {
        let stage = std::mem::replace(&mut self.stage, Stage::Decided);
        if matches!(stage, Stage::Reserved | Stage::Passed) {
            services::ledger(&self.home, Request::Release(self.payment.clone()))
                .ignore("the amount stays reserved, which is the safe side");
        }
        if stage != Stage::Decided {
            self.charge().end(Ending::NotSent).ignore(ONLY_FOR_SCORES);
        }
    }

    fn charge(&self) -> Charge {
        let (home, payment) = (self.home.clone(), self.payment.clone());
        Charge { home, payment, verdict: self.verdict, sent: Instant::now(), is_resent: self.is_repeat }
    }
}

impl Drop for Paying {
    fn drop(&mut self) {
        if self.stage != Stage::Passed {
            self.withdraw();
        }
    }
}

impl Check {
    /// Whether it makes a payment that the ledger does not have.
    pub fn pays_anew(&self) -> bool {
        self.paying.as_ref().is_some_and(|paying| !paying.is_repeat)
    }

    pub fn carries_payment(&self) -> bool {
        self.call.options.get(SIGNED).is_some()
    }

    /// Reserves an allowed payment before the decision is journaled. Others may have spent since it was decided, and
    /// then the decision changes.
    pub(crate) fn reserve_if_allowed(&mut self) {
        let Self { paying: Some(paying), decision, id, call, context, .. } = self else { return };
        if context.options.entrance.sends_calls() {
            paying.stage = Stage::Wanted;
            if !decision.verdict.blocks() && decision.errors.is_empty() && !decision.dry_run {
                let assessed = paying.reserve(id, call, Verdict::Allow);
                paying.add_to_decision(&assessed, decision);
            }
        }
        paying.verdict = decision.verdict;
        decision.show_payment();
    }

    /// Reserves the payment of a call that is about to be sent, unless that is done.
    pub(crate) fn reserve_to_send(&mut self) -> Result<(), Assessment> {
        let Self { paying: Some(paying), decision, id, call, .. } = self else { return Ok(()) };
        if paying.stage != Stage::Reserved {
            // Approving another rule's ask does not approve going past a spend limit.
            let was_asked = decision.findings.iter().any(Finding::is_spend_line);
            let acceptable = if was_asked { Verdict::Ask } else { Verdict::Allow };
            let assessment = paying.reserve(id, call, acceptable).assessment;
            if assessment.verdict > acceptable {
                return Err(assessment);
            }
        }
        paying.stage = Stage::Passed;
        Ok(())
    }
}

impl Passed {
    /// For following the call's payment to its end.
    pub fn charge(&self) -> Option<Charge> {
        self.paying.as_ref().map(Paying::charge)
    }
}

/// A payment that has been sent.
pub struct Charge {
    home: Home,
    payment: Payment,
    verdict: Verdict,
    sent: Instant,
    /// The ledger already had it, so it costs nothing more.
    is_resent: bool,
}

impl Charge {
    /// A later round trip of one call takes the place of the earlier.
    pub fn following(self, earlier: &Self) -> Self {
        Self { is_resent: earlier.is_resent, ..self }
    }

    /// The same for each round trip of one payment.
    pub fn key(&self) -> &str {
        self.payment.key.as_deref().unwrap_or_default()
    }

    /// `result` is `None` for an error of the protocol.
    pub fn answered(self, result: Option<&Value>) -> io::Result<()> {
        let latency = self.sent.elapsed();
        self.end(Ending::Answered { result: result.cloned(), latency })
    }

    /// It was let through, and no answer was seen.
    pub fn unanswered(self) {
        self.end(Ending::Unanswered).ignore(ONLY_FOR_SCORES);
    }

    fn end(self, ending: Ending) -> io::Result<()> {
        let Self { home, payment, verdict, is_resent, .. } = self;
        services::ledger(&home, Request::End { payment, verdict, is_resent, ending }).map(drop)
    }
}

/// Keeps a receipt that a server passed on, for a payment that Handrail did not see.
pub fn keep_receipt(home: &Home, receipt: Receipt) -> io::Result<()> {
    services::ledger(home, Request::Keep(receipt)).map(drop)
}
