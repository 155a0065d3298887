//! Every rule that there is, with what it does now: for `handrail rules list` and the window.

use handrail_engine::builtin::Takes;
use handrail_engine::map::{InstantCheck, Map, Response, Rule, Selectors, Source};
use serde::Serialize;

use crate::{Readiness, Rules};

#[derive(Debug, Serialize)]
pub struct Listing {
    pub maps: Vec<ListedMap>,
    /// What is wrong with the maps and the settings.
    pub faults: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ListedMap {
    pub id: String,
    pub name: String,
    pub source: Source,
    pub apps: Vec<String>,
    /// False for an optional map that is not switched on.
    pub on: bool,
    /// For an optional map: what its key under `[optional]` takes.
    pub takes: Option<Takes>,
    pub rules: Vec<ListedRule>,
}

#[derive(Debug, Serialize)]
pub struct ListedRule {
    pub id: String,
    pub text: String,
    /// `None` for a built-in rule that was turned off.
    pub response: Option<Response>,
    /// What the map itself says.
    pub default_response: Response,
    pub owner: Option<String>,
    pub selectors: Selectors,
    pub when: Option<String>,
    pub judge: bool,
    pub instant: Option<InstantCheck>,
    /// For a judged rule.
    pub readiness: Option<Readiness>,
    pub learning: bool,
    /// A stop or ask rule with one asks wherever it might apply.
    pub fault: Option<String>,
}

impl Rules {
    /// The built-in and optional maps, the user's, the team's, and those of the project that `cwd` lies in.
    pub fn list(&mut self, cwd: Option<&str>) -> handrail_home::Result<Listing> {
        let mut loaded: Vec<_> = self.folders(cwd).into_iter().map(|folder| folder.loaded().clone()).collect();
        let (team, stale) = self.team();
        loaded.push(team.clone());
        let trusted = self.trusted_at(cwd);
        let [team_has_judge, own_has_judge] = [Source::Team, Source::User].map(|source| self.has_judge_for(source));
        let listed = |map: &Map, response: &dyn Fn(&Rule) -> Option<Response>| {
            let has_judge = if map.source == Source::Team { team_has_judge } else { own_has_judge };
            listed(map, response, |rule| Readiness::of(rule, has_judge, map.is_trusted(&trusted)))
        };
        let settings = &self.config().builtin.clone();
        let shipped = settings.shipped()?.into_iter().map(|shipped| ListedMap {
            on: shipped.is_on,
            takes: shipped.takes,
            ..listed(&shipped.map, &|rule| settings.response(rule))
        });
        let others = loaded.iter().flat_map(|loaded| &loaded.maps).filter(|map| map.source != Source::Builtin);
        Ok(Listing {
            maps: shipped.chain(others.map(|map| listed(map, &|rule| Some(rule.response)))).collect(),
            faults: loaded
                .iter()
                .flat_map(|loaded| &loaded.faults)
                .map(ToString::to_string)
                .chain(stale)
                .chain(match self.reload_config() {
                    Ok(warnings) => warnings.into_iter().map(|warning| warning.text).collect(),
                    Err(error) => vec![error.to_string()],
                })
                .collect(),
        })
    }
}

fn listed(
    map: &Map,
    response: impl Fn(&Rule) -> Option<Response>,
    readiness: impl Fn(&Rule) -> Option<Readiness>,
) -> ListedMap {
    let rules = map.rules.iter().map(|rule| ListedRule {
        response: response(&rule),
        readiness: readiness(&rule),
        default_response: rule.response,
        id: rule.id,
        text: rule.text,
        owner: rule.owner,
        selectors: rule.selectors,
        when: rule.when,
        judge: rule.judge,
        instant: rule.instant,
        learning: rule.learning,
        fault: rule.fault,
    });
    let (id, name, apps) = (map.id.clone(), map.name.clone(), map.apps.clone());
    ListedMap { id, name, source: map.source, apps, on: true, takes: None, rules: rules.collect() }
}
