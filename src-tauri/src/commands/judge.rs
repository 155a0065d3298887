use anyhow::Context;
use handrail_home::judge::{Api, Settings};
use handrail_judge::setup::JudgeStatus;
use handrail_judge::{Model, setup};
use handrail_team_wire::JudgeTest;
use tauri::AppHandle;

use super::{Reply, blocking};

#[tauri::command]
pub async fn judge(app: AppHandle) -> Reply<JudgeStatus> {
    blocking(app, |core| Ok(setup::status(&core.home))).await
}

/// The installed agents that can stand in for a model.
#[tauri::command]
pub async fn judge_agents(app: AppHandle) -> Reply<Vec<Api>> {
    blocking(app, |_| Ok(handrail_judge::agents_here())).await
}

/// With no key, a saved one stays.
#[tauri::command]
pub async fn judge_set(app: AppHandle, settings: Settings, key: Option<String>) -> Reply<()> {
    blocking(app, move |core| Ok(setup::set(&core.home, &settings, key.as_deref())?)).await
}

#[tauri::command]
pub async fn judge_test(app: AppHandle) -> Reply<JudgeTest> {
    blocking(app, |core| Ok(Model::for_home(&core.home)?.context("no judge is set up")?.test())).await
}

#[tauri::command]
pub async fn judge_forget(app: AppHandle) -> Reply<bool> {
    blocking(app, |core| Ok(setup::forget(&core.home)?)).await
}
