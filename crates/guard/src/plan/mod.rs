//! Previews of writes: the plan that a dry run collects, and the diffs that `handrail plan` and the window show.

mod diffs;
mod input;
mod run;
mod saved;

pub use diffs::{Diffs, FileDiff};
pub use input::{InputError, PlannedCall, read_calls};
pub(crate) use run::PlannedRun;
pub use run::{PlanError, guard_for, run};
pub use saved::{Previewed, RunResult, Saved, dir, discard, list, waiting};
