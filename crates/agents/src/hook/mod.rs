//! A hook's input and answer, in no agent's dialect.

mod caller;
mod finished;
pub mod folders;
mod input;
pub(crate) mod neutral;
pub mod prompt;
mod servers;
mod session;

pub use caller::{caller, is_checked_elsewhere};
pub use finished::{Finished, finished};
use handrail_analysis::Operation;
pub(crate) use input::Input;
pub use input::{raw_call, refusal};
use serde_json::{Map, Value};
pub use servers::{McpCall, is_own_server, mcp_call, proxy_names};
pub use session::{call_name, description, project_folder, session, tells_of_every_end};

/// How one agent speaks to a hook.
pub struct Dialect {
    /// Whether this agent sent a payload. Several agents also run each other's hook entries.
    pub(crate) likeness: fn(&Value) -> Likeness,
    /// Other agents may run its entries, so the payload has to tell who is calling.
    pub(crate) may_be_borrowed: bool,
    /// For an agent with keys of its own: the same payload with the usual ones.
    pub with_usual_keys: fn(Value) -> Value,
    pub read: fn(&Value) -> Result<Event, PayloadError>,
    /// From the payload, the reply and a warning for the user. `None` when there is nothing to say.
    pub write: fn(&Value, Reply, Option<String>) -> Option<Value>,
    /// It takes exit code 2 for a refusal, and standard error for the reason.
    pub refuses_by_exit_code: bool,
    /// Names a call alike before and after it runs, so that a nudge can wait for it.
    pub call_key: fn(&Value) -> Option<String>,
    /// Only the hook after a call can tell the model anything about it.
    pub nudges_afterwards: bool,
    /// Whether the agent can be left a question now. It may take a while, so it is asked only about a call that waits for approval.
    pub has_prompt: fn(&Value) -> bool,
    /// The other clients whose MCP servers this one starts too.
    pub(crate) borrows_servers: &'static [&'static str],
    /// The other clients whose user's hooks this one runs too.
    pub(crate) borrows_hooks: &'static [&'static str],
}

impl Dialect {
    /// For an agent that gives each call an id, takes a nudge after the call, and has no prompt to leave a question to.
    pub(crate) const fn usual(
        read: fn(&Value) -> Result<Event, PayloadError>,
        write: fn(&Value, Reply, Option<String>) -> Option<Value>,
    ) -> Self {
        Self {
            likeness: |_| Likeness::None,
            may_be_borrowed: false,
            with_usual_keys: |payload| payload,
            read,
            write,
            refuses_by_exit_code: false,
            call_key: |payload| field(payload, "tool_use_id").or(field(payload, "tool_call_id")).map(String::from),
            nudges_afterwards: true,
            has_prompt: |_| false,
            borrows_servers: &[],
            borrows_hooks: &[],
        }
    }
}

/// How much a payload looks like one agent's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    None,
    /// Another agent's payloads may look the same.
    Likely,
    Certain,
}

impl Likeness {
    pub fn of(is_certain: bool, is_likely: bool) -> Self {
        match (is_certain, is_likely) {
            (true, _) => Self::Certain,
            (false, true) => Self::Likely,
            (false, false) => Self::None,
        }
    }
}

/// Why a payload that should contain an action does not.
#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("the payload has no {0}")]
    NoField(&'static str),
    #[error("the {tool} call has no {name}")]
    NoArgument { tool: String, name: String },
    #[error("the patch names no file")]
    EmptyPatch,
}

pub enum Event {
    /// A tool call that has not run yet.
    Before(Box<PendingCall>),
    /// A tool call has run.
    After,
    /// Nothing to check.
    Other,
    Unknown(String),
}

pub struct PendingCall {
    pub wants: Wants,
    pub cwd: Option<String>,
    /// The folder that the agent was started in, where the payload says.
    pub started_in: Option<String>,
    /// The tool's other arguments. An approval is bound to them too.
    pub options: Value,
}

pub enum Wants {
    /// Mostly one. A tool may fetch or read several things at once.
    Operations(Vec<Operation>),
    Mcp {
        name: McpName,
        arguments: Value,
    },
}

pub enum McpName {
    Exact {
        server: String,
        tool: String,
    },
    /// The server's name and the tool's in one, with some of their letters replaced.
    Joined {
        both: String,
        separator: &'static str,
    },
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

pub(crate) fn field<'a>(payload: &'a Value, name: &str) -> Option<&'a str> {
    payload.get(name)?.as_str().filter(|text| !text.is_empty())
}

pub(crate) fn has(payload: &Value, name: &str) -> bool {
    payload.get(name).is_some()
}

/// Whether it has a timestamp and is not Claude Code's, which the other two keys would show.
pub(crate) fn is_stamped(payload: &Value) -> bool {
    has(payload, "timestamp") && !has(payload, "permission_mode") && !has(payload, "prompt_id")
}

pub(crate) fn required<'a>(payload: &'a Value, name: &'static str) -> Result<&'a str, PayloadError> {
    field(payload, name).ok_or(PayloadError::NoField(name))
}

/// An event that is not about a tool call. `known` contains the agent's own, separated by spaces.
pub(crate) fn idle(event: &str, known: &str) -> Event {
    if known.split(' ').any(|name| name == event) { Event::Other } else { Event::Unknown(event.to_owned()) }
}

/// An object of the fields that are set. `None` if there are none.
pub(crate) fn answer<const N: usize>(fields: [(&str, Option<Value>); N]) -> Option<Value> {
    let set: Map<_, _> = fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    (!set.is_empty()).then_some(Value::Object(set))
}

/// For an agent that gives its calls no id.
pub(crate) fn call_by_arguments(payload: &Value) -> Option<String> {
    Some(serde_json::json!(["session_id", "tool_name", "tool_input"].map(|name| payload.get(name))).to_string())
}

/// With the first key of each pair, where it is given, called by the second.
pub(crate) fn renamed(mut payload: Value, keys: &[(&str, &str)]) -> Value {
    for (own, usual) in keys {
        if let Some(fields) = payload.as_object_mut()
            && let Some(value) = fields.remove(*own)
        {
            fields.insert((*usual).to_owned(), value);
        }
    }
    payload
}
