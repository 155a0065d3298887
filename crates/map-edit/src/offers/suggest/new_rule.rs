//! Adds a rule to the end of a map, which is started if need be.

use handrail_analysis::Action;
use handrail_engine::map::{Map, Rule, examples};
use serde_json::{Value, json};

use super::tester::RuleTester;
use super::{Draft, Suggestion, read, write};
use crate::edit::with_rules;
use crate::offers::{Offer, example};
use crate::{Result, quote, refuse, refused, unused_id};

type Keys = serde_json::Map<String, Value>;

pub fn suggest(offer: &Offer, map_name: &str, rule: &Value, suggestion: &mut Suggestion) -> Result<()> {
    let is_new = suggestion.before.trim().is_empty();
    let start = || format!("format = 1\nid = {}\nname = {}\n", quote::quoted(&offer.map), quote::quoted(map_name));
    let text = if is_new { start() } else { suggestion.before.clone() };
    let map = read(&text)?;
    let given = quote::for_toml(rule);
    let id = unused_id(offer.rule(), |id| map.rules.iter().any(|it| it.id == id));
    let mut keys = Keys::from_iter([("id".to_owned(), json!(id))]);
    let others =
        given.as_object().into_iter().flatten().filter(|(key, _)| !["id", "breaks", "holds"].contains(&key.as_str()));
    keys.extend(others.map(|(key, value)| (key.clone(), value.clone())));

    let (_, bare) = appended(&text, &map, &keys)?;
    suggestion.rule_text = Some(bare.text.clone());
    let is_same = |known: Rule| Rule { id: bare.id.clone(), breaks: Vec::new(), holds: Vec::new(), ..known } == bare;
    if map.rules.iter().any(is_same) {
        return refuse("The map has this rule already.");
    }
    let tester = RuleTester::new(&map);
    for (key, breaks) in [("breaks", true), ("holds", false)] {
        let actions = rule.get(key).and_then(Value::as_array).into_iter().flatten();
        let mut examples =
            actions.map(|it| as_example(offer, &tester, &bare, it, breaks)).collect::<Result<Vec<_>>>()?;
        examples.dedup();
        keys.extend((!examples.is_empty()).then(|| (key.to_owned(), examples.into())));
    }
    let (text, added) = appended(&text, &map, &keys)?;
    let summary = if is_new { "Start the map" } else { "Add to the map" };
    let summary = format!("{summary} {}: a rule that {}s.", map.name, added.response.name());
    suggestion.drafts.push(Draft { is_for_kind: false, summary, text });
    Ok(())
}

fn as_example(offer: &Offer, tester: &RuleTester, rule: &Rule, given: &Value, breaks: bool) -> Result<Value> {
    let given = if given.is_string() { json!({"kind": "shell", "command": given}) } else { given.clone() };
    let action: Action =
        serde_json::from_value(given).map_err(|fault| refused(format!("An example is not an action: {fault}.")))?;
    let case = offer.cases.iter().find(|case| case.action.cwd == action.cwd).or(offer.cases.last());
    let place = examples::place_of(&action, case.map(|it| it.project.as_str()), case.and_then(|it| it.home.as_deref()));
    let action = example::bounded(&action, usize::MAX);
    let found = tester.example((rule, rule), &action, &place, breaks).map(write::shortest);
    found.ok_or_else(|| refused(format!("The rule would fail its own example: {}", action.operation.headline())))
}

/// The text is read back, and must be the same map with one more rule.
fn appended(text: &str, map: &Map, keys: &Keys) -> Result<(String, Rule)> {
    let lines: String = keys.iter().map(|(key, value)| quote::member(key, value) + "\n").collect();
    let text = with_rules(text, &[lines])?;
    let longer = read(&text).map_err(|fault| refused(format!("The rule cannot be added. {fault}")))?;
    let mut rules: Vec<_> = longer.rules.iter().collect();
    let added = rules.pop().filter(|_| Map { rules: rules.into_iter().collect(), ..longer } == *map);
    Ok((text, added.ok_or_else(|| refused("The rule cannot be written into the map as it is laid out."))?))
}
