//! Checks: making them, keeping those that machines made, and listing them.

pub mod agents;
pub mod check;
mod late;
mod listing;
mod overrides;
mod recorder;
pub mod retention;
pub mod rows;
pub mod upload;

pub use listing::{any_check, list, newest, one, read};
pub use overrides::{record_override, report};
pub use recorder::Recorder;
