//! Work Maps: named sets of rules.
//!
//! The store caches these types in a format that is not self-describing, so no field may be skipped or flattened.

mod error;
mod read;
mod table;

use serde::{Deserialize, Serialize};

use crate::Kind;
pub use error::MapError;
pub use read::{MAX_BYTES, read};
pub use table::{Table, document};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub id: String,
    pub name: String,
    pub source: Source,
    /// The MCP servers that it governs; empty for all.
    pub apps: Vec<String>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Builtin,
    User,
    Project,
    Team,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub text: String,
    pub response: Response,
    pub owner: Option<String>,
    pub quote: Option<Quote>,
    pub fix: Option<String>,
    pub selectors: Selectors,
    pub each: Option<String>,
    /// CEL, kept as text so that only the rules whose selectors match are compiled.
    pub when: Option<String>,
    pub judge: bool,
    pub learning: bool,
    /// Example actions, each as the JSON that `check --json` reads.
    pub breaks: Vec<String>,
    pub holds: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selectors {
    pub on: Vec<Kind>,
    pub tools: Vec<String>,
    pub programs: Vec<String>,
    pub paths: Vec<String>,
    pub hosts: Vec<String>,
    pub effects: Vec<String>,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    #[default]
    Write,
    Read,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Response {
    Nudge,
    Ask,
    Stop,
}

/// Where a rule comes from: an expert's words, or a place in a written policy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Quote {
    pub by: Option<String>,
    pub words: Option<String>,
    pub file: Option<String>,
    pub section: Option<String>,
}

impl std::fmt::Display for Quote {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let origin =
            [&self.by, &self.file, &self.section].into_iter().flatten().cloned().collect::<Vec<_>>().join(", ");
        match &self.words {
            Some(words) if origin.is_empty() => write!(out, "\"{words}\""),
            Some(words) => write!(out, "{origin}: \"{words}\""),
            None => write!(out, "From {origin}"),
        }
    }
}
