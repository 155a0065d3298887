//! Changes one part of a map's text, and keeps every other byte.

use std::ops::Range;

use handrail_base::document::{Document, Node, Syntax, below};
use handrail_engine::map;
use handrail_engine::map::{Map, Response, Rule};
use handrail_home::Home;
use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::Item;

use crate::rulebook::file::MapText;
use crate::rulebook::form::RuleForm;
use crate::rulebook::tools::{FieldSource, mapping_for};
use crate::rulebook::{Error, Result, file, literal, new_id, refuse};

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum MapEdit {
    /// A map that is not there yet is started.
    AddRule {
        form: Box<RuleForm>,
    },
    /// `was` is the rule as the form first showed it.
    ChangeRule {
        id: String,
        was: Box<RuleForm>,
        form: Box<RuleForm>,
    },
    Respond {
        id: String,
        response: Response,
    },
    RemoveRule {
        id: String,
    },
    MapFields {
        app: String,
        tool: String,
        fields: Vec<FieldSource>,
    },
}

/// The saved map with one edit. Nothing is written.
pub fn draft(home: &Home, file: &str, edit: &MapEdit) -> Result<MapText> {
    let is_new = matches!(edit, MapEdit::AddRule { .. }) && !file::path(home, file)?.exists();
    let saved = if is_new { MapText::empty(file, "My rules") } else { file::open(home, file)? };
    let map = saved.read()?;
    let find =
        |id: &str| map.rules.iter().enumerate().find(|(_, rule)| rule.id == id).ok_or(Error::Changed(file.into()));
    let text = match edit {
        MapEdit::AddRule { form } => {
            let id = new_id(&form.text, "rule", |id| find(id).is_ok());
            let started =
                appended(&saved.text, &format!("[[{}]]\nid = {}\n", heading(&saved.text, "rule")?, json!(id)));
            with_form(&started, map.rules.len(), None, form)?
        }
        MapEdit::ChangeRule { id, was, form } => match find(id)? {
            (index, rule) if RuleForm::of(&rule).as_ref() == Some(was) => {
                with_form(&saved.text, index, Some(was), form)?
            }
            _ => return Err(Error::Changed(file.into())),
        },
        MapEdit::Respond { id, response } => {
            let mut editor = Editor::new(&saved.text)?;
            editor.put(&editor.table("rule", find(id)?.0), "response", Some(&json!(response)))?;
            editor.text()
        }
        MapEdit::RemoveRule { id } => without_rule(&saved, &map, find(id)?.0)?,
        MapEdit::MapFields { app, tool, fields } => {
            with_mapping(&saved.text, &map, literal(app)?, literal(tool)?, fields)?
        }
    };
    let draft = MapText { text, ..saved };
    match draft.read() {
        // The person sees a form, to which a line's number means nothing.
        Err(Error::Map(fault)) => refuse(format!("{}. {}", fault.message, fault.suggestion)),
        read => read.map(|_| draft),
    }
}

pub fn renamed(text: &str, name: &str) -> Result<String> {
    let mut editor = Editor::new(text)?;
    editor.put(&[], "name", Some(&json!(name)))?;
    Ok(editor.text())
}

/// Only the keys that differ are touched, so the others keep their spelling.
fn with_form(text: &str, index: usize, was: Option<&RuleForm>, form: &RuleForm) -> Result<String> {
    form.check()?;
    let mut editor = Editor::new(text)?;
    let rule = editor.table("rule", index);
    let before = was.map(RuleForm::keys).transpose()?.unwrap_or_default();
    for (key, value) in form.keys()?.iter().filter(|key| !before.contains(key)) {
        editor.put(&rule, key, value.as_ref())?;
    }
    if was.map(RuleForm::quote) != Some(form.quote()) {
        editor.put_members(&rule, "quote", form.quote())?;
    }
    if was.map(RuleForm::instant) != Some(form.instant()) {
        editor.put_members(&rule, "instant", form.instant())?;
    }
    if form.instant().iter().all(|(_, cel)| cel.is_none()) {
        editor.put(&rule, "instant", None)?;
    }
    Ok(editor.text())
}

