//! Works out what an action would do: the commands it runs, the paths and hosts it touches, and its effects.
//!
//! It knows no rules, and reads no file, clock or environment. What it needs from the machine is given as [`Facts`].

mod action;
mod analysis;
pub mod effects;
mod facts;
#[cfg(test)]
mod fuzzed;
mod in_full;
pub mod lines;
pub mod lookup;
pub mod names;
mod needs;
mod parse;
pub mod patch;
pub mod private;
pub mod search;
pub mod shell;
pub mod sql;
pub mod taint;
pub mod tool;

pub use action::{Action, Annotations, FileEdit, Kind, Operation, Replacement};
pub use analysis::{Analysis, Command, HostTouch, Manner, PathTouch, Risk, Site, Use};
pub use facts::{Facts, PathFacts};
pub use needs::Need;
pub use parse::{Parsed, Part, parse, parse_knowing, parse_with};
