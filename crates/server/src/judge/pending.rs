//! The judged rules of a check that the server makes itself. Its caller has no later to hear in, so all are awaited.

use std::sync::Arc;

use handrail_analysis::Action;
use handrail_engine::Decision;
use handrail_engine::judging::{Opinion, Pending};
use handrail_llm::{Case, Deadline, Judgment};

use super::Judge;
use crate::app::App;
use crate::error::Result;
use crate::people::Caller;

pub async fn judge_pending(app: &App, caller: &Caller, action: &Action, decision: &mut Decision) -> Result<()> {
    let Some(judge) = app.judge.as_ref().filter(|_| !decision.pending.is_empty()) else { return Ok(()) };
    let (action, mut asked) = (Arc::new(action.clone()), Vec::new());
    let deadline = Deadline::after(judge.timeout());
    // If the caller's questions run out, the rules that could block the action have had them first.
    decision.pending.sort_by_key(|pending| !pending.can_block());
    for pending in std::mem::take(&mut decision.pending) {
        if let Err(error) = judge.limit_for(caller).spend(&app.db).await {
            error.retry_after().ok_or(error)?;
            decision.hear(pending, Opinion::Failed { cause: judge.over_limit() });
            continue;
        }
        let (judge, action, workspace) = (Arc::clone(judge), Arc::clone(&action), caller.workspace.id.clone());
        asked.push(tokio::spawn(async move {
            let asking = Arc::clone(&judge);
            judge.lane.run(move || Ok((asking.opinion(&workspace, &pending, &action, deadline), pending))).await
        }));
    }
    for answer in asked {
        let (opinion, pending) = answer.await??;
        decision.hear(pending, opinion);
    }
    Ok(())
}

impl Judge {
    fn opinion(&self, workspace: &str, pending: &Pending, action: &Action, deadline: Deadline) -> Opinion {
        let question = Case::new(&pending.rule, &pending.share_of(action)).question(self.endpoint.settings().max_chars);
        let answer = question.and_then(|question| self.ask_once(workspace, &question, deadline));
        let judged = answer.and_then(Judgment::read).or_else(Judgment::despite);
        judged.map_or_else(|error| Opinion::Failed { cause: error.to_string() }, Opinion::from)
    }
}
