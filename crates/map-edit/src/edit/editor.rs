//! Finds and changes the tables and keys of a map's TOML.

use std::ops::Range;

use handrail_base::document::{Document, Node, Syntax, below};
use handrail_engine::map;
use serde_json::Value;
use toml_edit::Item;

use crate::{Result, refuse};

pub fn appended(text: &str, table: &str) -> String {
    let gap = if text.is_empty() || text.ends_with("\n\n") { 0 } else { 2 - usize::from(text.ends_with('\n')) };
    [text, &"\n".repeat(gap), table].concat()
}

/// The name of an array of tables, in the file's letter case.
pub fn heading(text: &str, key: &str) -> Result<String> {
    let editor = Editor::new(text)?;
    let path = editor.spelled(&[], key);
    if editor.0.get(&path).is_some_and(Node::is_list) { by_hand() } else { Ok(path.concat()) }
}

/// The whole lines of one `[[key]]`, from its header to its last value.
pub fn block(text: &str, key: &str, index: usize) -> Result<Range<usize>> {
    fn end(table: &toml_edit::Table) -> usize {
        let ends = table.iter().map(|(_, item)| match item {
            Item::Table(inner) => end(inner),
            Item::ArrayOfTables(inner) => inner.iter().map(end).max().unwrap_or_default(),
            _ => item.span().unwrap_or_default().end,
        });
        ends.chain(table.span().map(|span| span.end)).max().unwrap_or_default()
    }
    let document = map::document("", text)?;
    let tables = document.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    let Some(table) = tables.and_then(|(_, item)| item.as_array_of_tables()?.get(index)) else { return by_hand() };
    let (start, end) = (table.span().unwrap_or_default().start, end(table));
    let start = text.get(..start).and_then(|above| above.rfind('\n')).map_or(0, |newline| newline + 1);
    Ok(start..text.get(end..).and_then(|rest| rest.find('\n')).map_or(text.len(), |newline| end + newline + 1))
}

pub fn without_block(text: &str, key: &str, index: usize) -> Result<String> {
    let lines = block(text, key, index)?;
    let (above, below) = (text.get(..lines.start).unwrap_or_default(), text.get(lines.end..).unwrap_or_default());
    Ok([above.strip_suffix('\n').filter(|above| above.ends_with('\n')).unwrap_or(above), below].concat())
}

pub fn by_hand<T>() -> Result<T> {
    refuse("This map's layout can only be changed safely in the text editor.")
}

pub struct Editor(Document);

impl Editor {
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self(Document::parse(text.as_bytes(), Syntax::Toml)?))
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.bytes()).into_owned()
    }

    /// Keys are read in any letter case, so the one to change is the one that is there.
    pub fn spelled(&self, table: &[String], key: &str) -> Vec<String> {
        let mut keys = self.0.get(table).into_iter().flat_map(|table| &table.children).map(|child| child.key.as_str());
        below(table, keys.find(|found| found.eq_ignore_ascii_case(key)).unwrap_or(key))
    }

    pub fn has(&self, path: &[String]) -> bool {
        self.0.get(path).is_some()
    }

    pub fn table(&self, key: &str, index: usize) -> Vec<String> {
        below(&self.spelled(&[], key), index)
    }

    pub fn put(&mut self, table: &[String], key: &str, value: Option<&Value>) -> Result<()> {
        self.put_at(&self.spelled(table, key), value)
    }

    /// A table that is there keeps its other members.
    pub fn put_members(&mut self, table: &[String], key: &str, mut members: [(&str, Option<Value>); 2]) -> Result<()> {
        let inner = self.spelled(table, key);
        if self.0.get(&inner).is_some_and(Node::is_object) {
            // Removals come last: a table of dotted keys is gone with its last member.
            members.sort_by_key(|(_, value)| value.is_none());
            return members.iter().try_for_each(|(key, value)| self.put(&inner, key, value.as_ref()));
        }
        let given: Vec<_> = members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        self.put(table, key, (!given.is_empty()).then(|| Value::from_iter(given)).as_ref())
    }

    pub fn put_at(&mut self, path: &[String], value: Option<&Value>) -> Result<()> {
        match value {
            _ if self.0.get(path).map(Node::value).as_ref() == value => Ok(()),
            Some(value) => Ok(self.0.set_spelled(path, &toml(value).to_string())?),
            None => Ok(self.0.remove(path)?),
        }
    }
}

pub fn toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Array(items) => items.iter().map(toml).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key.as_str(), toml(value))).collect(),
        _ => value.as_str().unwrap_or_default().into(),
    }
}
