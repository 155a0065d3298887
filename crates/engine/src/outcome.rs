//! How an ask ended.

use serde::{Deserialize, Serialize};

/// A person's answer to an ask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Answer {
    pub by: String,
    /// Where it was given: `notification`, `tray`, `window` or `terminal`.
    pub via: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Approved(Answer),
    Denied(Answer),
    NoAnswer,
    /// The agent stopped waiting.
    Cancelled,
    /// Approved after the wait had ended. That call never runs, but one identical retry may.
    ApprovedLate(Answer),
    /// This call is the retry that a late approval of the check `of` lets through.
    Retry {
        of: String,
    },
    /// Standing grants, by id, cover every rule that asks.
    Granted {
        grants: Vec<String>,
    },
    /// The person is away, so the ask was refused at once and kept for later.
    Away,
    /// The agent's own permission prompt took the question.
    HandedToAgent,
    /// Nobody could be asked, because no hub is running.
    NoHub,
    /// The request for approval failed, as when the hub stops while it is open.
    Failed {
        cause: String,
    },
    /// From a later version. It is never a yes.
    #[serde(other)]
    Unknown,
}

impl Outcome {
    /// Whether the waiting call may run. This is the only place that says so.
    pub fn lets_run(&self) -> bool {
        matches!(self, Self::Approved(_) | Self::Retry { .. } | Self::Granted { .. })
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Approved(Answer { by, via, .. }) => write!(out, "approved by {by} ({via})"),
            Self::Denied(Answer { by, via, reason: Some(reason) }) => write!(out, "denied by {by} ({via}): {reason}"),
            Self::Denied(Answer { by, via, reason: None }) => write!(out, "denied by {by} ({via})"),
            Self::NoAnswer => out.write_str("no answer"),
            Self::Cancelled => out.write_str("cancelled: the agent withdrew it, or the agent or its server ended"),
            Self::ApprovedLate(Answer { by, via, .. }) => write!(out, "one retry approved by {by} ({via})"),
            Self::Retry { of } => write!(out, "allowed as the approved retry of {of}"),
            Self::Granted { .. } => out.write_str("allowed by an earlier grant"),
            Self::Away => out.write_str("refused: the user was away"),
            Self::Unknown => out.write_str("ended in a way that this version does not know"),
            Self::HandedToAgent => out.write_str("left to the agent's own prompt"),
            Self::NoHub => out.write_str("refused: Handrail was not running"),
            Self::Failed { cause } => write!(out, "refused: {cause}"),
        }
    }
}
