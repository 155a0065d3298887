//! The projects whose look-ups and judged rules a person lets run.
//!
//! Trust covers the maps as they were shown, in that folder. A map that changes or is added waits again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::OpenOptions;
use std::path::{Path, PathBuf};

use handrail_engine::map::Map;
use serde::{Deserialize, Serialize};

use crate::files::Durability;
use crate::{AtPath, Canonical, Home, Result, files, places};

const FORMAT: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Trust {
    format: u32,
    /// The fingerprints of the trusted maps, by where the project really is.
    projects: BTreeMap<String, BTreeSet<String>>,
}

/// What one of a project's maps wants to be trusted with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TrustRequest {
    pub map: String,
    pub fingerprint: String,
    pub trusted: bool,
    /// Each look-up and judged rule, in a line.
    pub powers: Vec<String>,
}

fn path(home: &Home) -> PathBuf {
    home.state().join("trust.json")
}

fn real(project: &Path) -> String {
    places::text(&project.canonical().unwrap_or_else(|_| project.to_owned()))
}

impl Trust {
    pub fn load(home: &Home) -> Result<Self> {
        let path = path(home);
        let Some(bytes) = files::if_present(std::fs::read(&path)).at("read", &path)? else {
            return Ok(Self::default());
        };
        let trust: Self = serde_json::from_slice(&bytes).map_err(std::io::Error::from).at("read", &path)?;
        if trust.format != FORMAT {
            return Err(std::io::Error::other("a later version of Handrail wrote it")).at("read", &path);
        }
        Ok(trust)
    }

    pub fn covers(&self, project: &Path, fingerprint: &str) -> bool {
        self.projects.get(&real(project)).is_some_and(|trusted| trusted.contains(fingerprint))
    }

    /// One for each of the project's maps that needs trust.
    pub fn requests(&self, project: &Path, maps: &[Map]) -> Vec<TrustRequest> {
        let request = |map: &Map| {
            let fingerprint = map.fingerprint.clone()?;
            let trusted = self.covers(project, &fingerprint);
            Some(TrustRequest { map: map.id.clone(), fingerprint, trusted, powers: powers(map) })
        };
        maps.iter().filter_map(request).collect()
    }

    /// Replaces what is trusted in a project, once `record` has journaled the change. With no fingerprints, nothing is.
    pub fn set(
        home: &Home,
        project: &Path,
        fingerprints: BTreeSet<String>,
        record: impl FnOnce(String) -> Result<()>,
    ) -> Result<()> {
        let (path, project) = (path(home), real(project));
        let lock = files::open_private(&home.run().join("trust.lock"), OpenOptions::new().write(true))?;
        lock.lock().at("lock", &path)?;
        let mut projects = Self::load(home)?.projects;
        let change =
            format!("{} the project {project}", if fingerprints.is_empty() { "distrusted" } else { "trusted" });
        projects.insert(project, fingerprints);
        projects.retain(|_, trusted| !trusted.is_empty());
        let bytes = serde_json::to_vec_pretty(&Self { format: FORMAT, projects }).map_err(std::io::Error::from);
        record(change)?;
        files::replace_private(&path, &bytes.at("write", &path)?, Durability::Synced)
    }
}

fn powers(map: &Map) -> Vec<String> {
    let reads = map.mappings.iter().flat_map(|mapping| {
        mapping.readings().map(|reading| {
            let app = reading.app.as_deref().unwrap_or("the same server");
            format!("Before {}, call {} on {app} with {}", mapping.tools.join(", "), reading.tool, reading.arguments)
        })
    });
    let judged = map.rules.iter().filter(|rule| rule.judge).map(|rule| format!("Have a model judge: {}", rule.text));
    reads.chain(judged).map(|line| handrail_base::text::one_line(&line, 2000)).collect()
}
