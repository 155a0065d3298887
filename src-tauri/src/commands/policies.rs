use std::path::PathBuf;

use anyhow::Context;
use handrail_authoring::policies;
use handrail_authoring::policies::export::{Format, Written};
use handrail_authoring::policies::{
    Document, DocumentChange, ImportDraft, Imported, Learning, ProposedCheck, RulePlace, ToolProposal, export,
};
use handrail_engine::map::{Map, Response, Source};
use handrail_home::Home;
use handrail_home::judge::Api;
use handrail_hub::local_answer;
use handrail_judge::Model;
use serde::Deserialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Deserialize, TS)]
pub struct MapName {
    id: String,
    source: Source,
    project: Option<PathBuf>,
}

impl MapName {
    fn find(&self, home: &Home) -> anyhow::Result<Map> {
        let maps = export::maps(home, self.project.as_deref());
        maps.into_iter()
            .find(|map| map.id == self.id && map.source == self.source)
            .context("That map is no longer there.")
    }
}

/// A path as a person types it. The app has no working folder that they know of.
fn typed(home: &Home, path: &str) -> anyhow::Result<PathBuf> {
    let path = home.expand(path.trim());
    anyhow::ensure!(path.is_absolute(), "Give the whole path, such as ~/project.");
    Ok(path)
}

fn model(home: &Home) -> anyhow::Result<Model> {
    Model::for_home(home)?.context("No judge is set up. You can add one in Settings.")
}

fn person() -> String {
    local_answer("window", None).by
}

/// The name of the judge's model, if there is one.
#[tauri::command]
pub async fn policies_model(app: AppHandle) -> Reply<Option<String>> {
    blocking(app, |core| Ok(model(&core.home).ok().map(|model| model.name().to_owned()))).await
}

#[tauri::command]
pub async fn policies_find(app: AppHandle, folder: String) -> Reply<Vec<Document>> {
    blocking(app, move |core| {
        let folder = typed(&core.home, &folder)?;
        anyhow::ensure!(folder.is_dir(), "{} is not a folder.", folder.display());
        Ok(policies::find_documents(&core.home, &folder))
    })
    .await
}

/// With `ask`, the documents go to that agent, or else to the judge.
#[tauri::command]
pub async fn policies_draft(
    app: AppHandle,
    documents: Vec<Document>,
    project: Option<PathBuf>,
    ask: bool,
    agent: Option<Api>,
) -> Reply<ImportDraft> {
    blocking(app, move |core| {
        let mut draft = ImportDraft::new(&core.home, &documents, project.as_deref(), None)?;
        draft.preview(&core.home)?;
        if ask {
            let model = agent.map_or_else(|| model(&core.home), |api| Ok(Model::of_agent(&core.home, api)?))?;
            policies::propose(&mut draft, &model, &|_, _| ());
        }
        Ok(draft)
    })
    .await
}

#[tauri::command]
pub async fn policies_import(app: AppHandle, draft: ImportDraft) -> Reply<Imported> {
    blocking(app, move |core| Ok(draft.save(&core.home, Some(&person()))?)).await
}

#[tauri::command]
pub async fn policies_changes(app: AppHandle) -> Reply<Vec<DocumentChange>> {
    blocking(app, |core| Ok(policies::document_changes(&core.home)?)).await
}

#[tauri::command]
pub async fn policies_settle_change(app: AppHandle, change: DocumentChange, accept: bool) -> Reply<()> {
    blocking(app, move |core| match accept {
        true => Ok(change.accept(&core.home, &person())?),
        false => Ok(change.decline(&core.home)?),
    })
    .await
}

#[tauri::command]
pub async fn policies_learning(app: AppHandle, projects: Vec<PathBuf>) -> Reply<Learning> {
    blocking(app, move |core| Ok(policies::learning(&core.home, &projects)?)).await
}

#[tauri::command]
pub async fn policies_promote(app: AppHandle, rules: Vec<RulePlace>, response: Option<Response>) -> Reply<String> {
    blocking(app, move |core| Ok(policies::promote(&core.home, &rules, response, &person())?)).await
}

/// With no check, the proposal is declined.
#[tauri::command]
pub async fn policies_settle_check(app: AppHandle, rule: RulePlace, check: Option<ProposedCheck>) -> Reply<()> {
    blocking(app, move |core| match check {
        Some(check) => Ok(policies::accept_check(&core.home, &rule, &check, &person())?),
        None => Ok(policies::decline_check(&core.home, &rule)?),
    })
    .await
}

#[tauri::command]
pub async fn policies_propose_tool(app: AppHandle, server: String, tool: String) -> Reply<ToolProposal> {
    blocking(app, move |core| Ok(policies::propose_for_tool(&core.home, &model(&core.home)?, &server, &tool)?)).await
}

#[tauri::command]
pub async fn policies_export_text(app: AppHandle, map: MapName, format: Format) -> Reply<String> {
    blocking(app, move |core| Ok(export::text(&map.find(&core.home)?, format))).await
}

#[tauri::command]
pub async fn policies_export(app: AppHandle, map: MapName, format: Format, path: String) -> Reply<Written> {
    blocking(app, move |core| {
        Ok(export::write(&core.home, &map.find(&core.home)?, format, &typed(&core.home, &path)?)?)
    })
    .await
}
