//! Look-ups: reads of an MCP server that a rule needs. The engine names them, and a guard makes them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use handrail_base::digest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How many different reads one map may need for one action.
pub const MOST: usize = 200;

/// One read that a decision rests on, or still lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lookup {
    pub app: String,
    pub tool: String,
    pub arguments: Value,
    /// It reads the record that the call names, and not reference data.
    pub record: bool,
    pub state: LookupState,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The rules, as `map/rule`, that could not be evaluated without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// For a record: stands for the values of the map's fields, so that an approval covers those alone.
    #[serde(skip)]
    pub digest: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum LookupState {
    Needed,
    Found,
    Failed,
}

impl Lookup {
    /// The same for the same read.
    pub fn key(&self) -> String {
        digest::of_json(json!([self.app, self.tool, self.arguments, self.record]))
    }
}

/// What a server answered, or why it did not.
pub type Fetched = Result<Arc<Value>, String>;

/// By [`Lookup::key`].
pub type Answers = BTreeMap<String, Fetched>;

/// What the caller knows about look-ups. By default none was made, and no project is trusted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Known {
    pub answers: Answers,
    /// The fingerprints of the projects' maps that a person trusts.
    pub trusted: BTreeSet<String>,
}
