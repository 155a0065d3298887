//! Reads a list of calls: a JSON array, or one object after another, with the comments that people add.

use handrail_analysis::Annotations;
use handrail_base::{json, text};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

const SHAPE: &str = r#"Write each as {"name": "…", "arguments": {…}}"#;

pub struct PlannedCall {
    pub server: Option<String>,
    pub name: String,
    pub arguments: Value,
    pub annotations: Option<Annotations>,
}

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("it is not JSON: {0}. {SHAPE}")]
    NotJson(serde_json::Error),
    #[error("call {0}: {1}")]
    BadCall(usize, CallError),
}

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error(transparent)]
    Json(serde_json::Error),
    #[error("it is not an object. {SHAPE}")]
    NotAnObject,
    #[error("a key is given twice, in different letter case")]
    KeyTwice,
    #[error("it has no `name`. {SHAPE}")]
    NoName,
    #[error("its `arguments` are not an object")]
    Arguments,
    #[error("its `server` is not text")]
    Server,
    #[error("its `annotations` are wrong: {0}")]
    Annotations(serde_json::Error),
    #[error("unknown key `{0}`. {SHAPE}")]
    UnknownKey(String),
}

pub fn read_calls(text: &str) -> Result<Vec<PlannedCall>, InputError> {
    let (plain, mut calls) = (without_comments(text), Vec::new());
    for value in serde_json::Deserializer::from_slice(&plain).into_iter::<&RawValue>() {
        let value = value.map_err(InputError::NotJson)?;
        for item in serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]) {
            let call = json::read(item.get().as_bytes()).map_err(CallError::Json).and_then(read_call);
            calls.push(call.map_err(|error| InputError::BadCall(calls.len() + 1, error))?);
        }
    }
    Ok(calls)
}

fn read_call(value: Value) -> Result<PlannedCall, CallError> {
    let Value::Object(written) = value else { return Err(CallError::NotAnObject) };
    let count = written.len();
    let mut fields: Map<_, _> = written.into_iter().map(|(key, value)| (key.to_ascii_lowercase(), value)).collect();
    if fields.len() < count {
        return Err(CallError::KeyTwice);
    }
    if let Some(params) = fields.remove("params").filter(|_| fields.get("method").is_some_and(|it| it == "tools/call"))
    {
        return read_call(params);
    }
    let mut take = |key| fields.remove(key).filter(|value| !value.is_null());
    let name = take("name").and_then(|name| name.as_str().filter(|name| !name.is_empty()).map(String::from));
    let name = name.ok_or(CallError::NoName)?;
    let arguments = match take("arguments") {
        None => Value::Object(Map::new()),
        // Some models' transcripts have them as text.
        Some(Value::String(text)) => json::read(text.as_bytes()).unwrap_or_default(),
        Some(arguments) => arguments,
    };
    if !arguments.is_object() {
        return Err(CallError::Arguments);
    }
    let server = take("server").map(serde_json::from_value).transpose().map_err(|_| CallError::Server)?;
    let annotations = take("annotations").map(serde_json::from_value).transpose();
    let annotations = annotations.map_err(CallError::Annotations)?;
    // Arguments under another name would go unchecked.
    match fields.keys().find(|key| !["id", "type", "_meta"].contains(&key.as_str())) {
        Some(key) => Err(CallError::UnknownKey(text::one_line(key, 60))),
        None => Ok(PlannedCall { server, name, arguments, annotations }),
    }
}

/// Blanks comments and trailing commas, so that an error keeps its line and column.
fn without_comments(text: &str) -> Vec<u8> {
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    let (mut comma, mut depth) = (None, 0_usize);
    while let [first, ..] = rest {
        let up_to = |end: &[u8]| memchr::memmem::find(rest, end).map_or(rest.len(), |at| at + end.len());
        let (length, is_blank) = match rest {
            [b'"', ..] => (string_length(rest), false),
            [b'#', ..] | [b'/', b'/', ..] => (up_to(b"\n"), true),
            [b'/', b'*', ..] => (up_to(b"*/"), true),
            _ => (1, *first == b',' && depth == 0),
        };
        let Some((piece, after)) = rest.split_at_checked(length) else { break };
        if !is_blank && !first.is_ascii_whitespace() {
            if let Some(trailing) = comma.filter(|_| b"]}".contains(first)).and_then(|at| plain.get_mut(at)) {
                *trailing = b' ';
            }
            comma = (*first == b',').then_some(plain.len());
            depth = (depth + usize::from(b"[{".contains(first))).saturating_sub(b"]}".contains(first).into());
        }
        plain.extend(piece.iter().map(|byte| if is_blank && *byte != b'\n' { b' ' } else { *byte }));
        rest = after;
    }
    plain
}

fn string_length(text: &[u8]) -> usize {
    let mut is_escaped = true;
    let is_end = |byte: &u8| {
        let ends = !is_escaped && *byte == b'"';
        is_escaped = !is_escaped && *byte == b'\\';
        ends
    };
    text.iter().position(is_end).map_or(text.len(), |end| end + 1)
}
