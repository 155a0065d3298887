//! What Handrail keeps about one file under review: a record, and the copies whose hashes it names.
//!
//! A copy is written before the record that names it, and the record is replaced whole, so a crash leaves a state that
//! holds together.

use std::fs;
use std::fs::OpenOptions;
use std::path::PathBuf;

use handrail_base::{Ignore, digest};
use handrail_engine::{Answer, Finding};
use handrail_home::files::Durability;
use handrail_home::{AtPath, Home, Timestamp, files, watched};
use handrail_journal::{Event, Journal, ReviewStep};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Target, text};

pub(crate) const FORMAT: u32 = 1;
const MOST_CANDIDATES: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub root: PathBuf,
    pub path: String,
    /// The source that the working copy was begun from. `None` for a new file.
    pub base_hash: Option<String>,
    pub staged: Option<Staged>,
    /// Why the file is dirty-unexpected, if it is.
    pub block: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "StagedSnapshot"))]
pub struct Staged {
    /// Follows from the path and both hashes, so to accept an id is to accept exactly what was shown under it.
    pub id: String,
    pub agent: String,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    /// `None` for a new file.
    pub original_hash: Option<String>,
    pub staged_hash: String,
    /// Its syntax was checked.
    pub validated: bool,
    /// The rules that the edit breaks, short of a stop.
    pub findings: Vec<Finding>,
    /// The check whose ask the person's decision answers.
    pub ask: Option<String>,
    pub check: Option<CheckReport>,
    pub launched: bool,
    pub decided: Option<Decided>,
}

/// What the user's check command made of the snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CheckReport {
    pub command: String,
    pub passed: bool,
    /// Such as "exited with 1".
    pub ending: String,
    pub output: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Decided {
    pub choice: PersonsChoice,
    pub answer: Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PersonsChoice {
    /// The file is being written. Whoever finds this looks at the source to see whether it was.
    Accepting,
    Accepted,
    Rejected,
}

impl Staged {
    pub fn choice(&self) -> Option<PersonsChoice> {
        self.decided.as_ref().map(|decided| decided.choice)
    }
}

pub(crate) fn records_dir(home: &Home) -> PathBuf {
    watched::dir(home).join("files")
}

pub(crate) fn hash(bytes: Option<&[u8]>) -> Option<String> {
    bytes.map(digest::of_bytes)
}

/// A file's review state. While one is open, no other thread or process can open any.
pub struct File {
    pub target: Target,
    /// `None` while the file has no candidate.
    pub record: Option<Record>,
    _lock: fs::File,
}

impl File {
    pub fn open(target: Target) -> Result<Self> {
        let lock_path = target.root.home.run().join("review.lock");
        let lock = files::open_private(&lock_path, OpenOptions::new().write(true))?;
        lock.lock().at("lock", &lock_path)?;
        let mut file = Self { target, record: None, _lock: lock };
        file.record = files::load_json(&file.record_path(), FORMAT)?;
        file.finish_accept(None)?;
        Ok(file)
    }

    pub fn staged(&self) -> Option<&Staged> {
        self.record.as_ref()?.staged.as_ref()
    }

    pub fn block(&self) -> Option<&str> {
        self.record.as_ref()?.block.as_deref()
    }

    pub(crate) fn refuse_if_blocked(&self) -> Result<()> {
        self.block().map_or(Ok(()), |why| Err(Error::Blocked { path: self.target.path.clone(), why: why.to_owned() }))
    }

    fn record_path(&self) -> PathBuf {
        records_dir(&self.target.root.home).join(format!("{}.json", self.target.key()))
    }

    pub(crate) fn copies(&self) -> PathBuf {
        watched::dir(&self.target.root.home).join("copies").join(self.target.key())
    }

    pub fn working_path(&self) -> PathBuf {
        self.copies().join("working").join(self.target.name())
    }

    pub(crate) fn working(&self) -> Result<Option<Vec<u8>>> {
        self.target.read(&self.working_path())
    }

    /// A candidate is work that nobody has decided on, so none is dropped to make room for another.
    fn refuse_if_full(&self) -> Result<()> {
        let count = || fs::read_dir(records_dir(&self.target.root.home)).map_or(0, Iterator::count);
        if self.record.is_none() && count() >= MOST_CANDIDATES { Err(Error::TooManyCandidates) } else { Ok(()) }
    }

    pub(crate) fn put_working(&self, bytes: &[u8]) -> Result<()> {
        self.refuse_if_full()?;
        Ok(files::replace_private(&self.working_path(), bytes, Durability::Synced)?)
    }

    /// Keeps a copy under its hash, and gives that.
    pub(crate) fn keep(&self, bytes: &[u8]) -> Result<String> {
        self.refuse_if_full()?;
        let hash = digest::of_bytes(bytes);
        files::replace_private(&self.copies().join(&hash), bytes, Durability::Synced)?;
        Ok(hash)
    }

    pub fn kept(&self, hash: &str) -> Result<Vec<u8>> {
        let bytes = self.target.read(&self.copies().join(hash))?;
        bytes.filter(|bytes| digest::of_bytes(bytes) == hash).ok_or_else(|| Error::Damaged(self.target.path.clone()))
    }

    pub(crate) fn kept_if_any(&self, hash: Option<&String>) -> Result<Option<Vec<u8>>> {
        hash.map(|hash| self.kept(hash)).transpose()
    }

    /// No file is no text.
    pub fn decode(&self, bytes: Option<&[u8]>) -> Result<String> {
        text::decode(bytes.unwrap_or_default()).map_err(|fault| self.target.fault(fault))
    }

    /// Saves the record, and then removes the copies that it no longer names.
    pub(crate) fn save(&mut self, record: Record) -> Result<()> {
        files::save_json(&self.record_path(), FORMAT, &record)?;
        let staged = record.staged.iter().flat_map(|it| it.original_hash.iter().chain([&it.staged_hash]));
        let named: Vec<_> = record.base_hash.iter().chain(staged).collect();
        for copy in fs::read_dir(self.copies()).into_iter().flatten().flatten().filter(|copy| copy.path().is_file()) {
            if !named.iter().any(|hash| copy.file_name() == hash.as_str()) {
                fs::remove_file(copy.path()).ignore("a spare copy only takes space");
            }
        }
        self.record = Some(record);
        Ok(())
    }

    pub fn change_staged(&mut self, change: impl FnOnce(&mut Staged)) -> Result<()> {
        let Some(mut record) = self.record.clone() else { return Ok(()) };
        if let Some(staged) = &mut record.staged {
            change(staged);
        }
        self.save(record)
    }

    pub(crate) fn forget(&mut self) -> Result<()> {
        let path = self.record_path();
        files::if_present(fs::remove_file(&path)).at("remove", &path)?;
        self.record = None;
        fs::remove_dir_all(self.copies()).ignore("a spare copy only takes space");
        Ok(())
    }

    /// A step with this file's names and hashes filled in.
    pub fn step(&self, step: &str, by: &str) -> ReviewStep {
        let staged = self.staged();
        ReviewStep {
            path: Some(self.target.path.clone()),
            review: staged.map(|staged| staged.id.clone()),
            original_hash: staged.and_then(|staged| staged.original_hash.clone()),
            candidate_hash: staged.map(|staged| staged.staged_hash.clone()),
            ..ReviewStep::new(step, &self.target.root.path, by)
        }
    }

    /// Before the step is taken: what cannot be journaled is not done.
    pub fn journal(&self, step: ReviewStep) -> Result<()> {
        Ok(Journal::new(&self.target.root.home).append(&Event::Review(step))?)
    }
}
