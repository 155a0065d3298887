//! Decides what happens to an action. Nothing here reads a file, a clock, the network or the environment.
//!
//! `handrail_analysis` parses the action, the gate fetches the facts that it needs, and [`decide`] applies the rules.

mod approval;
pub mod builtin;
mod decide;
mod decision;
mod evidence;
#[cfg(test)]
mod fuzzed;
pub mod judging;
pub mod map;
pub mod message;
mod outcome;
mod overrides;
pub mod payment;
mod quoted_secrets;
mod select;
mod set_aside;
mod stakes;
pub mod starters;
#[cfg(test)]
mod tests;
mod unchecked;
mod when;

pub use decide::{MOST_TRIALS, Trials, decide, decide_sampling};
pub use decision::{Decision, Finding, Verdict};
pub use evidence::{Evidence, stakes_of};
pub use outcome::{Answer, Outcome};
pub use overrides::OverrideVerdict;
pub use unchecked::OnError;
pub use when::{paths_taken, same_letters};
