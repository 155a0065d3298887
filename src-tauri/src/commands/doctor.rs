use std::io::Write;
use std::path::PathBuf;

use handrail_installation::{Diagnosis, doctor};
use tauri::AppHandle;

use super::{Reply, blocking, new_download};

#[tauri::command]
pub async fn doctor(app: AppHandle) -> Reply<Vec<Diagnosis>> {
    blocking(app, |core| Ok(doctor::run(&core.machine()))).await
}

/// Checks again, and gives the file that the report is in.
#[tauri::command]
pub async fn doctor_report(app: AppHandle) -> Reply<PathBuf> {
    blocking(app, |core| {
        let report = doctor::report(&core.home, &doctor::run(&core.machine()));
        let (path, mut file) = new_download(&core.home, "handrail-report", "txt")?;
        file.write_all(report.as_bytes())?;
        Ok(path)
    })
    .await
}
