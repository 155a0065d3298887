//! What a survey reports.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::inventory::ConfigFile;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Survey {
    /// Those that are installed, or that have a file here.
    pub clients: Vec<ClientSurvey>,
    pub sidecar: PathBuf,
    pub sidecar_installed: bool,
    pub ask_wait: u32,
    pub fail_closed: bool,
    pub can_undo: bool,
    /// Trouble with Handrail's own files.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ClientSurvey {
    pub id: String,
    pub name: String,
    /// False for a client that was never run against Handrail, and only follows its documentation.
    pub tried: bool,
    /// An administrator's hook first, then the user's own, then those of projects. Empty for a client without hooks.
    pub hooks: Vec<HookSurvey>,
    pub servers: Vec<ServerSurvey>,
    /// The entry for Handrail's own MCP tools.
    pub tools: Option<HookSurvey>,
    /// The hook that sees prompts, for learning from corrections. It is only ever in the user's own file.
    pub prompt_hook: Option<HookSurvey>,
    pub problems: Vec<SetupProblem>,
    /// In seconds, and no more than the agent allows its hook. At 0, an ask goes to the agent's own prompt.
    pub ask_wait: u32,
    /// The time of its latest check, in RFC 3339.
    pub last_seen: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ServerSurvey {
    /// What [`super::SetupChoices`] calls it.
    pub id: String,
    pub name: String,
    pub file: PathBuf,
    /// `None` for a server that every project has.
    pub project: Option<PathBuf>,
    /// Its own command line or its address, without secrets.
    pub command: Option<String>,
    /// The words that start it, secrets and all, so they are never shown. Empty for a remote server.
    #[serde(skip)]
    pub launch: Vec<String>,
    /// If the client signs in to it now, a guard needs a sign-in of its own. So it is never chosen by default.
    pub may_need_sign_in: bool,
    /// The names of the maps that govern it.
    pub maps: Vec<String>,
    /// Git tracks the file, so it changes only when the user picks this server.
    pub tracked: bool,
    pub disabled: bool,
    pub is_proxy: bool,
    #[serde(flatten)]
    pub state: ServerState,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum ServerState {
    Guarded,
    Unguarded,
    /// Choosing it again repairs it.
    Drifted {
        why: String,
    },
    CannotGuard {
        why: String,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct HookSurvey {
    /// What [`super::SetupChoices`] calls it. Clients that share a hook file have the same one.
    pub id: String,
    pub file: PathBuf,
    pub project: Option<PathBuf>,
    /// Git tracks the file, so it changes only when the user picks this hook.
    pub tracked: bool,
    /// An administrator put it there, and no choice of the user's changes it.
    pub managed: bool,
    #[serde(flatten)]
    pub state: HookState,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum HookState {
    On,
    Absent,
    /// Choosing it again repairs it.
    Drifted {
        why: String,
    },
    /// It checks calls, but its entries are an earlier version's, or from before `fail_open` changed. Choosing it again
    /// updates them.
    Outdated {
        why: String,
    },
    /// The entries are right, but something in the agent can let calls run unchecked.
    AtRisk {
        why: String,
    },
    /// The entries are right, but the agent will not run them until the user acts.
    SwitchedOff {
        why: String,
    },
    CannotAdd {
        why: String,
    },
}

impl HookSurvey {
    pub(super) fn new(id: String, file: &ConfigFile, tracked: bool, state: HookState) -> Self {
        Self { id, file: file.path.clone(), project: file.project.clone(), tracked, managed: false, state }
    }
}

impl HookState {
    /// What is wrong with a hook that is, or was, set up.
    pub fn why(&self) -> Option<&str> {
        match self {
            Self::On | Self::Absent | Self::CannotAdd { .. } => None,
            Self::Drifted { why } | Self::Outdated { why } | Self::AtRisk { why } | Self::SwitchedOff { why } => {
                Some(why)
            }
        }
    }

    pub fn needs_repair(&self) -> bool {
        matches!(self, Self::Drifted { .. } | Self::Outdated { .. })
    }

    /// Whether the agent calls the hook.
    pub fn runs(&self) -> bool {
        matches!(self, Self::On | Self::Outdated { .. } | Self::AtRisk { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SetupProblem {
    pub file: PathBuf,
    /// A clause about the file, such as "it is read-only".
    pub message: String,
}

impl SetupProblem {
    pub(super) fn new(file: &Path, message: impl ToString) -> Self {
        Self { file: file.to_owned(), message: message.to_string() }
    }
}
