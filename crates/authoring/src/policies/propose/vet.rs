//! Tries a model's proposals for one rule in the engine, and keeps those that agree with its examples.

use handrail_analysis::{Action, Kind};
use handrail_base::text;
use handrail_engine::map;
use handrail_engine::map::examples::Seen;
use handrail_engine::map::{Access, Change, Selectors, Source, examples};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::policies::export::reach_in_words;
use crate::policies::{DraftRule, ProposedCheck};
use crate::{Result, refuse};

const MOST_EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 2000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub number: usize,
    is_rule: bool,
    on: Vec<Kind>,
    programs: Vec<String>,
    paths: Vec<String>,
    tools: Vec<String>,
    hosts: Vec<String>,
    effects: Vec<String>,
    branches: Vec<String>,
    adds: Vec<String>,
    messages: Vec<String>,
    changes: Vec<Change>,
    is_exact: bool,
    breaks: Vec<Example>,
    holds: Vec<Example>,
    violates: String,
    complies: String,
}

#[derive(Deserialize)]
struct Example {
    kind: Kind,
    target: String,
    content: String,
}

impl Example {
    fn action(&self) -> Option<Action> {
        let Self { kind, target, content } = self;
        (!target.trim().is_empty() && target.len() + content.len() <= LONGEST_EXAMPLE).then_some(())?;
        let action = match kind {
            Kind::Shell => json!({"kind": kind, "command": target}),
            Kind::Edit => json!({"kind": kind, "path": target, "content": content}),
            Kind::Read => json!({"kind": kind, "path": target}),
            Kind::Fetch => json!({"kind": kind, "url": target}),
            Kind::Tool => {
                let (app, tool) = target.split_once('/')?;
                let arguments = serde_json::from_str(if content.is_empty() { "{}" } else { content }).ok();
                json!({"kind": kind, "app": app, "tool": tool, "arguments": arguments.filter(Value::is_object)?})
            }
            Kind::Payment => return None,
        };
        serde_json::from_value(action).ok()
    }
}

impl Proposal {
    pub fn add_to(&self, rule: &mut DraftRule) {
        if !self.is_rule {
            return rule.notes.push("The model doubts that one action can break this.".to_owned());
        }
        let read = |examples: &[Example]| examples.iter().filter_map(Example::action).take(MOST_EXAMPLES).collect();
        (rule.breaks, rule.holds) = (read(&self.breaks), read(&self.holds));
        let mut dropped = Vec::new();
        let holds = rule.holds.clone();
        let is_torn = rule.breaks.iter().any(|example| holds.contains(example));
        if is_torn || met(rule, None).is_err() {
            (rule.breaks, rule.holds) = (Vec::new(), Vec::new());
            dropped.push(("examples", "they contradict each other, or cannot be written into a map".to_owned()));
        } else if self.breaks.iter().chain(&self.holds).any(|example| example.action().is_none()) {
            dropped.push(("example", "it is not an action".to_owned()));
        }
        match self.selectors(rule) {
            Ok(selectors) => (rule.reach, rule.selectors) = (reach_in_words(&selectors), selectors),
            Err(why) => dropped.push(("selectors", why.to_string())),
        }
        // An action that the selectors do not let through cannot break the rule.
        let mut selected = met(rule, None).map(|met| met.0).unwrap_or_default().into_iter();
        let count = rule.breaks.len();
        rule.breaks.retain(|_| selected.next() == Some(true));
        dropped.extend((rule.breaks.len() < count).then(|| ("example", "the rule does not apply to it".to_owned())));

        let mut vetted = |cel: &str, finds_breaks| {
            let cel = Some(cel.trim()).filter(|cel| !cel.is_empty())?;
            let fault = disagreement(rule, cel, finds_breaks).err();
            let is_sound = fault.is_none();
            dropped.extend(fault.map(|why| ("instant check", format!("`{}` {why}", text::clip(cel, 200)))));
            is_sound.then(|| cel.to_owned())
        };
        let check = ProposedCheck { violates: vetted(&self.violates, true), complies: vetted(&self.complies, false) };
        if self.is_exact && dropped.is_empty() {
            dropped.extend(
                make_precise(rule, check.violates.as_deref()).err().map(|why| ("precise rule", why.to_string())),
            );
        }
        rule.instant = Some(check).filter(|check| rule.judge && *check != ProposedCheck::default());
        let notes =
            dropped.iter().map(|(what, why)| format!("Dropped the model's {what}: {}.", text::one_line(why, 600)));
        rule.notes.extend(notes);
    }

