//! What only a person does to an imported rule. `by` names that person.

use handrail_engine::map::Response;
use handrail_rulebook::with_rule_keys;
use handrail_store::Home;
use handrail_store::journal::{Event, Journal};
use serde_json::{Value, json};

use crate::import::ledger::Ledger;
use crate::shelf::Shelf;
use crate::{ProposedCheck, Result, RulePlace, refuse};

/// Ends the rules' learning. With no `response`, each keeps its own.
pub fn promote(home: &Home, rules: &[RulePlace], response: Option<Response>, by: &str) -> Result<()> {
    let keys: Vec<_> =
        [("learning", None)].into_iter().chain(response.map(|it| ("response", Some(json!(it))))).collect();
    let mut by_map = rules.chunk_by(|one, next| (&one.project, &one.file) == (&next.project, &next.file));
    by_map.try_for_each(|rules| change(home, rules, &keys, "promoted", by))
}

/// `check` is the one that was shown.
pub fn accept_check(home: &Home, rule: &RulePlace, check: &ProposedCheck, by: &str) -> Result<()> {
    change(home, std::slice::from_ref(rule), &[("instant", Some(check.value()))], "accepted an instant check for", by)?;
    decline_check(home, rule)
}

pub fn decline_check(home: &Home, rule: &RulePlace) -> Result<()> {
    let path = Shelf::new(home, rule.project.as_deref()).dir.join(&rule.file);
    Ledger::change(home, &path, |imports| Ok(imports.proposed.remove(&rule.id))).map(drop)
}

/// The rules are those of one map.
fn change(home: &Home, rules: &[RulePlace], keys: &[(&str, Option<Value>)], done: &str, by: &str) -> Result<()> {
    let Some(first) = rules.first() else { return Ok(()) };
    let shelf = Shelf::new(home, first.project.as_deref());
    let file = shelf.open(&first.file)?;
    let (map, mut text) = (shelf.read(&file, &file.text)?, file.text.clone());
    let ids: Vec<_> = map.rules.iter().map(|rule| rule.id).collect();
    for RulePlace { id, .. } in rules {
        let Some(index) = ids.iter().position(|known| known == id) else {
            return refuse(format!("{} no longer has the rule `{id}`", first.file));
        };
        text = with_rule_keys(&text, index, keys)?;
    }
    shelf.save(&file, &text, Some(by))?;
    let names: Vec<_> = rules.iter().map(|rule| format!("{}/{}", map.id, rule.id)).collect();
    Journal::new(home)
        .append(&Event::Standing { by: by.to_owned(), change: format!("{done} {}", names.join(", ")) })?;
    Ok(())
}
