//! What is read out of a client's message.

use handrail_base::json;
use serde_json::{Map, Value};

use crate::{CLIENT_KEY, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR, VERSION_KEY};

/// The keys that decide whether a message is checked, and as what.
const DECIDING_KEYS: &[&str] = &["id", "method", "params", "name", "arguments"];

/// Why a message is not forwarded.
#[derive(Debug, thiserror::Error)]
#[error("{why}")]
pub struct Refusal {
    pub code: i32,
    why: String,
}

impl Refusal {
    pub fn new(code: i32, why: impl Into<String>) -> Self {
        Self { code, why: why.into() }
    }

    pub fn too_long() -> Self {
        Self::new(INVALID_REQUEST, "it is over 64 MiB")
    }
}

/// A request's id, in a form in which `1`, `1.0` and the server's echo of either are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) String);

impl Key {
    pub fn of(id: &Value) -> Self {
        Self(id.as_f64().filter(|_| id.is_f64()).map_or_else(|| id.to_string(), |number| number.to_string()))
    }

    pub fn of_raw(id: &str) -> Option<Self> {
        json::read(id.as_bytes()).ok().as_ref().map(Self::of)
    }
}

/// Refuses any line that a server might read differently from us.
pub fn read_line(line: &[u8]) -> Result<Value, Refusal> {
    // Python's text streams also end a line at a lone CR, so one line here could be several messages there.
    if memchr::memchr(b'\r', line.trim_ascii()).is_some() {
        return Err(Refusal::new(INVALID_REQUEST, "it has a carriage return inside it"));
    }
    json::read(line).map_err(|error| match error.is_data() {
        true => Refusal::new(INVALID_REQUEST, error.to_string()),
        false => Refusal::new(PARSE_ERROR, format!("it is not valid JSON: {error}")),
    })
}

pub struct Message {
    pub key: Option<Key>,
    /// An id that JSON can spell in only one way, so that the line need not be read again for it.
    pub whole_id: Option<u64>,
    /// `None` for the client's reply to a request of the server's.
    pub method: Option<String>,
    pub params: Map<String, Value>,
    /// The URIs of the roots that it gives to the server.
    pub roots: Vec<String>,
}

impl Message {
    pub fn read(value: Value) -> Result<Self, Refusal> {
        let Value::Object(mut fields) = value else { return Err(Refusal::new(INVALID_REQUEST, "it is not an object")) };
        refuse_lookalike_keys(&fields)?;
        let method = match fields.remove("method") {
            Some(Value::String(method)) => Some(method),
            Some(_) => return Err(Refusal::new(INVALID_REQUEST, "its method is not text")),
            None => None,
        };
        let params = match fields.remove("params") {
            Some(Value::Object(params)) => params,
            _ => Map::new(),
        };
        // The 2025 generation sends roots in a reply, and the 2026 generation with the request that needed them.
        let responses = params.get("inputResponses").and_then(Value::as_object).into_iter().flat_map(Map::values);
        let lists = fields.get("result").into_iter().chain(responses).filter_map(|it| it.get("roots")?.as_array());
        let roots = lists.flatten().filter_map(|root| Some(root.get("uri")?.as_str()?.to_owned())).collect();
        let id = fields.get("id");
        Ok(Self { key: id.map(Key::of), whole_id: id.and_then(Value::as_u64), method, params, roots })
    }

    pub fn is(&self, method: &str) -> bool {
        self.method.as_deref() == Some(method)
    }

    /// The tool's name, and its arguments, which are moved out of the message. A request of another method counts
    /// as a call to a tool of that name.
    pub fn take_tool_call(&mut self) -> Result<(String, Value), Refusal> {
        refuse_lookalike_keys(&self.params)?;
        if !self.is("tools/call") {
            let mut arguments = self.params.clone();
            arguments.retain(|key, _| !matches!(key.as_str(), "_meta" | "requestState" | "inputResponses"));
            return Ok((self.method.clone().unwrap_or_default(), Value::Object(arguments)));
        }
        let name = self.params.get("name").and_then(Value::as_str).map(String::from);
        let name = name.ok_or_else(|| Refusal::new(INVALID_PARAMS, "the call names no tool"))?;
        match self.params.remove("arguments") {
            None | Some(Value::Null) => Ok((name, Value::Object(Map::new()))),
            Some(arguments @ Value::Object(_)) => Ok((name, arguments)),
            Some(_) => Err(Refusal::new(INVALID_PARAMS, "the call's arguments are not an object")),
        }
    }

    /// The tool, prompt or resource that a request is for.
    pub fn item(&self) -> String {
        let named = ["name", "uri"].into_iter().find_map(|key| self.params.get(key)?.as_str());
        named.or(self.method.as_deref()).unwrap_or_default().to_owned()
    }

    /// For a later round trip of one call: the server's state, if it gave any.
    pub fn continues(&self) -> Option<Option<Value>> {
        let state = self.params.get("requestState");
        state.or(self.params.get("inputResponses")).map(|_| state.cloned())
    }

    /// Whether the request is of the 2026 generation, in which every result needs a `resultType`.
    pub fn is_stateless(&self) -> bool {
        self.stateless_version().is_some()
    }

    pub fn stateless_version(&self) -> Option<&Value> {
        self.meta(VERSION_KEY)
    }

    pub fn client_name(&self) -> Option<&str> {
        let info = self.meta(CLIENT_KEY).or_else(|| self.params.get("clientInfo").filter(|_| self.is("initialize")));
        info?.get("name")?.as_str()
    }

    /// The id by which the hooks of Claude Code or Codex know this call.
    pub fn hook_call(&self) -> Option<String> {
        let from_codex = || self.meta("x-codex-turn-metadata").and(self.meta("callId"));
        Some(self.meta("claudecode/toolUseId").or_else(from_codex)?.as_str()?.to_owned())
    }

    fn meta(&self, key: &str) -> Option<&Value> {
        self.params.get("_meta")?.get(key)
    }
}

/// Go and .NET match keys in any letter case, so to them `Method` is a second `method`.
fn refuse_lookalike_keys(fields: &Map<String, Value>) -> Result<(), Refusal> {
    let is_lookalike = |key: &&String| {
        key.len() < 32
            && !DECIDING_KEYS.contains(&key.as_str())
            && DECIDING_KEYS.contains(&&*key.to_uppercase().to_lowercase())
    };
    match fields.keys().find(is_lookalike) {
        Some(key) => Err(Refusal::new(INVALID_REQUEST, format!("the key {key:?} is in the wrong letter case"))),
        None => Ok(()),
    }
}
