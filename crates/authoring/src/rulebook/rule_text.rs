//! Adds and changes rules in the text of any map, and keeps every other byte.

use serde_json::Value;

use crate::rulebook::Result;
use crate::rulebook::edit::{Editor, appended, heading};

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
