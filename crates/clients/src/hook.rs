//! A hook's input and answer, in no agent's dialect.

use handrail_engine::Action;
use serde_json::Value;

pub enum Event {
    /// A tool call that has not run yet.
    Before(Box<PendingCall>),
    /// Nothing to check.
    Other,
}

pub struct PendingCall {
    pub action: Action,
    /// The tool's other arguments. An approval is bound to them too.
    pub options: Value,
    /// The agent's own permission prompt would really hold this call.
    pub can_prompt: bool,
}

/// There is no "allow": it would skip the user's own prompt.
pub enum Reply {
    Pass {
        nudge: Option<String>,
    },
    Deny(String),
    /// Leave the question to the agent's own prompt.
    Prompt(String),
}
