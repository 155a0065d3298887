//! With no wait, the ask of a guarded MCP call goes to the agent's own prompt.
//!
//! Only the hook can raise that prompt, and only the guard can let the call through. So the hook leaves a note under
//! the agent's id for the call, and the agent sends the call on only once its prompt has been answered with a yes.

use handrail_analysis::Operation;
use handrail_base::{Ignore, digest};
use handrail_engine::{Finding, Outcome, Verdict, message};
use handrail_home::{Home, notes};
use serde_json::json;

use crate::{Call, Canceller, Check, Gate, Whereabouts};

/// A question for the agent's prompt, about a call that its guard will see next.
pub struct Prompted {
    pub question: String,
    home: Home,
    key: String,
    /// The check's id, and then each rule that the question names, a line each.
    note: String,
}

impl Prompted {
    /// Call this only once the agent has been given the question.
    pub fn tell_guard(self) {
        notes::leave(&self.home, &self.key, &self.note).ignore("without the note, the guard refuses the call");
    }
}

impl Gate {
    /// `None`, with nothing journaled, if the call is for the guard to settle alone.
    pub fn prompt_before_guard(&mut self, call: Call, call_id: &str, agent_can_prompt: bool) -> Option<Prompted> {
        let mut decided = self.decide(call);
        let key = decided.note_key(call_id)?;
        // An earlier call with this id left its note if its prompt was declined.
        notes::take(self.home(), &key);
        // Only the guard can look a record up, and a write that is only previewed needs no answer.
        if !agent_can_prompt || decided.decision.dry_run || !decided.decision.lookups.is_empty() {
            return None;
        }
        decided.await_judge(&Canceller::default());
        // The guard has the rest judged.
        decided.check.decision.pending.clear();
        let needs_answer = decided.decision.verdict == Verdict::Ask && !decided.is_granted();
        if !needs_answer || !decided.anyone_may_answer() || decided.standing.away {
            return None;
        }
        let recorded = decided.record();
        let lines: Vec<_> =
            [recorded.id.clone()].into_iter().chain(recorded.decision.deciding().map(rule_line)).collect();
        let (question, note) = (message::question(&recorded.decision), lines.join("\n"));
        recorded.abandon(Outcome::HandedToAgent);
        Some(Prompted { question, home: self.home().clone(), key, note })
    }
}

impl Check {
    fn is_granted(&self) -> bool {
        let Whereabouts { project, stays_inside } = &self.whereabouts;
        *stays_inside && self.standing.grants_for(self.decision.deciding(), project, &self.digest()).is_some()
    }

    /// Uses up the hook's note about this call, and gives the hook's check if its question named every rule that asks.
    pub fn take_prompted(&self, call_id: &str) -> Option<String> {
        let note = notes::take(self.home(), &self.note_key(call_id)?)?;
        let (check, rules) = note.split_once('\n')?;
        let was_named = |finding| rules.lines().any(|line| line == rule_line(finding));
        self.decision.deciding().all(was_named).then(|| check.to_owned())
    }

    /// Without the folder, in which the hook and the guard may differ and on which the server does not depend.
    fn note_key(&self, call_id: &str) -> Option<String> {
        let Operation::Tool { app, tool, arguments, .. } = &self.call.action.operation else { return None };
        Some(digest::of_json(json!(["prompted", self.call.agent, call_id, app, tool, arguments])))
    }
}

fn rule_line(finding: &Finding) -> String {
    json!([finding.source, finding.map, finding.rule]).to_string()
}
