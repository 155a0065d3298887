//! The last step of a check: every rule is tried on every part, and the strictest finding wins.

#[cfg(test)]
mod detail_tests;
#[cfg(test)]
mod faulty_tests;
mod judged;
#[cfg(test)]
mod judged_tests;
#[cfg(test)]
mod lookup_tests;
#[cfg(test)]
mod spelling_tests;
#[cfg(test)]
pub(crate) mod tests;
mod trials;

use std::cmp::Reverse;
use std::collections::HashSet;

use handrail_analysis::effects::Effect;
use handrail_analysis::{Facts, Operation, Parsed, names};
use handrail_base::budget::{Budget, Spent};
use handrail_base::redact::Hidden;
use handrail_base::text;
use trials::Sample;
pub use trials::{MOST_TRIALS, Trials};

use crate::map::{Map, Needs, Packed, Quote, Response, Rule, Source};
use crate::select::Subject;
use crate::stakes::Stakes;
use crate::when::{Open, Scope, Test, Truth};
use crate::{Decision, Evidence, Finding, Verdict};

/// A project's findings are bounded, so that a stranger's map cannot swell a message past what its reader accepts.
const MOST_PROJECT_FINDINGS: usize = 100;
const LONGEST_PROJECT_TEXT: usize = 2000;
const MOST_ROWS: usize = 1000;

pub fn decide<'m>(parsed: &Parsed, maps: impl IntoIterator<Item = &'m Map>, facts: &Facts) -> Decision {
    decide_sampling(parsed, maps, facts, None)
}

/// With `trials`, it leaves out some of the rules on trial. That never changes the verdict.
pub fn decide_sampling<'m>(
    parsed: &Parsed,
    maps: impl IntoIterator<Item = &'m Map>,
    facts: &Facts,
    trials: Option<Trials>,
) -> Decision {
    let subjects: Vec<_> =
        parsed.parts.iter().map(|part| Subject::new(&parsed.action.operation, part, parsed.place, facts)).collect();
    let mut decision = Decision { read_only: parsed.read_only(), ..Decision::default() };
    if let Some(call) = parsed.call.clone() {
        (decision.risk, decision.effect, decision.reason) = (Some(call.risk), Some(call.effect), call.reason);
    }
    let maps: Vec<_> = maps.into_iter().collect();
    // Each has a share of its own, so that one cannot starve another.
    let project_share = Budget::PROJECTS / maps.iter().filter(|map| map.source == Source::Project).count().max(3);
    let hidden = Hidden::of(&parsed.action.operation);
    let offer = Subject::offer(&subjects);
    for (map, sample) in maps.iter().zip(Sample::for_each(&maps, trials, facts)) {
        apply_map(map, sample, &subjects, offer, project_share, &hidden, &mut decision);
    }
    decision.hide_secrets(&hidden, &parsed.action.operation);
    for findings in [&mut decision.findings, &mut decision.learning] {
        findings.sort_by_key(|finding| (Reverse(finding.response), finding.source == Source::Project));
        keep_one_for_each_rule(findings);
        decision.warnings.extend(bound_project_findings(findings));
    }
    decision.verdict = decision.findings.first().map_or(Verdict::Allow, |finding| finding.response.into());
    decision.effects = subjects.iter().flat_map(|subject| &subject.effects).map(|e| e.name().to_owned()).collect();
    decision.effects.sort();
    decision.effects.dedup();
    decision.needs = subjects.iter().flat_map(|subject| subject.needs.take()).collect();
    decision
}

