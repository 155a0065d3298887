//! Asks a model whether an action breaks a rule: this machine's own model, or else the team's.
//!
//! Everything here blocks, so it must not run on an async runtime's threads.

mod agent;
pub mod eval;
mod key;
mod model;
mod own;
pub mod setup;
mod team;

pub use agent::agents_here;
pub use handrail_llm::{Case, Error, Fault, Image, Judgment, Question, Result, Verdict};
pub use model::Model;
pub use team::{give_own_rules, refresh_team, takes_own_rules};
