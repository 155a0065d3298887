//! Lists, edits, tries and replays a person's rules.
//!
//! Every change to a map first becomes a [`draft`], which can be tried and replayed, and is then given to [`save`].

mod file;
mod listing;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trial;

pub use file::{create, delete, draft, open, open_or_start, save, save_by};
pub use listing::{Rulebook, count_inactive, list};
pub use settings::{RuleSetting, change, soften, start_with};
pub use tools::{SeenTool, SeenTools, known_tools, tool_choices, tools};
pub use trial::{explain, replay, try_action};
