//! The MCP tools that the team's agents have met.

use std::collections::BTreeMap;

use handrail_engine::tool::ToolKind;
use jiff::Timestamp;
use serde_json::Value;

wire! {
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
    }

    pub struct TeamMapping {
        pub map: String,
        /// From each field of the map to a path into the arguments, or to `{"expr": CEL}`.
        pub fields: BTreeMap<String, Value>,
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
