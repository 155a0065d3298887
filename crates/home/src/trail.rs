//! The last few actions of each session, which its next prompt may correct. They are noted only while learning is on.

use std::fs;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use handrail_analysis::{Action, Operation, private};
use handrail_base::paths::Place;
use handrail_base::{Ignore, digest, paths};
use serde::{Deserialize, Serialize};

use crate::files::Durability;
use crate::{AtPath, Home, Result, Timestamp, files};

/// A prompt that comes later than this is not about the action.
const KEPT_FOR: Duration = Duration::from_secs(2 * 3600);
const MOST_STEPS: usize = 12;
const LARGEST_FILE: u64 = 256 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub id: String,
    pub time: Timestamp,
    /// The agent's id for the call.
    pub call: Option<String>,
    /// Handrail did not let it run.
    pub refused: bool,
    pub project: String,
    /// Its file is named from the project, or from `~`.
    pub action: Action,
}

impl Step {
    pub fn new(mut operation: Operation, place: &Place) -> Self {
        if let Operation::Edit(handrail_analysis::FileEdit { path, .. }) | Operation::Read { path } = &mut operation {
            let whole = paths::resolve(path, place);
            let in_home = || paths::below(&whole, &place.home).map(|rest| format!("~/{rest}"));
            *path = paths::below(&whole, &place.project).map(String::from).or_else(in_home).unwrap_or(whole.clone());
        }
        let (action, project) = (Action { operation, cwd: None }, place.project.clone());
        Self { id: crate::new_id(), time: Timestamp::now(), call: None, refused: false, project, action }
    }
}

/// One session's file, with a step a line. Hooks only append to it, so none waits for another.
pub struct Trail {
    home: Home,
    path: PathBuf,
}

fn dir(home: &Home) -> PathBuf {
    home.run().join("trails-1")
}

impl Trail {
    pub fn of(home: &Home, session: &str) -> Self {
        Self { home: home.clone(), path: dir(home).join(digest::of_bytes(session.as_bytes())) }
    }

    /// Each is redacted first.
    pub fn add(&self, steps: impl IntoIterator<Item = Step>) -> Result<()> {
        let redacted = |step: Step| Some(Step { action: private::action(&step.action)?, ..step });
        let added = lines(steps.into_iter().take(MOST_STEPS).filter_map(redacted));
        match self.path.metadata().map(|found| found.len()) {
            Ok(length) if length > LARGEST_FILE => {
                let all = lines(self.recent()?) + &added;
                return files::replace_private(&self.path, all.as_bytes(), Durability::Unsynced);
            }
            Ok(_) => {}
            Err(_) => Self::clear_ended(&self.home),
        }
        let mut file = files::open_private(&self.path, OpenOptions::new().append(true))?;
        file.write_all(added.as_bytes()).at("write", &self.path)
    }

    /// Oldest first.
    pub fn recent(&self) -> Result<Vec<Step>> {
        let bytes = files::if_present(fs::read(&self.path)).at("read", &self.path)?.unwrap_or_default();
        let steps = bytes.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        let is_recent = |step: &Step| Timestamp::now().duration_since(step.time).unsigned_abs() < KEPT_FOR;
        let mut recent: Vec<_> = steps.take(MOST_STEPS).filter(is_recent).collect();
        recent.reverse();
        Ok(recent)
    }

    pub fn clear_ended(home: &Home) {
        for entry in dir(home).read_dir().into_iter().flatten().flatten() {
            let idle = entry.metadata().ok().and_then(|found| found.modified().ok()?.elapsed().ok());
            if idle.is_some_and(|idle| idle > KEPT_FOR) {
                fs::remove_file(entry.path()).ignore("the next session tries again");
            }
        }
    }

    pub fn clear_all(home: &Home) -> Result<()> {
        files::if_present(fs::remove_dir_all(dir(home))).map(drop).at("remove", &dir(home))
    }
}

fn lines(steps: impl IntoIterator<Item = Step>) -> String {
    steps.into_iter().filter_map(|step| serde_json::to_string(&step).ok()).map(|line| line + "\n").collect()
}
