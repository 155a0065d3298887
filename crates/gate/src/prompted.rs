//! With no wait, the ask of a guarded MCP call goes to the agent's own prompt.
//!
//! Only the hook can raise that prompt, and only the guard can let the call through. So the hook leaves a note under
//! the agent's id for the call, and the agent sends the call on only once its prompt has been answered with a yes.

use handrail_analysis::Operation;
use handrail_base::digest;
use handrail_engine::{Finding, Outcome, Verdict, message};
use handrail_home::{Home, notes};
use serde_json::json;

use crate::{Call, Checked, Gate};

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
        // Without the note the guard refuses the call.
        let _ = notes::leave(&self.home, &self.key, &self.note);
    }
}

impl Gate {
    /// `None`, with nothing journaled, if the call is for the guard to settle alone.
    pub fn prompt_before_guard(&mut self, call: Call, call_id: &str, agent_can_prompt: bool) -> Option<Prompted> {
        let mut checked = self.decide(call);
        let key = checked.note_key(call_id)?;
        // An earlier call with this id left its note if its prompt was declined.
        notes::take(&self.home, &key);
        // Only the guard can look a record up, and a write that is only previewed needs no answer.
        let is_for_guard = checked.decision.dry_run || !checked.decision.lookups.is_empty();
        if !is_for_guard && agent_can_prompt {
            checked.await_judge(|| true);
        }
        // The guard has the rest judged.
        checked.decision.pending.clear();
        let needs_answer = checked.decision.verdict == Verdict::Ask && checked.grants().is_none() && !is_for_guard;
        if !(needs_answer && agent_can_prompt && checked.anyone_may_answer() && !checked.standing.away) {
            return None;
        }
        self.write_down(&mut checked);
        checked.record(&Outcome::HandedToAgent);
        let lines: Vec<_> = [checked.id].into_iter().chain(checked.decision.deciding().map(rule_line)).collect();
        let (question, note) = (message::question(&checked.decision), lines.join("\n"));
        Some(Prompted { question, home: self.home.clone(), key, note })
    }
}

impl Checked {
    /// Uses up the hook's note about this call, and gives the hook's check if its question named every rule that asks.
    pub fn take_prompted(&self, call_id: &str) -> Option<String> {
        let note = notes::take(&self.home, &self.note_key(call_id)?)?;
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
