//! Reads x402's JSON as leniently as any server does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use handrail_base::json;
use serde_json::Value;

/// Go and .NET match keys in any letter case, and Python's models take `pay_to` for `payTo` and `meta` for `_meta`.
fn folded(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|letter| *letter != '_').map(|letter| match letter {
        'ſ' => 's',
        '\u{212a}' => 'k',
        'ı' | 'İ' => 'i',
        letter => letter.to_ascii_lowercase(),
    })
}

pub fn is_named(key: &str, name: &str) -> bool {
    folded(key).eq(folded(name))
}

/// Each value whose key is some spelling of `name`.
pub fn all<'v>(object: &'v Value, name: &str) -> impl Iterator<Item = &'v Value> {
    let fields = object.as_object().into_iter().flatten();
    fields.filter(move |(key, value)| !value.is_null() && is_named(key, name)).map(|(_, value)| value)
}

pub fn field<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    all(object, name).next()
}

/// The first of `names` that contains a text or a whole number.
pub fn text(object: &Value, names: &[&str]) -> Option<String> {
    names.iter().filter_map(|name| field(object, name)).find_map(|value| match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        _ => value.as_u64().map(|number| number.to_string()),
    })
}

/// Whether two servers could read it differently. `extra` and `extensions` are free-form, and decide nothing here.
pub fn has_twin_keys(value: &Value) -> bool {
    let mut seen = std::collections::HashSet::new();
    value.as_object().into_iter().flatten().any(|(key, inner)| {
        let key: String = folded(key).collect();
        (!matches!(key.as_str(), "extra" | "extensions") && has_twin_keys(inner)) || !seen.insert(key)
    })
}

/// An object from a header's value: base64 in either alphabet, or plain JSON. Duplicate keys are refused.
pub fn decode(text: &str) -> Option<Value> {
    let from_base64 = || {
        let letters = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
        let standard = letters.map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            byte => byte,
        });
        json::read(&STANDARD_NO_PAD.decode(standard.collect::<Vec<_>>()).ok()?).ok()
    };
    json::read(text.as_bytes()).ok().or_else(from_base64).filter(Value::is_object)
}

/// The object itself, or the one that a string encodes.
pub fn opened(value: &Value) -> Option<Value> {
    value.as_str().map_or_else(|| value.is_object().then(|| value.clone()), decode)
}
