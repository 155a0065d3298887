use handrail_agents::setup;
use handrail_agents::setup::{HookProof, SetupChoices, SetupPlan, SetupReport, Survey, UndoReach, UndoReport};
use tauri::AppHandle;

use super::{Reply, blocking};

#[tauri::command]
pub async fn agents_survey(app: AppHandle) -> Reply<Survey> {
    blocking(app, |core| Ok(setup::survey(&core.machine())?)).await
}

#[tauri::command]
pub async fn agents_plan(app: AppHandle, choices: SetupChoices) -> Reply<SetupPlan> {
    blocking(app, move |core| Ok(setup::plan(&core.machine(), &choices)?)).await
}

#[tauri::command]
pub async fn agents_apply(app: AppHandle, choices: SetupChoices) -> Reply<SetupReport> {
    blocking(app, move |core| {
        let report = setup::apply(&core.machine(), &choices, &core.installed.sidecar(&core.home)?);
        core.health.look_again();
        Ok(report?)
    })
    .await
}

#[tauri::command]
pub async fn agents_prove(app: AppHandle) -> Reply<Vec<HookProof>> {
    blocking(app, |core| Ok(setup::prove(&core.machine()))).await
}

#[tauri::command]
pub async fn agents_undo(app: AppHandle) -> Reply<UndoReport> {
    blocking(app, |core| {
        let report = setup::undo(&core.machine(), UndoReach::Last);
        core.health.look_again();
        Ok(report?)
    })
    .await
}
