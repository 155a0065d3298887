//! From a model's text to a value that fits the schema.

use handrail_base::json;
use serde_json::Value;

use crate::error::tamed;
use crate::question::Prompt;
use crate::{Fault, Result, schema};

/// No context is smaller. A count below it is one that leaves out what the endpoint had cached.
const SMALLEST_CONTEXT: usize = 2000;

/// JSON among other words is refused: it may be the data's own, repeated.
pub fn read(text: &str, schema: &Value) -> Result<Value> {
    let text = text.trim();
    let text = text.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>")).map_or(text, |it| it.1.trim());
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let bare = fenced.map_or(text, |inner| inner.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()));
    let value = json::read(bare.as_bytes()).map_err(|_| match text {
        "" => Fault::Malformed.because("the model's answer is empty"),
        _ => Fault::Malformed.because(format!("the model's answer is not JSON: {}", tamed(text, 80))),
    })?;
    schema::fit(value, schema, "it")
        .map_err(|fault| Fault::Malformed.because(format!("the model's answer does not fit the schema: {fault}")))
}

/// Ollama drops part of a prompt that is longer than its context, and shows that only by the number of tokens read.
pub fn was_cut(prompt: &Prompt, tokens: usize) -> bool {
    let texts = [&prompt.system, &prompt.user];
    let words: usize = texts.iter().map(|text| text.split_whitespace().count()).sum();
    let bytes: usize = texts.iter().map(|text| text.len()).sum();
    let fills_a_context = (tokens.saturating_sub(4)..=tokens.saturating_add(1)).any(usize::is_power_of_two);
    tokens >= SMALLEST_CONTEXT && (tokens < words * 3 / 4 || (fills_a_context && bytes / 4 > tokens))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Question;

    #[test]
    fn a_fence_and_thinking_are_taken_off_but_other_words_are_not() {
        for good in [r#" {"a":1} "#, "```json\n{\"a\":1}\n```", "<think>{\"a\":2}</think>\n```\r\n{\"a\":1}```"] {
            assert_eq!(read(good, &json!({})).unwrap(), json!({"a": 1}));
        }
        for bad in ["", r#"It says {"a":1}"#, r#"{"a":1} {"a":2}"#, r#"{"a":1,"a":2}"#, r#"<think>{"a":1}"#] {
            assert_eq!(read(bad, &json!({})).unwrap_err().fault, Fault::Malformed, "{bad}");
        }
    }

    #[test]
    fn a_silent_cut_shows_in_the_count_of_tokens() {
        let question = Question::new("", "margin-top: 1px; ".repeat(1000), json!({}));
        let cut = [0, 12, 1024, 2050, 4095, 4096, 5000].map(|tokens| was_cut(&question.prompt().unwrap(), tokens));
        assert_eq!(cut, [false, false, false, true, true, true, false]);
        let words = Question::new("", "a ".repeat(4000), json!({}));
        assert_eq!([2500, 4096].map(|tokens| was_cut(&words.prompt().unwrap(), tokens)), [true, false]);
    }
}
