//! Checks an answer against its JSON Schema. No endpoint is trusted to have done so.

use handrail_base::text;
use serde_json::{Map, Value};

/// Anthropic's API refuses a schema that has one of these.
const BOUNDS: &[&str] = &["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

/// Each names the part of the answer that does not fit.
#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    #[error("`$ref` is not supported")]
    Reference,
    #[error("{0} is of none of the allowed forms")]
    Form(String),
    #[error("{0} is not of type {1}")]
    Type(String, Value),
    #[error("{0} is not one of {1}")]
    Choice(String, Value),
    #[error("{0} is out of bounds")]
    Bounds(String),
    #[error("{0} is missing")]
    Missing(String),
}

/// Gives the value as the schema has it. What loses no meaning is fixed: the letter case of a keyword, a null that is
/// left out, a field that nobody asked for. A text that is too long is cut, and marked.
pub fn fit(value: Value, schema: &Value, at: &str) -> Result<Value, Mismatch> {
    if schema.get("$ref").is_some() {
        return Err(Mismatch::Reference);
    }
    if let Some(choices) = schema.get("anyOf").and_then(Value::as_array) {
        let fitted = choices.iter().find_map(|choice| fit(value.clone(), choice, at).ok());
        return fitted.ok_or_else(|| Mismatch::Form(at.into()));
    }
    let types = schema.get("type").map(one_or_many).unwrap_or_default();
    if let Some(first) = types.first().filter(|_| !types.iter().any(|name| is_a(&value, name))) {
        return Err(Mismatch::Type(at.into(), first.clone()));
    }
    if let Some(choices) = schema.get("enum").or(schema.get("const")).map(one_or_many) {
        let loose = || choices.iter().find(|choice| keyword(choice).is_some() && keyword(choice) == keyword(&value));
        let chosen = choices.iter().find(|choice| **choice == value).or_else(loose);
        return chosen.cloned().ok_or_else(|| Mismatch::Choice(at.into(), choices.into()));
    }
    let bound = |name| schema.get(name).and_then(Value::as_f64);
    let within = |size: f64, least, most: Option<_>| {
        let is_outside = bound(least).is_some_and(|it| size < it) || most.and_then(bound).is_some_and(|it| size > it);
        if is_outside { Err(Mismatch::Bounds(at.into())) } else { Ok(()) }
    };
    match value {
        Value::Object(fields) => fit_fields(fields, schema).map(Value::Object),
        Value::Array(items) => {
            within(items.len() as f64, "minItems", Some("maxItems"))?;
            let (each, at) = (schema.get("items").unwrap_or(&Value::Null), format!("an item of {at}"));
            items.into_iter().map(|item| fit(item, each, &at)).collect()
        }
        Value::String(words) => {
            within(words.chars().count() as f64, "minLength", None)?;
            Ok(text::clip(&words, bound("maxLength").map_or(usize::MAX, |most| most as usize)).into())
        }
        Value::Number(ref number) => {
            within(number.as_f64().unwrap_or_default(), "minimum", Some("maximum")).map(|()| value)
        }
        other => Ok(other),
    }
}

fn fit_fields(mut given: Map<String, Value>, schema: &Value) -> Result<Map<String, Value>, Mismatch> {
    let required = schema.get("required").map(one_or_many).unwrap_or_default();
    let mut fitted = Map::new();
    for (name, own) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        let at = format!("`{name}`");
        let value = match given.remove(name) {
            Some(value) => fit(value, own, &at)?,
            None if !required.iter().any(|needed| needed == name) => continue,
            None => fit(Value::Null, own, &at).map_err(|_| Mismatch::Missing(at))?,
        };
        fitted.insert(name.clone(), value);
    }
    if schema.get("additionalProperties") != Some(&Value::Bool(false)) {
        fitted.extend(given);
    }
    Ok(fitted)
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn keyword(value: &Value) -> Option<String> {
    Some(value.as_str()?.trim().to_lowercase().replace([' ', '-'], "_"))
}

fn is_a(value: &Value, name: &Value) -> bool {
    match name.as_str().unwrap_or_default() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.is_i64() || value.is_u64(),
        "boolean" => value.is_boolean(),
        "null" => value.is_null(),
        _ => false,
    }
}

pub fn without_bounds(schema: &Value) -> Value {
    match schema {
        // A property may have a bound's name, but its value is then no number.
        Value::Object(fields) => (fields.iter())
            .filter(|(name, value)| !(value.is_number() && BOUNDS.contains(&name.as_str())))
            .map(|(name, value)| (name.clone(), without_bounds(value)))
            .collect(),
        Value::Array(items) => items.iter().map(without_bounds).collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn schema() -> Value {
        json!({"type": "object", "required": ["kind", "note"], "additionalProperties": false, "properties": {
            "kind": {"type": "string", "enum": ["cannot_tell", "yes"]},
            "note": {"type": ["string", "null"], "maxLength": 2},
            "maximum": {"type": "array", "maxItems": 1, "items": {"anyOf": [{"type": "integer", "minimum": 1}]}},
        }})
    }

    #[test]
    fn what_loses_no_meaning_is_mended() {
        let fitted = |value| fit(value, &schema(), "it").unwrap();
        assert_eq!(fitted(json!({"kind": "Cannot tell", "x": 1})), json!({"kind": "cannot_tell", "note": null}));
        assert_eq!(fitted(json!({"kind": "yes", "note": "abcd", "maximum": [1]}))["note"], "ab… [2 more characters]");
    }

    #[test]
    fn each_other_fault_is_named() {
        for (value, fault) in [
            (json!([]), "it is not of type \"object\""),
            (json!({}), "`kind` is missing"),
            (json!({"kind": "no"}), "`kind` is not one of"),
            (json!({"kind": "yes", "note": 1}), "`note` is not of type"),
            (json!({"kind": "yes", "maximum": [1, 2]}), "`maximum` is out of bounds"),
            (json!({"kind": "yes", "maximum": [0]}), "an item of `maximum`"),
        ] {
            let found = fit(value, &schema(), "it").unwrap_err().to_string();
            assert!(found.starts_with(fault), "{found}");
        }
    }

    #[test]
    fn bounds_go_but_a_property_of_that_name_stays() {
        let list = json!({"type": "array", "items": {"anyOf": [{"type": "integer"}]}});
        assert_eq!(without_bounds(&schema())["properties"]["maximum"], list);
    }
}