fn apply_map(
    map: &Map,
    mut sample: Sample,
    subjects: &[Subject],
    offer: Needs,
    project_share: usize,
    hidden: &Hidden<Operation>,
    decision: &mut Decision,
) {
    let Some(first) = subjects.first() else { return };
    let is_project = map.source == Source::Project;
    let for_map = Budget::new(if is_project { project_share } else { Budget::RULE });
    if first.call.is_some_and(|(app, _)| !names::lists_server_within(&map.apps, app, &for_map)) && !for_map.is_spent() {
        return;
    }
    let scope = Scope::new(map, first);
    if first.call.is_some() && !decision.read_only && map.has_fields() && !scope.fits(&for_map) {
        decision.unmapped.push(map.id.clone());
    }
    let is_trusted = map.is_trusted(&first.facts.lookups.trusted);
    // Rules that do not run must not starve those that do.
    let for_idle = Budget::new(project_share / 16);
    for packed in map.rules.packed_for(offer) {
        let for_rule = Budget::new(Budget::RULE);
        let budget = if is_project { &for_map } else { &for_rule };
        if packed.judge && !is_trusted {
            judged::note_untrusted(map, &packed, subjects, &for_idle, decision);
            continue;
        }
        if packed.is_model_trial && !sample.takes_next() {
            if sample.would_report() && judged::selects(map, &packed, subjects, &for_idle) {
                decision.judged.push(sample.report(map));
            }
            continue;
        }
        match evaluate(map, &packed, subjects, &scope, budget) {
            None => {}
            Some(found) if packed.judge && !found.truth.is_broken() => judged::hand_on(map, found, decision),
            Some(Evaluated { rule, truth, evidence, .. }) => {
                let list = if rule.learning { &mut decision.learning } else { &mut decision.findings };
                let limit = limit_passed(map, &rule, subjects);
                let template = rule.fix.clone();
                let mut found = finding(map, rule, truth).map(|found| Finding { evidence, ..found });
                found.iter_mut().for_each(|found| found.hide_secrets(hidden, template.as_deref()));
                list.extend(found.map(|found| Finding { cannot_tell: found.cannot_tell.or(limit), ..found }));
            }
        }
    }
    decision.lookups.extend(scope.into_lookups());
}

/// The built-in rule about commands that cannot be analysed says which limit this one is past.
fn limit_passed(map: &Map, rule: &Rule, subjects: &[Subject]) -> Option<String> {
    let is_that_rule = map.source == Source::Builtin && rule.selectors.effects == [Effect::Unreadable.name()];
    subjects.iter().filter(|_| is_that_rule).find_map(|subject| subject.part.analysis.unreadable.clone())
}

struct Evaluated {
    rule: Rule,
    truth: Truth,
    evidence: Vec<Evidence>,
    /// For a judged rule: what is left for a model, and the parts of the action that it lies in.
    open: Open,
    open_parts: Vec<usize>,
}

/// `None` for the usual case, a rule whose selectors match nothing. It is not even unpacked.
fn evaluate(map: &Map, packed: &Packed, subjects: &[Subject], scope: &Scope, budget: &Budget) -> Option<Evaluated> {
    let (mut selected, mut unreadable) = (Vec::new(), None);
    for (part, subject) in subjects.iter().enumerate().take_while(|_| budget.spend(4).is_ok()) {
        if subject.is_addressed_by(map, packed, budget) {
            selected.extend(subject.select(packed, budget).map(|found| (part, subject, found)));
            // The built-in map has one rule for this, so that the person is not shown every rule in it.
            unreadable =
                unreadable.or(subject.part.analysis.unreadable.as_ref().filter(|_| map.source != Source::Builtin));
        }
    }
    if selected.is_empty() && unreadable.is_none() && !budget.is_spent() {
        return None;
    }
    // What a faulty rule finds says nothing about what it would have done.
    let rule = packed.unpack().filter(|rule| !rule.learning || rule.fault.is_none())?;
    selected.retain_mut(|(_, subject, found)| subject.narrow(&rule.selectors, found, budget));
    let (mut open, mut open_parts) = (Open::default(), Vec::new());
    let mut truth = Test::new(&rule, budget).map_or_else(Truth::CannotTell, |mut test| {
        for (part, subject, found) in &selected {
            let open_before = test.open.cases;
            if !test.is_settled() {
                test.hold_against(scope, subject, found);
            }
            open_parts.extend((test.open.cases > open_before).then_some(*part));
        }
        if test.truth != Truth::Passes || test.open.cases > 0 {
            scope.note_doubts(&rule.id, test.take_doubts());
        }
        open = test.open;
        test.truth
    });
    if let Some(fault) = rule.fault.as_ref().filter(|_| truth != Truth::Passes) {
        truth = Truth::CannotTell(fault.clone());
    }
    let doubt = unreadable.cloned().or_else(|| budget.is_spent().then(|| Spent::REASON.to_owned()));
    truth.add(doubt.map_or(Truth::Passes, Truth::CannotTell));
    let mut evidence = Vec::new();
    // With a condition, any one of the parts and commands that were selected may be what broke it.
    let is_settled = rule.when.as_deref().is_none_or(|condition| condition.starts_with("stakes."));
    if truth != Truth::Passes && !rule.learning && (is_settled || selected.len() == 1) {
        let mut of_each = selected
            .iter()
            .take(8)
            .map(|(_, subject, found)| Stakes::of(&rule, subject, found).evidence(subject, is_settled));
        evidence = of_each.find(|found| !found.is_empty()).unwrap_or_default();
    }
    Some(Evaluated { rule, truth, evidence, open, open_parts })
}

