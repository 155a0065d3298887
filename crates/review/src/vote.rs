//! The agent's word on how a review ended, which counts only if the hashes agree.

use handrail_journal::ReviewStep;

use crate::record::hash;
use crate::{Error, File, Record, Result, Staged, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vote {
    Accepted,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VoteOutcome {
    Accepted,
    AcceptedNormalized,
    Rejected,
    DirtyUnexpected,
}

impl VoteOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::AcceptedNormalized => "accepted-normalized",
            Self::Rejected => "rejected",
            Self::DirtyUnexpected => "dirty-unexpected",
        }
    }
}

pub struct Counted {
    pub outcome: VoteOutcome,
    pub staged: Staged,
    pub source_hash: Option<String>,
}

impl File {
    pub fn vote(&mut self, vote: Vote, agent: &str) -> Result<Counted> {
        self.refuse_if_blocked()?;
        let both = self.record.clone().and_then(|record| Some((record.staged.clone()?, record)));
        let (staged, record) = both.ok_or_else(|| Error::NotStaged(self.target.path.clone()))?;
        let source = match self.target.source() {
            Err(error @ Error::Store(_)) => return Err(error),
            // It has become a link, a folder or too large, which no vote explains.
            read => read.ok(),
        };
        let source_hash = source.as_ref().and_then(|source| hash(source.as_deref()));
        let is_original = source.is_some() && source_hash == staged.original_hash;
        let (is_staged, source) = (source_hash.as_ref() == Some(&staged.staged_hash), source.flatten());
        let snapshot = self.kept(&staged.staged_hash).ok();
        let is_alike = source.as_ref().zip(snapshot.as_ref()).is_some_and(|(one, other)| text::is_alike(one, other));
        let outcome = match vote {
            Vote::Accepted if is_staged => VoteOutcome::Accepted,
            Vote::Accepted if is_alike => VoteOutcome::AcceptedNormalized,
            Vote::Rejected if is_original => VoteOutcome::Rejected,
            _ => VoteOutcome::DirtyUnexpected,
        };
        let said = if vote == Vote::Accepted { "accepted" } else { "rejected" };
        let note = Some(format!("voted {said}: {}", outcome.name()));
        self.journal(ReviewStep {
            note,
            source_hash: source_hash.clone(),
            ..self.step("record_diff_decision", agent)
        })?;
        if outcome == VoteOutcome::DirtyUnexpected {
            let state = match (is_original, is_staged || is_alike) {
                (true, _) => "was still the original",
                (_, true) => "was the staged file",
                _ => "was neither the original nor the staged file",
            };
            self.save(Record { block: Some(format!("the agent voted {said} while the source {state}")), ..record })?;
        } else {
            // An agent that votes before the person has looked withdraws its own work.
            let withdrawn = snapshot.as_ref().filter(|_| outcome == VoteOutcome::Rejected && staged.decided.is_none());
            withdrawn.map(|snapshot| self.back_up("candidate", snapshot)).transpose()?;
            self.close_review(record, source.as_deref(), snapshot.as_deref())?;
        }
        Ok(Counted { outcome, staged, source_hash })
    }

    /// The candidate goes with its review, unless the agent has composed more since.
    fn close_review(&mut self, record: Record, source: Option<&[u8]>, snapshot: Option<&[u8]>) -> Result<()> {
        let is_further = |working: &Vec<u8>| snapshot.is_some_and(|snapshot| !text::is_alike(working, snapshot));
        if !self.working()?.as_ref().is_some_and(is_further) {
            return self.forget();
        }
        let base_hash = source.map(|source| self.keep(source)).transpose()?;
        self.save(Record { base_hash, staged: None, ..record })
    }
}
