//! An ask on a team's rules, from the side of the machine that waits.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io};

use handrail_base::{Ignore, redact, text};
use handrail_engine::{Answer, Outcome};
use handrail_home::{AtPath, SignedDuration, Timestamp, files};
use handrail_hub_wire::Question;
use handrail_team_wire::{AskDecision, OpenAsk, TeamAsk, TeamAskState, TeamAsks};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Connection, Error, Result, machine};

const FORMAT: u32 = 1;
/// How long a server has to take the ask. It covers one replica giving way to another.
const TIME_TO_OPEN: Duration = Duration::from_secs(2);
const TIME_TO_SEND: Duration = Duration::from_secs(10);
/// Under the time that `handrail approve` gives the hub.
const TIME_TO_ANSWER: Duration = Duration::from_secs(4);
const POLL_SECONDS: u64 = 25;
const BETWEEN_TRIES: Duration = Duration::from_millis(400);
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(8 * 24);

/// How much of an ask is taken back.
#[derive(Clone, Copy)]
pub enum Withdrawal {
    /// Nobody waits any more. A late approval still allows a retry.
    Wait,
    /// The same, and an approval that is there already has reached nobody.
    Unused,
    /// No answer counts any more.
    ForGood,
}

/// An ask that this machine opened and whose answer has not been used. It outlives the process that waited, so that a
/// late approval still counts; it stores nothing of the action.
#[derive(Serialize, Deserialize)]
pub struct Unanswered {
    digest: String,
    pub retry_key: String,
    /// When the wait ends.
    until: Timestamp,
}

impl Unanswered {
    fn path(dir: &Path, id: &str) -> PathBuf {
        dir.join("asks").join(format!("{}.json", id.replace(|c: char| !c.is_ascii_alphanumeric(), "")))
    }

    fn load(path: &Path) -> Option<Self> {
        files::load_json(path, FORMAT).ok().flatten()
    }

    pub(crate) fn all(dir: &Path) -> impl Iterator<Item = (PathBuf, Self)> + use<> {
        let paths = dir.join("asks").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        // Any other is a note that is still being written.
        let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        paths.filter_map(|path| Self::load(&path).map(|found| (path, found)))
    }

    /// Forgets the old ones, and the missed ones that a retry replaces, so that one action is not approved twice.
    fn make_way_for(dir: &Path, retry_key: &str) {
        for (path, earlier) in Self::all(dir) {
            let kept_for = if earlier.retry_key == retry_key { SignedDuration::ZERO } else { KEPT_FOR };
            if Timestamp::now().duration_since(earlier.until) >= kept_for {
                fs::remove_file(path).ignore("the next ask tries again");
            }
        }
    }

    pub fn exists(dir: &Path, id: &str) -> bool {
        Self::path(dir, id).exists()
    }

    /// No answer to the ask counts from now on.
    pub fn forget(dir: &Path, id: &str) {
        fs::remove_file(Self::path(dir, id)).ignore("it is gone already, or expires by itself");
    }

    /// The answer to an ask of this machine's, if it is bound to the action that was asked about, and `is_wanted`. Of
    /// any number of callers, in any number of processes, one gets it.
    pub fn claim(dir: &Path, ask: &TeamAsk, is_wanted: impl FnOnce(&Self) -> bool) -> Option<(Self, Outcome)> {
        let (path, outcome) = (Self::path(dir, &ask.id), outcome(ask)?);
        let found = Self::load(&path).filter(|found| found.digest == ask.digest && is_wanted(found))?;
        fs::remove_file(&path).ok()?;
        files::sync_dir(path.parent()?).ok()?;
        Some((found, outcome))
    }
}

/// `None` while nobody has settled it.
fn outcome(ask: &TeamAsk) -> Option<Outcome> {
    let last = ask.answers.last()?;
    let answer =
        Answer { by: text::one_line(&last.by, 200), via: text::one_line(&last.via, 40), reason: last.reason.clone() };
    match ask.state {
        TeamAskState::Approved | TeamAskState::ApprovedLate => Some(Outcome::Approved(answer)),
        TeamAskState::Denied => Some(Outcome::Denied(answer)),
        TeamAskState::Open | TeamAskState::Missed => None,
    }
}

