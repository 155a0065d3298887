//! The MCP tools that the team's agents have met.

use std::collections::BTreeMap;

use handrail_analysis::tool::ToolKind;
use jiff::Timestamp;
use serde_json::Value;

handrail_base::wire! {
    /// `POST /v1/tools` registers new or changed definitions, and gives those tools as [`TeamTools`].
    pub struct RegisterTools {
        pub app: String,
        /// As `tools/list` gives them.
        pub tools: Vec<Value>,
    }

    /// `GET /v1/tools`
    pub struct TeamTools {
        pub tools: Vec<TeamTool>,
    }

    pub struct TeamTool {
        pub id: String,
        pub app: String,
        pub name: String,
        pub definition: Value,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub changed: Timestamp,
        pub guess: ToolKind,
        /// What an editor has set.
        pub kind: Option<ToolKind>,
        /// For each live map that governs it and has fields.
        pub mappings: Vec<TeamMapping>,
        /// The texts of the live rules that apply to it only while it is taken for a write.
        pub write_rules: Vec<String>,
        /// The latest, newest first.
        pub kind_changes: Vec<KindChange>,
    }

    pub struct KindChange {
        pub by: String,
        #[cfg_attr(feature = "ts", ts(type = "string"))]
        #[cfg_attr(feature = "schema", schemars(with = "crate::Time"))]
        pub time: Timestamp,
        pub was: KindChoice,
        pub kind: KindChoice,
    }

    pub struct TeamMapping {
        pub map: String,
        /// From each field of the map to a path into the arguments, or to `{"expr": CEL}`.
        pub fields: BTreeMap<String, Value>,
        /// The tool writes, and the map finds none of its fields among the tool's arguments.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_unmapped: bool,
    }

    /// `POST /v1/tools/{id}/mapping` gives [`TeamTool`]. What is left out stays as it is.
    pub struct ToolChange {
        #[serde(default)]
        pub kind: Option<KindChoice>,
        /// With `fields`: the map that gets a new live version with this `[[mapping]]`. No fields remove it.
        #[serde(default)]
        pub map: Option<String>,
        #[serde(default)]
        pub fields: Option<BTreeMap<String, Value>>,
        /// The `kind` or the `fields` that the caller saw. The reply is 409 if either is different now.
        #[serde(default)]
        pub was: BTreeMap<String, Value>,
        /// Save the mapping even if it names an argument that the tool does not have.
        #[serde(default)]
        pub force: bool,
    }

    #[derive(Copy, Eq)]
    pub enum KindChoice {
        Read,
        Write,
        Guess,
    }

    /// `GET /v1/tools/kinds`
    pub struct Kinds {
        pub kinds: Vec<KindSetting>,
    }

    pub struct KindSetting {
        pub app: String,
        pub tool: String,
        pub kind: ToolKind,
    }
}
