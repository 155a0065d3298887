//! Learns from what a person tells an agent to do differently.
//!
//! The hook before a call notes it in the session's [`Trail`]. The prompt hook hands each prompt to [`learn`], which
//! drops all but corrections. What is kept becomes an offer of a rule, or one of the judge's [`precedents`].

mod correction;
pub mod image;
pub mod kept;
mod learn;
mod learning;
mod offering;
mod precedents;

pub use correction::Correction;
pub use handrail_home::learning::{ImageUse, Learning};
pub use handrail_home::trail::{Step, Trail};
pub use learn::{Heard, learn};
pub use learning::{Disclosure, set_learning};
pub use offering::{forget, offer_due};
pub use precedents::precedents;
