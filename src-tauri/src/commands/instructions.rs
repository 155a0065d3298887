//! The instructions that the person has already written for their agents, for setup to offer.

use std::path::PathBuf;

use handrail_agents::setup::instructions;
use handrail_authoring::policies::{Document, find_documents};
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

/// Each is searched to some depth, and setup waits for it.
const MOST_SEARCHED: usize = 24;
const MOST_PROJECTS: usize = 6;

#[derive(Serialize, TS)]
pub struct Instructions {
    /// `None` for those that apply in every project.
    project: Option<PathBuf>,
    documents: Vec<Document>,
}

/// A file that cannot be read is not offered.
#[tauri::command]
pub async fn instructions_find(app: AppHandle) -> Reply<Vec<Instructions>> {
    blocking(app, |core| {
        let (home, machine) = (&core.home, core.machine());
        let for_agents = |folder: &_| find_documents(home, folder).into_iter().filter(Document::is_for_agents);
        let own = instructions::own_files(&machine).into_iter().filter_map(|file| Document::read(home, &file).ok());
        let everywhere = Instructions { project: None, documents: own.chain(for_agents(home.user())).collect() };
        let projects = instructions::listed_projects(&machine);
        let in_projects = projects
            .iter()
            .filter(|project| *project != home.user())
            .take(MOST_SEARCHED)
            .map(|project| Instructions { project: Some(project.clone()), documents: for_agents(project).collect() });
        let has_some = |found: &Instructions| !found.documents.is_empty();
        Ok(Some(everywhere)
            .filter(has_some)
            .into_iter()
            .chain(in_projects.filter(has_some).take(MOST_PROJECTS))
            .collect())
    })
    .await
}
