use std::path::PathBuf;

use anyhow::Context;
use handrail_agents::setup;
use handrail_agents::setup::{ClientSurvey, HookState, HookSurvey, ReviewTools, SetupChoices, SetupReport};
use handrail_home::{places, watched};
use handrail_hub::{Event, local_answer};
use handrail_installation::health;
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

/// Also gives the folder's tools to each guarded agent, or takes them from every agent.
#[tauri::command]
pub async fn review_watch(app: AppHandle, folder: String, on: bool) -> Reply<SetupReport> {
    blocking(app, move |core| {
        let typed = folder.trim().trim_matches(['"', '\'']);
        let path = typed.strip_prefix("~/").map_or_else(|| PathBuf::from(typed), |rest| core.home.user().join(rest));
        anyhow::ensure!(path.is_absolute(), "give the folder's whole path");
        let root = if on { Root::open(&core.home, &path)?.path } else { PathBuf::from(folder) };
        changes::set_watched(&core.home, &root, on, &local_answer("window", None).by)?;
        let machine = core.machine();
        let takes_tools = |client: &ClientSurvey| {
            let can_add = |tools: &HookSurvey| !tools.tracked && !matches!(tools.state, HookState::CannotAdd { .. });
            client.tools.as_ref().is_some_and(can_add) && (!on || health::is_guarded(client))
        };
        let clients = setup::survey_files(&machine)?.clients.into_iter().filter(takes_tools);
        let clients: Vec<_> = clients.map(|client| client.id.to_string()).collect();
        if clients.is_empty() {
            return Ok(SetupReport::default());
        }
        let review = Some(ReviewTools { root: places::text(&root), clients, wanted: on });
        let choices = SetupChoices { review, ..SetupChoices::default() };
        Ok(setup::apply(&machine, &choices, &core.installed.sidecar(&core.home)?)?)
    })
    .await
}
