//! What earlier imports did, so that a rule which a person has reworded or deleted does not come back.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::path::Path;

use handrail_home::{AtPath, Home, files, places};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::policies::ProposedCheck;

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// By the path of the map's file.
    maps: BTreeMap<String, Imports>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Imports {
    /// By the key of each sentence.
    pub sentences: BTreeMap<String, Entry>,
    /// By the id of the rule. They count for nothing until a person accepts them.
    pub proposed: BTreeMap<String, ProposedCheck>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// `None` for one that was left out.
    pub rule: Option<String>,
    pub origin: Option<String>,
    /// The projects that its rule was kept to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<String>,
    /// Its sentence has left the document, and the person has chosen to keep the rule.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_kept_anyway: bool,
}

fn key(map: &Path) -> String {
    places::text(&handrail_user_files::user_file::resolve(map))
}

impl Ledger {
    pub fn load(home: &Home) -> Result<Self> {
        Ok(files::load_json(&home.state().join("imports.json"), FORMAT)?.unwrap_or_default())
    }

    pub fn of(&self, map: &Path) -> Option<&Imports> {
        self.maps.get(&key(map))
    }

    /// Each map's file, with what was imported into it.
    pub fn all(&self) -> impl Iterator<Item = (&Path, &Imports)> {
        self.maps.iter().map(|(path, imports)| (Path::new(path), imports))
    }

    /// Nothing is kept of a change that fails.
    pub fn change<T>(home: &Home, map: &Path, change: impl FnOnce(&mut Imports) -> Result<T>) -> Result<T> {
        let lock_path = home.run().join("imports.lock");
        let turn = files::open_private(&lock_path, OpenOptions::new().write(true))?;
        turn.lock().at("lock", &lock_path)?;
        let mut ledger = Self::load(home)?;
        let done = change(ledger.maps.entry(key(map)).or_default())?;
        ledger.maps.retain(|_, imports| !imports.sentences.is_empty());
        files::save_json(&home.state().join("imports.json"), FORMAT, &ledger)?;
        Ok(done)
    }
}
