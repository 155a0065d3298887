//! What an agent is about to do. Every entrance builds this same value.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Action {
    #[serde(flatten)]
    pub operation: Operation,
    /// The folder that relative paths start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Operation {
    Shell {
        command: String,
    },
    Edit(FileEdit),
    /// Edits of several files that happen together or not at all.
    Patch {
        files: Vec<FileEdit>,
    },
    Read {
        path: String,
    },
    Fetch {
        url: String,
    },
    Tool {
        app: String,
        tool: String,
        #[serde(default)]
        arguments: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        annotations: Option<Annotations>,
        /// The folders that the server may take a relative path from, besides the action's own.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        folders: Vec<String>,
    },
    Payment {
        host: String,
        amount: String,
    },
}

/// A change to one file, in whichever form the agent gave it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FileEdit {
    pub path: String,
    /// The whole new text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// A unified diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replace: Vec<Replacement>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub delete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

/// What an MCP server says about its own tool. These are hints from an untrusted party.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_only_hint: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub destructive_hint: Option<bool>,
}

/// The words that a rule's `on` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Shell,
    Edit,
    Read,
    Fetch,
    Tool,
    Payment,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Shell, Self::Edit, Self::Read, Self::Fetch, Self::Tool, Self::Payment];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shell => "shell",
            Self::Edit => "edit",
            Self::Read => "read",
            Self::Fetch => "fetch",
            Self::Tool => "tool",
            Self::Payment => "payment",
        }
    }
}

impl Operation {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Shell { .. } => Kind::Shell,
            Self::Edit(_) | Self::Patch { .. } => Kind::Edit,
            Self::Read { .. } => Kind::Read,
            Self::Fetch { .. } => Kind::Fetch,
            Self::Tool { .. } => Kind::Tool,
            Self::Payment { .. } => Kind::Payment,
        }
    }

    /// The action in a few words. It contains the agent's text as given: pass it through [`handrail_base::text`] to show it.
    pub fn headline(&self) -> String {
        match self {
            Self::Shell { command } => command.clone(),
            Self::Edit(edit) => edit.headline(),
            Self::Patch { files } => files.iter().map(FileEdit::headline).collect::<Vec<_>>().join(", "),
            Self::Read { path } => format!("read {path}"),
            Self::Fetch { url } => format!("fetch {url}"),
            Self::Tool { app, tool, arguments: Value::Null, .. } => format!("{app}: {tool}"),
            Self::Tool { app, tool, arguments, .. } => format!("{app}: {tool} {arguments}"),
            Self::Payment { host, amount } => format!("pay {amount} to {host}"),
        }
    }
}

impl FileEdit {
    pub(crate) fn headline(&self) -> String {
        let verb = match self {
            Self { delete: true, .. } => "delete",
            Self { content: Some(_), .. } => "write",
            _ => "edit",
        };
        format!("{verb} {}", self.path)
    }
}
