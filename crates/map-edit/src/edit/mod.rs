//! Changes one part of a map's text, and keeps every other byte.

mod editor;
mod mapping;

pub(crate) use editor::block;
use editor::{Editor, appended, by_hand, heading, without_block};
use handrail_engine::map::{Map, Response, Rule};
use mapping::with_mapping;
pub use mapping::{FieldSource, mapping_for, remap};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::form::RuleForm;
use crate::{Error, MapText, Result, literal, new_id, refuse};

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

impl MapEdit {
    pub fn apply(&self, saved: MapText) -> Result<MapText> {
        let map = saved.read()?;
        let changed = || Error::Changed(saved.file.clone());
        let find = |id: &str| map.rules.iter().enumerate().find(|(_, rule)| rule.id == id).ok_or_else(changed);
        let text = match self {
            Self::AddRule { form } => {
                let id = new_id(&form.text, "rule", |id| find(id).is_ok());
                let started = with_rules(&saved.text, &[format!("id = {}\n", json!(id))])?;
                with_form(&started, map.rules.len(), None, form)?
            }
            Self::ChangeRule { id, was, form } => match find(id)? {
                (index, rule) if RuleForm::of(&rule).as_ref() == Some(was) => {
                    with_form(&saved.text, index, Some(was), form)?
                }
                _ => return Err(changed()),
            },
            Self::Respond { id, response } => {
                with_rule_keys(&saved.text, find(id)?.0, &[("response", Some(json!(response)))])?
            }
            Self::RemoveRule { id } => without_rule(&saved, &map, find(id)?.0)?,
            Self::MapFields { app, tool, fields } => {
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
}

/// Each of `rules` is the lines that follow a `[[rule]]`.
pub fn with_rules(text: &str, rules: &[String]) -> Result<String> {
    let heading = heading(text, "rule")?;
    let tables: Vec<_> = rules.iter().map(|rule| format!("[[{heading}]]\n{rule}")).collect();
    Ok(appended(text, &tables.join("\n")))
}

/// A key with no value is removed.
pub fn with_rule_keys(text: &str, index: usize, keys: &[(&str, Option<Value>)]) -> Result<String> {
    let mut editor = Editor::new(text)?;
    let rule = editor.table("rule", index);
    keys.iter().try_for_each(|(key, value)| editor.put(&rule, key, value.as_ref()))?;
    Ok(editor.text())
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
    let text = without_block(&saved.text, "rule", index)?;
    let others = map.rules.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, rule): (_, Rule)| rule);
    let expected = Map { rules: others.collect(), ..map.clone() };
    let draft = MapText { text, ..saved.clone() };
    if draft.read().is_ok_and(|left| left == expected) { Ok(draft.text) } else { by_hand() }
}
