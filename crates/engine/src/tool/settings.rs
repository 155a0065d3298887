//! What people have said about a tool, which outranks any guess.

use serde::{Deserialize, Serialize};

use crate::glob;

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
                glob::matches_ignoring_case(&setting.tool, tool) && glob::matches_ignoring_case(&setting.app, app)
            });
            let ranked = matching.map(|setting| {
                (setting.tool.eq_ignore_ascii_case(tool), setting.app.eq_ignore_ascii_case(app), setting.kind)
            });
            ranked.max().map(|(.., kind)| kind)
        })
    }
}
