//! Work Maps: named sets of rules.
//!
//! The store caches these types in a format that is not self-describing, so no field may be skipped or flattened.

mod details;
mod error;
pub mod examples;
mod fields;
mod lookups;
pub mod path;
mod read;
mod rule;
mod rules;
mod selectors;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use error::MapError;
use handrail_analysis::Kind;
pub use read::{MAX_BYTES, Salvaged, lint, patterns, read, salvage};
pub use rules::Rules;
pub(crate) use rules::{Needs, Packed, Patterns};
pub(crate) use selectors::ANY_WRITE;
pub use selectors::check_paths;
use serde::{Deserialize, Serialize};
pub use table::{Table, document};

/// In `adds` and `messages`, stands for any emoji.
pub const ANY_EMOJI: &str = "{emoji}";

/// The JSON Schema of a map file, for editors.
pub const SCHEMA: &str = include_str!("../../../../docs/work-map.schema.json");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub source: Source,
    /// The MCP servers that it governs; empty for all.
    pub apps: Vec<String>,
    pub fields: Vec<Field>,
    /// The first that names a tool is the one that is used for it.
    pub mappings: Vec<Mapping>,
    pub rules: Rules,
    /// For a project's map with look-ups or judged rules: stands for its text, which a person has to trust.
    pub fingerprint: Option<String>,
}

impl Map {
    /// Whether its look-ups and judged rules may run, given the fingerprints that are trusted.
    pub fn is_trusted(&self, trusted: &BTreeSet<String>) -> bool {
        self.source != Source::Project || self.fingerprint.as_ref().is_some_and(|own| trusted.contains(own))
    }

    /// Every look-up of its mappings.
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.mappings.iter().flat_map(Mapping::readings)
    }

    pub fn has_fields(&self) -> bool {
        !self.fields.is_empty() || !self.mappings.is_empty()
    }
}

/// A name that the map's rules use in `record`, or as `list[].name` in `row`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// Other names, or paths, under which a call may give it.
    pub aliases: Vec<String>,
    pub description: Option<String>,
}

/// Where certain tools keep the map's fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    pub apps: Vec<String>,
    pub tools: Vec<String>,
    pub fields: Vec<(String, Origin)>,
    /// Set where the call only names a record.
    pub record: Option<Reading>,
    /// The fields whose values are kept elsewhere.
    pub lookups: Vec<(String, Reading)>,
}

impl Mapping {
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.record.iter().chain(self.lookups.iter().map(|(_, reading)| reading))
    }
}

/// How to look something up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// `None` for the server that the call goes to.
    pub app: Option<String>,
    pub tool: String,
    /// A JSON object, in which each `{"expr": CEL}` stands for its value.
    pub arguments: String,
    /// Where in the answer it is. Empty for all of it.
    pub path: String,
    /// For a record that the call updates: where in the arguments the new values are. Empty for all of them.
    pub changes: Option<String>,
    /// JSON for a reference value that the answer lacks.
    pub default: Option<String>,
}

impl Reading {
    pub(crate) fn expression(argument: &serde_json::Value) -> Option<&str> {
        let (key, source) = argument.as_object().filter(|table| table.len() == 1)?.iter().next()?;
        source.as_str().filter(|_| key.eq_ignore_ascii_case("expr"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// A path into the arguments.
    Path(String),
    /// CEL over `args`, `record`, `stored` and `row`.
    Expression(String),
}

impl Origin {
    /// The path of the list whose rows it reads from.
    pub(crate) fn rows(&self) -> Option<&str> {
        match self {
            Self::Path(path) => path::split_rows(path).map(|(rows, _)| rows),
            Self::Expression(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    pub instant: Option<InstantCheck>,
    pub learning: bool,
    /// For a team's rule that asks: its owner lets a member give themselves a standing grant.
    pub grantable: bool,
    /// Example actions, each as the JSON that `check --json` reads.
    pub breaks: Vec<String>,
    pub holds: Vec<String>,
    /// What is wrong with it. Such a rule keeps only its sound parts, and is "cannot tell" wherever those match.
    pub fault: Option<String>,
}

/// CEL that settles a judged rule's clear cases, with no model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InstantCheck {
    pub violates: Option<String>,
    pub complies: Option<String>,
}

impl Rule {
    /// Whether it is on trial, and only a model can tell if it is broken.
    pub fn is_model_trial(&self) -> bool {
        self.learning && self.judge && self.conditions().next().is_none()
    }

    /// Each piece of CEL that it checks an action against.
    pub fn conditions(&self) -> impl Iterator<Item = &String> {
        self.when.iter().chain(self.instant.iter().flat_map(|it| it.violates.iter().chain(&it.complies)))
    }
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
    pub branches: Vec<String>,
    /// Texts, and not patterns, as `messages` are.
    pub adds: Vec<String>,
    pub messages: Vec<String>,
    pub changes: Vec<Change>,
    pub projects: Vec<String>,
    /// `programs` is about the commands that the agent types, and not about those in scripts.
    pub direct: bool,
}

/// What an action does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Create,
    Modify,
    Delete,
}

impl Change {
    pub const ALL: [Self; 3] = [Self::Create, Self::Modify, Self::Delete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Modify => "modify",
            Self::Delete => "delete",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    #[default]
    Write,
    Read,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Response {
    Nudge,
    Ask,
    Stop,
}

impl Response {
    pub const CHOICES: [(&str, Self); 3] = [("stop", Self::Stop), ("ask", Self::Ask), ("nudge", Self::Nudge)];

    pub fn name(self) -> &'static str {
        crate::Verdict::from(self).name()
    }
}

/// Where a rule comes from: an expert's words, or a place in a written policy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
