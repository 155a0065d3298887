//! Which paths a rewind is about, and what each was before.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{Change, Ending, Entry, HistoryChange, Location, Snapshot, Step};
use handrail_engine::Verdict;
use handrail_home::Home;
use handrail_journal::{Check, FindError};
use serde::Deserialize;

use crate::{Error, Result, sessions};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RewindScope"))]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// All that the action changed.
    Step,
    /// What the action deleted, and the uncommitted work that it overwrote.
    Lost,
    /// All that its session has changed, from this action on.
    Onward,
    /// Each starts from the current folder, or else from the project.
    Paths(Vec<PathBuf>),
}

pub(crate) struct Wish {
    pub before: Entry,
    /// As the last step left it. `None` if that is not known.
    pub after: Option<Entry>,
    /// Somebody else changed it between two steps.
    pub was_changed_between: bool,
    /// The number of the snapshot that has it.
    pub source: usize,
}

pub(crate) struct Wanted {
    pub check: String,
    /// `None` for a rewind's own step.
    pub action: Option<Check>,
    pub project: Location,
    pub snapshots: Vec<Snapshot>,
    pub paths: BTreeMap<Location, Wish>,
    /// Oldest first.
    pub history: Vec<HistoryChange>,
    /// New since a step whose end was not reported, and so perhaps not its work.
    pub of_unknown_origin: Vec<Location>,
    pub has_unreported_end: bool,
    /// It is not narrowed to some paths.
    pub is_whole: bool,
}

/// Also tells whether the end was reported.
pub(crate) fn ending_of(home: &Home, reader: &Reader, step: &Step) -> Result<(Ending, bool)> {
    match Ending::find(reader, &step.check) {
        Some(ending) => Ok((ending, true)),
        None => Ok((step.changes_until_now(home, &crate::settings(home)?)?, false)),
    }
}

/// A rewind has a checkpoint and no check.
pub(crate) fn find(home: &Home, reader: &Reader, id: &str) -> Result<(String, Option<Check>)> {
    match handrail_journal::find(home, id) {
        Ok(check) => Ok((check.id.clone(), Some(check))),
        Err(error @ FindError::NoSuchCheck(_)) if !id.trim().is_empty() => {
            let start = id.trim().to_ascii_lowercase();
            let whole = Step::find(reader, &start).map(|step| step.check);
            Ok((whole.or_else(|| Ending::notable(reader).find(|it| it.starts_with(&start))).ok_or(error)?, None))
        }
        Err(error) => Err(error.into()),
    }
}

pub(crate) fn no_checkpoint(check: &str, action: Option<&Check>) -> Error {
    let has_run = |check: &Check| !check.decision.dry_run && sessions::has_run(check);
    let why = match action {
        Some(check) if check.decision.read_only => "its action only reads",
        Some(check) if check.decision.verdict == Verdict::Stop && !has_run(check) => "its action was stopped",
        Some(check) if !has_run(check) => "its action did not run",
        _ => "it is no longer kept, its action reached no file, or checkpoints were off",
    };
    Error::NoCheckpoint { check: check.to_owned(), why }
}

impl Wanted {
    pub fn of(home: &Home, reader: &Reader, id: &str, scope: &Scope) -> Result<Self> {
        let (check, action) = find(home, reader, id)?;
        let checks = match (scope, &action) {
            (Scope::Onward, Some(first)) => sessions::from_check_on(home, first)?,
            _ => vec![check.clone()],
        };
        let steps: Vec<_> = checks.iter().filter_map(|check| Step::find(reader, check)).collect();
        let project = steps.first().ok_or_else(|| no_checkpoint(&check, action.as_ref()))?.project.clone();
        let (snapshots, paths, history, of_unknown_origin, has_unreported_end) = Default::default();
        let is_whole = matches!(scope, Scope::Step | Scope::Onward);
        let mut wanted =
            Self { check, action, project, snapshots, paths, history, of_unknown_origin, has_unreported_end, is_whole };
        for step in &steps {
            wanted.add(home, reader, step, scope)?;
        }
        wanted.of_unknown_origin.retain(|path| !wanted.paths.contains_key(path));
        wanted.of_unknown_origin.sort();
        wanted.of_unknown_origin.dedup();
        Ok(wanted)
    }

    fn add(&mut self, home: &Home, reader: &Reader, step: &Step, scope: &Scope) -> Result<()> {
        let (Ending { changes, history, lost }, has_ended) = ending_of(home, reader, step)?;
        let (snapshot, source) = (step.snapshot(reader)?, self.snapshots.len());
        self.has_unreported_end |= !has_ended;
        let mut chosen = Vec::new();
        if let Scope::Paths(paths) = scope {
            for path in paths {
                chosen.push(self.choose(path, &changes, &snapshot, source)?);
            }
        }
        let is_whole = self.is_whole || (*scope == Scope::Lost && history.iter().any(|it| it.is_loss));
        for Change { path, before, after } in changes {
            let is_lost = *scope == Scope::Lost && (after == Entry::Absent || lost.binary_search(&path).is_ok());
            let is_chosen = chosen.iter().any(|folder| path.below(folder).is_some());
            if !(is_whole || is_lost || is_chosen) {
                continue;
            }
            if !has_ended && before == Entry::Absent && !step.names(&path) && !is_chosen {
                self.of_unknown_origin.push(path);
                continue;
            }
            let after = if has_ended { Some(after) } else { step.deletes(&path).then_some(Entry::Absent) };
            match self.paths.get_mut(&path) {
                Some(wish) => {
                    wish.was_changed_between |= wish.after.as_ref().is_some_and(|left| !left.is_same(&before));
                    wish.after = after;
                }
                None => _ = self.paths.insert(path, Wish { before, after, was_changed_between: false, source }),
            }
        }
        self.history.extend(history.into_iter().filter(|_| is_whole));
        self.snapshots.push(snapshot);
        Ok(())
    }

    /// A path that the action did not change is taken from its checkpoint as it was then.
    fn choose(&mut self, path: &Path, changes: &[Change], snapshot: &Snapshot, source: usize) -> Result<Location> {
        let readings = [path.to_owned(), self.project.path().join(path)].map(|path| Location::typed(&path));
        let is_changed = |folder: &&Location| changes.iter().any(|change| change.path.below(folder).is_some());
        if let Some(changed) = readings.iter().find(is_changed) {
            return Ok(changed.clone());
        }
        let was_there = |path: &&Location| snapshot.at(path).is_some_and(|entry| entry != Entry::Absent);
        let Some(folder) = readings.iter().find(was_there) else {
            return Err(Error::NotSaved { check: self.check.clone(), path: path.display().to_string() });
        };
        for path in snapshot.paths_in(folder) {
            let wish = |before: Entry| Wish { after: Some(before.clone()), before, was_changed_between: false, source };
            self.paths.extend(snapshot.at(&path).map(|before| (path, wish(before))));
        }
        Ok(folder.clone())
    }
}
