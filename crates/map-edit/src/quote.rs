//! Writes an agent's text into TOML, CEL and patterns, so that it stays text in each.

use handrail_base::{paths, text};
use serde_json::Value;

/// A string of TOML and of CEL alike, on one line and with nothing invisible in it.
pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match (letter, u32::from(letter)) {
        ('"' | '\\', _) => format!("\\{letter}"),
        ('\n', _) => "\\n".to_owned(),
        ('\t', _) => "\\t".to_owned(),
        _ if is_plain(letter.encode_utf8(&mut [0; 4])) => letter.to_string(),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn is_plain(text: &str) -> bool {
    text::visible(text) == text
}

/// CEL as a TOML value, with no escapes where it can do without.
pub fn condition(source: &str) -> String {
    if is_plain(source) && !source.contains(['\'', '\n']) {
        format!("'{source}'")
    } else if is_plain(source) && !source.contains("'''") && !source.ends_with('\'') {
        format!("'''\n{source}'''")
    } else {
        quoted(source)
    }
}

/// On one line. TOML has no null, so see [`for_toml`] first.
pub fn toml(value: &Value) -> String {
    match value {
        Value::String(text) if text.contains('"') && !text.contains(['\'', '\n']) => condition(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(toml))),
        Value::Object(members) if members.is_empty() => "{}".to_owned(),
        Value::Object(members) => format!("{{ {} }}", joined(members.iter().map(|(name, value)| member(name, value)))),
        _ => cel(value),
    }
}

pub fn member(name: &str, value: &Value) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    format!("{} = {}", if is_bare { name.to_owned() } else { quoted(name) }, toml(value))
}

/// Without nulls, and with a whole number that is too large as text.
pub fn for_toml(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().filter(|item| !item.is_null()).map(for_toml).collect(),
        Value::Object(members) => {
            members.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name, for_toml(value))).collect()
        }
        Value::Number(number) if !number.is_i64() && !number.is_f64() => number.to_string().into(),
        _ => value.clone(),
    }
}

pub fn cel(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(cel))),
        Value::Object(members) => {
            format!("{{{}}}", joined(members.iter().map(|(name, value)| format!("{}: {}", quoted(name), cel(value)))))
        }
        _ => value.to_string(),
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// A pattern that matches this name alone, if there is one.
pub fn pattern(name: &str) -> Option<String> {
    let is_safe =
        is_whole(name) && is_plain(name) && name.trim() == name && !name.contains(['{', '}', '\\', '\n', '\t']);
    let escaped = |letter: char| if "*?[".contains(letter) { format!("[{letter}]") } else { letter.to_string() };
    (is_safe && !name.is_empty() && !name.starts_with('!') && !name.contains(paths::UNKNOWN))
        .then(|| name.chars().map(escaped).collect())
}

/// Neither redacted nor cut. A condition on any other text would never meet the real action.
pub fn is_whole(text: &str) -> bool {
    !text.contains("[redacted]") && !text.contains("… [")
}
