//! Reads TOML.

use toml_edit::{Item, TableLike, Value};

use super::{Fault, Node, Shape};

pub fn parse(text: &str) -> Result<Node, Fault> {
    let document = toml_edit::Document::parse(text)
        .map_err(|error| Fault::at(text, error.span().unwrap_or_default().start, error.message()))?;
    Ok(Node::new(0..0, Shape::Table, members(document.as_table())))
}

fn members(table: &dyn TableLike) -> Vec<Node> {
    let member = |(key, found): (&str, &Item)| {
        let start = table.key(key).and_then(|key| key.span()).unwrap_or_default().start;
        Node { key: key.to_owned(), start, ..item(found) }
    };
    table.iter().map(member).collect()
}

fn item(item: &Item) -> Node {
    let header = |table: &toml_edit::Table| table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    let table = |table: &toml_edit::Table| Node::new(header(table).unwrap_or_default(), Shape::Table, members(table));
    match item {
        Item::Value(found) => value(found),
        Item::Table(found) => table(found),
        Item::ArrayOfTables(tables) => Node::new(0..0, Shape::Tables, tables.iter().map(table).collect()),
        Item::None => Node::new(0..0, Shape::Table, Vec::new()),
    }
}

fn value(found: &Value) -> Node {
    let span = found.span().unwrap_or_default();
    let scalar = match found {
        Value::Array(items) => return Node::new(span, Shape::List, items.iter().map(value).collect()),
        // In `{ a.b = 1 }`, `a` has no braces, and so no place in the text.
        Value::InlineTable(table) if table.is_dotted() => return Node::new(0..0, Shape::Object, members(table)),
        Value::InlineTable(table) => return Node::new(span, Shape::Object, members(table)),
        Value::String(string) => string.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
    };
    Node::new(span, Shape::Scalar(scalar), Vec::new())
}
