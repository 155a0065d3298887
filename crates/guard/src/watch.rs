//! Shows the gate's [`GuardedServer`] each list of tools and each untrusted result, before the client gets it.
//!
//! It goes by the bytes alone, and reads them as leniently as any client might: a server must not be able to show a
//! model what was not seen here.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use handrail_analysis::taint::Origin;
use handrail_gate::GuardedServer;
use handrail_mcp_wire::Key;
use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// A server need never answer, so the oldest calls and tasks are forgotten.
const MOST_AWAITED: usize = 1024;

/// Of two fields with one name the last counts, as it does for clients.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub struct Watcher {
    server: Option<Arc<GuardedServer>>,
    awaited: VecDeque<(Awaited, Arc<Source>)>,
}

#[derive(PartialEq)]
enum Awaited {
    Reply(Key),
    Task(String),
}

struct Source {
    origin: Origin,
    sent: Value,
}

#[derive(Deserialize)]
struct Request {
    id: Value,
    method: String,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    name: Option<String>,
    #[serde(default)]
    arguments: Value,
    uri: Option<String>,
    #[serde(rename = "taskId")]
    task: Option<String>,
}

impl Watcher {
    pub fn new(server: Option<Arc<GuardedServer>>) -> Self {
        Self { server, awaited: VecDeque::new() }
    }

    /// A tool call on its way to the server, which has been read already.
    pub fn called(&mut self, key: &Key, tool: &str, arguments: &Value) {
        let origin =
            self.server.as_ref().filter(|it| it.is_tainting()).and_then(|it| it.origin_of_call(tool, arguments));
        if let Some(origin) = origin {
            self.expect(Awaited::Reply(key.clone()), Arc::new(Source { origin, sent: arguments.clone() }));
        }
    }

    /// Any other line on its way there.
    pub fn sent(&mut self, line: &[u8]) {
        let Some(server) = &self.server.clone() else { return };
        if !server.is_tainting() && memmem::find(line, b"\"uri\"").is_none() {
            return;
        }
        let text = String::from_utf8_lossy(line);
        for Request { id, method, params } in messages(&text).into_iter().flat_map(serde_json::from_str) {
            let source = |origin, sent| Arc::new(Source { origin, sent });
            let source = match (method.as_str(), params) {
                ("tools/call", Params { name: Some(tool), arguments, .. }) if server.is_tainting() => {
                    server.origin_of_call(&tool, &arguments).map(|origin| source(origin, arguments))
                }
                ("resources/read", Params { uri: Some(uri), .. }) => {
                    server.origin_of_resource(&uri).map(|origin| source(origin, uri.into()))
                }
                ("tasks/get" | "tasks/result", Params { task: Some(task), .. }) => self.source_of(&Awaited::Task(task)),
                _ => None,
            };
            source.into_iter().for_each(|source| self.expect(Awaited::Reply(Key::of(&id)), source));
        }
    }

    fn expect(&mut self, awaited: Awaited, source: Arc<Source>) {
        let all = &mut self.awaited;
        all.retain(|(known, _)| *known != awaited);
        all.truncate(MOST_AWAITED - 1);
        all.push_front((awaited, source));
    }

    fn source_of(&self, awaited: &Awaited) -> Option<Arc<Source>> {
        self.awaited.iter().find(|(known, _)| known == awaited).map(|(_, source)| Arc::clone(source))
    }

    /// A line on its way to the client. Gives what the log should say.
    pub fn received(&mut self, line: &[u8]) -> Vec<String> {
        let Some(server) = &self.server.clone() else { return Vec::new() };
        // The key may be spelled with escapes.
        let may_list =
            ["\"tools\"", "\\u006", "\\u007"].iter().any(|sign| memmem::find(line, sign.as_bytes()).is_some());
        if !may_list && self.awaited.is_empty() {
            return Vec::new();
        }
        let (text, mut notes) = (without_lone_surrogates(line), Vec::new());
        for message in messages(&text).into_iter().map(fields) {
            if let Some(result) = message.get("result").filter(|_| may_list) {
                notes.extend(pin(server, &fields(result.get())));
            }
            notes.extend(self.taint(server, &message));
        }
        notes
    }

    fn taint(&mut self, server: &GuardedServer, message: &Fields) -> Option<String> {
        let body = ["result", "error", "params"].into_iter().find_map(|name| message.get(name))?;
        let task = || {
            let body = fields(body.get());
            let nested = body.get("task").map(|task| fields(task.get())).unwrap_or_default();
            serde_json::from_str(nested.get("taskId").or(body.get("taskId"))?.get()).ok().map(Awaited::Task)
        };
        let source = if message.contains_key("params") {
            self.source_of(&task()?)?
        } else {
            let id = value(message.get("id")?);
            // The TypeScript client takes "1" for 1.
            let as_number = id.as_str().and_then(|id| id.trim().parse::<f64>().ok()).map(Value::from);
            let mut keys = [id].into_iter().chain(as_number).map(|id| Awaited::Reply(Key::of(&id)));
            let (key, source) = keys.find_map(|key| self.source_of(&key).map(|source| (key, source)))?;
            self.awaited.retain(|(known, _)| *known != key);
            task().into_iter().for_each(|task| self.expect(task, Arc::clone(&source)));
            source
        };
        let error = server.remember(&source.origin, &source.sent, &value(body)).err()?;
        Some(format!("the values from {} are not remembered: {error}", source.origin.label))
    }
}

fn pin(server: &GuardedServer, result: &Fields) -> Option<String> {
    let tools: Vec<&RawValue> = serde_json::from_str(result.get("tools")?.get()).ok()?;
    let tool = |raw: &RawValue| match value(raw) {
        Value::String(text) => {
            json!({"name": fields(raw.get()).get("name").map(|name| value(name)), "unreadable": text})
        }
        tool => tool,
    };
    let cursor = result.get("nextCursor").map(|cursor| value(cursor));
    match server.listed(tools.into_iter().map(tool).collect(), cursor.as_ref().and_then(Value::as_str)) {
        Ok(changed) if changed.is_empty() => None,
        Ok(changed) => Some(format!("changed since accepted: {}. `handrail tools` shows how", changed.join(", "))),
        Err(error) => Some(format!("its tools are not pinned: {error}")),
    }
}

fn messages(line: &str) -> Vec<&str> {
    serde_json::from_str::<Vec<&RawValue>>(line)
        .map_or_else(|_| vec![line], |batch| batch.into_iter().map(RawValue::get).collect())
}

fn fields(object: &str) -> Fields<'_> {
    serde_json::from_str(object).unwrap_or_default()
}

/// What is nested too deep, or contains too large a number, counts as its text.
fn value(raw: &RawValue) -> Value {
    serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().into())
}

/// JavaScript cuts a text between the halves of an emoji, and reads it back without complaint.
fn without_lone_surrogates(line: &[u8]) -> String {
    let half_at = |bytes: &[u8], at: usize| match bytes.get(at..at + 6)? {
        [b'\\', b'u', b'd' | b'D', third, ..] => {
            char::from(*third).to_digit(16).filter(|it| *it >= 8).map(|it| it < 12)
        }
        _ => None,
    };
    let (mut bytes, mut at) = (line.to_vec(), 0);
    while let Some(gap) = bytes.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += gap;
        match (half_at(&bytes, at), half_at(&bytes, at + 6)) {
            (Some(true), Some(false)) => at += 10,
            (Some(_), _) => bytes.iter_mut().skip(at + 2).zip(b"fffd").for_each(|(byte, new)| *byte = *new),
            _ => {}
        }
        at += 2;
    }
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
