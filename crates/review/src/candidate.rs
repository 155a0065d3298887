//! The working copy: composing it, comparing it, freezing it, and starting afresh.

use std::path::PathBuf;

use handrail_base::digest;
use handrail_engine::Finding;
use handrail_home::files::Durability;
use handrail_home::{Timestamp, files, places};
use handrail_journal::ReviewStep;

use crate::record::hash;
use crate::root::short_digest;
use crate::{Error, File, PersonsChoice, Record, Result, Staged, text};

const ID_DIGITS: usize = 12;

/// A candidate that is fit to be frozen.
pub struct Staging {
    /// `None` for a new file.
    pub original: Option<String>,
    pub candidate: String,
    bytes: Vec<u8>,
    pub validated: bool,
    pub findings: Vec<Finding>,
    pub ask: Option<String>,
}

pub struct Comparison {
    pub source: Option<Vec<u8>>,
    /// `None` while there is no candidate.
    pub working: Option<Vec<u8>>,
    pub was_rebuilt: bool,
}

impl File {
    /// What the agent reads and edits: the working copy, or else the source. `None` if there is neither.
    pub fn current(&self) -> Result<Option<Vec<u8>>> {
        match self.record {
            Some(_) => self.working()?.ok_or_else(|| Error::NoWorkingCopy(self.target.path.clone())).map(Some),
            None => self.target.source(),
        }
    }

    pub fn has_source_changed(&self) -> Result<bool> {
        let Some(record) = &self.record else { return Ok(false) };
        Ok(hash(self.target.source()?.as_deref()) != record.base_hash)
    }

    /// Whether the agent has composed more since it staged.
    pub fn is_snapshot_behind(&self) -> Result<bool> {
        let Some(staged) = self.staged().filter(|staged| staged.decided.is_none()) else { return Ok(false) };
        let snapshot = self.kept(&staged.staged_hash)?;
        Ok(self.working()?.is_some_and(|working| !text::is_alike(&working, &snapshot)))
    }

    fn encode(&self, model: Option<&[u8]>, text: &str) -> Result<Vec<u8>> {
        text::encode(model, text).map_err(|fault| self.target.fault(fault))
    }

    /// Makes `text` the working copy, and gives its hash. `from` is what [`Self::current`] gave.
    pub fn compose(&mut self, from: Option<&[u8]>, text: &str, step: ReviewStep) -> Result<String> {
        let bytes = self.encode(from, text)?;
        let candidate_hash = digest::of_bytes(&bytes);
        let original_hash = self.record.as_ref().map_or_else(|| hash(from), |record| record.base_hash.clone());
        self.journal(ReviewStep { review: None, original_hash, candidate_hash: Some(candidate_hash.clone()), ..step })?;
        self.put_working(&bytes)?;
        if self.record.is_none() {
            let (root, path) = (self.target.root.path.clone(), self.target.path.clone());
            let base_hash = from.map(|source| self.keep(source)).transpose()?;
            self.save(Record { root, path, base_hash, staged: None, block: None })?;
        }
        Ok(candidate_hash)
    }

    pub fn prepare_staging(&self) -> Result<Staging> {
        self.refuse_if_blocked()?;
        let path = || self.target.path.clone();
        let record = self.record.as_ref().ok_or_else(|| Error::NoChanges(path()))?;
        let (source, candidate) = (self.target.source()?, self.current()?);
        if hash(source.as_deref()) != record.base_hash {
            return Err(Error::SourceChanged(path()));
        }
        let text = self.decode(candidate.as_deref())?;
        // Again, so that a snapshot never changes what a diff of its text would not show.
        let bytes = self.encode(source.as_deref().or(candidate.as_deref()), &text)?;
        if source.as_ref() == Some(&bytes) {
            return Err(Error::NoChanges(path()));
        }
        let original = source.map(|source| self.decode(Some(&source))).transpose()?;
        Ok(Staging { original, candidate: text, bytes, validated: false, findings: Vec::new(), ask: None })
    }

    /// Freezes a snapshot in place of any earlier one. The file may have been closed since it was prepared.
    pub fn stage(&mut self, staging: Staging, agent: &str) -> Result<Staged> {
        let now = self.prepare_staging()?;
        let record = self.record.clone().filter(|_| now.bytes == staging.bytes && now.original == staging.original);
        let record = record.ok_or_else(|| Error::CandidateChanged(self.target.path.clone()))?;
        let (original_hash, staged_hash) = (record.base_hash.clone(), self.keep(&staging.bytes)?);
        self.target.source()?.map(|source| self.keep(&source)).transpose()?;
        let content =
            [places::text(&self.target.real()), original_hash.clone().unwrap_or_default(), staged_hash.clone()];
        let Staging { validated, findings, ask, .. } = staging;
        let staged = Staged {
            id: short_digest(&content.join("\n")).chars().take(ID_DIGITS).collect(),
            agent: agent.to_owned(),
            time: Timestamp::now(),
            original_hash,
            staged_hash,
            validated,
            findings,
            ask,
            check: None,
            launched: false,
            decided: None,
        };
        self.journal(ReviewStep {
            review: Some(staged.id.clone()),
            original_hash: staged.original_hash.clone(),
            candidate_hash: Some(staged.staged_hash.clone()),
            ..self.step("stage_candidate_for_review", agent)
        })?;
        self.save(Record { staged: Some(staged.clone()), ..record })?;
        Ok(staged)
    }

    /// Rebuilds a missing working copy from the snapshot, if that still stands, and else from the source.
    pub fn compare(&mut self, agent: &str) -> Result<Comparison> {
        let source = self.target.source()?;
        let mut working = self.record.as_ref().map(|_| self.working()).transpose()?.flatten();
        let was_rebuilt = self.record.is_some() && working.is_none();
        let note = was_rebuilt.then(|| "rebuilt the working copy".to_owned());
        self.journal(ReviewStep { note, source_hash: hash(source.as_deref()), ..self.step("compare_file", agent) })?;
        if was_rebuilt {
            let standing =
                self.staged().filter(|it| self.block().is_none() && it.choice() != Some(PersonsChoice::Rejected));
            let snapshot = standing.and_then(|staged| self.kept(&staged.staged_hash).ok());
            let rebuilt = snapshot.or_else(|| source.clone()).unwrap_or_default();
            self.put_working(&rebuilt)?;
            working = Some(rebuilt);
        }
        Ok(Comparison { source, working, was_rebuilt })
    }

    /// Takes the source as it is now, withdraws the snapshot and lifts the block. A candidate that differs is kept among
    /// the backups, and its place is given.
    pub fn refresh(&mut self, agent: &str) -> Result<Option<PathBuf>> {
        let source = self.target.source().ok().flatten();
        let note = self.block().map(|_| "lifted the block".to_owned());
        self.journal(ReviewStep { note, source_hash: hash(source.as_deref()), ..self.step("refresh_file", agent) })?;
        let unsaved = self.working().ok().flatten().filter(|working| source.as_ref() != Some(working));
        let kept = unsaved.map(|working| self.back_up("candidate", &working)).transpose()?;
        self.forget()?;
        Ok(kept)
    }

    pub(crate) fn back_up(&self, what: &str, bytes: &[u8]) -> Result<PathBuf> {
        let folder = format!("{}-{what}", Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f"));
        let path = self.target.root.home.backups().join("review").join(folder).join(self.target.name());
        files::replace_private(&path, bytes, Durability::Synced)?;
        Ok(path)
    }
}
