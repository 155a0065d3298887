//! Staged review: an agent composes a candidate, a person accepts or rejects a frozen snapshot of it, and hashes show
//! what became of the source. Only [`accept`] writes a watched file.

mod candidate;
mod decide;
pub mod diff;
pub mod launch;
mod listing;
mod record;
mod root;
pub mod symbols;
pub mod text;
pub mod tools;
mod vote;

pub use candidate::{Comparison, Staging};
pub use decide::{accept, reject};
pub use listing::{Listing, Review, ReviewView, find, list};
pub use record::{CheckReport, Decided, File, PersonsChoice, Record, Staged};
pub use root::{Root, Target};
pub use vote::{Counted, Vote, VoteOutcome};

/// No person reviews a larger file.
pub const MAX_FILE_BYTES: usize = 4 << 20;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{root} cannot be watched: {why}")]
    BadRoot { root: String, why: &'static str },
    #[error("`{path}` is refused: {why}")]
    BadPath { path: String, why: &'static str },
    #[error("`{path}` cannot be reviewed: {fault}")]
    BadText { path: String, fault: text::Fault },
    #[error("there is no file `{0}`. Look for it with find_file, or make it with submit_file")]
    NoSuchFile(String),
    #[error("`{0}` has no changes to stage. Compose some first")]
    NoChanges(String),
    #[error("`{0}` has nothing staged. Call stage_candidate_for_review first")]
    NotStaged(String),
    #[error("the working copy of `{0}` is missing. Call compare_file to rebuild it, and check its contents")]
    NoWorkingCopy(String),
    #[error("`{0}` has changed since its candidate was begun. Call refresh_file, and make the edits again")]
    SourceChanged(String),
    #[error("the candidate of `{0}` changed while it was being staged. Stage it again")]
    CandidateChanged(String),
    #[error("`{path}` is dirty-unexpected: {why}. It cannot be staged or voted on until refresh_file is called")]
    Blocked { path: String, why: String },
    #[error("no waiting review matches `{0}`; it may have been decided or replaced. `handrail review list` shows them")]
    NoSuchReview(String),
    #[error("several reviews match `{0}`; give its id")]
    Ambiguous(String),
    #[error("nothing was written: {0}")]
    CannotAccept(String),
    #[error("Handrail's copy of `{0}` is damaged. Reject the review, and have the agent call refresh_file")]
    Damaged(String),
    #[error("2,000 files have a candidate already. Finish their reviews, or drop some with refresh_file")]
    TooManyCandidates,
    #[error("the diff tool failed: {0}")]
    DiffTool(String),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}
