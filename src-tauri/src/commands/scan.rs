use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::ensure;
use handrail_agents::setup;
use handrail_scan::servers::ServerScan;
use handrail_scan::{Ignores, Report, servers};
use tauri::AppHandle;

use super::{Reply, blocking};
use crate::window;

/// A scan goes on only while this is the number that it started with.
static TURN: AtomicUsize = AtomicUsize::new(0);

#[tauri::command]
pub async fn scan_path(app: AppHandle, path: String, include_ignored: bool) -> Reply<Report> {
    let turn = TURN.fetch_add(1, Relaxed) + 1;
    blocking(app.clone(), move |core| {
        // A file manager copies a path with quotes around it.
        let path = core.home.expand(path.trim().trim_matches(['"', '\'']));
        ensure!(path.is_absolute(), "Give the whole path, such as ~/code/project.");
        let watch = |done: usize, all: usize| {
            if done > 0 && done.is_multiple_of(all / 100 + 1) {
                window::tell(&app, "scan", [done, all]);
            }
            TURN.load(Relaxed) == turn
        };
        Ok(handrail_scan::scan(&path, Ignores::honoured_unless(include_ignored), &watch)?)
    })
    .await
}

#[tauri::command]
pub async fn scan_stop(_app: AppHandle) -> Reply<()> {
    TURN.fetch_add(1, Relaxed);
    Ok(())
}

#[tauri::command]
pub async fn scan_servers(app: AppHandle) -> Reply<Vec<ServerScan>> {
    blocking(app, |core| {
        let machine = core.machine();
        Ok(servers::scan_all(&machine, &setup::survey_files(&machine)?)?)
    })
    .await
}
