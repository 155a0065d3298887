//! The judged rules that a check cannot settle by itself.

use handrail_base::budget::Budget;

use super::{Evaluated, MOST_PROJECT_FINDINGS, bound_words, finding};
use crate::Decision;
use crate::judging::{Judged, JudgedState, Pending, Tally};
use crate::map::{Map, Packed, Source};
use crate::select::Subject;
use crate::when::Truth;

/// For a rule that was not found broken.
pub fn hand_on(map: &Map, Evaluated { rule, truth, open, open_parts, .. }: Evaluated, decision: &mut Decision) {
    let (parts, doubt) = match truth {
        Truth::CannotTell(why) => (Vec::new(), Some(why)),
        _ if open_parts.is_empty() => return,
        _ => (open_parts, open.doubt),
    };
    let fix = open.fix.or_else(|| rule.fix.clone().filter(|fix| !fix.contains('{')));
    let broken = Truth::Broken { rows: Default::default(), fix };
    let Some(mut finding) = finding(map, rule.clone(), broken) else { return };
    if map.source == Source::Project {
        bound_words(&mut finding);
    }
    let tally = if rule.learning { Tally::Learning } else { Tally::InForce };
    decision.judged.push(Judged { rule: finding.key(), state: JudgedState::NotAsked, reason: None });
    decision.pending.push(Pending { rule, finding, tally, parts, doubt });
}

/// Nothing of such a rule runs but its selectors, and those only to say that it waits.
pub fn note_untrusted(map: &Map, packed: &Packed, subjects: &[Subject], budget: &Budget, decision: &mut Decision) {
    if decision.judged.len() < MOST_PROJECT_FINDINGS && selects(map, packed, subjects, budget) {
        let waits = |id| Judged { rule: format!("{}/{id}", map.id), state: JudgedState::Untrusted, reason: None };
        decision.judged.extend(packed.unpack().map(|rule| waits(rule.id)));
    }
}

pub fn selects(map: &Map, packed: &Packed, subjects: &[Subject], budget: &Budget) -> bool {
    let mut subjects = subjects.iter().take_while(|_| budget.spend(4).is_ok());
    subjects.any(|it| it.is_addressed_by(map, packed, budget) && it.select(packed, budget).is_some())
}
