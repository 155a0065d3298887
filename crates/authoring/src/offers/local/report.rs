//! Takes a report on a check of this machine's: journals it, and puts it before the rule's owner.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use handrail_analysis::parse;
use handrail_base::text;
use handrail_engine::OverrideVerdict;
use handrail_engine::builtin::Settings;
use handrail_engine::map::{Map, Source, examples};
use handrail_home::config::Config;
use handrail_home::maps::Folder;
use handrail_home::{Home, Timestamp, places, team};
use handrail_journal::{Check, Event, Journal};
use handrail_map_edit::offers::{Offer, OfferCase, OfferPut, Reported, builtin};
use handrail_team::{Connection, Direct};
use handrail_team_wire::TeamCheck;
use serde::Serialize;

use super::target_file::maps_in;
use crate::{Error, Result};

const MOST_PATHS: usize = 64;
const TIME_TO_DELIVER: Duration = Duration::from_secs(5);
const SENT_LATER: &str = "It goes to the team's server, with the action, once that can be reached. Whether the owner is \
                          offered a change then shows in the team's Activity.";

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "OverrideReceipt"))]
pub struct Receipt {
    pub check: String,
    /// As `map/rule`.
    pub rule: String,
    pub source: Source,
    /// The offer that waits on this machine.
    pub offer: Option<String>,
    /// What became of the report.
    pub message: String,
}

impl Receipt {
    /// Sends a report on a team's rule to the team's server, and notes what became of it there. After an error, the report
    /// is still in the journal, and is sent later.
    pub fn deliver(&mut self, home: &Home, connect: impl FnOnce() -> handrail_team::Result<Connection>) -> Result<()> {
        if self.source != Source::Team {
            return Ok(());
        }
        let team = match connect() {
            Err(handrail_team::Error::NotSignedIn) => {
                self.message = "This machine is no longer signed in to the team, so its owner is not told.".to_owned();
                return Ok(());
            }
            connected => connected?.within(TIME_TO_DELIVER),
        };
        match Direct::from_variables(home) {
            Some(_) => handrail_team::flush(),
            None => team.send_journal()?,
        }
        // Only the server knows whether it has made an offer.
        let reports = team.api.get::<TeamCheck>(&["v1", "checks", &self.check]).map(|check| check.overrides);
        let result = reports.into_iter().flatten().rfind(|report| report.rule == self.rule).and_then(|it| it.result);
        if let Some(result) = result {
            self.message = format!("The report is on the team's server. {}", text::one_line(&result, 400));
        }
        Ok(())
    }
}

/// With a team, the journal's record is what reaches its server.
pub fn report(
    home: &Home,
    check: &Check,
    rule: &str,
    verdict: OverrideVerdict,
    by: &str,
    reason: &str,
) -> Result<Receipt> {
    let about = reported(home, check, rule, verdict)?;
    let (id, rule, source) = (check.id.clone(), about.key(), about.source);
    let event =
        Event::Override { id: id.clone(), rule: rule.clone(), reason: reason.into(), verdict, source: Some(source) };
    let line = Journal::new(home).append_line(&event)?;
    Direct::from_variables(home).iter().for_each(|direct| direct.queue(&line));

    let case = case_of(home, check, by, reason);
    let offer = match source {
        Source::Team => Err(SENT_LATER.to_owned()),
        Source::Project if about.project.is_none() => Err("The project's map is no longer there.".to_owned()),
        Source::Builtin => {
            let settings = Config::load_for_check(home).map(|(config, _)| config.builtin).unwrap_or_default();
            builtin::offer(about, verdict, case, &settings, Timestamp::now()).map_err(|why| why.to_string())
        }
        Source::User | Source::Project => Ok(Offer::of_report(about, verdict, case, Timestamp::now())),
    };
    let (offer, message) = match offer.map(|offer| (offer.id.clone(), super::put(home, offer))) {
        Ok((id, Ok(put))) => (matches!(put, OfferPut::New | OfferPut::Merged).then_some(id), put.words().to_owned()),
        Ok((_, Err(error))) => (None, format!("It could not be put in the inbox: {error}.")),
        Err(why) => (None, why),
    };
    Ok(Receipt { check: id, rule, source, offer, message })
}

pub(super) fn reported(home: &Home, check: &Check, rule: &str, verdict: OverrideVerdict) -> Result<Reported> {
    let maps = maps_for(home, check);
    let found = Reported::find(&check.decision, rule, verdict, maps.iter().map(|(map, root)| (map, root.as_deref())));
    found
        .map_err(|fault| Error::Refused(format!("check {0} {fault}; `handrail why {0}` lists what it broke", check.id)))
}

pub(super) fn case_of(home: &Home, check: &Check, by: &str, reason: &str) -> OfferCase {
    OfferCase {
        by: by.to_owned(),
        agent: check.agent.clone(),
        check: Some(check.id.clone()),
        time: check.time,
        project: check.project.clone(),
        home: Some(places::text(home.user())),
        action: check.action.clone(),
        words: reason.to_owned(),
    }
}

/// Each rule that could have governed the check, as `map/rule` and its text. The built-in ones come last.
pub fn rules_for(home: &Home, check: &Check) -> Vec<(String, String)> {
    let of_map =
        |map: &Map| map.rules.iter().map(|rule| (format!("{}/{}", map.id, rule.id), rule.text)).collect::<Vec<_>>();
    let mut seen = BTreeSet::new();
    maps_for(home, check).iter().flat_map(|(map, _)| of_map(map)).filter(|(key, _)| seen.insert(key.clone())).collect()
}

fn maps_for(home: &Home, check: &Check) -> Vec<(Map, Option<String>)> {
    let mut maps: Vec<_> = maps_in(&home.maps(), Source::User).map(|(_, map)| (map, None)).collect();
    let of_team = Direct::from_variables(home).map_or_else(|| home.team(), |direct| direct.dir().to_owned());
    let of_team = team::Rules::load(&of_team).ok().flatten().into_iter().flat_map(|rules| rules.maps);
    maps.extend(of_team.filter_map(|stored| Some((stored.read(&stored.text).ok()?, None))));
    for root in projects(home, check) {
        let found = maps_in(Folder::project(Path::new(&root)).dir(), Source::Project);
        maps.extend(found.map(|(_, map)| (map, Some(root.clone()))));
    }
    maps.extend(Settings::default().shipped().into_iter().flatten().map(|shipped| (shipped.map, None)));
    maps
}

/// The folders with maps at or above where the action ran and what it touched, those of its own project first.
fn projects(home: &Home, check: &Check) -> Vec<String> {
    let place = examples::place_of(&check.action, Some(&check.project), Some(&places::text(home.user())));
    let parsed = parse(&check.action, &place);
    let starts =
        [&place.project, &place.cwd].into_iter().chain(parsed.paths().map(|touch| &touch.path).take(MOST_PATHS));
    let mut seen = BTreeSet::new();
    let has_maps = |root: &&Path| {
        let folder = Folder::project(root);
        folder.dir() != home.maps() && folder.dir().is_dir()
    };
    let roots = starts.flat_map(|start| Path::new(start).ancestors()).filter(|root| seen.insert(*root));
    roots.filter(has_maps).map(places::text).collect()
}
