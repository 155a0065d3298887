//! The changes that give a reported case its right verdict, from the narrowest to the broadest.

use handrail_analysis::{Action, Operation};
use handrail_base::paths::Place;
use handrail_base::text;
use handrail_engine::OverrideVerdict;
use handrail_engine::map::examples::Seen;
use handrail_engine::map::{Access, Map, Response, Rule};

use super::steps::{List, Step};
use super::tester::RuleTester;
use super::{Draft, Suggestion, clauses, kind, read, steps, tester, touched, write};
use crate::offers::{Offer, example};
use crate::preview::samples;
use crate::{Result, refuse, refused};

const NOT_REPRODUCED: &str = "Tested on the case as it was recorded, the rule already gives the verdict that is \
    asked for. Either it has been fixed since, or the first verdict rested on what is not recorded: a file on the disk, \
    a tool's kind, or text that was cut or redacted.";

const CUT: &str = "The case is too long to keep whole. Accept it only if the example still shows what decides it: \
    if not, it would mislead the judge, so write a short one by hand.";

struct Case<'a> {
    text: &'a str,
    map: &'a Map,
    rule: &'a Rule,
    tester: RuleTester,
    action: &'a Action,
    place: Place,
}

pub fn suggest(offer: &Offer, verdict: OverrideVerdict, breaks: bool, suggestion: &mut Suggestion) -> Result<()> {
    let Suggestion { before, rule_text, drafts, notes } = suggestion;
    let map = read(before)?;
    let rule = map
        .rules
        .iter()
        .find(|rule| rule.id == offer.rule())
        .ok_or_else(|| refused("The rule is no longer in its map."))?;
    let newest = offer.cases.last().ok_or_else(|| refused("The offer has no case."))?;
    let (tester, place) = (RuleTester::new(&map), example::place(newest));
    let case = Case { text: before, map: &map, rule: &rule, tester, action: &newest.action, place };
    *rule_text = Some(rule.text.clone());

    let ends_learning = (verdict == OverrideVerdict::Missed && rule.learning).then_some(Step::EndLearning);
    let is_for_judge = case.tester.seen(&rule, case.action, &case.place) == Seen::NotRun;
    let needs_no_step = case.gives(&[], breaks) || verdict == OverrideVerdict::Right;
    let candidates = match (needs_no_step, breaks) {
        (true, _) => vec![(Vec::new(), false)],
        (false, true) => case.widening().into_iter().map(|steps| (steps, false)).collect(),
        (false, false) => case.exceptions(),
    };
    let mut obstacle = None;
    for (mut steps, is_for_kind) in candidates {
        steps.extend(ends_learning.clone());
        match case.draft(&steps, breaks) {
            Ok(draft) if drafts.iter().any(|known| known.text == draft.text) => {}
            Ok(draft) => drafts.push(Draft { is_for_kind, ..draft }),
            Err(why) => obstacle = obstacle.or(Some(why.to_string())),
        }
    }
    let none_fits = "No exception or widening can be derived from this case.";
    notes.extend(drafts.is_empty().then(|| obstacle.unwrap_or_else(|| none_fits.to_owned())));
    if is_for_judge {
        notes.push(
            "A model judges this rule, and is shown its examples. They guide the model, but it may still \
                decide otherwise."
                .to_owned(),
        );
        notes.extend(example::is_cut(case.action, &case.place).then(|| CUT.to_owned()));
    } else if needs_no_step && verdict != OverrideVerdict::Right && ends_learning.is_none() {
        notes.push(NOT_REPRODUCED.to_owned());
    } else if verdict == OverrideVerdict::WrongStop {
        drafts.extend(softer(rule.response).and_then(|response| case.draft(&[Step::Respond(response)], true).ok()));
    }
    if !case.tester.failing(&rule).is_empty() {
        notes.push("Some of the rule's examples fail already, with or without a change.".to_owned());
    }
    Ok(())
}

pub fn softer(response: Response) -> Option<Response> {
    match response {
        Response::Stop => Some(Response::Ask),
        Response::Ask => Some(Response::Nudge),
        Response::Nudge => None,
    }
}

