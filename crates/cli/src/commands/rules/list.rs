//! `handrail rules effects` and `handrail rules list`

use std::io::Write;

use anyhow::Result;
use handrail_analysis::effects;
use handrail_base::text;
use handrail_engine::map::{Response, Source};
use handrail_gate::listing::{ListedMap, ListedRule, Listing};
use handrail_gate::{Readiness, Rules};
use handrail_home::standing::{Grant, Standing};
use handrail_home::{Home, Timestamp, places};
use serde_json::{Value, json};

use super::{Exit, Report};
use crate::terminal;
use crate::terminal::{BOLD, DIM, paint};

pub fn effects(report: &Report) -> Result<Exit> {
    let all = effects::ALL.iter();
    if report.json {
        let rows = all.map(|it| json!({"name": it.name(), "meaning": it.meaning(), "reads": it.only_reads()}));
        terminal::json(&rows.collect::<Vec<_>>())?;
        return Ok(Exit::Yes);
    }
    let width = all.clone().map(|effect| effect.name().len()).max().unwrap_or(0);
    let mut out = terminal::out();
    for effect in all {
        writeln!(out, "{}  {}", paint(BOLD, format_args!("{:width$}", effect.name())), effect.meaning())?;
    }
    Ok(Exit::Yes)
}

pub fn rules(home: Home, report: &Report) -> Result<Exit> {
    let mut listing = Rules::new(home.clone()).list(None)?;
    let standing = Standing::load(&home, Timestamp::now()).inspect_err(|error| listing.faults.push(error.to_string()));
    let mut grants = standing.unwrap_or_default().grants;
    // Another project's map is another map, whatever its id.
    let project = places::place(&home, None, None).project;
    grants.retain(|grant| grant.source != Source::Project || grant.project == project);
    if report.json {
        terminal::json(&as_json(&listing, &grants)?)?;
    } else {
        let mut out = terminal::out();
        listing.maps.iter().try_for_each(|map| show(&mut out, map, &grants))?;
        listing.faults.iter().for_each(|fault| terminal::warning(fault));
    }
    Ok(Exit::yes_if(listing.faults.is_empty()))
}

/// Each rule also gets its `grants`.
fn as_json(listing: &Listing, grants: &[Grant]) -> Result<Value> {
    let mut whole = serde_json::to_value(listing)?;
    for (map_index, map) in listing.maps.iter().enumerate() {
        for (rule_index, rule) in map.rules.iter().enumerate() {
            if let Some(Value::Object(fields)) = whole.pointer_mut(&format!("/maps/{map_index}/rules/{rule_index}")) {
                fields.insert("grants".into(), json!(grants_on(grants, map, rule)));
            }
        }
    }
    Ok(whole)
}

fn grants_on<'a>(grants: &'a [Grant], map: &ListedMap, rule: &ListedRule) -> Vec<&'a Grant> {
    grants.iter().filter(|grant| grant.is_for_rule(map.source, &map.id, &rule.id)).collect()
}

fn show(out: &mut impl Write, map: &ListedMap, grants: &[Grant]) -> std::io::Result<()> {
    let origin = match map.source {
        Source::Builtin if map.takes.is_none() => "built in",
        Source::Builtin if map.on => "optional, on",
        Source::Builtin => "optional, off",
        Source::User => "yours",
        Source::Project => "this project's",
        Source::Team => "your team's",
    };
    writeln!(out, "{}  {} {}", paint(BOLD, &map.id), text::visible(&map.name), paint(DIM, format_args!("({origin})")))?;
    let width = map.rules.iter().map(|rule| rule.id.chars().count()).max().unwrap_or(0).min(32);
    for rule in &map.rules {
        let response = rule.response.filter(|_| map.on);
        let response = response.map_or_else(|| paint(DIM, "- off  "), |response| terminal::verdict(response.into()));
        writeln!(out, "  {response}  {:width$}  {}{}", rule.id, text::one_line(&rule.text, 200), note(rule))?;
        for grant in grants_on(grants, map, rule) {
            writeln!(out, "           {}", terminal::grant(grant))?;
        }
    }
    writeln!(out)
}

fn note(rule: &ListedRule) -> String {
    let note = match rule {
        ListedRule { fault: Some(_), response: Some(Response::Nudge), .. } => {
            "has an error, so it is inactive".to_owned()
        }
        ListedRule { fault: Some(_), learning: false, .. } => {
            "has an error, so it asks wherever it might apply".to_owned()
        }
        ListedRule { readiness: Some(readiness), learning, .. } => {
            let judged = match readiness {
                Readiness::Active => "judged",
                Readiness::InstantOnly => "judged; instant check only, without a judge",
                Readiness::Inactive => "judged; inactive without a judge",
                Readiness::Untrusted => "judged; inactive until you trust this project",
            };
            format!("{}{judged}", if *learning { "learning; " } else { "" })
        }
        ListedRule { learning: true, .. } => "learning".to_owned(),
        _ if rule.response != Some(rule.default_response) => format!("changed from {}", rule.default_response.name()),
        _ => return String::new(),
    };
    paint(DIM, format_args!(" ({note})"))
}
