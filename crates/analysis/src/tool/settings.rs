//! What people have said about a tool, which outranks any guess.

use serde::{Deserialize, Serialize};

use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    Read,
    Write,
}

/// The server and the tool may be patterns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub app: String,
    pub tool: String,
    pub kind: ToolKind,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// These outrank the user's.
    pub team: Vec<Setting>,
    pub user: Vec<Setting>,
}

impl Settings {
    /// An exact name outranks a pattern. Between equals, a write wins.
    pub fn kind(&self, app: &str, tool: &str) -> Option<ToolKind> {
        [&self.team, &self.user].into_iter().find_map(|settings| {
            let matching = settings.iter().filter(|setting| {
                names::tool_matches(&setting.tool, app, tool) && names::server_matches(&setting.app, app)
            });
            let ranked = matching.map(|setting| {
                let is_exact = |pattern: &str| !pattern.contains(['*', '?', '[', '{']);
                // Where a server has both `get-a` and `get_a`, each has its own setting.
                (is_exact(&setting.tool), is_exact(&setting.app), setting.tool.eq_ignore_ascii_case(tool), setting.kind)
            });
            ranked.max().map(|(.., kind)| kind)
        })
    }
}
