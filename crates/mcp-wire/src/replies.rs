//! The replies that Handrail writes itself, and the one change that it makes to a server's.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::{CHECK_KEY, INVALID_REQUEST, Object, Refusal};

/// Here and below, `id` is echoed as the raw JSON that it came as.
pub fn result(id: &str, result: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#)
}

pub fn error(id: &str, code: i32, message: &str) -> String {
    error_from(id, &json!({"code": code, "message": message}))
}

/// `error` is the whole error object.
pub fn error_from(id: &str, error: &dyn std::fmt::Display) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#)
}

/// For a client's message that is refused unread, with its id if it is a request.
pub fn not_forwarded(id: Option<&str>, refusal: &Refusal) -> String {
    error(id.unwrap_or("null"), refusal.code, &format!("Handrail did not forward this message: {refusal}."))
}

/// For a request that is no tool call, and so has no result that could say that it failed.
pub fn refusal(id: &str, check: &str, message: &str) -> String {
    error_from(id, &json!({"code": INVALID_REQUEST, "message": message, "data": {CHECK_KEY: check}}))
}

/// Text only: with `structuredContent`, clients would check it against the tool's output schema.
pub fn tool_error(id: &str, text: &str, stateless: bool) -> String {
    let result_type = if stateless { r#","resultType":"complete""# } else { "" };
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{"content":[{}],"isError":true{result_type}}}}}"#, text_item(text))
}

fn text_item(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// `line` with one more text item in `result`, which must be a slice of it. Every other byte stays.
pub fn with_text(line: &[u8], result: &RawValue, text: &str) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Shape<'a> {
        #[serde(borrow)]
        content: Option<&'a RawValue>,
    }
    let item = text_item(text);
    let (container, addition) = match serde_json::from_str::<Shape>(result.get()).ok()?.content {
        Some(content) => (content.get().strip_suffix(']')?, item.to_string()),
        None => (result.get().strip_suffix('}')?, format!(r#""content":[{item}]"#)),
    };
    let comma = if container.trim_end().len() > 1 { "," } else { "" };
    let end = container.as_ptr().addr().checked_sub(line.as_ptr().addr())? + container.len();
    let (before, after) = line.split_at_checked(end)?;
    Some([before, comma.as_bytes(), addition.as_bytes(), after].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_added_and_nothing_else_changes() {
        let item = r#"{"type":"text","text":"n"}"#;
        for (result, expected) in [
            (r#"{"content": [ 1.0 ], "n": 1e400}"#, format!(r#"{{"content": [ 1.0 ,{item}], "n": 1e400}}"#)),
            (r#"{"content":[ ]}"#, format!(r#"{{"content":[ {item}]}}"#)),
            (r#"{"structuredContent":{}}"#, format!(r#"{{"structuredContent":{{}},"content":[{item}]}}"#)),
            ("{}", format!(r#"{{"content":[{item}]}}"#)),
        ] {
            let raw = serde_json::from_str(result).unwrap();
            assert_eq!(with_text(result.as_bytes(), raw, "n").unwrap(), expected.as_bytes());
        }
    }
}
