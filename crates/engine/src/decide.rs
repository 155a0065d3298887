//! The last step of a check: every rule is held against every part, and the strictest finding wins.

use crate::map::{Map, Response, Rule, Source};
use crate::select::Subject;
use crate::when::{self, Truth};
use crate::{Decision, Facts, Finding, Parsed, Verdict};

pub fn decide<'m>(parsed: &Parsed, maps: impl IntoIterator<Item = &'m Map>, facts: &Facts) -> Decision {
    let subjects: Vec<_> =
        parsed.parts.iter().map(|part| Subject::new(&parsed.action.operation, part, parsed.place, facts)).collect();
    let mut decision = Decision { read_only: parsed.read_only(), ..Decision::default() };
    for map in maps {
        // A judged rule is inactive while no judge is set up.
        for rule in map.rules.iter().filter(|rule| !rule.judge) {
            let truth = Truth::any(subjects.iter().map(|subject| evaluate(map, rule, subject)));
            let list = if rule.learning { &mut decision.learning } else { &mut decision.findings };
            list.extend(finding(map, rule, truth));
        }
    }
    decision.findings.sort_by_key(|finding| std::cmp::Reverse(finding.response));
    decision.verdict = decision.findings.first().map_or(Verdict::Allow, |finding| finding.response.into());
    decision.effects = subjects.iter().flat_map(|subject| &subject.effects).map(|e| e.name().to_owned()).collect();
    decision.effects.sort();
    decision.effects.dedup();
    decision
}

fn evaluate(map: &Map, rule: &Rule, subject: &Subject) -> Truth {
    if !subject.is_addressed_by(map, &rule.selectors) {
        return Truth::Holds;
    }
    let truth = subject.select(&rule.selectors).map_or(Truth::Holds, |found| when::evaluate(rule, subject, &found));
    match &subject.part.analysis.unreadable {
        // The built-in map has one rule for this, so that the person is not shown every rule in it.
        Some(why) if truth == Truth::Holds && map.source != Source::Builtin => Truth::CannotTell(why.clone()),
        _ => truth,
    }
}

fn finding(map: &Map, rule: &Rule, truth: Truth) -> Option<Finding> {
    let (response, rows, cannot_tell) = match truth {
        Truth::Holds => return None,
        Truth::Broken { rows } => (rule.response, rows, None),
        Truth::CannotTell(_) if rule.response == Response::Nudge => return None,
        Truth::CannotTell(why) => (Response::Ask, Vec::new(), Some(why)),
    };
    Some(Finding {
        map: map.id.clone(),
        map_name: map.name.clone(),
        rule: rule.id.clone(),
        response,
        text: rule.text.clone(),
        owner: rule.owner.clone(),
        quote: rule.quote.clone(),
        fix: rule.fix.clone(),
        source: map.source,
        rows,
        cannot_tell,
    })
}
