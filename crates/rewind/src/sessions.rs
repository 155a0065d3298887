//! Each run of an agent from start to end, from the journal and the checkpoints.

use std::collections::HashMap;
use std::path::Path;

use handrail_base::text;
use handrail_checkpoints::others::{SILENCE, has_exited};
use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{Ending, Location, Step};
use handrail_engine::{Outcome, Verdict};
use handrail_home::{Home, Timestamp};
use handrail_journal::Check;
use serde::Serialize;

use crate::{Error, FileChange, LeftOut, Result, git};

/// The list is made from this many of the newest checks. A session ends where that many have none of its own.
const CHECKS_READ: usize = 5000;
const MOST_FILES_A_STEP: usize = 500;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AgentSession"))]
pub struct Session {
    pub id: String,
    /// Enough of the id to name it by.
    pub label: String,
    pub agent: String,
    pub project: String,
    /// At its last write.
    pub branch: Option<String>,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub started: Timestamp,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub last_active: Timestamp,
    pub is_running: bool,
    pub checks: usize,
    pub stops: usize,
    pub asks: usize,
    pub nudges: usize,
    /// How many of its steps destroyed uncommitted work.
    pub losses: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SessionStep {
    pub check: Check,
    pub headline: String,
    pub has_checkpoint: bool,
    /// False if the agent has not said that the action ended. What it changed is then not listed.
    pub has_ended: bool,
    pub file_count: usize,
    /// The first few hundred.
    pub files: Vec<FileChange>,
    /// What it did to branches and stashes.
    pub history: Vec<String>,
    /// What it was known to destroy, and could not be saved.
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SessionDetail {
    #[serde(flatten)]
    pub session: Session,
    /// Oldest first.
    pub steps: Vec<SessionStep>,
}

/// One session's checks, oldest first.
struct Run {
    id: String,
    checks: Vec<Check>,
}

impl Run {
    /// How long after one the other began, in microseconds. `None` for different agents or projects.
    fn distance_to(&self, other: &Self) -> Option<i64> {
        let span =
            |run: &Self| Some((run.checks.first()?.time.as_microsecond(), run.checks.last()?.time.as_microsecond()));
        let (own, theirs, (start, end), (their_start, their_end)) =
            (self.checks.first()?, other.checks.first()?, span(self)?, span(other)?);
        (own.agent == theirs.agent && own.project == theirs.project)
            .then(|| (start - their_end).max(their_start - end).max(0))
    }

    fn summary(&self, reader: &Reader, notable: &[String]) -> Option<Session> {
        let (first, last) = (self.checks.first()?, self.checks.last()?);
        let count = |verdict| self.checks.iter().filter(|check| check.decision.verdict == verdict).count();
        let is_recent = Timestamp::now().as_microsecond() - last.time.as_microsecond() < SILENCE;
        Some(Session {
            id: self.id.clone(),
            label: text::session_label(&self.id),
            agent: first.agent.clone(),
            project: first.project.clone(),
            branch: self.checks.iter().rev().find_map(|check| check.circumstances.branch.clone()),
            started: first.time,
            last_active: last.time,
            is_running: is_recent && !has_exited(reader, &Location::behind(Path::new(&last.project)), &self.id),
            checks: self.checks.len(),
            stops: count(Verdict::Stop),
            asks: count(Verdict::Ask),
            nudges: count(Verdict::Nudge),
            losses: self.checks.iter().filter(|check| notable.binary_search(&check.id).is_ok()).count(),
        })
    }
}

/// A guard's calls join the nearest session of the same agent in the same project.
fn runs(newest_first: Vec<Check>) -> Vec<Run> {
    let mut by_id = HashMap::<String, Vec<Check>>::new();
    for check in newest_first.into_iter().rev() {
        if let Some(id) = check.circumstances.session.clone() {
            by_id.entry(id).or_default().push(check);
        }
    }
    let mut all: Vec<_> = by_id.into_iter().map(|(id, checks)| Run { id, checks }).collect();
    all.sort_by_key(|run| run.checks.first().map(|check| check.time));
    let (guards, mut runs): (Vec<_>, Vec<_>) = all.into_iter().partition(|run| run.checks.iter().all(is_of_guard));
    for guard in guards {
        let near = runs.iter_mut().filter_map(|run| Some((run.distance_to(&guard).filter(|it| *it < SILENCE)?, run)));
        match near.min_by_key(|(distance, _)| *distance) {
            Some((_, run)) => {
                run.checks.extend(guard.checks);
                run.checks.sort_by_key(|check| check.time);
            }
            None => runs.push(guard),
        }
    }
    runs
}

fn is_of_guard(check: &Check) -> bool {
    check.circumstances.is_of_guard()
}

/// False for an action that was blocked.
pub(crate) fn has_run(check: &Check) -> bool {
    let may_run = |outcome: &Outcome| outcome.lets_run() || *outcome == Outcome::HandedToAgent;
    check.outcomes.last().map_or(!check.decision.verdict.blocks(), |last| may_run(&last.outcome))
}

fn notable(reader: &Reader) -> Vec<String> {
    let mut checks: Vec<_> = Ending::notable(reader).collect();
    checks.sort();
    checks
}

/// Those that have been active since then, the latest first.
pub fn list(home: &Home, since: Timestamp) -> Result<Vec<Session>> {
    let checks = handrail_journal::checks_newest_first(home)?.take(CHECKS_READ);
    let checks = checks.take_while(|check| check.as_ref().map_or(true, |check| check.time >= since));
    let reader = Reader::open(home);
    let (runs, notable) = (runs(checks.collect::<handrail_home::Result<_>>()?), notable(&reader));
    let mut sessions: Vec<_> = runs.iter().filter_map(|run| run.summary(&reader, &notable)).collect();
    sessions.sort_by_key(|session| std::cmp::Reverse(session.last_active));
    Ok(sessions)
}

fn run_named(home: &Home, id: &str) -> Result<Run> {
    let wanted = id.trim();
    let fits = |check: &Check| {
        let session = check.circumstances.session.as_deref().filter(|_| !wanted.is_empty());
        session.is_some_and(|it| it.starts_with(wanted) || text::session_label(it) == wanted)
    };
    let (mut all, mut kept) = (handrail_journal::checks_newest_first(home)?, Vec::new());
    loop {
        let some = all.by_ref().take(CHECKS_READ).collect::<handrail_home::Result<Vec<_>>>()?;
        match some.iter().any(fits) {
            true => kept.extend(some),
            false if some.is_empty() || !kept.is_empty() => break,
            false => {}
        }
    }
    let mut found: Vec<_> = runs(kept).into_iter().filter(|run| run.checks.iter().any(fits)).collect();
    if found.len() > 1 {
        found.retain(|run| run.id == wanted);
        return found.pop().ok_or_else(|| Error::AmbiguousSession(id.to_owned()));
    }
    found.pop().ok_or_else(|| Error::NoSuchSession(id.to_owned()))
}

/// Oldest first. `id` is a session's id, the start of that, or its label.
pub fn checks(home: &Home, id: &str) -> Result<Vec<Check>> {
    Ok(run_named(home, id)?.checks)
}

/// The ids of a check, and of those after it in its session.
pub(crate) fn from_check_on(home: &Home, first: &Check) -> Result<Vec<String>> {
    let Some(session) = &first.circumstances.session else { return Ok(vec![first.id.clone()]) };
    Ok(checks(home, session)?.into_iter().map(|check| check.id).skip_while(|id| *id != first.id).collect())
}

pub fn detail(home: &Home, id: &str) -> Result<SessionDetail> {
    let (run, reader) = (run_named(home, id)?, Reader::open(home));
    let session = run.summary(&reader, &notable(&reader)).ok_or_else(|| Error::NoSuchSession(id.to_owned()))?;
    Ok(SessionDetail { session, steps: run.checks.into_iter().map(|check| step_of(&reader, check)).collect() })
}

fn step_of(reader: &Reader, check: Check) -> SessionStep {
    let step = (!check.decision.read_only).then(|| Step::find(reader, &check.id)).flatten();
    let ending = step.as_ref().and_then(|_| Ending::find(reader, &check.id));
    let (has_checkpoint, has_ended, ending) = (step.is_some(), ending.is_some(), ending.unwrap_or_default());
    let (mut files, mut left_out) = (Vec::new(), Vec::new());
    if let Some(step) = &step {
        files
            .extend(ending.changes.iter().take(MOST_FILES_A_STEP).map(|it| FileChange::of(it, &ending, &step.project)));
        let unsaved = step.unsaved().take(MOST_FILES_A_STEP);
        left_out.extend(
            unsaved.map(|(path, why)| LeftOut { path: path.shown_in(&step.project), why: why.in_words().into() }),
        );
    }
    let (file_count, history) = (ending.changes.len(), ending.history.iter().map(git::in_words).collect());
    SessionStep {
        headline: check.action.operation.headline(),
        check,
        has_checkpoint,
        has_ended,
        file_count,
        files,
        history,
        left_out,
    }
}
