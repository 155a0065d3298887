//! Reads a mapping's `record` and `lookups`.

use serde_json::Value;

use super::read::Reader;
use super::table::Result;
use super::{Reading, Table, examples, fields, path};
use crate::when;

pub const RECORD_KEYS: &[&str] = &["app", "tool", "arguments", "path", "changes"];
pub const LOOKUP_KEYS: &[&str] = &["app", "tool", "arguments", "path", "default"];

/// What the expressions in a look-up's arguments can use.
#[derive(Clone, Copy, PartialEq)]
enum Sees {
    Call,
    Record,
    Row,
}

pub fn read_record(mapping: &Table, reader: &Reader) -> Result<Option<Reading>> {
    let Some(table) = mapping.table("record")? else { return Ok(None) };
    table.allow_only(RECORD_KEYS)?;
    let changes = match table.item("changes").map(examples::item_to_json) {
        None | Some(Value::Bool(false)) => None,
        Some(Value::Bool(true)) => Some(String::new()),
        Some(Value::String(at)) if path::is_valid(&at) => Some(at),
        Some(_) => {
            let advice =
                "Write true if the new values are the arguments themselves, or where they are, as in \"data\".";
            return Err(table.error("changes", "`changes` must be true or a path", advice));
        }
    };
    Ok(Some(Reading { changes, ..read(&table, Sees::Call, reader)? }))
}

pub fn read_references(mapping: &Table, reader: &Reader) -> Result<Vec<(String, Reading)>> {
    let Some(listed) = mapping.table("lookups")? else { return Ok(Vec::new()) };
    let mut references = Vec::new();
    for name in listed.keys() {
        fields::check_declared(&listed, name, reader)?;
        if mapping.table("fields")?.is_some_and(|fields| fields.keys().any(|key| key == name)) {
            return Err(listed.error(
                name,
                format!("`{name}` is in both `fields` and `lookups`"),
                "Keep one of the two.",
            ));
        }
        let Some(table) = listed.table(name)? else { continue };
        table.allow_only(LOOKUP_KEYS)?;
        let sees = if path::row_field(name).is_some() { Sees::Row } else { Sees::Record };
        let default = table.item("default").map(|item| examples::item_to_json(item).to_string());
        references.push((name.to_owned(), Reading { default, ..read(&table, sees, reader)? }));
    }
    Ok(references)
}

fn read(table: &Table, sees: Sees, reader: &Reader) -> Result<Reading> {
    let tool = table.required_text("tool", "\"get_order\"")?;
    let app = table.text("app")?.map(|app| exact_name(table, "app", app)).transpose()?;
    let arguments = match table.table("arguments")?.and(table.item("arguments")) {
        Some(item) => examples::item_to_json(item),
        None => Value::Object(serde_json::Map::new()),
    };
    check_arguments(table, &arguments, sees, reader)?;
    let at = table.text("path")?.unwrap_or_default();
    if !(at.is_empty() || path::is_valid(&at) || (at.starts_with('[') && path::is_valid(&format!("list{at}")))) {
        let advice = "Write a path into the answer, such as order.customer or [0].group.";
        return Err(table.error("path", format!("`{at}` is not a path"), advice));
    }
    let tool = exact_name(table, "tool", tool)?;
    Ok(Reading { app, tool, arguments: arguments.to_string(), path: at, changes: None, default: None })
}

fn exact_name(table: &Table, key: &str, name: String) -> Result<String> {
    if name.trim().is_empty() || name.contains(['*', '?', '[', '{', '!']) {
        return Err(table.error(key, format!("`{key}` must be one exact name"), "A look-up takes no pattern."));
    }
    table.short(key, name)
}

fn check_arguments(table: &Table, value: &Value, sees: Sees, reader: &Reader) -> Result<()> {
    let wrong = |message: String, advice: &str| Err(table.error("arguments", message, advice));
    if let Some(source) = Reading::expression(value) {
        let needs = match when::check_mapping(source, &reader.budget) {
            Ok(needs) => needs,
            Err(fault) => return wrong(format!("an expression in `arguments` {}", fault.message), &fault.advice),
        };
        if needs.row && sees != Sees::Row {
            return wrong("`arguments` uses `row`".into(), "Only a field such as \"lines[].group\" has a row.");
        }
        if needs.record && sees == Sees::Call {
            return wrong("`arguments` uses the record that it is to look up".into(), "Use `args`.");
        }
        return Ok(());
    }
    let is_meant_as_expression = |text: &str| {
        ["args.", "row.", "record."].iter().any(|start| text.trim_start_matches(['{', '$', ' ']).starts_with(start))
    };
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| check_arguments(table, item, sees, reader)),
        Value::Object(items) => items.values().try_for_each(|item| check_arguments(table, item, sees, reader)),
        Value::String(text) if is_meant_as_expression(text) => wrong(
            format!("\"{text}\" would be sent as this very text"),
            "Write { expr = \"args.id\" } for a value from the call, or { expr = \"'args.txt'\" } for such a text.",
        ),
        _ => Ok(()),
    }
}
