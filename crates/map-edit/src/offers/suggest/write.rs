//! Writes a changed rule into its map's text, and keeps every other byte.

use handrail_base::document::{Document, Syntax};
use handrail_engine::map::{Map, Rule};
use serde_json::{Value, json};

use super::read;
use super::steps::List;
use crate::{Result, quote, refused};

/// The text is read back, and must be the same map but for this rule. So nothing in a case can add a key or a rule.
pub fn rewritten(text: &str, map: &Map, old: &Rule, new: &Rule) -> Result<String> {
    let by_hand = || refused("The change cannot be written into the map as it is laid out.");
    let index = map.rules.iter().position(|rule| rule.id == old.id).ok_or_else(by_hand)?;
    let text = spliced(text, index, old, new).map_err(|_| by_hand())?;
    let rules = map.rules.iter().map(|rule| if rule.id == old.id { new.clone() } else { rule }).collect();
    if read(&text)? == (Map { rules, ..map.clone() }) { Ok(text) } else { Err(by_hand()) }
}

fn spliced(text: &str, index: usize, old: &Rule, new: &Rule) -> Result<String> {
    let (mut document, index) = (Document::parse(text.as_bytes(), Syntax::Toml)?, index.to_string());
    let at = |document: &Document, key: &str| {
        document.as_spelled(&["rule", &index].into_iter().chain(key.split('.')).collect::<Vec<_>>())
    };
    let complies = new.instant.as_ref().and_then(|instant| instant.complies.as_deref());
    let (before, after) = (&old.selectors, &new.selectors);
    let values = [
        ("response", old.response != new.response, Some(quote::quoted(new.response.name()))),
        ("access", before.access != after.access, Some(quote::toml(&json!(after.access)))),
        ("when", old.when != new.when, new.when.as_deref().map(quote::condition)),
        ("instant.complies", old.instant != new.instant, complies.map(quote::condition)),
        ("learning", old.learning != new.learning, None),
        ("grantable", old.grantable != new.grantable, None),
    ];
    for (key, _, value) in values.into_iter().filter(|(_, has_changed, _)| *has_changed) {
        match value {
            Some(spelled) => document.set_spelled(&at(&document, key), &spelled)?,
            None => document.remove(&at(&document, key))?,
        }
    }
    let mut items: Vec<_> = after.on.iter().skip(before.on.len()).map(|kind| ("on", json!(kind))).collect();
    for list in List::ALL {
        items.extend(list.of(after).into_iter().skip(list.of(before).len()).map(|it| (list.names().0, it.into())));
    }
    for (key, old, new) in [("breaks", &old.breaks, &new.breaks), ("holds", &old.holds, &new.holds)] {
        let added = new.iter().skip(old.len()).filter_map(|example| serde_json::from_str(example).ok());
        items.extend(added.map(|example| (key, shortest(example))));
    }
    for (key, item) in items {
        document.push_spelled(&at(&document, key), &quote::toml(&item))?;
    }
    Ok(String::from_utf8_lossy(&document.bytes()).into_owned())
}

/// A shell command needs no table.
pub fn shortest(example: Value) -> Value {
    match example.get("command") {
        Some(command) if example == json!({"kind": "shell", "command": command}) => command.clone(),
        _ => example,
    }
}
