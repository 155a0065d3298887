//! The payment in an action, from its decision to its reservation.
//!
//! Whatever gets a pass has been reserved. A reservation that gets none is taken back when its check is dropped.

mod checked;

use std::sync::{Mutex, MutexGuard, PoisonError};

use handrail_analysis::{Action, Operation, Parsed};
use handrail_engine::{Decision, Verdict};
use handrail_home::Home;
use handrail_spend::ledger::{Buyer, Ledger};
use handrail_spend::{Assessment, Payment, Settings};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Call, Charge, charge};

const SIGNED: &str = "x402/payment";
const CONTINUES: &str = "continues-payment";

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
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Nothing follows from it.
    Decided,
    /// An agent really wants it.
    Wanted,
    Reserved,
    Passed,
}

impl Paying {
    pub(crate) fn find(home: &Home, settings: &Settings, action: &Action, options: Option<&Value>) -> Option<Self> {
        let option = |name| options?.get(name);
        let mut payment = match &action.operation {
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
        let score = handrail_spend::routes::score(home, charge::seller(&payment)).unwrap_or_else(|fault| {
            payment.doubt.get_or_insert(format!("the payee's score cannot be read ({fault})"));
            None
        });
        let stage = Mutex::new(Stage::Decided);
        Some(Self { home: home.clone(), payment, score, is_repeat: false, verdict: Verdict::Allow, stage })
    }

    /// Lets the rules that name payments see one that comes with a tool call.
    pub(crate) fn add_to(&self, parsed: &mut Parsed) {
        let (payee, amount) = (&self.payment.payee, self.payment.amount.map_or("unknown".into(), String::from));
        if parsed.call.is_some() {
            let host = [&payee.host, &payee.claimed_host, &payee.address].into_iter().flatten().next();
            parsed.add_payment(host.cloned().unwrap_or_default(), amount, payee.address.clone());
        }
    }

    pub(crate) fn assess(&mut self, decision: &mut Decision) {
        self.take_in(&handrail_spend::assess(&self.home, &self.payment, self.score), decision);
    }

    fn take_in(&mut self, assessment: &Assessment, decision: &mut Decision) {
        self.is_repeat = assessment.is_repeat;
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

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reserve(&self, check: &str, call: &Call, acceptable: Verdict) -> Assessment {
        let (server, tool) = match &call.action.operation {
            Operation::Tool { app, tool, .. } => (app.as_str(), tool.as_str()),
            _ => ("", ""),
        };
        let buyer = Buyer { agent: &call.agent, server, tool, check };
        let assessment = handrail_spend::reserve(&self.home, &self.payment, self.score, &buyer, acceptable);
        if assessment.verdict <= acceptable {
            *self.stage() = Stage::Reserved;
        }
        assessment
    }

    fn withdraw(&self) {
        let stage = std::mem::replace(&mut *self.stage(), Stage::Decided);
        if matches!(stage, Stage::Reserved | Stage::Passed) {
            // If this fails the amount stays reserved, which is the safe side.
            let _ = Ledger::open(&self.home).and_then(|mut ledger| ledger.release(&self.payment));
        }
        if stage != Stage::Decided {
            self.charge().not_sent();
        }
    }

    fn charge(&self) -> Charge {
        Charge::new(&self.home, &self.payment, self.verdict, self.is_repeat)
    }
}

impl Drop for Paying {
    fn drop(&mut self) {
        if *self.stage() != Stage::Passed {
            self.withdraw();
        }
    }
}