    fn selectors(&self, rule: &DraftRule) -> Result<Selectors> {
        let mut selectors = Selectors {
            on: self.on.clone(),
            programs: self.programs.clone(),
            paths: self.paths.clone(),
            tools: self.tools.clone(),
            hosts: self.hosts.clone(),
            effects: self.effects.clone(),
            branches: self.branches.clone(),
            adds: self.adds.clone(),
            messages: self.messages.clone(),
            changes: self.changes.clone(),
            ..Selectors::default()
        };
        if selectors == Selectors::default() {
            return Ok(rule.selectors.clone());
        }
        // The document's own globs outrank a guess.
        if !rule.scope.is_empty() && rule.selectors.paths == rule.scope {
            selectors.paths.clone_from(&rule.scope);
        }
        selectors.projects.clone_from(&rule.selectors.projects);
        if rule.breaks.is_empty() {
            return refuse("there is no example to try them on");
        }
        // A forbidden command may be one that only reads.
        for access in [Access::Write, Access::Any] {
            let tried = DraftRule { selectors: Selectors { access, ..selectors.clone() }, ..rule.clone() };
            if met(&tried, None)?.0.iter().all(|is_selected| *is_selected) {
                return Ok(tried.selectors);
            }
        }
        refuse("they miss an example that breaks the rule")
    }
}

/// The rule then needs no judge. It stays on trial, so that a person sees what it would do before it does anything.
fn make_precise(rule: &mut DraftRule, condition: Option<&str>) -> Result<()> {
    let (breaks, holds) = met(rule, condition)?;
    if breaks.is_empty() || holds.is_empty() {
        return refuse("it needs an example that breaks the rule, and one that keeps it");
    }
    if breaks.contains(&false) || holds.contains(&true) {
        return refuse("it does not tell its own examples apart");
    }
    (rule.judge, rule.when) = (false, condition.map(str::to_owned));
    rule.describe();
    rule.notes.push("The model proposed this precise rule, which agrees with the model's own examples.".to_owned());
    Ok(())
}

/// A check must settle an example of its own side, and none of the other, of which it must have met one.
fn disagreement(rule: &DraftRule, cel: &str, finds_breaks: bool) -> Result<()> {
    let sides = |(breaks, holds): (Vec<bool>, Vec<bool>)| if finds_breaks { (breaks, holds) } else { (holds, breaks) };
    let (own, other) = sides(met(rule, Some(cel)).or_else(|error| refuse(format!("fails: {error}")))?);
    let (own_verb, other_verb) = if finds_breaks { ("breaks", "keeps") } else { ("keeps", "breaks") };
    if other.contains(&true) {
        refuse(format!("is true for an example that {other_verb} the rule"))
    } else if !own.contains(&true) {
        refuse(format!("is true for no example that {own_verb} the rule"))
    } else if !sides(met(rule, None)?).1.contains(&true) {
        refuse(format!("could not be tried on an example that {other_verb} the rule"))
    } else {
        Ok(())
    }
}

/// For each of `breaks` and of `holds`: whether the selectors match it, and the condition is true.
fn met(rule: &DraftRule, condition: Option<&str>) -> Result<(Vec<bool>, Vec<bool>)> {
    let precise = DraftRule { judge: false, instant: None, when: condition.map(str::to_owned), ..rule.clone() };
    let map = map::read("trial.toml", &format!("[[rule]]\n{}", precise.lines("trial")), Source::User);
    let trials = examples::run(&map.or_else(|error| refuse(error.message.replace("`when`", "it")))?);
    if let Some(doubt) = trials.iter().find_map(|trial| trial.cannot_tell.clone()) {
        return refuse(doubt);
    }
    let side =
        |expected| trials.iter().filter(|it| it.expected == expected).map(|it| it.seen == Seen::Breaks).collect();
    Ok((side(Seen::Breaks), side(Seen::Passes)))
}
