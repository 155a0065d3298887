//! Anthropic's Messages API.

use serde_json::{Value, json};

use crate::question::Prompt;
use crate::status::Quirks;
use crate::{Error, Fault, Result, schema, status};

pub const PATH: &str = "/v1/messages";
pub const VERSION: &str = "2023-06-01";

/// It sets no temperature, which not every model takes. Current models think unless told not to, and some of them refuse
/// to be told, so it asks for little effort instead.
pub fn request(model: &str, prompt: &Prompt, quirks: Quirks) -> Value {
    let Prompt { system, user, question } = prompt;
    let images = question.images.iter().map(|image| {
        json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64()}})
    });
    let content: Value = images.chain([json!({"type": "text", "text": user})]).collect();
    let format = json!({"type": "json_schema", "schema": schema::without_bounds(&question.schema)});
    let output = [
        (!quirks.refuses_schema).then_some(("format", format)),
        (!quirks.refuses_effort).then(|| ("effort", json!("low"))),
    ];
    let fields = [
        Some(("model", json!(model))),
        Some(("max_tokens", json!(quirks.max_tokens(question)))),
        Some(("system", json!(system))),
        Some(("messages", json!([{"role": "user", "content": content}]))),
        output.iter().any(Option::is_some).then(|| ("output_config", output.into_iter().flatten().collect())),
    ];
    fields.into_iter().flatten().collect()
}

pub fn has_thought(body: &Value) -> bool {
    let mut blocks = body.get("content").and_then(Value::as_array).into_iter().flatten();
    blocks.any(|block| block.get("type").and_then(Value::as_str).is_some_and(|kind| kind.ends_with("thinking")))
}

pub fn text(body: &Value) -> Result<String> {
    let blocks = body.get("content").and_then(Value::as_array).ok_or_else(|| status::stranger(body))?;
    // Blocks of thinking have no `text`, and the answer is the last that has.
    let text = blocks.iter().rev().find_map(|block| block.get("text")?.as_str()).unwrap_or_default();
    match body.get("stop_reason").and_then(Value::as_str) {
        Some("refusal") => Err(Error::refused(text)),
        Some("max_tokens") => Err(Error::cut_off()),
        Some("model_context_window_exceeded") => Err(Error::too_long()),
        Some("end_turn" | "stop_sequence") | None => Ok(text.to_owned()),
        Some(_) => Err(Fault::Malformed.because("the model stopped before its answer was complete")),
    }
}
