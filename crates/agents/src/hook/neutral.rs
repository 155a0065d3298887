//! The payload and answer that belong to no agent. People's own agents use them, and so does the plugin bridge.

use serde_json::{Value, json};

use super::{Dialect, Event, Input, PayloadError, Reply, answer, field, required};

pub const DENIAL: (&str, &str) = ("/decision", "deny");

/// `read` is [`read_with`] the agent's own tools.
pub const fn dialect(read: fn(&Value) -> Result<Event, PayloadError>) -> Dialect {
    Dialect::usual(read, write)
}

pub fn read_with(
    payload: &Value,
    tool: impl FnOnce(Input) -> Result<Event, PayloadError>,
) -> Result<Event, PayloadError> {
    match field(payload, "hook_event_name").unwrap_or("before") {
        "before" => tool(Input::new(payload, required(payload, "tool_name")?, payload.get("tool_input"))),
        "after" => Ok(Event::After),
        _ => Err(PayloadError::NoField("hook_event_name of `before` or `after`")),
    }
}

/// It always answers, so that a caller can tell a pass from a hook that did not run.
pub fn write(_: &Value, reply: Reply, warning: Option<String>) -> Option<Value> {
    let (decision, reason, context) = match reply {
        Reply::Pass { nudge } => ("pass", None, nudge),
        Reply::Deny(reason) | Reply::Prompt(reason) => ("deny", Some(reason), None),
    };
    answer([
        ("decision", Some(decision.into())),
        ("reason", reason.map(Value::from)),
        ("context", context.map(Value::from)),
        ("warning", warning.map(Value::from)),
    ])
}

pub fn shell_payload(tool: &str, command: &str) -> Value {
    json!({"hook_event_name": "before", "tool_name": tool, "tool_input": {"command": command}})
}
