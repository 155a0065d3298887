//! Changes to a map's text, as pure functions. Nothing here reads a file, a clock or the network, so a machine and the
//! team's server run the same code.
//!
//! - [`edit`] applies what a person asked for, often through a [`form`], and keeps every other byte.
//! - [`sentence`] turns a sentence such as "Use pnpm, not npm" into such a form, with no model.
//! - [`preview`] shows what a rule that is being edited would do.
//! - [`lint`] finds errors and warnings in a text that is being edited.
//! - [`offers`] derives changes from a report that a rule got an action wrong.
//! - [`corrections`] recognises a prompt that corrects an agent, and drafts a rule from it.

pub mod corrections;
pub mod edit;
pub mod form;
pub mod lint;
mod map_text;
pub mod offers;
pub mod preview;
pub mod quote;
pub mod sentence;

use handrail_base::document::Fault;
use handrail_engine::map::MapError;
pub use map_text::MapText;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A sentence for the person, which says why the change cannot be made.
    #[error("{0}")]
    Refused(String),
    #[error("{0} has changed on disk since you opened it, so it was left as it is.")]
    Changed(String),
    #[error("the map does not load. Line {}: {}. {}", .0.line, .0.message, .0.suggestion)]
    Map(Box<MapError>),
    #[error(transparent)]
    Document(#[from] Fault),
}

/// Not as a source, which whoever shows the error would repeat.
impl From<Box<MapError>> for Error {
    fn from(fault: Box<MapError>) -> Self {
        Self::Map(fault)
    }
}

fn refused(why: impl Into<String>) -> Error {
    Error::Refused(why.into())
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(refused(why))
}

/// An id made of the first words of a text, which `is_taken` does not know yet.
pub fn new_id(text: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let text = text.to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| (1..20).contains(&word.len()));
    let stem = words.take(5).collect::<Vec<_>>().join("-");
    unused_id(if stem.is_empty() { fallback } else { &stem }, is_taken)
}

/// `stem` itself, or else `stem-2`, `stem-3` and so on.
fn unused_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut ids = std::iter::once(stem.to_owned()).chain((2..u32::MAX).map(|number| format!("{stem}-{number}")));
    ids.find(|id| !is_taken(id)).unwrap_or_default()
}

/// Refuses a name that would be read as a pattern. A server chooses its tools' names, and one called `*` must not match
/// all of them.
pub fn literal(name: &str) -> Result<&str> {
    if name.contains(['*', '?', '[', '{', '\\']) || name.starts_with('!') || name.trim() != name {
        return refuse(format!("“{name}” would be read as a pattern, so it cannot be set here."));
    }
    Ok(name)
}
