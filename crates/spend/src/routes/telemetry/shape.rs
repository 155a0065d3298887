//! Whether a reply is what its entry promised.

use serde_json::Value;

/// `None` where nothing was promised. A tool gives its JSON as `structuredContent`, or as text.
pub fn has_fields(result: &Value, promised: &[String]) -> Option<bool> {
    let fits = |body: &Value| {
        let record = body.as_array().and_then(|rows| rows.first()).unwrap_or(body);
        promised.iter().all(|field| record.get(field).is_some())
    };
    let blocks = result.get("content").and_then(Value::as_array).into_iter().flatten();
    let mut texts = blocks.filter_map(|block| serde_json::from_str(block.get("text")?.as_str()?).ok());
    (!promised.is_empty()).then(|| result.get("structuredContent").is_some_and(fits) || texts.any(|body| fits(&body)))
}
