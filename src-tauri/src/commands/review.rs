use std::path::PathBuf;

use anyhow::Context;
use handrail_home::watched;
use handrail_hub::{Event, local_answer};
use handrail_journal::changes;
use handrail_review::{Review, ReviewView, Root, launch};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Serialize, TS)]
pub struct Reviews {
    waiting: Vec<Review>,
    folders: Vec<WatchedFolder>,
    has_diff_tool: bool,
    faults: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct WatchedFolder {
    root: PathBuf,
    /// The command line of its MCP server.
    server: String,
    /// Each dirty-unexpected file, and why.
    blocked: Vec<(String, String)>,
}

#[tauri::command]
pub async fn review_list(app: AppHandle) -> Reply<Reviews> {
    blocking(app, |core| {
        let listing = handrail_review::list(&core.home)?;
        let folder = |root: PathBuf| {
            let records = listing.records.iter().filter(|record| record.root == root);
            let blocked = records.filter_map(|record| Some((record.path.clone(), record.block.clone()?))).collect();
            WatchedFolder { server: Root { home: core.home.clone(), path: root.clone() }.server_line(), root, blocked }
        };
        let folders = watched::roots(&core.home)?.into_iter().map(folder).collect();
        let has_diff_tool = launch::diff_tool(&core.home).is_some();
        Ok(Reviews { waiting: listing.waiting(), folders, has_diff_tool, faults: listing.faults })
    })
    .await
}

#[tauri::command]
pub async fn review_view(app: AppHandle, id: String) -> Reply<ReviewView> {
    blocking(app, move |core| Ok(handrail_review::find(&core.home, &id)?.view(&core.home)?)).await
}

#[tauri::command]
pub async fn review_decide(app: AppHandle, id: String, accept: bool, reason: Option<String>) -> Reply<()> {
    blocking(app, move |core| {
        let decide = if accept { handrail_review::accept } else { handrail_review::reject };
        decide(&core.home, &id, local_answer("window", reason))?;
        core.hub.tell(&Event::Reviews { launched: None });
        Ok(())
    })
    .await
}

#[tauri::command]
pub async fn review_open_in_tool(app: AppHandle, id: String) -> Reply<()> {
    blocking(app, move |core| {
        let tool = launch::diff_tool(&core.home).context("no diff tool is set")?;
        Ok(launch::open_in_tool(&core.home, &handrail_review::find(&core.home, &id)?, &tool)?)
    })
    .await
}

#[tauri::command]
pub async fn review_watch(app: AppHandle, folder: String, on: bool) -> Reply<()> {
    blocking(app, move |core| {
        let typed = folder.trim().trim_matches(['"', '\'']);
        let path = typed.strip_prefix("~/").map_or_else(|| PathBuf::from(typed), |rest| core.home.user().join(rest));
        anyhow::ensure!(path.is_absolute(), "give the folder's whole path");
        let root = if on { Root::open(&core.home, &path)?.path } else { PathBuf::from(folder) };
        Ok(changes::set_watched(&core.home, &root, on, &local_answer("window", None).by).map(drop)?)
    })
    .await
}
