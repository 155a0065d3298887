//! The rule that is offered for corrections that say the same.

use std::collections::BTreeSet;

use handrail_analysis::Kind;
use serde_json::{Map, Value, json};

use crate::corrections::Lesson;
use crate::corrections::instant::{catches, quoted, violations};
use crate::corrections::likeness::terms;
use crate::corrections::scope::Scope;
use crate::corrections::wording::{Wording, statement};

const WORDS_IN_ID: usize = 5;
const MOST_LESSONS: usize = 5;
const MOST_EXAMPLES: usize = 2;
/// A map is read by people.
const LARGEST_EXAMPLE: usize = 400;

/// The keys of a `[[rule]]` that nudges, from lessons that are oldest first. `None` if they say nothing that an agent
/// could act on later, as "never do that again" does not.
pub fn draft_rule(lessons: &[Lesson]) -> Option<Value> {
    let lessons = lessons.get(lessons.len().saturating_sub(MOST_LESSONS)..)?;
    let scopes: Vec<_> = lessons.iter().map(|lesson| Scope::of(*lesson)).collect();
    let checks: Vec<_> = lessons.iter().zip(&scopes).map(|(lesson, scope)| violations(*lesson, scope)).collect();
    let scope = scopes.iter().cloned().reduce(Scope::widened)?;
    let clarity = |(lesson, checks): &(&Lesson, &Vec<String>)| {
        let Wording { avoided, preferred, .. } = Wording::of(lesson.words);
        let sides = usize::from(!avoided.is_empty()) + usize::from(!preferred.is_empty());
        (!lesson.properties.is_empty(), !checks.is_empty(), sides)
    };
    let (clearest, _) = lessons.iter().zip(&checks).rev().max_by_key(clarity)?;
    let mut rule = words_of(*clearest)?;
    let mut set = |key: &str, value: Value| rule.insert(key.to_owned(), value);
    set("on", json!([scope.kind.name()]));
    if !scope.names.is_empty() {
        set(scope.selector(), json!(scope.names));
    }
    if scope.reads && matches!(scope.kind, Kind::Shell | Kind::Tool) {
        set("access", "any".into());
    }
    if !scope.apps.is_empty() {
        set("when", format!("app in [{}]", Vec::from_iter(scope.apps.iter().map(|app| quoted(app))).join(", ")).into());
    }
    set("judge", true.into());
    // "Anything here" is true only of the place that its own lesson named.
    let checks: BTreeSet<_> = checks.into_iter().flatten().filter(|it| it != "true" || scope.is_named_place).collect();
    let check = (!checks.is_empty()).then(|| Vec::from_iter(checks).join(" || "));
    if let Some(check) = &check {
        set("instant", json!({"violates": check}));
        let is_short = |action: &_| json!(action).to_string().len() <= LARGEST_EXAMPLE;
        let mut caught: Vec<_> =
            lessons.iter().map(|it| it.action).filter(|it| is_short(it) && catches(check, it)).collect();
        caught.dedup();
        caught.truncate(MOST_EXAMPLES);
        if !caught.is_empty() {
            set("breaks", json!(caught));
        }
    }
    Some(rule.into())
}

fn words_of(lesson: Lesson) -> Option<Map<String, Value>> {
    let said = statement(lesson.words);
    let name = said.to_lowercase().replace(['\'', '’'], "");
    let name = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| (1..16).contains(&word.len()));
    let id = Some(name.take(WORDS_IN_ID).collect::<Vec<_>>().join("-")).filter(|id| !id.is_empty());
    let text = match lesson.properties {
        [] if terms(lesson.words).is_empty() && Wording::of(lesson.words).avoided.iter().all(|it| !it.is_thing) => {
            return None;
        }
        [] => said,
        properties => format!("{said} The image shows: {}.", properties.join("; ")),
    };
    let mut rule = Map::new();
    rule.insert("id".to_owned(), id.unwrap_or_else(|| "learned".to_owned()).into());
    rule.insert("text".to_owned(), text.into());
    rule.insert("response".to_owned(), "nudge".into());
    rule.insert("quote".to_owned(), json!({"words": lesson.words}));
    Some(rule)
}
