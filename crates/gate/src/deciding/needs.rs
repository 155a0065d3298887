//! The loop of needs and facts. The parser and the rules name what they lack, it is fetched, and they go on until they
//! need nothing more. A look-up is not on this machine: a guard makes it, and [`crate::Gate::resume`] starts over.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use handrail_analysis::lookup::Known;
use handrail_analysis::reach::Reach;
use handrail_analysis::{Facts, Need, Operation, Parsed, effects, parse_knowing, tool};
use handrail_base::paths::Place;
use handrail_engine::map::Map;
use handrail_engine::{Decision, Trials};
use handrail_home::maps::{Folder, Loaded};
use handrail_home::{Home, Timestamp, watched};

use super::{Case, Draft};
use crate::at_risk::AtRisk;
use crate::basis::Basis;
use crate::marks::Marks;
use crate::paying::Paying;
use crate::rules::project_roots;
use crate::{Entrance, Rules};

/// One round of deciding about a case.
pub(super) struct Round<'r> {
    pub case: &'r Case<'r>,
    pub place: &'r Place,
    pub paying: Option<&'r Paying>,
    /// Which tools count as reads, in place of the settings.
    pub tools: Option<&'r tool::Settings>,
    /// Which maps take part.
    pub takes: fn(&Map) -> bool,
}

pub(super) struct Found {
    pub decision: Decision,
    /// The roots of the projects whose maps took part.
    pub roots: BTreeSet<String>,
    /// The folders that the action moves to.
    pub folders: Vec<String>,
    pub basis: Basis,
    pub reach: Reach,
}

/// The facts so far. No need is fetched twice, so the loop ends.
struct Gathering<'h> {
    home: &'h Home,
    facts: Facts,
    fetched: HashSet<Need>,
    errors: Vec<String>,
}

impl Gathering<'_> {
    /// Tells whether anything was fetched.
    fn fetch(&mut self, needs: Vec<Need>) -> bool {
        let before = self.fetched.len();
        for need in needs {
            if !self.fetched.contains(&need) {
                self.errors.extend(
                    handrail_facts::fetch(self.home, &need, &mut self.facts).err().map(|error| error.to_string()),
                );
                self.fetched.insert(need);
            }
        }
        self.fetched.len() > before
    }
}

impl Rules {
    pub(super) fn gather_and_decide(&mut self, round: &Round) -> Found {
        let (Round { case, place, .. }, context) = (round, Arc::clone(&self.context));
        let lookups = Known { answers: case.answers.clone(), ..Known::default() };
        let facts = Facts { lookups, production_names: self.config().production.clone(), ..Facts::default() };
        let mut known = Gathering { home: &context.home, facts, fetched: HashSet::new(), errors: Vec::new() };
        let mut at_risk = AtRisk::default();
        loop {
            let tools = round.tools.unwrap_or(&self.config().tools);
            let mut parsed = parse_knowing(case.action, place, tools, &known.facts);
            if known.fetch(parsed.needs_to_parse()) {
                continue;
            }
            let mut marks = Marks::add_to(&mut parsed, &context.home, self.config(), context.options.entrance.server());
            if let Some(paying) = round.paying {
                paying.add_to(&mut parsed);
            }
            known.fetch(self.needs_watched_folders(&parsed));
            while known.fetch(parsed.needs_for_paths(&known.facts)) {}
            if self.config().checkpoints.enabled && !parsed.read_only() {
                at_risk.look(&context, &self.config().checkpoints, case.agent, &parsed, &known.facts);
                marks.add(&mut parsed, at_risk.found.iter().cloned());
            }

            // The paths decide which projects' maps apply.
            let roots = project_roots(place, case.started_in, &known.facts);
            self.refresh(&roots);
            known.facts.lookups.trusted = self.trusted(&roots);
            let maps = || self.maps(&roots, case.draft).filter(|map| (round.takes)(map));
            let to_compare = parsed.needs_to_compare();
            if !to_compare.is_empty() && maps().any(|map| map.rules.compare_text()) {
                known.fetch(to_compare);
            }
            let turn = Timestamp::now().subsec_microsecond().unsigned_abs() as usize;
            let trials = Trials { has_judge: &|source| self.has_judge_for(source), turn };
            // Whoever only asks about an action is told of every rule.
            let trials = context.options.entrance.sends_calls().then_some(trials);
            let mut decision = handrail_engine::decide_sampling(&parsed, maps(), &known.facts, trials);
            let of_scripts = if decision.has_anything() { parsed.needs_for_authorship() } else { Vec::new() };
            if known.fetch(of_scripts) || known.fetch(std::mem::take(&mut decision.needs)) {
                continue;
            }
            marks.explain(&mut decision);
            decision.errors.extend(known.errors);
            let folders = parsed.parts.into_iter().flat_map(|part| part.analysis.folders).collect();
            let basis = Basis::of(known.fetched, known.facts);
            return Found { decision, roots, folders, basis, reach: at_risk.reach };
        }
    }

    /// The user's folder, the team's, and those of these projects.
    pub(super) fn loaded<'r>(&'r self, roots: &'r BTreeSet<String>) -> impl Iterator<Item = &'r Loaded> {
        let projects = roots.iter().filter_map(|root| self.projects.get(root));
        [&self.user, &self.team].into_iter().chain(projects).map(Folder::loaded)
    }

    fn maps<'r>(&'r self, roots: &'r BTreeSet<String>, draft: Option<&'r Draft>) -> impl Iterator<Item = &'r Map> {
        let stays =
            move |map: &&Map| draft.is_none_or(|draft| map.source != draft.map.source || map.id != draft.replaces);
        self.loaded(roots).flat_map(Loaded::in_force).filter(stays).chain(draft.map(|draft| &draft.map))
    }

    /// A write must keep out of the folders under staged review, unless the review server makes it.
    fn needs_watched_folders(&self, parsed: &Parsed) -> Vec<Need> {
        // The user chooses the review server's name, so its calls are known by their tools.
        let is_for_review = || match &parsed.action.operation {
            Operation::Tool { tool, .. } => effects::is_review_tool(tool) && watched::is_served(&self.context.home),
            _ => false,
        };
        let is_exempt =
            parsed.read_only() || matches!(self.context.options.entrance, Entrance::Review) || is_for_review();
        if is_exempt { Vec::new() } else { vec![Need::WatchedFolders] }
    }
}
