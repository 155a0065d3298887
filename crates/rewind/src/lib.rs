//! Puts files back from checkpoints, and shows each session step by step.
//!
//! ```text
//! check, Scope → Plan ─ the person looks → apply: a checkpoint of its own, the files, the branches → Done
//! ```

mod apply;
mod difference;
mod git;
mod losses;
mod plan;
pub mod sessions;
mod wanted;

pub use apply::Done;
pub use difference::{ChangeKind, Difference, FileChange, difference_in_step};
use handrail_home::Home;
use handrail_home::config::{Checkpoints, Config};
pub use losses::{RecentLoss, recent_losses};
pub use plan::{Does, LeftOut, Plan, PlannedFile, Preview};
pub use wanted::Scope;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Find(#[from] handrail_journal::FindError),
    #[error("check {check} has no checkpoint: {why}")]
    NoCheckpoint { check: String, why: &'static str },
    #[error("the checkpoint of {check} does not have {path}")]
    NotSaved { check: String, path: String },
    #[error("no session has the id {0}; `handrail sessions` lists them")]
    NoSuchSession(String),
    #[error("several sessions fit {0}; give more of the id")]
    AmbiguousSession(String),
    #[error("the files have changed since the difference was shown; look at it again")]
    Changed,
    #[error("the checkpoint cannot be used: {0}")]
    Checkpoint(#[from] handrail_checkpoints::Error),
    #[error(transparent)]
    Home(#[from] handrail_home::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

fn settings(home: &Home) -> Result<Checkpoints> {
    Ok(Config::load_for_check(home)?.0.checkpoints)
}
