//! The little that the bridge reads out of a message. What it sends on is the bytes that came.

use handrail_base::encoding;
use handrail_mcp_wire as wire;
use handrail_mcp_wire::{Envelope, Key, Object};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::subscriptions::ACKNOWLEDGED;

/// Asking twice changes nothing.
const REPEATABLE: &[&str] = &["initialize", "server/discover", "ping", "prompts/get", "resources/read"];

/// From the client.
pub struct Outgoing {
    pub bytes: Vec<u8>,
    /// As it was spelled. Only a request has one here.
    pub id: Option<String>,
    /// Empty for a reply to the server.
    pub method: String,
    pub params: Object,
    /// Set in the 2026 generation, where each request names its own.
    pub version: Option<String>,
}

impl Outgoing {
    pub fn read(bytes: Vec<u8>) -> Self {
        let Some(message) = Object::read(&bytes) else {
            let id = Envelope::of(&bytes).request_id().map(String::from);
            return Self { bytes, id, method: String::new(), params: Object::default(), version: None };
        };
        let method: String = message.get("method").unwrap_or_default();
        let params: Object = message.get("params").unwrap_or_default();
        let id = message.raw("id").filter(|_| !method.is_empty()).map(String::from);
        let version = params.get::<Object>("_meta").and_then(|meta| meta.get(wire::VERSION_KEY));
        Self { bytes, id, method, params, version }
    }

    pub fn key(&self) -> Option<Key> {
        Key::of_raw(self.id.as_deref()?)
    }

    pub fn is_repeatable(&self) -> bool {
        REPEATABLE.contains(&self.method.as_str()) || self.method.ends_with("/list")
    }
}

/// From the server.
pub struct Incoming {
    /// Without a line end anywhere.
    pub line: Vec<u8>,
    /// Set for an answer.
    pub answers: Option<Key>,
    pub is_acknowledgement: bool,
}

impl Incoming {
    /// `None` for what is not a JSON object.
    pub fn read(mut bytes: Vec<u8>) -> Option<Self> {
        #[derive(Deserialize)]
        struct Shape<'a> {
            #[serde(borrow)]
            id: Option<&'a RawValue>,
            #[serde(borrow)]
            method: Option<&'a RawValue>,
        }
        let body = encoding::bytes_without_bom(&bytes).trim_ascii();
        let shape: Shape = serde_json::from_slice(body).ok().filter(|_| body.starts_with(b"{"))?;
        let answers = shape.id.filter(|_| shape.method.is_none()).and_then(|id| Key::of_raw(id.get()));
        let method = shape.method.and_then(|method| serde_json::from_str::<String>(method.get()).ok());
        if body.len() != bytes.len() {
            bytes = body.to_vec();
        }
        // In valid JSON, a line end can only be space between values.
        if bytes.contains(&b'\n') || bytes.contains(&b'\r') {
            bytes.iter_mut().filter(|byte| matches!(**byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
        }
        Some(Self { line: bytes, answers, is_acknowledgement: method.as_deref() == Some(ACKNOWLEDGED) })
    }

    /// A server that turns a request away unread does not know its id.
    pub fn as_error_for(&self, id: &str) -> Option<Vec<u8>> {
        let error: Object = Object::read(&self.line)?.get("error")?;
        error.get::<i64>("code").and(error.get::<String>("message"))?;
        if self.answers.is_some() && self.answers == Key::of_raw(id) {
            return Some(self.line.clone());
        }
        Some(wire::error_from(id, &error).into_bytes())
    }
}

pub fn result_of(answer: &[u8]) -> Option<Object> {
    Object::read(wire::result_of(&Object::read(answer)?).ok()?.as_bytes())
}
