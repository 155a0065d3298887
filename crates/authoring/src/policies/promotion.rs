//! What only a person does to an imported rule. `by` names that person.

use handrail_engine::map::Response;
use handrail_gate::Readiness;
use handrail_home::Home;
use handrail_journal::{Event, Journal};
use handrail_map_edit::edit::with_rule_keys;
use serde_json::{Value, json};

use crate::policies::import::ledger::Ledger;
use crate::policies::map_folder::MapFolder;
use crate::policies::{ProposedCheck, RulePlace, learning};
use crate::{Result, refuse};

/// Ends the rules' learning, and says how they stand now. With no `response`, each keeps its own.
pub fn promote(home: &Home, rules: &[RulePlace], response: Option<Response>, by: &str) -> Result<String> {
    let keys: Vec<_> =
        [("learning", None)].into_iter().chain(response.map(|it| ("response", Some(json!(it))))).collect();
    let mut promoted = Vec::new();
    for of_one_map in rules.chunk_by(|one, next| (&one.project, &one.file) == (&next.project, &next.file)) {
        promoted.extend(change(home, of_one_map, &keys, "promoted", by)?);
    }
    Ok(after_promotion(&promoted))
}

/// A promoted rule that needs a judge, or trust, still does nothing without it.
fn after_promotion(rules: &[Option<Readiness>]) -> String {
    let states = [
        (None, "active from the next action"),
        (Some(Readiness::InstantOnly), "active only through an instant check, until a judge is set up"),
        (Some(Readiness::Inactive), "inactive until a judge is set up"),
        (Some(Readiness::Untrusted), "inactive until you trust the project"),
    ];
    let sentences = states.into_iter().map(|(state, words)| {
        match rules.iter().filter(|it| it.filter(|it| *it != Readiness::Active) == state).count() {
            0 => String::new(),
            1 if rules.len() == 1 => format!(" It is {words}."),
            1 => format!(" 1 rule is {words}."),
            count => format!(" {count} rules are {words}."),
        }
    });
    "Promoted.".to_owned() + &sentences.collect::<String>()
}

/// `check` is the one that was shown.
pub fn accept_check(home: &Home, rule: &RulePlace, check: &ProposedCheck, by: &str) -> Result<()> {
    change(home, std::slice::from_ref(rule), &[("instant", Some(check.value()))], "accepted an instant check for", by)?;
    decline_check(home, rule)
}

pub fn decline_check(home: &Home, rule: &RulePlace) -> Result<()> {
    let path = MapFolder::new(home, rule.project.as_deref()).dir.join(&rule.file);
    Ledger::change(home, &path, |imports| Ok(imports.proposed.remove(&rule.id))).map(drop)
}

/// The rules are those of one map. Gives how much of each is at work afterwards.
fn change(
    home: &Home,
    rules: &[RulePlace],
    keys: &[(&str, Option<Value>)],
    done: &str,
    by: &str,
) -> Result<Vec<Option<Readiness>>> {
    let Some(first) = rules.first() else { return Ok(Vec::new()) };
    let folder = MapFolder::new(home, first.project.as_deref());
    let file = folder.open(&first.file)?;
    let (map, mut text) = (folder.read(&file, &file.text)?, file.text.clone());
    let ids: Vec<_> = map.rules.iter().map(|rule| rule.id).collect();
    for RulePlace { id, .. } in rules {
        let Some(index) = ids.iter().position(|known| known == id) else {
            return refuse(format!("{} no longer has the rule `{id}`", first.file));
        };
        text = with_rule_keys(&text, index, keys)?;
    }
    let saved = folder.save(&file, &text, Some(by))?;
    let names: Vec<_> = rules.iter().map(|rule| format!("{}/{}", map.id, rule.id)).collect();
    Journal::new(home)
        .append(&Event::Standing { by: by.to_owned(), change: format!("{done} {}", names.join(", ")) })?;
    let (has_judge, is_trusted) = (learning::has_judge(home), !folder.waits_for_trust(&saved));
    let changed = saved.rules.iter().filter(|rule| rules.iter().any(|place| place.id == rule.id));
    Ok(changed.map(|rule| Readiness::of(&rule, has_judge, is_trusted)).collect())
}
