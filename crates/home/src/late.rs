//! Nudges that the judge gave after their action had gone ahead. Each waits here for its agent's session.
//!
//! A session has two folders. The hub adds `CHECK.ID.nudge` to one. To the other the hook or guard adds the empty
//! `CHECK.CALL.passed`, `.prompted` or `.ran`, without which a nudge is never handed out: its action may have been refused.

use std::collections::BTreeMap;
use std::fs;
use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::{Ignore, digest};
use handrail_engine::{Finding, message};
use serde::{Deserialize, Serialize};

use crate::files::Durability;
use crate::{AtPath, Home, Result, files};

/// By then the agent is at other work.
pub const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
const NUDGE: &str = "nudge";

#[derive(Debug, Serialize, Deserialize)]
pub struct LateNudge {
    /// Names the action, in one redacted line.
    pub headline: String,
    pub findings: Vec<Finding>,
}

/// How far a call is known to have come.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// It was left to the agent's own prompt.
    Prompted,
    /// Handrail let it pass. The agent's user may still decline it.
    Passed,
    Ran,
}

impl Progress {
    fn name(self) -> &'static str {
        match self {
            Self::Prompted => "prompted",
            Self::Passed => "passed",
            Self::Ran => "ran",
        }
    }
}

/// One agent session's folders. The format's version is in their path.
#[derive(Clone)]
pub struct Mailbox {
    nudges: PathBuf,
    /// Apart, since every judged call leaves one, and a hook before a call seldom has to list them.
    marks: PathBuf,
}

struct Entry {
    check: String,
    middle: String,
    ending: String,
    path: PathBuf,
}

impl Mailbox {
    pub fn of(home: &Home, session: &str) -> Self {
        let nudges = root(home).join(key(session));
        Self { marks: nudges.with_extension("calls"), nudges }
    }

    pub fn leave(&self, check: &str, nudge: &LateNudge) -> Result<()> {
        let path = entry_path(&self.nudges, check, &crate::new_id(), NUDGE);
        let bytes = serde_json::to_vec(nudge).map_err(std::io::Error::from).at("write", &path)?;
        files::replace_private(&path, &bytes, Durability::Unsynced)
    }

    /// Says that the check's nudges are wanted. `call` names its call alike before and after it runs.
    pub fn expect(&self, check: &str, call: &str, progress: Progress) -> Result<()> {
        let path = entry_path(&self.marks, check, &key(call), progress.name());
        files::open_private(&path, OpenOptions::new().write(true)).map(drop)
    }

    /// The words of the nudges that are due. Of any number of callers, one gets each.
    ///
    /// `finished` is the call that has just run, if one has. `passed_counts_as_run` is for an agent that would not
    /// tell us of a call's end, and is asked only if a nudge depends on it.
    pub fn take(
        &self,
        finished: Option<impl Fn() -> String>,
        passed_counts_as_run: impl Fn() -> bool,
    ) -> Option<String> {
        let nudges: Vec<_> = entries(&self.nudges).filter(|entry| entry.ending == NUDGE).collect();
        if nudges.is_empty() && finished.is_none() {
            return None;
        }
        let marks: Vec<_> = entries(&self.marks).collect();
        let finished = finished.filter(|_| !marks.is_empty()).map(|call| key(&call()));
        let is_just_run = |mark: &Entry| Some(&mark.middle) == finished.as_ref();
        for mark in marks.iter().filter(|mark| is_just_run(mark) && mark.ending != Progress::Ran.name()) {
            files::rename(&mark.path, &mark.path.with_extension(Progress::Ran.name()))
                .ignore("another hook has just marked or taken it");
        }
        let passed_counts_as_run = std::cell::LazyCell::new(passed_counts_as_run);
        let has_run = |mark: &&Entry| {
            is_just_run(mark)
                || mark.ending == Progress::Ran.name()
                || (mark.ending == Progress::Passed.name() && *passed_counts_as_run)
        };
        let mut due = BTreeMap::<_, LateNudge>::new();
        for entry in nudges {
            let Some(mark) = marks.iter().filter(|mark| mark.check == entry.check).find(has_run) else { continue };
            let Some(LateNudge { headline, findings }) = claim(&entry.path) else { continue };
            // Calls of an agent with no ids for them can share a name, so one that had run before is an earlier one.
            let is_earlier = !is_just_run(mark) || mark.ending == Progress::Ran.name();
            let nudge = due.entry((is_earlier, entry.check)).or_insert(LateNudge { headline, findings: Vec::new() });
            nudge.findings.extend(findings);
        }
        let words = due.into_iter().filter_map(|((is_earlier, check), nudge)| match is_earlier {
            true => Some(message::late_nudge(&check, &nudge.headline, &nudge.findings)),
            false => message::nudge_of(&nudge.findings),
        });
        words.reduce(|all, next| format!("{all}\n\n{next}"))
    }
}

fn entry_path(dir: &Path, check: &str, middle: &str, ending: &str) -> PathBuf {
    // The id comes over the hub's socket.
    dir.join(format!("{}.{middle}.{ending}", check.replace(|c: char| !c.is_ascii_alphanumeric(), "")))
}

fn entries(dir: &Path) -> impl Iterator<Item = Entry> + use<> {
    dir.read_dir().into_iter().flatten().flatten().filter_map(|file| {
        let parts: Vec<_> = file.file_name().to_str()?.split('.').map(String::from).collect();
        let [check, middle, ending] = parts.try_into().ok()?;
        Some(Entry { check, middle, ending, path: file.path() })
    })
}

fn root(home: &Home) -> PathBuf {
    home.run().join("late-1")
}

fn key(name: &str) -> String {
    let mut key = digest::of_bytes(name.as_bytes());
    key.truncate(24);
    key
}

fn claim(path: &Path) -> Option<LateNudge> {
    let claimed = path.with_file_name(crate::new_id());
    files::claim(path, &claimed).ok()?;
    let bytes = fs::read(&claimed).ok().filter(|_| !is_stale(&claimed));
    files::discard(&claimed);
    serde_json::from_slice(&bytes?).ok()
}

pub fn is_stale(path: &Path) -> bool {
    let age = path.metadata().ok().and_then(|file| file.modified().ok()?.elapsed().ok());
    age.is_some_and(|age| age > KEPT_FOR)
}

/// Clears away what nobody came for.
pub fn sweep(home: &Home) {
    let inside = |dir: &Path| dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for session in inside(&root(home)) {
        let is_idle = is_stale(&session);
        inside(&session).filter(|file| is_stale(file)).for_each(|file| files::discard(&file));
        if is_idle {
            fs::remove_dir(&session).ignore("a folder that is not empty stays");
        }
    }
}
