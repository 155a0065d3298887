use handrail_authoring::corrections::{Correction, Disclosure, Learning, kept};
use handrail_hub::local_answer;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Serialize, TS)]
pub struct Corrections {
    /// `None` while learning is off.
    learning: Option<Learning>,
    disclosure: Disclosure,
    /// Oldest first.
    kept: Vec<Correction>,
    problems: Vec<String>,
}

#[tauri::command]
pub async fn corrections(app: AppHandle) -> Reply<Corrections> {
    blocking(app, |core| {
        let (kept, mut problems) = kept::all(&core.home)?;
        let learning = Learning::load(&core.home).map_err(|error| problems.push(error.to_string())).ok().flatten();
        Ok(Corrections { learning, disclosure: Disclosure::TEXT, kept, problems })
    })
    .await
}

#[tauri::command]
pub async fn corrections_set(app: AppHandle, learning: Option<Learning>) -> Reply<()> {
    blocking(app, move |core| {
        Ok(handrail_authoring::corrections::set_learning(&core.home, learning, &local_answer("window", None).by)?)
    })
    .await
}

/// With no id, all of them.
#[tauri::command]
pub async fn corrections_forget(app: AppHandle, id: Option<String>) -> Reply<usize> {
    blocking(app, move |core| Ok(handrail_authoring::corrections::forget(&core.home, id.as_deref())?)).await
}
