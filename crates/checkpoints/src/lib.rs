//! Saves what an action could destroy before it runs, and works out afterwards what it changed.
//!
//! ```text
//! Reach ─ listing ─ saving → Snapshot → Step ── the action runs ── Snapshot → Ending: changes, losses
//! ```
//!
//! Nothing here writes outside Handrail's home folder. Putting files back is the job of `handrail_rewind`.

mod area;
mod checkouts;
mod ending;
#[cfg(test)]
mod fuzzed;
mod history;
mod id;
mod listing;
mod location;
mod losses;
mod named;
pub mod others;
mod pack;
mod project;
mod saving;
mod snapshot;
mod step;
pub mod store;

pub use area::{Area, Entry, FileState, Why};
pub use ending::{Change, Ending, finish};
pub use history::{HistoryChange, Move, SavedObject};
pub use id::Id;
pub use location::Location;
pub use named::{TooLarge, too_large};
pub use project::Project;
pub use saving::look_at;
pub use snapshot::Snapshot;
pub use step::{Party, Start, Step, begin, begin_for_paths, unfinished};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the checkpoints have reached their ceiling, or the disk is nearly full")]
    Full,
    #[error("it is no longer kept, or its copy is damaged")]
    Gone,
    #[error("a later version of Handrail wrote the checkpoints")]
    LaterFormat,
    #[error(transparent)]
    Home(#[from] handrail_home::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
