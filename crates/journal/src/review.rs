//! One step of a staged review, as the journal stores it: names and hashes, never the file's text.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReviewStep {
    /// A tool's name, or what a person did.
    pub step: String,
    pub root: String,
    /// The agent or the person.
    pub by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The id of the staged snapshot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    /// An outcome, a symbol, a reason, or why the step was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_hash: Option<String>,
}

impl ReviewStep {
    pub fn new(step: &str, root: &Path, by: &str) -> Self {
        Self { step: step.to_owned(), root: handrail_home::places::text(root), by: by.to_owned(), ..Self::default() }
    }
}
