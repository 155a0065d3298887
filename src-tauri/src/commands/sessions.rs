//! Sessions, rewinds, and the store of checkpoints.

use handrail_checkpoints::store;
use handrail_home::Timestamp;
use handrail_home::config::Config;
use handrail_rewind::sessions::{self, Session, SessionDetail};
use handrail_rewind::{Difference, Done, Plan, Preview, RecentLoss, Scope};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

const MOST_LOSSES: usize = 20;

/// Those that have been active since then, in milliseconds since the Unix epoch.
#[tauri::command]
pub async fn sessions_list(app: AppHandle, since: i64) -> Reply<Vec<Session>> {
    blocking(app, move |core| Ok(sessions::list(&core.home, Timestamp::from_millisecond(since)?)?)).await
}

#[tauri::command]
pub async fn sessions_detail(app: AppHandle, id: String) -> Reply<SessionDetail> {
    blocking(app, move |core| Ok(sessions::detail(&core.home, &id)?)).await
}

#[tauri::command]
pub async fn sessions_difference(app: AppHandle, check: String, path: String) -> Reply<Option<Difference>> {
    blocking(app, move |core| Ok(handrail_rewind::difference_in_step(&core.home, &check, &[path])?.pop())).await
}

#[tauri::command]
pub async fn rewind_losses(app: AppHandle) -> Reply<Vec<RecentLoss>> {
    blocking(app, |core| Ok(handrail_rewind::recent_losses(&core.home, MOST_LOSSES)?)).await
}

#[tauri::command]
pub async fn rewind_preview(app: AppHandle, check: String, scope: Scope) -> Reply<Preview> {
    blocking(app, move |core| Ok(Plan::new(&core.home, &check, &scope)?.preview())).await
}

#[tauri::command]
pub async fn rewind_difference(app: AppHandle, check: String, scope: Scope, path: String) -> Reply<Option<Difference>> {
    blocking(app, move |core| Ok(Plan::new(&core.home, &check, &scope)?.difference(&path))).await
}

#[tauri::command]
pub async fn rewind_apply(app: AppHandle, check: String, scope: Scope, seal: String) -> Reply<Done> {
    let by = handrail_hub::local_answer("window", None).by;
    blocking(app, move |core| Ok(Plan::new(&core.home, &check, &scope)?.apply(Some(&seal), &by)?)).await
}

#[derive(Serialize, TS)]
pub struct CheckpointStore {
    enabled: bool,
    keep_days: u64,
    is_empty: bool,
    size: String,
    ceiling: String,
}

#[tauri::command]
pub async fn checkpoints(app: AppHandle) -> Reply<CheckpointStore> {
    blocking(app, |core| {
        // An error in the file reaches the window as trouble.
        let settings = Config::load_for_check(&core.home).unwrap_or_default().0.checkpoints;
        let bytes = store::size(&core.home);
        let [size, ceiling] = [bytes, store::ceiling(&core.home, &settings)].map(handrail_base::text::size);
        Ok(CheckpointStore {
            enabled: settings.enabled,
            keep_days: settings.keep_days,
            is_empty: bytes == 0,
            size,
            ceiling,
        })
    })
    .await
}

#[tauri::command]
pub async fn checkpoints_set(app: AppHandle, on: bool) -> Reply<()> {
    let value = (!on).then_some(false.into());
    blocking(app, |core| Ok(handrail_user_files::set_setting(&core.home, &["checkpoints", "enabled"], value)?)).await
}

#[tauri::command]
pub async fn checkpoints_delete(app: AppHandle) -> Reply<()> {
    blocking(app, |core| Ok(store::delete(&core.home)?)).await
}
