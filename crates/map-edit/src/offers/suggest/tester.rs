//! Tests one rule, by itself, against a case and against its examples.

use handrail_analysis::{Action, Facts, parse};
use handrail_base::paths::Place;
use handrail_engine::decide;
use handrail_engine::map::examples::{Seen, Trial};
use handrail_engine::map::{Map, Response, Rule, Rules, examples};
use serde_json::Value;

use crate::offers::example;

pub struct RuleTester {
    /// The map, for its fields and mappings.
    frame: Map,
}

impl RuleTester {
    pub fn new(map: &Map) -> Self {
        Self { frame: Map { rules: Rules::default(), ..map.clone() } }
    }

    fn alone(&self, rule: Rule) -> Map {
        Map { rules: [rule].into_iter().collect(), ..self.frame.clone() }
    }

    /// In the action's own place. It is `NotRun` for what a judged rule would send to the judge.
    pub fn seen(&self, rule: &Rule, action: &Action, place: &Place) -> Seen {
        let (breaks, holds) = Default::default();
        let bare = Rule { response: Response::Ask, learning: false, breaks, holds, ..rule.clone() };
        let mut decision = decide(&parse(action, place), [&self.alone(bare)], &Facts::default());
        decision.sort_out_pending(true);
        match decision.findings.first() {
            None if !decision.pending.is_empty() => Seen::NotRun,
            None => Seen::Passes,
            Some(finding) if finding.cannot_tell.is_some() => Seen::CannotTell,
            Some(_) => Seen::Breaks,
        }
    }

    /// What `rules test` would report.
    pub fn failing(&self, rule: &Rule) -> Vec<Trial> {
        examples::run(&self.alone(rule.clone())).into_iter().filter(Trial::failed).collect()
    }

    fn passes(&self, rule: &Rule, example: &Value, breaks: bool) -> bool {
        let (no_breaks, no_holds) = Default::default();
        let alone = with_example(Rule { breaks: no_breaks, holds: no_holds, ..rule.clone() }, example, breaks);
        matches!(examples::run(&self.alone(alone)).as_slice(), [trial] if !trial.failed())
    }

    /// A form of the action that passes as an example of `new`. The best is one that `old` fails, as it pins the change.
    pub fn example(&self, (old, new): (&Rule, &Rule), action: &Action, place: &Place, breaks: bool) -> Option<Value> {
        let forms = example::forms(action, place);
        // The judge needs to see the whole of what was meant.
        let lines = if new.judge { Vec::new() } else { example::single_lines(action, place) };
        let passes = |form: &&Value| self.passes(new, form, breaks);
        let pins = lines.iter().chain(&forms).filter(|form| old != new && !self.passes(old, form, breaks)).find(passes);
        pins.or_else(|| forms.iter().chain(lines.iter().filter(|_| breaks)).find(passes)).cloned()
    }
}

pub fn with_example(mut rule: Rule, example: &Value, breaks: bool) -> Rule {
    let list = if breaks { &mut rule.breaks } else { &mut rule.holds };
    if !has(list, example) {
        list.push(example.to_string());
    }
    rule
}

pub fn has(examples: &[String], example: &Value) -> bool {
    examples.iter().any(|known| serde_json::from_str::<Value>(known).is_ok_and(|known| known == *example))
}
