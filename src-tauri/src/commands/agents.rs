use handrail_clients::setup::{self, HookProof, SetupChoices, SetupPlan, SetupReport, Survey, UndoReach, UndoReport};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};
use crate::health;

#[derive(Serialize, TS)]
pub struct Agents {
    survey: Survey,
    suggested: SetupChoices,
}

#[tauri::command]
pub async fn agents_survey(app: AppHandle) -> Reply<Agents> {
    blocking(app, |core| {
        let survey = setup::survey(&core.machine())?;
        Ok(Agents { suggested: SetupChoices::suggested(&survey), survey })
    })
    .await
}

#[tauri::command]
pub async fn agents_plan(app: AppHandle, choices: SetupChoices) -> Reply<SetupPlan> {
    blocking(app, move |core| Ok(setup::plan(&core.machine(), &choices)?)).await
}

#[tauri::command]
pub async fn agents_apply(app: AppHandle, choices: SetupChoices) -> Reply<SetupReport> {
    blocking(app, move |core| {
        let report = setup::apply(&core.machine(), &choices, &health::bundled_sidecar()?);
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
