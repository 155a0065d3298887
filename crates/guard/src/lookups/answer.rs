//! Finds the data in a tool's result.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Chars;

use handrail_base::{json, text};
use handrail_mcp_wire::AnswerError;
use serde_json::Value;

use super::LookupError;

fn texts(result: &Value) -> impl Iterator<Item = &str> {
    let items = result.get("content").and_then(Value::as_array).into_iter().flatten();
    items.filter_map(|item| item.get("text").or_else(|| item.pointer("/resource/text"))?.as_str())
}

pub fn text_of(result: &Value) -> String {
    texts(result).collect::<Vec<_>>().join("\n")
}

/// Prose is never taken for data: servers report many a failure in plain words.
pub fn data_in(mut result: Value) -> Result<Value, LookupError> {
    if result.get("isError") == Some(&Value::Bool(true)) {
        return Err(LookupError::Request(AnswerError::Refused(text_of(&result)).into()));
    }
    if result.get("resultType").is_some_and(|kind| kind != "complete") {
        return Err(LookupError::Unfinished);
    }
    let structured = result.get_mut("structuredContent").map(Value::take).filter(|data| !data.is_null());
    let found: Vec<_> = texts(&result).filter_map(parse).collect();
    // A server that only has text repeats it under one key, such as `content` or `result`.
    let only_text =
        |data: &Value| data.as_object().filter(|it| it.len() == 1)?.values().next()?.as_str().and_then(parse);
    match (structured, <[Value; 1]>::try_from(found)) {
        (Some(data), Ok([inner])) if only_text(&data).as_ref() == Some(&inner) => Ok(inner),
        (Some(data), _) | (None, Ok([data])) => Ok(data),
        (None, Err(all)) if !all.is_empty() => Ok(Value::Array(all)),
        _ => Err(LookupError::NotJson(text::one_line(&text_of(&result), 200))),
    }
}

fn parse(text: &str) -> Option<Value> {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let text = fenced.map_or(text, |(_, inside)| inside);
    let printed = || Some(text).filter(|text| text.starts_with(['[', '{'])).and_then(from_python);
    json::read(text.as_bytes()).ok().or_else(|| json::read(printed()?.as_bytes()).ok())
}

/// JSON for lists and dictionaries as Python prints them, which is how its SQL servers give rows.
fn from_python(printed: &str) -> Option<String> {
    let (mut json, mut letters) = (String::new(), printed.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '\'' | '"' => write!(json, "{}", Value::String(python_text(&mut letters, letter)?)).ok()?,
            'A'..='Z' => {
                let rest: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_lowercase)).collect();
                json.push_str(match (letter, rest.as_str()) {
                    ('N', "one") => "null",
                    ('T', "rue") => "true",
                    ('F', "alse") => "false",
                    _ => return None,
                });
            }
            other => json.push(other),
        }
    }
    Some(json)
}

fn python_text(letters: &mut Peekable<Chars>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        let letter = letters.next()?;
        if letter == quote {
            return Some(text);
        }
        let escape = if letter == '\\' { Some(letters.next()?) } else { None };
        let mut code =
            |digits| char::from_u32(u32::from_str_radix(&letters.take(digits).collect::<String>(), 16).ok()?);
        text.push(match escape {
            None => letter,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('x') => code(2)?,
            Some('u') => code(4)?,
            Some('U') => code(8)?,
            Some(itself) => itself,
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn result(texts: &[&str], structured: Value) -> Value {
        let content: Vec<_> = texts.iter().map(|text| json!({"type": "text", "text": text})).collect();
        json!({"content": content, "structuredContent": structured})
    }

    #[test]
    fn data_is_found_in_each_form_that_servers_give() {
        for (texts, structured, data) in [
            (&["{\"a\": 2}"][..], json!({"a": 1}), json!({"a": 1})),
            (&["Order 7:", "\u{feff}{\"a\": 1}\r\n"], Value::Null, json!({"a": 1})),
            (&["```json\n[1]\n```"], Value::Null, json!([1])),
            (&["{\"a\": 1}", "{\"a\": 2}"], Value::Null, json!([{"a": 1}, {"a": 2}])),
            (&["{\"a\": 1}"], json!({"content": "{\"a\": 1}"}), json!({"a": 1})),
            (&["{\"a\": \"7\"}"], json!({"a": "7"}), json!({"a": "7"})),
            (
                &[r#"[{'a': None, 'b': True, 'c': "it's", 'd': 'None \'"\n\xa0é\\', 'e': -1e-07}]"#],
                Value::Null,
                json!([{"a": null, "b": true, "c": "it's", "d": "None '\"\n\u{a0}é\\", "e": -1e-7}]),
            ),
        ] {
            assert_eq!(data_in(result(texts, structured)).unwrap(), data);
        }
    }

    #[test]
    fn prose_errors_and_unfinished_results_are_no_data() {
        for (result, cause) in [
            (result(&["Database error: no such table {}"], Value::Null), "no such table"),
            (result(&["{\"a\": 1, \"a\": 2}"], Value::Null), "not JSON"),
            (json!({"content": [{"text": "{}"}], "isError": true}), "the server said"),
            (json!({"resultType": "input_required"}), "more input"),
        ] {
            assert!(data_in(result).unwrap_err().to_string().contains(cause));
        }
    }
}
