//! Lists, edits, tries and replays a person's rules.
//!
//! Every change to a map first becomes a [`MapText`], which can be tried and replayed, and is then given to [`save`].

mod arguments;
mod condition;
mod edit;
mod file;
mod form;
mod listing;
mod remap;
mod rule_text;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod trial;

pub use arguments::{KnownTool, WriteRules, lint_with, unknown_arguments};
pub use edit::{MapEdit, draft};
pub use file::{MapText, create, delete, open, save};
use handrail_base::document::Fault;
use handrail_engine::map::MapError;
pub use listing::{Rulebook, count_inactive, list};
pub use remap::remap;
pub use rule_text::{with_rule_keys, with_rules};
pub use settings::{RuleSetting, change, soften, start_with};
pub use tools::{FieldSource, SeenTools, mapping_for, tools};
pub use trial::{Replay, TextFault, lint, replay, try_action};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for cannot be done as it stands.
    #[error("{0}")]
    Refused(String),
    #[error("{0} has changed on disk since you opened it, so it was left as it is.")]
    Changed(String),
    #[error("the map does not load. Line {}: {}. {}", .0.line, .0.message, .0.suggestion)]
    Map(Box<MapError>),
    #[error(transparent)]
    Edit(#[from] Fault),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

/// Not as a source, which whoever shows the error would repeat.
impl From<Box<MapError>> for Error {
    fn from(fault: Box<MapError>) -> Self {
        Self::Map(fault)
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Refused(why.into()))
}

/// An id made of the first words of a text, which `is_taken` does not know yet.
pub fn new_id(text: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let text = text.to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| (1..20).contains(&word.len()));
    let stem = words.take(5).collect::<Vec<_>>().join("-");
    let stem = if stem.is_empty() { fallback } else { &stem };
    let mut ids = std::iter::once(stem.to_owned()).chain((2..u32::MAX).map(|number| format!("{stem}-{number}")));
    ids.find(|id| !is_taken(id)).unwrap_or_default()
}

/// A server chooses its tools' names, and one called `*` must not come to stand for all of them.
pub fn literal(name: &str) -> Result<&str> {
    if name.contains(['*', '?', '[', '{', '\\']) || name.starts_with('!') || name.trim() != name {
        return refuse(format!("“{name}” would be read as a pattern, so it cannot be set here."));
    }
    Ok(name)
}
