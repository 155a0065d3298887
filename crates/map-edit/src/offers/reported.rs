//! Finds the rule that a report names.

use handrail_engine::map::{Map, Source};
use handrail_engine::{Decision, Finding, OverrideVerdict};

/// The rule that a report is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Reported {
    pub source: Source,
    /// For a project's rule, if its map is still there.
    pub project: Option<String>,
    pub map: String,
    pub rule: String,
    pub has_fired: bool,
}

/// Each reads on from the name of a check.
#[derive(Debug, thiserror::Error)]
pub enum Unreportable {
    #[error("did not break the rule {0}. For a rule that should have fired, the verdict is `missed`")]
    NotBroken(String),
    #[error("did break the rule {0}, so the rule did not miss it")]
    Broken(String),
    #[error("has no verdict from the judge on the rule {0}, so it cannot be reported as right")]
    NotJudged(String),
    #[error("was not checked against a rule called {0}")]
    Unknown(String),
    #[error("matched several rules called {0}. Give it as MAP/RULE")]
    Ambiguous(String),
}

impl Reported {
    /// `name` is `rule` or `map/rule`. `maps` are those that could govern the action, each with its project.
    pub fn find<'m>(
        decision: &Decision,
        name: &str,
        verdict: OverrideVerdict,
        maps: impl IntoIterator<Item = (&'m Map, Option<&'m str>)>,
    ) -> Result<Self, Unreportable> {
        let is_named = |map: &str, rule: &str| rule == name || format!("{map}/{rule}") == name;
        let mut known = Vec::new();
        for (map, project) in maps {
            known.extend(map.rules.iter().filter(|rule| is_named(&map.id, &rule.id)).map(|rule| Self {
                source: map.source,
                project: project.map(str::to_owned),
                map: map.id.clone(),
                rule: rule.id,
                has_fired: false,
            }));
        }
        // A rule that is still learning let the action through, and so can have missed it.
        let learning = decision.learning.iter().filter(|_| verdict != OverrideVerdict::Missed);
        let mut fired = decision.findings.iter().chain(&decision.paused).chain(&decision.monitored).chain(learning);
        match (fired.find(|finding| is_named(&finding.map, &finding.rule)), verdict) {
            (Some(finding), OverrideVerdict::Missed) => Err(Unreportable::Broken(finding.key())),
            (Some(Finding { source, map, rule, .. }), _) => {
                let project =
                    known.into_iter().find(|it| it.source == *source && it.map == *map).and_then(|it| it.project);
                Ok(Self { source: *source, project, map: map.clone(), rule: rule.clone(), has_fired: true })
            }
            (None, OverrideVerdict::WrongStop | OverrideVerdict::WrongNudge) => {
                Err(Unreportable::NotBroken(name.into()))
            }
            (None, _) if known.windows(2).any(|pair| matches!(pair, [one, other] if one.map != other.map)) => {
                Err(Unreportable::Ambiguous(name.into()))
            }
            (None, _) => {
                let about = known.into_iter().next().ok_or_else(|| Unreportable::Unknown(name.into()))?;
                // The case would become one of its `holds`, though nothing has found it fine.
                let is_open = decision.judged.iter().any(|it| it.rule == about.key() && it.lacks_verdict());
                match verdict {
                    OverrideVerdict::Right if is_open => Err(Unreportable::NotJudged(about.key())),
                    _ => Ok(about),
                }
            }
        }
    }

    pub fn key(&self) -> String {
        format!("{}/{}", self.map, self.rule)
    }
}