/// How the wait for `question` ends, given what the server says of it. `None` while it goes on.
pub fn ending(dir: &Path, question: &Question, ask: &TeamAsk) -> Option<Outcome> {
    let failed = |cause: &str| Outcome::Failed { cause: cause.to_owned() };
    match ask.state {
        _ if ask.id != question.id || ask.digest != question.digest => {
            Some(failed("the team's server answered about another action"))
        }
        TeamAskState::Open => None,
        TeamAskState::Missed => Some(Outcome::NoAnswer),
        _ => Some(Unanswered::claim(dir, ask, |_| true).map_or(failed("its answer has been used"), |(_, it)| it)),
    }
}

fn redacted<T: Serialize + DeserializeOwned>(value: &T) -> io::Result<T> {
    let mut value = serde_json::to_value(value)?;
    redact::json(&mut value);
    Ok(serde_json::from_value(value)?)
}

impl Connection {
    /// It is noted in `dir` as [`Unanswered`].
    pub fn open_ask(&self, dir: &Path, question: &Question, wait: Duration) -> Result<TeamAsk> {
        let path = Unanswered::path(dir, &question.id);
        let request = OpenAsk {
            id: question.id.clone(),
            agent: question.agent.clone(),
            project: question.project.clone(),
            machine: machine::NAME.clone(),
            action: question.action.clone(),
            findings: question.asking().cloned().collect(),
            digest: question.digest.clone(),
            wait_seconds: u32::try_from(wait.as_millis().div_ceil(1000)).unwrap_or(u32::MAX),
        };
        let request = redacted(&request).at("write", &path)?;
        let until = Timestamp::now().checked_add(wait).unwrap_or(Timestamp::MAX);
        let note = Unanswered { digest: question.digest.clone(), retry_key: question.retry_key(), until };
        Unanswered::make_way_for(dir, &note.retry_key);
        self.keep(|| files::save_json(&path, FORMAT, &note))?;
        let started = Instant::now();
        loop {
            match self.api.within(wait.clamp(TIME_TO_OPEN, TIME_TO_SEND)).post(&["v1", "asks"], &request) {
                Err(Error::Unreachable { .. }) if started.elapsed() < TIME_TO_OPEN => std::thread::sleep(BETWEEN_TRIES),
                opened => return opened.inspect_err(|_| Unanswered::forget(dir, &question.id)),
            }
        }
    }

    /// Waits until the ask is no longer open, through any outage. `None` once `is_over` is set.
    pub fn await_answer(&self, id: &str, is_over: &AtomicBool) -> Option<Result<TeamAsk>> {
        let api = self.api.within(Duration::from_secs(POLL_SECONDS + 5));
        while !is_over.load(Ordering::Relaxed) {
            let sent = api.send(Method::GET, &["v1", "asks", id], |request| request.query(&[("wait", POLL_SECONDS)]));
            match sent.and_then(|response| api.read::<TeamAsk>(response)) {
                Ok(ask) if ask.state != TeamAskState::Open => return Some(Ok(ask)),
                Err(Error::Rejected) => return Some(Err(Error::Rejected)),
                _ => std::thread::sleep(BETWEEN_TRIES),
            }
        }
        None
    }

    /// Tells the owners that nobody waits any more.
    pub fn withdraw(&self, id: &str, how: Withdrawal) {
        let flags: &[_] = match how {
            Withdrawal::Wait => &[],
            Withdrawal::Unused => &[("unused", true)],
            Withdrawal::ForGood => &[("for_good", true)],
        };
        self.api
            .within(TIME_TO_ANSWER)
            .send(Method::POST, &["v1", "asks", id, "cancel"], |it| it.query(flags))
            .ignore("the ask still expires by itself");
    }

    /// Answers an ask as the person saw it: the server refuses if `digest` is another's.
    pub fn decide(&self, id: &str, digest: &str, approve: bool, answer: &Answer) -> Result<TeamAsk> {
        let reason = answer.reason.as_deref().map(|reason| redact::text(reason).into_owned());
        let decision = AskDecision { approve, digest: digest.to_owned(), reason, via: Some(answer.via.clone()) };
        self.api.within(TIME_TO_ANSWER).post(&["v1", "asks", id, "decision"], &decision)
    }

    /// Oldest first. An id is shown in a command that people paste, so one that could add to it is left out.
    pub(crate) fn asks(&self) -> Result<Vec<TeamAsk>> {
        let TeamAsks { asks } = self.api.get(&["v1", "asks"])?;
        let is_plain = |ask: &TeamAsk| ask.id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        Ok(asks.into_iter().rev().filter(is_plain).collect())
    }
}
