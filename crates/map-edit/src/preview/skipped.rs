//! Why a rule did not apply to an action. The rule is put together again part by part, until the engine lets the action pass.

use handrail_analysis::{Action, Kind, Operation, names};
use handrail_base::paths::Place;
use handrail_base::text;
use handrail_engine::map::examples::Seen;
use handrail_engine::map::{Access, Map, Rule, Selectors};
use serde_json::Value;

use super::reach::{self, code, codes};
use crate::form::{Compared, Comparison, Operator, comparisons_in};
use crate::offers::RuleTester;

const MOST_RULES: usize = 200;

handrail_base::wire! {
    pub struct SkippedRules {
        pub rules: Vec<Skipped>,
    }

    pub struct Skipped {
        pub map: String,
        pub rule: String,
        pub text: String,
        /// It is true only if the real decision does not name the rule.
        pub why: String,
    }
}

pub fn skipped<'m>(maps: impl IntoIterator<Item = &'m Map>, action: &Action, place: &Place) -> SkippedRules {
    let mut rules = Vec::new();
    for map in maps {
        let case = Case { map, tester: RuleTester::new(map), action, place };
        for rule in map.rules.iter().take(MOST_RULES - rules.len()) {
            rules.push(Skipped { map: map.id.clone(), why: case.why(&rule), rule: rule.id, text: rule.text });
        }
    }
    SkippedRules { rules }
}

struct Case<'a> {
    map: &'a Map,
    tester: RuleTester,
    action: &'a Action,
    place: &'a Place,
}

impl Case<'_> {
    fn passes(&self, rule: &Rule) -> bool {
        self.tester.seen(rule, self.action, self.place) == Seen::Passes
    }

    fn why(&self, rule: &Rule) -> String {
        let precise = Rule { judge: false, instant: None, ..rule.clone() };
        match self.tester.seen(rule, self.action, self.place) {
            Seen::Passes => self
                .selector(&precise)
                .or_else(|| self.condition(&precise))
                .unwrap_or_else(|| "Its instant check finds that the action keeps to it.".to_owned()),
            Seen::CannotTell => "Its condition could not be worked out here, so nothing was said.".to_owned(),
            Seen::NotRun => "It was for the judge to decide.".to_owned(),
            Seen::Breaks => "It would apply, but for a tool's kind or something on the disk.".to_owned(),
        }
    }

    fn selector(&self, rule: &Rule) -> Option<String> {
        let (by, operation) = (&rule.selectors, &self.action.operation);
        let misses = |selectors: Selectors| self.passes(&Rule { selectors, each: None, when: None, ..rule.clone() });
        if !misses(by.clone()) {
            return None;
        }
        let kinds = Selectors { on: by.on.clone(), access: Access::Any, ..Selectors::default() };
        let is_elsewhere = match operation {
            Operation::Tool { app, .. } => !names::lists_server(&self.map.apps, app),
            _ => !self.map.apps.is_empty() && by.on.is_empty(),
        };
        if is_elsewhere {
            return Some(format!("Its map is only for calls to {}.", codes(&self.map.apps)));
        }
        if misses(kinds.clone()) {
            return Some(format!(
                "It is only for {}, and this is {}.",
                reach::of_selectors(&kinds),
                one(operation.kind())
            ));
        }
        let alone = [
            ("is in no project", &by.projects, Selectors { projects: by.projects.clone(), ..kinds.clone() }),
            ("calls no tool", &by.tools, Selectors { tools: by.tools.clone(), ..kinds.clone() }),
            ("runs no command", &by.programs, Selectors { programs: by.programs.clone(), ..kinds.clone() }),
            ("has no effect", &by.effects, Selectors { effects: by.effects.clone(), ..kinds.clone() }),
            ("touches no file", &by.paths, Selectors { paths: by.paths.clone(), ..kinds.clone() }),
            ("reaches no host", &by.hosts, Selectors { hosts: by.hosts.clone(), ..kinds.clone() }),
        ];
        if let Some((lack, patterns, _)) =
            alone.into_iter().find(|(_, list, alone)| !list.is_empty() && misses(alone.clone()))
        {
            return Some(format!("The action {lack} that matches {}.", codes(patterns)));
        }
        let (adds, messages, branches, changes) = Default::default();
        let mut so_far = Selectors { adds, messages, branches, changes, direct: false, ..by.clone() };
        if !misses(so_far.clone()) {
            so_far.changes.clone_from(&by.changes);
            if misses(so_far.clone()) {
                let changes: Vec<_> = by.changes.iter().map(|change| change.name()).collect();
                return Some(format!("The action does not {} such a file.", changes.join(" or ")));
            }
            let details = [
                ("adds none of", &by.adds, Selectors { adds: by.adds.clone(), ..so_far.clone() }),
                (
                    "has no commit message with",
                    &by.messages,
                    Selectors { messages: by.messages.clone(), ..so_far.clone() },
                ),
                ("is on no branch that matches", &by.branches, Selectors { branches: by.branches.clone(), ..so_far }),
            ];
            let lacking = details.into_iter().find(|(_, _, with)| misses(with.clone()));
            return Some(lacking.map_or_else(
                || format!("It is only for {}.", reach::of_selectors(by)),
                |(lack, texts, _)| format!("The action {lack} {}.", codes(texts)),
            ));
        }
        Some(match by.access {
            _ if misses(Selectors { access: Access::Any, ..by.clone() }) => {
                format!("It is only for {}.", reach::of_selectors(by))
            }
            Access::Read => "It is only for reads, and the action makes a change there.".to_owned(),
            _ => "It is only for changes, and the action only reads there.".to_owned(),
        })
    }

    fn condition(&self, rule: &Rule) -> Option<String> {
        let when = rule.when.as_deref().filter(|_| self.passes(rule))?;
        let is_false = |comparison: &Comparison| {
            comparison.cel().is_ok_and(|cel| self.passes(&Rule { when: Some(cel), ..rule.clone() }))
        };
        let Some(comparison) = comparisons_in(when).and_then(|(all, _)| all.into_iter().find(is_false)) else {
            return Some(format!(
                "Its condition is not true here, or a field that it uses is missing: {}.",
                code(when)
            ));
        };
        let lacks_field = comparison.has_field()
            && comparison.operator != Operator::Missing
            && !is_false(&Comparison { operator: Operator::Missing, ..comparison.clone() });
        let found = match self.argument(&comparison) {
            _ if lacks_field => format!(", and the action has no {}", code(&comparison.field)),
            Some(value) => format!(", and here it is {}", code(&text::clip(&value, 60))),
            None => ", and that is not so here".to_owned(),
        };
        Some(format!("It applies when {}{found}.", comparison.in_words()))
    }

    /// In a map with no fields, the record is the call's arguments.
    fn argument(&self, comparison: &Comparison) -> Option<String> {
        let Operation::Tool { arguments, .. } = &self.action.operation else { return None };
        if comparison.subject != Compared::Record || self.map.has_fields() {
            return None;
        }
        match comparison.field.split('.').try_fold(arguments, |value, key| value.get(key))? {
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }
}

fn one(kind: Kind) -> &'static str {
    match kind {
        Kind::Shell => "a command",
        Kind::Edit => "an edit",
        Kind::Read => "a read",
        Kind::Fetch => "a fetch",
        Kind::Tool => "a tool call",
        Kind::Payment => "a payment",
    }
}
