//! Keeps a folder of map files in step with the team's server. Neither a push nor a pull overwrites a version that the
//! other side has not seen, unless it is forced.

mod pull;
mod push;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use handrail_base::encoding::plain;
use handrail_engine::map;
use handrail_engine::map::Source;
use handrail_home::{Home, files};
use handrail_team::{Connection, sign_in};
use handrail_team_wire::{MapHistory, MapVersion};
use handrail_user_files::user_file;
pub use push::{LocalMap, PushOptions};
use serde::{Deserialize, Serialize};

use crate::Result;

const FORMAT: u32 = 1;

pub struct Sharing {
    home: Home,
    connection: Connection,
    seen: Seen,
}

/// For each file and map id: the versions that it was pulled from or pushed as.
#[derive(Default, Serialize, Deserialize)]
struct Seen {
    files: BTreeMap<String, BTreeSet<u32>>,
}

impl Seen {
    fn of(&mut self, file: &Path, id: &str) -> &mut BTreeSet<u32> {
        self.files.entry(format!("{id} {}", user_file::resolve(file).display())).or_default()
    }
}

impl Sharing {
    pub fn open(home: &Home, url: Option<&str>) -> Result<Self> {
        let connection = Connection::open(home, url, sign_in::TIME_TO_UNLOCK)?;
        // Without it, a push is only more careful.
        let seen = files::load_json(&connection.dir.join("seen.json"), FORMAT).ok().flatten().unwrap_or_default();
        Ok(Self { home: home.clone(), connection, seen })
    }

    fn mark_seen(&mut self, file: &Path, version: &MapVersion) -> Result<()> {
        if self.seen.of(file, &version.map).insert(version.version) {
            files::save_json(&self.connection.dir.join("seen.json"), FORMAT, &self.seen)?;
        }
        Ok(())
    }

    /// Newest first.
    fn versions(&self, id: &str) -> Result<Vec<MapVersion>> {
        match self.connection.api.get::<MapHistory>(&["v1", "maps", id]) {
            Err(error) if error.has_status(404) => Ok(Vec::new()),
            history => Ok(history?.versions),
        }
    }
}

/// A map's id, and its text as the server gets it. The server has no file name to take an id from.
fn as_shared(file: &Path, text: &str) -> Option<(String, String)> {
    let (name, text) = (file.to_string_lossy(), plain(text));
    let id = map::read(&name, &text, Source::Team).ok()?.id;
    let has_id = map::Table::root(&name, &map::document(&name, &text).ok()?).item("id").is_some();
    let text = if has_id { text } else { format!("id = {}\n{text}", serde_json::Value::from(id.as_str())) };
    Some((id, text))
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Unchanged,
    Drafted,
    Live,
    Written,
    /// It has changes of its own, and was left alone.
    Kept,
    /// The team's version is newer, or gone. Nothing was done.
    Behind,
    Conflict,
    Refused,
}

#[derive(Serialize)]
pub struct Row {
    pub map: String,
    pub file: PathBuf,
    pub result: Outcome,
    pub version: Option<u32>,
    pub message: String,
}
