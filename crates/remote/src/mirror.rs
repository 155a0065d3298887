//! The headers in which the 2026 generation repeats parts of a request, for gateways that do not read its body.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use handrail_mcp_wire::Object;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::message::Outgoing;

const MARK: &str = "x-mcp-header";
/// Under these stand values, in which a mark means nothing.
const VALUE_KEYS: &[&str] = &["const", "default", "enum", "examples"];
/// Under these stand names, each with a schema.
const NAMING_KEYS: &[&str] = &["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/// An argument that is to be repeated.
struct Mark {
    path: Vec<String>,
    header: HeaderName,
}

/// By tool.
#[derive(Default)]
pub struct Marks(HashMap<String, Vec<Mark>>);

impl Marks {
    /// Takes note of a page of tools. Where some have marks that cannot be followed, gives the answer without those.
    pub fn learn(&mut self, answer: &[u8], mut dropped: impl FnMut(&str)) -> Option<Vec<u8>> {
        let mut answer = Object::read(answer)?;
        let mut result: Object = answer.get("result")?;
        let mut tools: Vec<Box<RawValue>> = result.get("tools")?;
        let listed = tools.len();
        tools.retain(|tool| {
            let tool = Object::read(tool.get().as_bytes()).unwrap_or_default();
            let (name, mut marks) = (tool.get::<String>("name").unwrap_or_default(), Vec::new());
            let is_valid = collect(&tool.get("inputSchema").unwrap_or_default(), Some(&[]), &mut marks).is_some();
            if is_valid {
                self.0.insert(name, marks);
            } else {
                dropped(&name);
            }
            is_valid
        });
        (tools.len() < listed).then(|| {
            result.set("tools", &tools);
            answer.set("result", &result);
            answer.to_string().into_bytes()
        })
    }

    pub fn headers(&self, request: &Outgoing) -> HeaderMap {
        let name_key = match request.method.as_str() {
            "tools/call" | "prompts/get" => Some("name"),
            "resources/read" => Some("uri"),
            method => method.starts_with("tasks/").then_some("taskId"),
        };
        let name = name_key.and_then(|key| request.params.get::<String>(key));
        let marks = name.as_ref().filter(|_| request.method == "tools/call").and_then(|tool| self.0.get(tool));
        let of_arguments = marks.into_iter().flatten().map(|mark| (mark.header.clone(), mark.value(&request.params)));
        let usual = [
            (HeaderName::from_static("mcp-protocol-version"), request.version.clone()),
            (HeaderName::from_static("mcp-method"), Some(request.method.clone())),
            (HeaderName::from_static("mcp-name"), name),
        ];
        usual.into_iter().chain(of_arguments).filter_map(|(name, value)| Some((name, encode(&value?)?))).collect()
    }
}

impl Mark {
    fn value(&self, params: &Object) -> Option<String> {
        let (last, above) = self.path.split_last()?;
        let holder = above.iter().try_fold(params.get::<Object>("arguments")?, |object, key| object.get(key))?;
        let spelled = holder.raw(last).filter(|spelled| !spelled.starts_with(['{', '[', 'n']))?;
        if spelled.starts_with('"') { holder.get(last) } else { Some(spelled.to_owned()) }
    }
}

/// `path` is `None` once the way from the root has left `properties`. Gives `None` for a mark that is not allowed.
fn collect(schema: &Value, path: Option<&[String]>, marks: &mut Vec<Mark>) -> Option<()> {
    if let Some(list) = schema.as_array() {
        return list.iter().try_for_each(|schema| collect(schema, None, marks));
    }
    for (key, value) in schema.as_object().into_iter().flatten() {
        if key == MARK {
            let name = value.as_str().filter(|name| !name.is_empty())?;
            let header = HeaderName::try_from(format!("mcp-param-{name}")).ok()?;
            let is_simple = matches!(schema.get("type")?.as_str()?, "string" | "integer" | "boolean");
            let path = path.filter(|path| !path.is_empty() && is_simple)?.to_vec();
            marks.iter().all(|mark| mark.header != header).then_some(())?;
            marks.push(Mark { path, header });
        } else if NAMING_KEYS.contains(&key.as_str()) {
            for (name, schema) in value.as_object().into_iter().flatten() {
                let below =
                    path.filter(|_| key == "properties").map(|path| [path, std::slice::from_ref(name)].concat());
                collect(schema, below.as_deref(), marks)?;
            }
        } else if !VALUE_KEYS.contains(&key.as_str()) {
            collect(value, None, marks)?;
        }
    }
    Some(())
}

fn encode(value: &str) -> Option<HeaderValue> {
    let looks_encoded = value.starts_with("=?base64?") && value.ends_with("?=");
    let is_plain = value.bytes().all(|byte| matches!(byte, b' '..=b'~')) && value.trim() == value && !looks_encoded;
    HeaderValue::try_from(if is_plain { value.to_owned() } else { format!("=?base64?{}?=", STANDARD.encode(value)) })
        .ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_tool_whose_marks_cannot_be_followed_is_dropped() {
        let marked = |kind: &str, name: &str| json!({"type": kind, MARK: name});
        let schemas = [
            ("nested", json!({"properties": {"a": {"properties": {"b": marked("integer", "B")}}}})),
            ("lookalike", json!({"properties": {MARK: {"type": "string", "default": {MARK: 1}}}})),
            ("fraction", json!({"properties": {"a": marked("number", "A")}})),
            ("spaced", json!({"properties": {"a": marked("string", "A b")}})),
            ("twice", json!({"properties": {"a": marked("string", "A"), "b": marked("string", "a")}})),
            ("in-a-list", json!({"properties": {"a": {"items": marked("string", "A")}}})),
            ("in-a-choice", json!({"anyOf": [{"properties": {"a": marked("string", "A")}}]})),
        ];
        let tools = schemas.map(|(name, schema)| json!({"name": name, "inputSchema": schema}));
        let answer = json!({"id": 1, "result": {"tools": tools}}).to_string();
        let left: Value = serde_json::from_slice(&Marks::default().learn(answer.as_bytes(), |_| {}).unwrap()).unwrap();
        assert_eq!(left["result"]["tools"], json!(tools[..2]));
    }

    #[test]
    fn what_a_header_cannot_hold_is_encoded() {
        for (value, sent) in
            [("a b", "a b"), (" a", "=?base64?IGE=?="), ("é", "=?base64?w6k=?="), ("\n", "=?base64?Cg==?=")]
        {
            assert_eq!(encode(value).unwrap(), sent);
        }
        assert_ne!(encode("=?base64?YQ==?=").unwrap(), "=?base64?YQ==?=");
    }
}
