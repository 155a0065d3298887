//! Reads `[fields]` and `[[mapping]]`.

use std::collections::BTreeMap;

use handrail_base::suggest;

use super::read::{Reader, patterns};
use super::table::Result;
use super::{Field, Mapping, Origin, Table, lookups, path, selectors};
use crate::when;

pub const FIELD_KEYS: &[&str] = &["aliases", "description"];
pub const MAPPING_KEYS: &[&str] = &["apps", "tools", "fields", "record", "lookups"];
pub const ORIGIN_KEYS: &[&str] = &["expr"];
const MOST_FIELDS: usize = 256;

pub fn read(root: &Table, reader: &mut Reader) -> (Vec<Field>, Vec<Mapping>) {
    let fields = reader.note(read_fields(root));
    reader.fields = fields.iter().map(|field| field.name.clone()).collect();
    let tables = reader.note(root.tables("mapping"));
    let mappings = tables.iter().map(|table| read_mapping(table, reader)).collect();
    let mappings: Vec<_> = reader.note(mappings);
    (fields, mappings)
}

fn read_fields(root: &Table) -> Result<Vec<Field>> {
    let Some(table) = root.table("fields")? else { return Ok(Vec::new()) };
    if table.keys().count() > MOST_FIELDS {
        return Err(root.error("fields", "the map has more than 256 fields", "Split it into several maps."));
    }
    let read = |name: &str| {
        check_name(&table, name)?;
        let details = if table.item(name).is_some_and(|item| item.is_table_like()) { table.table(name)? } else { None };
        let (aliases, description) = match details {
            Some(details) => {
                details.allow_only(FIELD_KEYS)?;
                (details.texts("aliases")?, details.text("description")?)
            }
            None => (table.texts(name)?, None),
        };
        aliases.iter().try_for_each(|alias| check_path(&table, name, alias))?;
        Ok(Field { name: name.to_owned(), aliases, description })
    };
    table.keys().map(read).collect()
}

fn check_name(table: &Table, name: &str) -> Result<()> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if name.len() <= 128 && path::row_field(name).map_or(is_word(name), |(list, key)| is_word(list) && is_word(key)) {
        return Ok(());
    }
    let advice = "Use letters, digits and _, as in order_id, or \"lines[].amount\" for a field of each row.";
    Err(table.error(name, format!("`{name}` is not a field's name"), advice))
}

fn check_path(table: &Table, key: &str, path: &str) -> Result<()> {
    let advice = "Write a path such as payment.method or lines[].amount. In a mapping, CEL goes in { expr = \"…\" }.";
    if path::is_valid(path) { Ok(()) } else { Err(table.error(key, format!("`{path}` is not a path"), advice)) }
}

fn read_mapping(table: &Table, reader: &Reader) -> Result<Mapping> {
    table.allow_only(MAPPING_KEYS)?;
    let tools = selectors::check_names(table, "tools", patterns(table, "tools")?)?;
    if tools.is_empty() {
        return Err(table.error(
            "tools",
            "the mapping names no tool",
            "Add a line such as tools = [\"create_refund\"].",
        ));
    }
    let (record, lookups) = (lookups::read_record(table, reader)?, lookups::read_references(table, reader)?);
    let fields = match table.table("fields")? {
        Some(listed) => read_origins(&listed, reader)?,
        None if record.is_some() || !lookups.is_empty() => Vec::new(),
        None => return Err(table.error("fields", "the mapping has no fields", "Add fields = { amount = \"total\" }.")),
    };
    Ok(Mapping { apps: patterns(table, "apps")?, tools, fields, record, lookups })
}

fn read_origins(listed: &Table, reader: &Reader) -> Result<Vec<(String, Origin)>> {
    let mut fields: Vec<(String, Origin)> = Vec::new();
    let mut rows_of = BTreeMap::new();
    for name in listed.keys() {
        let origin = read_origin(listed, name, reader)?;
        if let Some(((list, _), rows)) = path::row_field(name).zip(origin.rows())
            && let Some(earlier) = rows_of.insert(list, rows.to_owned()).filter(|earlier| earlier != rows)
        {
            let message = format!("`{name}` takes its rows from `{rows}`, and an earlier field from `{earlier}`");
            return Err(listed.error(name, message, "Take the rows of one list from one place."));
        }
        fields.push((name.to_owned(), origin));
    }
    Ok(fields)
}

pub fn check_declared(table: &Table, name: &str, reader: &Reader) -> Result<()> {
    let is_column = |field: &str| field.strip_prefix(name).is_some_and(|rest| rest.starts_with('['));
    if !reader.fields.iter().any(|field| field == name || is_column(field)) {
        let advice = suggest::closest(name, reader.fields.iter().map(String::as_str))
            .map_or_else(|| "Add it to [fields].".to_owned(), |name| format!("Did you mean `{name}`?"));
        return Err(table.error(name, format!("`{name}` is not one of the map's fields"), advice));
    }
    Ok(())
}

fn read_origin(table: &Table, name: &str, reader: &Reader) -> Result<Origin> {
    check_declared(table, name, reader)?;
    if let Some(path) = table.item(name).and_then(|item| item.as_str()) {
        return check_path(table, name, path).map(|()| Origin::Path(path.to_owned()));
    }
    let wrong =
        || table.error(name, format!("`{name}` must be a path or an expression"), "Write \"a.b\" or { expr = \"…\" }.");
    let details = table.table(name).ok().flatten().ok_or_else(wrong)?;
    details.allow_only(ORIGIN_KEYS)?;
    let source = details.required_text("expr", "\"args.quantity * args.price\"")?;
    let needs = when::check_mapping(&source, &reader.budget)
        .map_err(|fault| table.error(name, format!("the expression for `{name}` {}", fault.message), fault.advice))?;
    if needs.row && path::row_field(name).is_none() {
        let advice = "Only a field such as \"lines[].total\" has a row. Use `args`.";
        return Err(table.error(name, format!("the expression for `{name}` uses `row`"), advice));
    }
    Ok(Origin::Expression(source))
}
