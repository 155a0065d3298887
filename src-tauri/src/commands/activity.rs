use std::io::BufWriter;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Context;
use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_hub::local_answer;
use handrail_journal::index::{Activity, ActivityFilter, ActivityPage, Bar, ExportFormat, Facets};
use handrail_journal::{Check, changes};
use serde::Serialize;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use super::{Reply, blocking, new_download};

const PAGE_SIZE: u32 = 50;

/// Open only while the window is.
#[derive(Default)]
pub struct Index(Mutex<Option<Activity>>);

pub fn close_index(app: &AppHandle) {
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || *lock(&app.state::<Index>().0) = None);
}

async fn with_index<T: Send + 'static>(
    app: AppHandle,
    work: impl Fn(&mut Activity) -> handrail_journal::index::Result<T> + Send + 'static,
) -> Reply<T> {
    blocking(app.clone(), move |core| {
        let index = app.state::<Index>();
        let mut index = lock(&index.0);
        let activity = match index.take() {
            Some(open) => open,
            None => Activity::open(&core.home)?,
        };
        Ok(index.insert(activity).repairing(work)?)
    })
    .await
}

/// True while there is more of the journal to index.
#[tauri::command]
pub async fn activity_sync(app: AppHandle) -> Reply<bool> {
    with_index(app, Activity::sync_step).await
}

#[tauri::command]
pub async fn activity_page(app: AppHandle, filter: ActivityFilter, before: Option<i64>) -> Reply<ActivityPage> {
    with_index(app, move |activity| activity.page(&filter, before, PAGE_SIZE)).await
}

#[tauri::command]
pub async fn activity_chart(
    app: AppHandle,
    filter: ActivityFilter,
    first: i64,
    hours: u16,
    count: u16,
) -> Reply<Vec<Bar>> {
    with_index(app, move |activity| activity.chart(&filter, first, hours, count)).await
}

#[tauri::command]
pub async fn activity_facets(app: AppHandle) -> Reply<Facets> {
    with_index(app, |activity| activity.facets()).await
}

#[derive(Serialize, TS)]
pub struct CheckDetail {
    check: Check,
    can_allow_retry: bool,
}

pub async fn find(app: AppHandle, id: String) -> Reply<Check> {
    with_index(app, move |activity| activity.check(&id))
        .await?
        .ok_or_else(|| "That check is no longer in the journal.".into())
}

#[tauri::command]
pub async fn activity_check(app: AppHandle, id: String) -> Reply<CheckDetail> {
    find(app, id).await.map(|check| CheckDetail { can_allow_retry: check.digest.is_some(), check })
}

#[tauri::command]
pub async fn activity_allow_retry(app: AppHandle, id: String) -> Reply<()> {
    let check = find(app.clone(), id).await?;
    blocking(app, move |core| {
        let digest = check.digest.context("You can allow a retry only if one of your own rules stopped the action.")?;
        Ok(changes::lift_stop(&core.home, &check.id, &digest, local_answer("window", None))?)
    })
    .await
}

#[derive(Serialize, TS)]
pub struct Exported {
    file: PathBuf,
    checks: usize,
}

#[tauri::command]
pub async fn activity_export(app: AppHandle, filter: ActivityFilter, format: ExportFormat) -> Reply<Exported> {
    blocking(app, move |core| {
        let (file, out) = new_download(&core.home, "handrail", &format!("{format:?}").to_lowercase())?;
        // A connection of its own, so that a long export does not delay the list.
        let exported =
            Activity::open(&core.home).and_then(|activity| activity.export(&filter, format, BufWriter::new(out)));
        let checks = exported.inspect_err(|_| std::fs::remove_file(&file).ignore("the export's own error is shown"))?;
        Ok(Exported { file, checks })
    })
    .await
}
