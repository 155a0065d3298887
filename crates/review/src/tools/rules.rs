//! The server is its own guard: what it reads and stages meets the same rules as a direct read or edit would.

use handrail_analysis::lookup::Known;
use handrail_analysis::{Action, FileEdit, Operation};
use handrail_engine::judging::Pending;
use handrail_engine::{Verdict, message};
use handrail_gate::{Asking, Call, Checked, Gate, Ruling};
use handrail_home::facts;

use crate::tools::{Caller, Error, Result};
use crate::{Staging, Target};

/// Each of these gives the nudge, if there is one.
pub fn check_read(caller: &Caller, target: &Target) -> Result<Option<String>> {
    let (mut gate, mut checked) = decide(caller, Operation::Read { path: facts::text(&target.real()) });
    gate.write_down(&mut checked);
    carry_out(&mut gate, &checked, checked.ruling())
}

/// The person sees the rules that ask beside the diff, and their Accept is the answer. A team's rule asks its owner now.
pub fn check_edit(caller: &Caller, target: &Target, staging: &mut Staging) -> Result<Option<String>> {
    let (path, content) = (facts::text(&target.real()), Some(staging.candidate.clone()));
    let (mut gate, mut checked) = decide(caller, Operation::Edit(FileEdit { path, content, ..FileEdit::default() }));
    checked.await_judge(|| true);
    judge_nudges(&mut gate, &mut checked);
    gate.write_down(&mut checked);
    staging.findings.clone_from(&checked.decision.findings);
    match checked.ruling() {
        Ruling::Ask if checked.anyone_may_answer() => {
            staging.ask = Some(checked.id);
            Ok(message::nudge(&checked.decision))
        }
        ruling => carry_out(&mut gate, &checked, ruling),
    }
}

/// A later verdict would miss the snapshot, so these are waited for, unless the edit is refused anyway.
fn judge_nudges(gate: &mut Gate, Checked { call, decision, whereabouts, home, .. }: &mut Checked) {
    if decision.verdict != Verdict::Stop
        && decision.errors.is_empty()
        && !decision.dry_run
        && let Some(brief) = gate.rules().brief(&call.action, call.started_in.as_deref(), decision, whereabouts)
    {
        brief.judge(home, decision, Pending::can_nudge);
    }
}

fn decide(caller: &Caller, operation: Operation) -> (Gate, Checked) {
    let root = &caller.here.root;
    let (mut gate, folder) = (Gate::new(root.home.clone()), Some(facts::text(&root.path)));
    gate.rules().is_reviewing = true;
    let action = Action { operation, cwd: folder.clone() };
    let call = Call { agent: caller.agent.to_owned(), started_in: folder, action, options: serde_json::Value::Null };
    let checked = gate.decide_knowing(call, Known::default());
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