impl Case<'_> {
    /// Whatever reaches the judge is for the example to settle.
    fn gives(&self, steps: &[Step], breaks: bool) -> bool {
        let seen = self.tester.seen(&steps::applied(self.rule, steps), self.action, &self.place);
        seen == Seen::NotRun || seen == if breaks { Seen::Breaks } else { Seen::Passes }
    }

    fn compares_text(&self) -> bool {
        self.rule.conditions().any(|cel| cel.contains("added") || cel.contains("removed"))
    }

    /// The action itself; then its kind of command, its file, its host, and its tool. Each says whether it is for a kind.
    fn exceptions(&self) -> Vec<(Vec<Step>, bool)> {
        let is_known_by_file = !self.compares_text() && !clauses::files(self.action, &self.place).is_empty();
        let exact = if is_known_by_file { Vec::new() } else { clauses::exact(self.action, &self.place, true) };
        let broader = [List::Paths, List::Hosts, List::Tools].map(|list| self.leaving_out(list));
        let broader = self.kind_of_command().into_iter().chain(broader).map(|steps| (steps, true));
        let all = std::iter::once((exact.into_iter().map(Step::Unless).collect(), false)).chain(broader);
        let fewest = |steps| steps::fewest(steps, |steps| self.gives(steps, false));
        all.filter_map(|(steps, is_for_kind)| Some((fewest(steps)?, is_for_kind))).collect()
    }

    /// The shortest spelling of the commands that leaves the rule something to catch.
    fn kind_of_command(&self) -> Option<Vec<Step>> {
        if self.rule.selectors.programs.is_empty() {
            return None;
        }
        kind::spellings(self.action, &self.place).into_iter().find_map(|patterns| {
            let steps = patterns.into_iter().map(|pattern| Step::Exclude(List::Programs, pattern)).collect();
            let steps = steps::fewest(steps, |steps| self.gives(steps, false))?;
            samples::caught(self.map, &steps::applied(self.rule, &steps), &[]).map(|_| steps)
        })
    }

    /// A selector that the rule lacks cannot be added: it would also drop each action that has no such thing.
    fn leaving_out(&self, list: List) -> Vec<Step> {
        let (listed, touched) = (list.of(&self.rule.selectors), touched::patterns(list, self.action, &self.place));
        if !listed.is_empty() {
            let bare = |pattern: &str| pattern.trim_start_matches("./").trim_end_matches('/').to_lowercase();
            let is_touched = |pattern: &String| touched.iter().any(|it| bare(it) == bare(pattern));
            let mut included = listed.iter().filter(|pattern| !pattern.starts_with('!')).peekable();
            // That would be no exception, but the end of the rule.
            let leaves_nothing = included.peek().is_some() && included.all(is_touched);
            return touched.into_iter().filter(|_| !leaves_nothing).map(|it| Step::Exclude(list, it)).collect();
        }
        let clauses = match (list, &self.action.operation) {
            (List::Paths, _) => clauses::files(self.action, &self.place),
            (List::Hosts, Operation::Fetch { .. } | Operation::Payment { .. }) => {
                touched.iter().filter_map(|host| clauses::host(host)).collect()
            }
            (List::Tools, Operation::Tool { app, tool, .. }) => clauses::tool(app, tool).into_iter().collect(),
            _ => Vec::new(),
        };
        clauses.into_iter().map(Step::Unless).collect()
    }

    /// All that could keep the rule from the case is widened, and then what was not needed is taken back.
    fn widening(&self) -> Option<Vec<Step>> {
        let (selectors, kind) = (&self.rule.selectors, self.action.operation.kind());
        let mut steps = Vec::from_iter((selectors.access != Access::Any).then_some(Step::ReadsAndWrites));
        steps.extend((!selectors.on.is_empty() && !selectors.on.contains(&kind)).then_some(Step::On(kind)));
        // To a list of nothing but exclusions, an entry would be a narrowing.
        for list in List::ALL.into_iter().filter(|list| list.of(selectors).iter().any(|it| !it.starts_with('!'))) {
            let touched = touched::patterns(list, self.action, &self.place);
            steps.extend(touched.into_iter().map(|pattern| Step::Include(list, pattern)));
        }
        // These go first, since a rule whose own condition will do is the better rule.
        let exact = clauses::exact(self.action, &self.place, self.compares_text()).into_iter();
        let exact = exact.flat_map(|clause| [Step::Also(clause.clone()), Step::Doubt(clause)]);
        steps::fewest(exact.chain(steps).collect(), |steps| self.gives(steps, true))
    }

    fn draft(&self, steps: &[Step], breaks: bool) -> Result<Draft> {
        let changed = steps::applied(self.rule, steps);
        let example =
            self.tester.example((self.rule, &changed), self.action, &self.place, breaks).ok_or_else(|| {
                refused("The case would fail as an example, because examples run without look-ups and without reading the disk.")
            })?;
        let contrary = if breaks { &self.rule.holds } else { &self.rule.breaks };
        if tester::has(contrary, &example) {
            return refuse("One of the rule's own examples is this same case, and says the opposite.");
        }
        let changed = tester::with_example(changed, &example, breaks);
        if changed == *self.rule {
            return refuse("The rule already has this case as an example.");
        }
        let known = self.tester.failing(self.rule);
        let is_known =
            |action: &Action, seen: Seen| known.iter().any(|old| old.action == *action && old.expected == seen);
        if let Some(failed) = self.tester.failing(&changed).iter().find(|new| !is_known(&new.action, new.expected)) {
            let headline = text::one_line(&failed.action.operation.headline(), 120);
            return refuse(format!(
                "The change that fits this case would make one of the rule's examples fail: {headline}"
            ));
        }
        let text = write::rewritten(self.text, self.map, self.rule, &changed)?;
        Ok(Draft { summary: steps::summary(steps, breaks), is_for_kind: false, text })
    }
}
