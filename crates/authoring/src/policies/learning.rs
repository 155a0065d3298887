//! What the rules that are still learning would have done, and the instant checks that wait for a person.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use handrail_base::text;
use handrail_engine::Finding;
use handrail_engine::map::{Map, Quote, Response, Rule, Source};
use handrail_gate::Readiness;
use handrail_home::{Home, places};
use handrail_journal as journal;
use handrail_journal::Check;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::policies::ProposedCheck;
use crate::policies::export::narrowed_reach;
use crate::policies::import::ledger::Ledger;
use crate::policies::map_folder::MapFolder;

const MOST_CHECKS: usize = 50_000;
const MOST_CASES: usize = 20;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "ts", ts(rename = "LearningRules"))]
pub struct Learning {
    pub rules: Vec<LearningRule>,
    pub looked_at: usize,
    /// The journal goes back further than that.
    pub has_older: bool,
    pub has_judge: bool,
}

/// Where a rule that a person may change is kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RulePlace {
    /// `None` for one of the person's own maps.
    pub project: Option<PathBuf>,
    pub file: String,
    pub id: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LearningRule {
    pub map: String,
    pub map_name: String,
    pub source: Source,
    pub id: String,
    /// `None` for a team's rule.
    pub place: Option<RulePlace>,
    pub text: String,
    pub response: Response,
    pub quote: Option<Quote>,
    pub reach: String,
    /// False for a rule that is listed only for its `proposed` check.
    pub learning: bool,
    pub judge: bool,
    pub waits_for_trust: bool,
    /// For a judged rule.
    pub readiness: Option<Readiness>,
    pub proposed: Option<ProposedCheck>,
    /// How many actions broke it.
    pub hits: usize,
    /// How many actions it applied to that the judge gave no verdict on.
    pub unjudged: usize,
    /// The newest of the actions that broke it.
    pub cases: Vec<LearningCase>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LearningCase {
    pub check: String,
    pub time: String,
    pub headline: String,
    pub would: Response,
    pub reason: Option<String>,
}

pub fn learning(home: &Home, projects: &[PathBuf]) -> Result<Learning> {
    let (ledger, mut rules) = (Ledger::load(home)?, Vec::new());
    let has_judge = has_judge(home);
    let of_projects =
        projects.iter().map(|project| MapFolder::new(home, Some(project))).filter(|it| it.project.is_some());
    for folder in [MapFolder::new(home, None)].into_iter().chain(of_projects) {
        // A project that has gone, or cannot be read, has no rules to show.
        for (file, map) in folder.maps().or_else(|error| folder.project.as_ref().map(|_| Vec::new()).ok_or(error))? {
            let (imports, waits) = (ledger.of(&folder.dir.join(&file)), folder.waits_for_trust(&map));
            rules.extend(map.rules.iter().map(|rule| {
                LearningRule {
                    place: Some(RulePlace { project: folder.project.clone(), file: file.clone(), id: rule.id.clone() }),
                    proposed: imports
                        .and_then(|it| it.proposed.get(&rule.id))
                        .filter(|_| rule.judge && rule.instant.is_none())
                        .cloned(),
                    waits_for_trust: waits && rule.judge,
                    ..listed(&map, rule, has_judge, !waits)
                }
            }));
        }
    }
    for map in &handrail_gate::Rules::new(home.clone()).team().0.maps {
        rules.extend(map.rules.iter().map(|rule| listed(map, rule, has_model(home), true)));
    }
    rules.retain(|rule| rule.learning || rule.proposed.is_some());
    let mut learning = Learning { rules, has_judge, ..Learning::default() };
    if !learning.rules.is_empty() {
        learning.count(home)?;
    }
    Ok(learning)
}

/// For the rules that are not the team's.
pub(crate) fn has_judge(home: &Home) -> bool {
    has_model(home) && handrail_judge::takes_own_rules(home)
}

fn has_model(home: &Home) -> bool {
    matches!(handrail_judge::Model::for_home(home), Ok(Some(_)))
}

fn listed(map: &Map, rule: Rule, has_judge: bool, is_trusted: bool) -> LearningRule {
    LearningRule {
        readiness: Readiness::of(&rule, has_judge, is_trusted),
        map: map.id.clone(),
        map_name: map.name.clone(),
        source: map.source,
        place: None,
        reach: narrowed_reach(&rule.selectors, rule.when.as_deref()),
        id: rule.id,
        text: rule.text,
        response: rule.response,
        quote: rule.quote,
        learning: rule.learning,
        judge: rule.judge,
        waits_for_trust: false,
        proposed: None,
        hits: 0,
        unjudged: 0,
        cases: Vec::new(),
    }
}

impl Learning {
    fn count(&mut self, home: &Home) -> Result<()> {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        // A check says only that some of a map's judged rules were left out, so each that it does not name counts.
        let mut rests = HashMap::<_, HashSet<_>>::new();
        for rule in &mut self.rules {
            let key = format!("{}/{}", rule.map, rule.id);
            if rule.judge && rule.learning {
                rests.entry(handrail_engine::judging::Judged::rest_of(&rule.map)).or_default().insert(key.clone());
            }
            by_key.entry(key).or_default().push(rule);
        }
        let mut checks = journal::checks_newest_first(home)?;
        for check in checks.by_ref().take(MOST_CHECKS) {
            let check = check?;
            self.looked_at += 1;
            for judged in check.decision.judged.iter().filter(|judged| judged.lacks_verdict()) {
                by_key.get_mut(&judged.rule).into_iter().flatten().for_each(|rule| rule.unjudged += 1);
            }
            for rest in check.decision.judged.iter().filter_map(|judged| rests.get(&judged.rule)) {
                let had_turn: HashSet<_> = check.decision.judged.iter().map(|judged| &judged.rule).collect();
                for key in rest.iter().filter(|key| !had_turn.contains(key)) {
                    by_key.get_mut(key).into_iter().flatten().for_each(|rule| rule.unjudged += 1);
                }
            }
            for finding in &check.decision.learning {
                let named = by_key.get_mut(&finding.key()).map(Vec::as_mut_slice).unwrap_or_default();
                // Two projects may each have a rule of this name.
                let is_alone = named.len() == 1;
                let mut alike = named.iter_mut().filter(|rule| rule.source == finding.source);
                if let Some(rule) =
                    alike.find(|rule| is_alone || rule.project().is_none_or(|it| places::text(it) == check.project))
                {
                    rule.add(&check, finding);
                }
            }
        }
        self.has_older = checks.next().is_some();
        Ok(())
    }
}

impl LearningRule {
    fn project(&self) -> Option<&Path> {
        self.place.as_ref()?.project.as_deref()
    }

    fn add(&mut self, check: &Check, finding: &Finding) {
        self.hits += 1;
        if self.cases.len() < MOST_CASES {
            self.cases.push(LearningCase {
                check: check.id.clone(),
                time: check.time.to_string(),
                headline: text::one_line(&check.action.operation.headline(), 300),
                would: finding.response,
                reason: finding.cannot_tell.clone().or_else(|| finding.judge_reason.clone()),
            });
        }
    }
}
