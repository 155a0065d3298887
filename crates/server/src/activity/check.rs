//! `POST /v1/check`: the same engine as on a machine, with no facts. The server's own disk says nothing of the caller's.

use std::ops::ControlFlow;

use handrail_analysis::{Action, Facts, Operation};
use handrail_base::paths::Place;
use handrail_engine::map::{Map, Source, examples};
use handrail_engine::{Decision, Verdict, message};
use handrail_journal::Event;
use handrail_team_wire::{CheckReply, CheckRequest, TryAction};
use serde_json::Value;

use super::rows;
use crate::app::App;
use crate::db::Param;
use crate::error::Result;
use crate::http::{Authorized, Json};
use crate::judge::judge_pending;
use crate::people::Caller;
use crate::rules::{Rules, maps};
use crate::{time, typed};

pub async fn handle(call: Authorized, Json(request): Json<CheckRequest>) -> Result<Json<CheckReply>> {
    check(&call.app, &call.caller, request, call.body_bytes).await.map(Json)
}

/// Decides, and stores the check before anyone learns the verdict. `bytes` is the size of the request.
pub async fn check(app: &App, caller: &Caller, request: CheckRequest, bytes: usize) -> Result<CheckReply> {
    let (rules, sender, has_judge) = (caller.rules(app).await?, caller.clone(), app.judge.is_some());
    let decided = app.lane_for(bytes).run(move || {
        let place = examples::place_of(&request.action, request.project.as_deref(), request.home.as_deref());
        let decision = decide(&rules, None, &request.action, &place, has_judge);
        Ok(match decision.pending.is_empty() {
            true => ControlFlow::Break(conclude(&sender, request, decision)?),
            false => ControlFlow::Continue((sender, request, decision)),
        })
    });
    let (reply, row) = match decided.await? {
        ControlFlow::Break(concluded) => concluded,
        ControlFlow::Continue((sender, request, mut decision)) => {
            judge_pending(app, caller, &request.action, &mut decision).await?;
            app.lane_for(bytes).run(move || conclude(&sender, request, decision)).await?
        }
    };
    app.recorder.store(&caller.workspace.id, row).await?;
    app.metrics.count_check(reply.decision.verdict);
    Ok(reply)
}

/// The reply, and the row that is stored.
fn conclude(sender: &Caller, request: CheckRequest, decision: Decision) -> Result<(CheckReply, Vec<Param>)> {
    let (CheckRequest { action, agent, project, .. }, id) = (request, handrail_home::new_id());
    let reply = CheckReply {
        digest: decision.approval_digest(&action, &Value::Null),
        message: words(&id, &decision),
        id,
        decision,
    };
    let event = Event::Check {
        id: reply.id.clone(),
        agent: typed::label(agent.as_deref().unwrap_or("api")),
        project: project.or_else(|| action.cwd.clone()).unwrap_or_default(),
        action: Box::new(action),
        digest: None,
        circumstances: Default::default(),
        decision: Box::new(reply.decision.clone()),
    };
    Ok((reply, rows::check(sender, None, time::now(), &event, false)?))
}

pub async fn try_out(call: Authorized, Json(TryAction { action, text }): Json<TryAction>) -> Result<Json<Decision>> {
    let (rules, has_judge) = (call.caller.rules(&call.app).await?, call.app.judge.is_some());
    let tried = call.app.heavy.run(move || {
        let draft = text.as_deref().map(maps::read).transpose()?.map(|map| Map { source: Source::Team, ..map });
        Ok((decide(&rules, draft.as_ref(), &action, &examples::place_of(&action, None, None), has_judge), action))
    });
    let (mut decision, action) = tried.await?;
    judge_pending(&call.app, &call.caller, &action, &mut decision).await?;
    Ok(Json(decision))
}

pub async fn example(_: Authorized, (): ()) -> Result<Json<CheckRequest>> {
    let operation = Operation::Shell { command: "git push --force origin main".into() };
    let action = Action { operation, cwd: Some(examples::place(None).cwd) };
    Ok(Json(CheckRequest { action, agent: Some("example".into()), project: None, home: None }))
}

pub fn decide(rules: &Rules, draft: Option<&Map>, action: &Action, place: &Place, has_judge: bool) -> Decision {
    let live = rules.maps.iter().filter(|map| draft.is_none_or(|draft| draft.id != map.id));
    let parsed = handrail_analysis::parse_with(action, place, &rules.kinds);
    let mut decision = handrail_engine::decide(&parsed, live.chain(draft), &Facts::default());
    decision.sort_out_pending(has_judge);
    decision
}

fn words(check: &str, decision: &Decision) -> Option<String> {
    match decision.verdict {
        Verdict::Stop => Some(message::stop(check, decision)),
        Verdict::Ask => {
            let rules: Vec<_> = decision.findings.iter().map(message::rule).collect();
            let held = "This action needs approval. Do not run it until the rule's owner has approved it.";
            Some(format!("{held}\n\n{}\nCheck {check}", rules.join("\n")))
        }
        _ if !decision.errors.is_empty() && !decision.read_only => Some(format!(
            "Handrail could not check this action in full. Tell the user before you go ahead:\n{}",
            decision.errors.join("\n")
        )),
        Verdict::Nudge | Verdict::Allow => message::nudge(decision),
    }
}
