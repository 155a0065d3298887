//! Learns from what a person tells an agent to do differently.
//!
//! The hook before a call notes it in the session's [`Trail`]. The prompt hook hands each prompt to [`learn`], which
//! drops all but corrections. What is kept becomes an offer of a rule, or one of the judge's [`precedents`].

mod classify;
mod correction;
mod draft;
pub mod image;
mod instant;
pub mod kept;
mod learn;
mod learning;
mod likeness;
mod offering;
mod phrases;
mod precedents;
mod scope;
#[cfg(test)]
mod tests;
mod wording;
mod words;

pub use correction::{Correction, Lesson};
pub use draft::draft_rule;
pub use handrail_analysis::private;
pub use handrail_home::learning::{ImageUse, Learning};
pub use handrail_home::trail::{Step, Trail};
pub use learn::{Heard, learn};
pub use learning::{Disclosure, set_learning};
pub use likeness::closest;
pub use offering::{forget, offer_due};
pub use precedents::precedents;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no correction has the id {0}")]
    NoSuchCorrection(String),
    #[error("several corrections start with {0}; give more of the id")]
    AmbiguousId(String),
    #[error(transparent)]
    Offers(#[from] crate::offers::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}
