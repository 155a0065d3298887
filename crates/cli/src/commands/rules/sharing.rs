//! What `rules push` and `rules pull` have in common: the server, each file's last known versions, and the report.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use handrail_base::text;
use handrail_engine::map;
use handrail_engine::map::Source;
use handrail_home::{Home, files};
use handrail_team::{Connection, sign_in};
use handrail_team_wire::{MapHistory, MapVersion};
use handrail_user_files::user_file;
use serde::{Deserialize, Serialize};

use super::Exit;
use crate::terminal;
use crate::terminal::{BOLD, Sign, paint};

const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Flags {
    /// The API's address, in place of $HANDRAIL_URL or the saved one
    #[arg(long)]
    url: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

pub struct Shared {
    pub connection: Connection,
    pub seen: Seen,
}

/// For each file and map id: the versions that it was pulled from or pushed as.
#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    files: BTreeMap<String, BTreeSet<u32>>,
}

impl Seen {
    pub fn of(&mut self, file: &Path, id: &str) -> &mut BTreeSet<u32> {
        self.files.entry(format!("{id} {}", user_file::resolve(file).display())).or_default()
    }
}

impl Shared {
    pub fn open(home: &Home, flags: &Flags) -> Result<Self> {
        let connection = Connection::open(home, flags.url.as_deref(), sign_in::TIME_TO_UNLOCK)?;
        // Without it, a push is only more careful.
        let seen = files::load_json(&connection.dir.join("seen.json"), FORMAT).ok().flatten().unwrap_or_default();
        Ok(Self { connection, seen })
    }

    pub fn note(&mut self, file: &Path, version: &MapVersion) -> Result<()> {
        if self.seen.of(file, &version.map).insert(version.version) {
            files::save_json(&self.connection.dir.join("seen.json"), FORMAT, &self.seen)?;
        }
        Ok(())
    }

    /// Newest first.
    pub fn versions(&self, id: &str) -> Result<Vec<MapVersion>> {
        match self.connection.api.get::<MapHistory>(&["v1", "maps", id]) {
            Err(error) if error.has_status(404) => Ok(Vec::new()),
            history => Ok(history?.versions),
        }
    }
}

/// However an editor has saved it.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// A map's id, and its text as the server gets it. The server has no file name to take an id from.
pub fn as_shared(file: &Path, text: &str) -> Option<(String, String)> {
    let (name, text) = (file.to_string_lossy(), plain(text));
    let id = map::read(&name, &text, Source::Team).ok()?.id;
    let has_id = map::Table::root(&name, &map::document(&name, &text).ok()?).item("id").is_some();
    let text = if has_id { text } else { format!("id = {}\n{text}", serde_json::Value::from(id.as_str())) };
    Some((id, text))
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Unchanged,
    Drafted,
    Live,
    Written,
    /// It holds changes of its own, and was left alone.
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
    pub result: Fate,
    pub version: Option<u32>,
    pub message: String,
}

/// Also prints the rows that came before an error.
pub fn report(flags: &Flags, rows: impl Iterator<Item = Result<Row>>) -> Result<Exit> {
    let mut done = Vec::new();
    let ended: Result<()> = rows.into_iter().try_for_each(|row| row.map(|row| done.push(row)));
    let sign = |row: &Row| match row.result {
        Fate::Drafted | Fate::Live | Fate::Written => Sign::Good,
        Fate::Unchanged | Fate::Kept | Fate::Behind => Sign::Idle,
        Fate::Conflict | Fate::Refused => Sign::Bad,
    };
    let mut out = terminal::out();
    if flags.json {
        terminal::json(&serde_json::json!({"maps": done}))?;
    } else if done.is_empty() && ended.is_ok() {
        writeln!(out, "The team has no live map yet.")?;
    } else {
        for row in &done {
            writeln!(
                out,
                "{} {}  {}",
                sign(row),
                paint(BOLD, text::one_line(&row.map, 200)),
                text::visible(&row.message)
            )?;
        }
    }
    ended.map(|()| Exit::yes_if(done.iter().all(|row| sign(row) != Sign::Bad)))
}
