//! The server is its own guard: what it reads and stages meets the same rules as a direct read or edit would.

use std::time::Duration;

use handrail_analysis::{Action, FileEdit, Operation};
use handrail_engine::judging::Pending;
use handrail_engine::{Verdict, message};
use handrail_gate::{Call, Canceller, Decided, Entrance, Gate, Options, Ruling};
use handrail_home::places;

use crate::tools::{Caller, Error, Result};
use crate::{Staging, Target};

/// Each of these gives the nudge, if there is one.
pub fn check_read(caller: &Caller, target: &Target) -> Result<Option<String>> {
    let (decided, wait) = decide(caller, Operation::Read { path: places::text(&target.real()) });
    settle(decided.record().rule(), wait)
}

/// The person sees the rules that ask beside the diff, and their Accept is the answer. A team's rule asks its owner now.
pub fn check_edit(caller: &Caller, target: &Target, staging: &mut Staging) -> Result<Option<String>> {
    let (path, content) = (places::text(&target.real()), Some(staging.candidate.clone()));
    let (mut decided, wait) = decide(caller, Operation::Edit(FileEdit { path, content, ..FileEdit::default() }));
    decided.await_judge(&Canceller::default());
    // A later nudge would miss the snapshot, so those rules are waited for too, unless the edit is refused anyway.
    if decided.decision.verdict != Verdict::Stop && decided.decision.errors.is_empty() && !decided.decision.dry_run {
        decided.judge_now(Pending::can_nudge);
    }
    let recorded = decided.record();
    staging.findings.clone_from(&recorded.decision.findings);
    match recorded.rule() {
        Ruling::Ask(ask) if ask.anyone_may_answer() => {
            staging.ask = Some(ask.id.clone());
            Ok(message::nudge(&ask.decision))
        }
        ruling => settle(ruling, wait),
    }
}

/// Also gives how long an ask may wait.
fn decide(caller: &Caller, operation: Operation) -> (Decided, Duration) {
    let root = &caller.here.root;
    let mut gate = Gate::new(root.home.clone(), Options { entrance: Entrance::Review, ..Options::default() });
    let folder = Some(places::text(&root.path));
    let action = Action { operation, cwd: folder.clone() };
    let call = Call { agent: caller.agent.to_owned(), started_in: folder, action, options: serde_json::Value::Null };
    (gate.decide(call), gate.config().ask_wait_for(caller.agent))
}

fn settle(ruling: Ruling, wait: Duration) -> Result<Option<String>> {
    ruling.settle(wait).map(|passed| passed.nudge()).map_err(|refused| Error::Blocked(refused.message().to_owned()))
}