fn without_rule(saved: &MapText, map: &Map, index: usize) -> Result<String> {
    let lines = block(&saved.text, "rule", index)?;
    let (above, rest) =
        (saved.text.get(..lines.start).unwrap_or_default(), saved.text.get(lines.end..).unwrap_or_default());
    let text = [above.strip_suffix('\n').filter(|above| above.ends_with('\n')).unwrap_or(above), rest].concat();
    let others = map.rules.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, rule): (_, Rule)| rule);
    let expected = Map { rules: others.collect(), ..map.clone() };
    let draft = MapText { text, ..saved.clone() };
    if draft.read().is_ok_and(|left| left == expected) { Ok(draft.text) } else { by_hand() }
}

/// A mapping that other tools share stays as it is, and this tool gets its own in front of it.
pub fn with_mapping(text: &str, map: &Map, app: &str, tool: &str, fields: &[FieldSource]) -> Result<String> {
    let own = || -> Result<String> {
        let (heading, apps, tools) = (heading(text, "mapping")?, toml(&json!([app])), toml(&json!([tool])));
        Ok(format!("[[{heading}]]\napps = {apps}\ntools = {tools}\n\n[{heading}.fields]\n"))
    };
    let (text, index) = match mapping_for(map, app, tool) {
        Some((index, it)) if it.tools == [tool] && (it.apps == [app] || map.apps == [app]) => (text.to_owned(), index),
        // One in front of it would switch its look-ups off for this tool.
        Some((_, it)) if it.readings().next().is_some() => return by_hand(),
        Some((index, _)) => {
            let (above, rest) = text.split_at_checked(block(text, "mapping", index)?.start).unwrap_or((text, ""));
            // The comments above a mapping are about that mapping.
            let comments = above.split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with('#'));
            let start = above.len() - comments.map(str::len).sum::<usize>();
            let (above, comments) = above.split_at_checked(start).unwrap_or((above, ""));
            (format!("{above}{}\n{comments}{rest}", own()?), index)
        }
        None => (appended(text, &own()?), map.mappings.len()),
    };
    let mut editor = Editor::new(&text)?;
    let table = editor.spelled(&editor.table("mapping", index), "fields");
    // A mapping that only looks things up has none yet.
    if editor.0.get(&table).is_none() && fields.iter().any(|source| !source.from.trim().is_empty()) {
        editor.put_at(&table, Some(&json!({})))?;
    }
    for FieldSource { field, from, is_expression } in fields {
        let origin = if *is_expression { json!({"expr": from.trim()}) } else { json!(from.trim()) };
        editor.put_at(&below(&table, field), Some(&origin).filter(|_| !from.trim().is_empty()))?;
    }
    Ok(editor.text())
}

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

fn by_hand<T>() -> Result<T> {
    refuse("This map is laid out in a way that only the text editor can change safely.")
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
    fn spelled(&self, table: &[String], key: &str) -> Vec<String> {
        let mut keys = self.0.get(table).into_iter().flat_map(|table| &table.children).map(|child| child.key.as_str());
        below(table, keys.find(|found| found.eq_ignore_ascii_case(key)).unwrap_or(key))
    }

    pub fn table(&self, key: &str, index: usize) -> Vec<String> {
        below(&self.spelled(&[], key), index)
    }

    pub fn put(&mut self, table: &[String], key: &str, value: Option<&Value>) -> Result<()> {
        self.put_at(&self.spelled(table, key), value)
    }

    /// A table that is there keeps its other members.
    fn put_members(&mut self, table: &[String], key: &str, mut members: [(&str, Option<Value>); 2]) -> Result<()> {
        let inner = self.spelled(table, key);
        if self.0.get(&inner).is_some_and(Node::is_object) {
            // Removals come last: a table of dotted keys is gone with its last member.
            members.sort_by_key(|(_, value)| value.is_none());
            return members.iter().try_for_each(|(key, value)| self.put(&inner, key, value.as_ref()));
        }
        let given: Vec<_> = members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        self.put(table, key, (!given.is_empty()).then(|| Value::from_iter(given)).as_ref())
    }

    fn put_at(&mut self, path: &[String], value: Option<&Value>) -> Result<()> {
        match value {
            _ if self.0.get(path).map(Node::value).as_ref() == value => Ok(()),
            Some(value) => Ok(self.0.set_spelled(path, &toml(value).to_string())?),
            None => Ok(self.0.remove(path)?),
        }
    }
}

fn toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Array(items) => items.iter().map(toml).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key.as_str(), toml(value))).collect(),
        _ => value.as_str().unwrap_or_default().into(),
    }
}
