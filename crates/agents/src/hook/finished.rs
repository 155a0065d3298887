//! A call that has run, with its output. Each agent repeats the call in the event after it.

use serde_json::Value;

use super::{Dialect, Event, PendingCall, field};

const OUTPUT_KEYS: &[&str] = &["tool_response", "tool_result", "toolResult", "tool_output", "error", "error_message"];
const SEARCH_TOOLS: &[&str] = &["WebSearch", "web_search", "google_web_search", "websearch"];

pub struct Finished<'a> {
    /// `None` for the agent's own web search, which is no action before it runs.
    pub call: Option<PendingCall>,
    pub sent: &'a Value,
    pub output: &'a Value,
}

/// `None` for a tool that Handrail does not know.
pub fn finished<'a>(dialect: &Dialect, payload: &'a Value) -> Option<Finished<'a>> {
    let output = OUTPUT_KEYS.iter().find_map(|key| payload.get(key).filter(|output| !output.is_null()))?;
    let sent = payload.get("tool_input").or(payload.get("toolArgs")).unwrap_or(&Value::Null);
    if field(payload, "tool_name").or(field(payload, "toolName")).is_some_and(|tool| SEARCH_TOOLS.contains(&tool)) {
        return Some(Finished { call: None, sent, output });
    }
    let as_before = |(key, value): (&String, &Value)| {
        let value = match value.as_str().filter(|_| key == "hook_event_name") {
            Some("after") => "before".into(),
            Some("post_tool") => "pre_tool".into(),
            Some("AfterTool") => "BeforeTool".into(),
            Some("PostToolUse" | "PostToolUseFailure") => "PreToolUse".into(),
            Some("postToolUse" | "postToolUseFailure") => "preToolUse".into(),
            _ => value.clone(),
        };
        (key.clone(), value)
    };
    let before = payload.as_object()?.iter().filter(|(key, _)| !OUTPUT_KEYS.contains(&key.as_str())).map(as_before);
    match (dialect.read)(&before.collect()).ok()? {
        Event::Before(call) => Some(Finished { call: Some(*call), sent, output }),
        _ => None,
    }
}
