//! The calls that dry runs have previewed. Each is a file that never changes, and gets a second one when it is run.
//!
//! The arguments are kept as the agent sent them, secrets and all, since exactly they are to run.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::{fs, io};

use handrail_analysis::{Action, Annotations, Operation};
use handrail_base::{Ignore, digest, json};
use handrail_engine::Decision;
use handrail_home::files::Durability;
use handrail_home::{AtPath, Home, Result, SignedDuration, Timestamp, files};
use serde::{Deserialize, Serialize};

pub(super) const FORMAT: u32 = 1;
const MOST_CALLS: usize = 1000;
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Serialize, Deserialize)]
pub struct Previewed {
    pub(super) format: u32,
    /// Of its check.
    pub id: String,
    pub time: Timestamp,
    pub server: String,
    pub agent: String,
    /// The guard that previewed it, and the `--agent` and folder by which its successor is known.
    pub(super) guard: Option<String>,
    pub(super) agent_flag: Option<String>,
    pub folder: String,
    pub tool: String,
    /// JSON.
    pub(super) arguments: String,
    pub(super) annotations: Option<Annotations>,
    /// The server's folders, where the call has a relative path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) server_folders: Vec<String>,
    /// What an approval of it is bound to.
    pub(super) digest: String,
    pub decision: Decision,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum RunResult {
    Done {
        text: String,
    },
    Failed {
        text: String,
    },
    /// It may have reached the server, and no answer has come.
    #[serde(other)]
    Sent,
}

pub struct Saved {
    pub call: Previewed,
    /// Stands for the file's bytes.
    pub seal: String,
    pub result: Option<RunResult>,
}

pub fn dir(home: &Home) -> PathBuf {
    home.state().join("plan")
}

fn path(home: &Home, id: &str, ending: &str) -> PathBuf {
    // The id comes over a socket, so only its letters and digits count.
    dir(home).join(format!("{}.{ending}", id.replace(|letter: char| !letter.is_ascii_alphanumeric(), "")))
}

impl Previewed {
    pub fn action(&self) -> Action {
        let (app, tool, annotations) = (self.server.clone(), self.tool.clone(), self.annotations);
        let arguments = json::read(self.arguments.as_bytes()).unwrap_or_default();
        let folders = self.server_folders.clone();
        Action {
            operation: Operation::Tool { app, tool, arguments, annotations, folders },
            cwd: Some(self.folder.clone()),
        }
    }

    pub(super) fn save(&self, home: &Home) -> Result<()> {
        let path = path(home, &self.id, "json");
        if kept_ids(home)?.len() >= MOST_CALLS {
            return Err(io::Error::other("the plan is full, at 1,000 calls")).at("add to", &dir(home));
        }
        let bytes = serde_json::to_vec(self).map_err(io::Error::from).at("write", &path)?;
        files::replace_private(&path, &bytes, Durability::Unsynced)
    }
}

/// Clears away the calls that are too old.
fn kept_ids(home: &Home) -> Result<Vec<String>> {
    let (dir, mut ids) = (dir(home), Vec::new());
    for entry in files::if_present(fs::read_dir(&dir)).at("read", &dir)?.into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let Some(id) = name.strip_suffix(".json") else { continue };
        let age = entry.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR.unsigned_abs()) { discard(home, id)? } else { ids.push(id.to_owned()) }
    }
    Ok(ids)
}

/// `None` for a call that is gone, is damaged, or was saved by a later version.
pub(super) fn load(home: &Home, id: &str) -> Option<Saved> {
    let bytes = fs::read(path(home, id, "json")).ok()?;
    let call = serde_json::from_slice(&bytes).ok().filter(|call: &Previewed| call.format == FORMAT && call.id == id)?;
    let result = fs::read(path(home, id, "result")).ok();
    let result = result.map(|bytes| serde_json::from_slice(&bytes).unwrap_or(RunResult::Sent));
    Some(Saved { call, seal: digest::of_bytes(&bytes), result })
}

/// Oldest first.
pub fn list(home: &Home) -> Result<Vec<Saved>> {
    let mut calls: Vec<_> = kept_ids(home)?.iter().filter_map(|id| load(home, id)).collect();
    calls.sort_by_key(|saved| saved.call.time);
    Ok(calls)
}

/// How many calls have not been run.
pub fn waiting(home: &Home) -> Result<usize> {
    Ok(kept_ids(home)?.iter().filter(|id| !path(home, id, "result").exists()).count())
}

/// The call goes first, so that it is never there without the mark that it has run.
pub fn discard(home: &Home, id: &str) -> Result<()> {
    for path in ["json", "result"].map(|ending| path(home, id, ending)) {
        files::if_present(fs::remove_file(&path)).at("remove", &path)?;
    }
    Ok(())
}

/// Marks the call as sent, on disk, before it is. Of any number of tries, one succeeds.
pub(super) fn claim(home: &Home, id: &str) -> Result<()> {
    let (call, path) = (path(home, id, "json"), path(home, id, "result"));
    let mut file = files::open_private(&path, OpenOptions::new().write(true).create_new(true))?;
    file.write_all(br#"{"state":"sent"}"#).and_then(|()| file.sync_all()).at("write", &path)?;
    files::sync_dir(&dir(home))?;
    // It may have been discarded, with the mark of an earlier run, since it was read.
    fs::metadata(&call)
        .map(drop)
        .at("find", &call)
        .inspect_err(|_| fs::remove_file(&path).ignore("a mark without its call is never shown"))
}

pub(super) fn finish(home: &Home, id: &str, result: &RunResult) -> Result<()> {
    let (call, path) = (path(home, id, "json"), path(home, id, "result"));
    let bytes = serde_json::to_vec(result).map_err(io::Error::from).at("write", &path)?;
    if call.exists() { files::replace_private(&path, &bytes, Durability::Synced) } else { Ok(()) }
}
