//! What a person has typed to an agent, and what the agent's transcript says of the call before it.

use std::path::Path;

use handrail_user_files::user_file;
use serde_json::Value;

use super::field;
use crate::Client;

/// A call's result is the last thing before the next prompt, but for the agent's bookkeeping.
const TRANSCRIPT_TAIL: u64 = 128 << 10;
/// What Claude Code and Codex tell the model when the person refuses or interrupts a call.
const REJECTIONS: &[&str] = &["The user doesn't want to", "\"user-rejected\"", "rejected by user", "aborted by user"];

pub struct Prompt<'a> {
    pub session: &'a str,
    pub text: &'a str,
    pub cwd: Option<&'a str>,
    pub transcript: Option<&'a Path>,
}

/// The same in all of a session's events.
pub fn session(payload: &Value) -> Option<&str> {
    ["conversation_id", "session_id", "sessionId"].into_iter().find_map(|name| field(payload, name))
}

/// `None` for any other event.
pub fn read<'a>(caller: &Client, payload: &'a Value) -> Option<Prompt<'a>> {
    let event = caller.hooks?.prompt?.event;
    let typed = field(payload, "prompt").filter(|_| field(payload, "hook_event_name").is_none_or(|it| it == event))?;
    Some(Prompt {
        session: session(payload)?,
        // Headless, Gemini CLI puts what its session hooks said in front.
        text: typed.rsplit("</hook_context>").next().unwrap_or(typed),
        cwd: field(payload, "cwd").or_else(|| payload.pointer("/workspace_roots/0")?.as_str()),
        transcript: field(payload, "transcript_path").map(Path::new),
    })
}

/// What to print so that the prompt goes on as it is.
pub fn go_on(caller: &Client) -> Option<&'static str> {
    caller.hooks?.prompt?.go_on
}

/// The agent's id for a call, by which its transcript names it.
pub fn call_id(payload: &Value) -> Option<&str> {
    field(payload, "tool_use_id")
}

impl Prompt<'_> {
    /// Whether the person refused this call in the agent's own prompt, which no hook is told.
    pub fn follows_rejection_of(&self, call_id: &str) -> bool {
        let is_rejection = |line: &str| line.contains(call_id) && REJECTIONS.iter().any(|words| line.contains(words));
        self.transcript
            .and_then(|file| user_file::tail(file, TRANSCRIPT_TAIL))
            .is_some_and(|tail| String::from_utf8_lossy(&tail).lines().any(is_rejection))
    }
}
