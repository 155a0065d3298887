use handrail_analysis::Action;
use handrail_engine::{Decision, Verdict};
use handrail_guard::plan;
use handrail_guard::plan::{Diffs, FileDiff, RunResult, Saved};
use handrail_hub::local_answer;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

/// A write that a dry run has previewed.
#[derive(Serialize, TS)]
pub struct PlanCall {
    id: String,
    /// Given back to run it, so that only what was shown can run.
    seal: String,
    time: String,
    agent: String,
    server: String,
    folder: String,
    action: Action,
    decision: Decision,
    diffs: Vec<FileDiff>,
    has_guard: bool,
    result: Option<RunResult>,
}

/// Each diff builds on the `chosen` calls before it, or on all that could run while none is chosen.
#[tauri::command]
pub async fn plan_list(app: AppHandle, chosen: Vec<String>) -> Reply<Vec<PlanCall>> {
    blocking(app, move |core| {
        let mut files = Diffs::new(&core.home);
        let show = |Saved { call, seal, result }| {
            let (action, has_guard) = (call.action(), plan::guard_for(&core.home, &call).is_some());
            let runs =
                if chosen.is_empty() { call.decision.verdict != Verdict::Stop } else { chosen.contains(&call.id) };
            let diffs = if result.is_none() { files.of(&action, runs) } else { Vec::new() };
            let plan::Previewed { id, time, agent, server, folder, decision, .. } = call;
            PlanCall {
                id,
                seal,
                time: time.to_string(),
                agent,
                server,
                folder,
                action,
                decision,
                diffs,
                has_guard,
                result,
            }
        };
        Ok(plan::list(&core.home)?.into_iter().map(show).collect())
    })
    .await
}

#[tauri::command]
pub async fn plan_waiting(app: AppHandle) -> Reply<usize> {
    blocking(app, |core| Ok(plan::waiting(&core.home)?)).await
}

#[tauri::command]
pub async fn plan_run(app: AppHandle, id: String, seal: String) -> Reply<RunResult> {
    blocking(app, move |core| Ok(plan::run(&core.home, &id, &seal, local_answer("window", None))?)).await
}

#[tauri::command]
pub async fn plan_discard(app: AppHandle, ids: Vec<String>) -> Reply<()> {
    blocking(app, move |core| Ok(ids.iter().try_for_each(|id| plan::discard(&core.home, id))?)).await
}
