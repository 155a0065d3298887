//! Works out what an action would do: the commands it runs, the paths and hosts it touches, and its effects.
//!
//! It knows no rules, and reads no file, clock or environment. What it needs from the machine is given as [`Facts`].
//!
//! Each of these uses only those before it: the plain types, [`effects`], [`shell`], [`tool`] and [`parse`].

mod action;
mod analysis;
mod effect;
pub mod effects;
mod facts;
#[cfg(test)]
mod fuzzed;
mod in_full;
pub mod lines;
pub mod lookup;
pub mod names;
mod need;
mod needs;
mod parse;
mod part;
pub mod patch;
pub mod private;
mod production;
pub mod reach;
pub mod search;
pub mod shell;
mod spot;
pub mod sql;
pub mod stakes;
pub mod taint;
pub mod tool;
mod words;
pub mod yaml;

pub use action::{Action, Annotations, FileEdit, Kind, Operation, Replacement};
pub use analysis::{Analysis, Checkout, Command, CommitMessage, HostTouch, Manner, Part, PathTouch, Risk, Site, Use};
pub use facts::{Facts, PathFacts, Presence, Script};
pub use need::{Need, Search, Setting};
pub use parse::{Parsed, parse, parse_knowing, parse_with};
pub use spot::{Excerpt, Spot, Step};
pub use tool::commands::quoted as shell_word;
