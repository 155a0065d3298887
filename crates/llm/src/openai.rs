//! Chat completions, as OpenAI, Ollama, llama.cpp and others serve them.

use serde_json::{Value, json};

use crate::question::Prompt;
use crate::status::Quirks;
use crate::{Error, Result, reply, status};

pub const PATH: &str = "/chat/completions";

pub fn request(model: &str, prompt: &Prompt, quirks: Quirks) -> Value {
    let Prompt { system, user, question } = prompt;
    let images = question.images.iter().map(|image| {
        let url = format!("data:{};base64,{}", image.media_type, image.base64());
        json!({"type": "image_url", "image_url": {"url": url}})
    });
    // Some servers take only plain text.
    let content: Value = match question.images.len() {
        0 => json!(user),
        _ => images.chain([json!({"type": "text", "text": user})]).collect(),
    };
    let messages = json!([{"role": "system", "content": system}, {"role": "user", "content": content}]);
    let format = json!({"name": "answer", "strict": true, "schema": question.schema});
    let limit = if quirks.renames_max_tokens { "max_completion_tokens" } else { "max_tokens" };
    let fields = [
        Some(("model", json!(model))),
        Some(("messages", messages)),
        Some((limit, json!(quirks.max_tokens(question)))),
        // Only once it has been seen to think: for some models this would switch thinking on.
        (quirks.thinks && !quirks.refuses_effort).then(|| ("reasoning_effort", json!("low"))),
        (!quirks.refuses_temperature).then(|| ("temperature", json!(0))),
        (!quirks.refuses_schema).then(|| ("response_format", json!({"type": "json_schema", "json_schema": format}))),
    ];
    fields.into_iter().flatten().collect()
}

/// Each server shows it in its own way, and some only by an answer that is cut off before its first word.
pub fn has_thought(body: &Value) -> bool {
    let at = |path: &str| body.pointer(&format!("/choices/0/{path}")).and_then(Value::as_str).unwrap_or_default();
    body.pointer("/usage/completion_tokens_details/reasoning_tokens").and_then(Value::as_u64) > Some(0)
        || !at("message/reasoning").is_empty()
        || !at("message/reasoning_content").is_empty()
        || at("message/content").trim_start().starts_with("<think>")
        || (at("finish_reason") == "length" && at("message/content").is_empty())
}

pub fn text(body: &Value, prompt: &Prompt) -> Result<String> {
    let choice = body.pointer("/choices/0").ok_or_else(|| status::stranger(body))?;
    let at = |path| choice.pointer(path).and_then(Value::as_str).filter(|words| !words.is_empty());
    if let Some(words) = at("/message/refusal") {
        return Err(Error::refused(words));
    }
    let tokens = body.pointer("/usage/prompt_tokens").and_then(Value::as_u64).unwrap_or_default();
    if reply::was_cut(prompt, tokens as usize) {
        return Err(Error::too_long());
    }
    let parts = choice.pointer("/message/content").and_then(Value::as_array).into_iter().flatten();
    let joined = || parts.filter_map(|part| part.get("text")?.as_str()).collect();
    match at("/finish_reason") {
        Some("length") => Err(Error::cut_off()),
        Some("content_filter") => Err(Error::refused("")),
        _ => Ok(at("/message/content").map_or_else(joined, String::from)),
    }
}
