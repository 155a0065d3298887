//! The server is its own guard: what it reads and stages meets the same rules as a direct read or edit would.

use handrail_engine::{Action, FileEdit, Operation, message};
use handrail_gate::{Asking, Call, Checked, Gate, OnError, Ruling};
use handrail_review::{Staging, Target};
use handrail_store::facts;

use crate::{Caller, Error, Result};

/// Each of these gives the nudge, if there is one.
pub fn check_read(caller: &Caller, target: &Target) -> Result<Option<String>> {
    let (mut gate, checked) = check(caller, Operation::Read { path: facts::text(&target.real()) });
    carry_out(&mut gate, &checked, checked.ruling(OnError::Block))
}

/// The person sees the rules that ask beside the diff, and their Accept is the answer. A team's rule asks its owner now.
pub fn check_edit(caller: &Caller, target: &Target, staging: &mut Staging) -> Result<Option<String>> {
    let (path, content) = (facts::text(&target.real()), Some(staging.candidate.clone()));
    let (mut gate, checked) = check(caller, Operation::Edit(FileEdit { path, content, ..FileEdit::default() }));
    staging.findings.clone_from(&checked.decision.findings);
    match checked.ruling(OnError::Block) {
        Ruling::Ask if checked.anyone_may_answer() => {
            staging.ask = Some(checked.id);
            Ok(message::nudge(&checked.decision))
        }
        ruling => carry_out(&mut gate, &checked, ruling),
    }
}

fn check(caller: &Caller, operation: Operation) -> (Gate, Checked) {
    let root = &caller.here.root;
    let (mut gate, folder) = (Gate::new(root.home.clone()), Some(facts::text(&root.path)));
    gate.rules().is_reviewing = true;
    let action = Action { operation, cwd: folder.clone() };
    let checked = gate.check(Call {
        agent: caller.agent.to_owned(),
        started_in: folder,
        action,
        options: serde_json::Value::Null,
    });
    (gate, checked)
}

fn carry_out(gate: &mut Gate, checked: &Checked, ruling: Ruling) -> Result<Option<String>> {
    match ruling {
        Ruling::Pass { nudge } => Ok(nudge),
        Ruling::Refuse(message) => Err(Error::Held(message)),
        Ruling::Ask => {
            let outcome = match checked.ask(gate.rules().config().ask_wait_for(&checked.call.agent), false) {
                Asking::Ended(outcome) => outcome,
                Asking::Waiting(waiting) => waiting.outcome(checked),
            };
            carry_out(gate, checked, checked.ruling_after(&outcome))
        }
    }
}
