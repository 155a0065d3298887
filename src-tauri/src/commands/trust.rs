use std::collections::BTreeSet;
use std::path::PathBuf;

use handrail_home::maps::Folder;
use handrail_home::trust::{Trust, TrustRequest};
use handrail_hub::local_answer;
use handrail_journal::changes;
use serde::Serialize;
use tauri::AppHandle;
use ts_rs::TS;

use super::{Reply, blocking};

#[derive(Serialize, TS)]
pub struct ProjectTrust {
    project: PathBuf,
    maps: Vec<TrustRequest>,
}

/// Those of the projects that have a map which needs trust.
#[tauri::command]
pub async fn trust_list(app: AppHandle, projects: Vec<PathBuf>) -> Reply<Vec<ProjectTrust>> {
    blocking(app, move |core| {
        let trust = Trust::load(&core.home)?;
        let list = |project: PathBuf| {
            let mut folder = Some(Folder::project(&project)).filter(|folder| folder.dir() != core.home.maps())?;
            let maps = trust.requests(&project, &folder.refresh(&core.home).maps);
            (!maps.is_empty()).then_some(ProjectTrust { project, maps })
        };
        Ok(projects.into_iter().filter_map(list).collect())
    })
    .await
}

/// The fingerprints are those that the window showed, so a map that has changed since is not trusted.
#[tauri::command]
pub async fn trust_set(app: AppHandle, project: PathBuf, fingerprints: BTreeSet<String>) -> Reply<()> {
    blocking(app, move |core| {
        Ok(changes::set_trust(&core.home, &project, fingerprints, &local_answer("window", None).by)?)
    })
    .await
}