fn finding(map: &Map, rule: Rule, truth: Truth) -> Option<Finding> {
    let (response, rows, fix, cannot_tell) = match truth {
        Truth::Passes => return None,
        Truth::Broken { rows, fix } => (rule.response, rows.into_iter().take(MOST_ROWS).collect(), fix, None),
        Truth::CannotTell(_) if rule.response == Response::Nudge => return None,
        // A template has no case to be filled from.
        Truth::CannotTell(why) => (Response::Ask, Vec::new(), rule.fix.filter(|fix| !fix.contains('{')), Some(why)),
    };
    Some(Finding {
        map: map.id.clone(),
        map_name: map.name.clone(),
        rule: rule.id,
        response,
        text: rule.text,
        owner: rule.owner,
        quote: rule.quote,
        fix,
        source: map.source,
        rows,
        cannot_tell,
        judge_reason: None,
        evidence: Vec::new(),
        grantable: rule.grantable,
    })
}

/// A rule with a fault is tried beside its last good version, and what that one finds says more.
fn keep_one_for_each_rule(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.cannot_tell.is_some()) {
        let name = |finding: &Finding| (finding.source as u8, finding.key());
        let is_settled = |finding: &&Finding| finding.cannot_tell.is_none() && finding.response != Response::Nudge;
        let mut named: HashSet<_> = findings.iter().filter(is_settled).map(name).collect();
        findings.retain(|finding| finding.cannot_tell.is_none() || named.insert(name(finding)));
    }
}

/// Keeps the strictest, and returns a warning if any were left out.
fn bound_project_findings(findings: &mut Vec<Finding>) -> Option<String> {
    let mut seen = 0;
    findings.retain_mut(|finding| {
        if finding.source != Source::Project {
            return true;
        }
        seen += 1;
        bound_words(finding);
        seen <= MOST_PROJECT_FINDINGS
    });
    let left_out = seen.checked_sub(MOST_PROJECT_FINDINGS).filter(|count| *count > 0)?;
    Some(format!("{left_out} more of the project's rules were broken, and are not listed."))
}

fn bound_words(finding: &mut Finding) {
    let quoted = finding.quote.iter_mut().flat_map(|Quote { by, words, file, section }| [by, words, file, section]);
    let optional = [&mut finding.owner, &mut finding.fix, &mut finding.cannot_tell].into_iter().chain(quoted);
    for words in optional.flatten().chain([&mut finding.text]) {
        *words = text::visible(&text::clip(words, LONGEST_PROJECT_TEXT));
    }
}
