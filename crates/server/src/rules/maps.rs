//! Reading maps.

use std::collections::BTreeMap;

use handrail_engine::map;
use handrail_engine::map::{Map, Rule, Source};
use handrail_map_edit::preview::reach;
use handrail_team_wire::{MapFault, MapFaults, MapHistory, SaveMap, TeamMap, TeamMaps, TeamRule};

use super::{versions, warnings};
use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json, Text};

const LONGEST_ID: usize = 100;
const MOST_FAULTS_NAMED: usize = 3;

/// As a user's map, since a team's is read leniently: machines take its faults for features of a newer version.
pub fn read(text: &str) -> Result<Map> {
    let refuse = |message: String| Error::invalid(message).called("invalid_map");
    // The first fault alone can mislead: a misspelt key is also a missing one, on an earlier line.
    let map = map::read("", text, Source::User).map_err(|_| {
        let faults = map::lint("", text, Source::User).into_iter().take(MOST_FAULTS_NAMED);
        let lines: Vec<_> = faults.map(|it| format!("Line {}: {}. {}", it.line, it.message, it.suggestion)).collect();
        refuse(lines.join(" "))
    })?;
    id_fault(&map.id).map_or(Ok(map), |fault| Err(refuse(fault)))
}

/// The id becomes part of a path here, and the name of a file on each machine.
fn id_fault(id: &str) -> Option<String> {
    let is_plain = id.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    if id.is_empty() {
        Some("A team's map needs an id. Add a line such as id = \"refunds\" at its top.".into())
    } else if !is_plain || id.starts_with('.') || id.len() > LONGEST_ID {
        Some(format!("A team map's id has at most {LONGEST_ID} letters, digits, - and _, and . after its start."))
    } else if matches!(id, "lint" | "try") {
        Some(format!("The id `{id}` is the name of a route. Give this map another."))
    } else {
        None
    }
}

pub fn outline(map: &Map) -> TeamMap {
    let rule = |rule: Rule| {
        let reach = reach::of(map, &rule);
        let Rule { id, text, response, owner, quote, fix, learning, judge, instant, .. } = rule;
        let instant = instant.is_some_and(|instant| instant.violates.is_some());
        TeamRule { id, text, reach, response, owner, quote, fix, learning, judge, instant }
    };
    TeamMap {
        id: map.id.clone(),
        name: map.name.clone(),
        description: map.description.clone(),
        apps: map.apps.clone(),
        live: None,
        drafts: 0,
        fields: map.fields.iter().map(|field| field.name.clone()).collect(),
        rules: map.rules.iter().map(rule).collect(),
    }
}

async fn outlines(call: &Authorized, only: Option<String>) -> Result<Vec<TeamMap>> {
    let sql = "SELECT v.map, v.outline, s.live, s.drafts FROM map_versions v JOIN (
                   SELECT map, MAX(version) AS newest, MAX(CASE WHEN state = 'live' THEN version END) AS live,
                          COUNT(CASE WHEN state = 'draft' THEN 1 END) AS drafts
                   FROM map_versions WHERE workspace = $1 AND map = COALESCE($2, map) GROUP BY map
               ) s ON v.workspace = $1 AND v.map = s.map AND v.version = COALESCE(s.live, s.newest)";
    let mut maps = BTreeMap::new();
    for row in call.app.db.rows(sql, params![call.workspace(), only]).await? {
        let mut map =
            TeamMap { live: row.maybe_number("live")?, drafts: row.number("drafts")?, ..row.json("outline")? };
        if map.live.is_some() && map.rules.iter().any(|rule| rule.reach.is_empty()) {
            let rules = call.caller.rules(&call.app).await?;
            let live = rules.maps.iter().find(|live| live.source == Source::Team && live.id == map.id);
            map.rules = live.map_or(map.rules, |live| outline(live).rules);
        }
        maps.insert(row.text("map")?, map);
    }
    Ok(maps.into_values().collect())
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<TeamMaps>> {
    Ok(Json(TeamMaps { maps: outlines(&call, None).await? }))
}

pub async fn history(call: Authorized, (): ()) -> Result<Json<MapHistory>> {
    let map = outlines(&call, Some(call.part("id").to_owned())).await?.pop().ok_or_else(|| Error::not_found("map"))?;
    let sql = versions::select("ORDER BY version DESC");
    let rows = call.app.db.rows(&sql, params![call.workspace(), &map.id]).await?;
    Ok(Json(MapHistory { map, versions: rows.iter().map(versions::read).collect::<Result<_>>()? }))
}

pub async fn export(call: Authorized, (): ()) -> Result<Text> {
    let live = versions::live(&call.app.db, call.workspace(), call.part("id")).await?;
    live.map(|version| Text(version.text)).ok_or_else(|| Error::not_found("live map"))
}

pub async fn lint(call: Authorized, Json(SaveMap { text, .. }): Json<SaveMap>) -> Result<Json<MapFaults>> {
    // An agent key may lint, but may not list the tools.
    let is_member = call.caller.member.is_some();
    let tools = if is_member { warnings::tools(&call.app.db, call.workspace()).await? } else { Vec::new() };
    let found = call.app.heavy.run(move || {
        let Err(refusal) = read(&text) else {
            return Ok(MapFaults { faults: Vec::new(), warnings: warnings::all(text, &tools)? });
        };
        let faults = map::lint("", &text, Source::User).into_iter().map(|fault| MapFault {
            line: fault.line.try_into().ok(),
            message: format!("{}. {}", fault.message, fault.suggestion),
        });
        let faults: Vec<_> = faults.collect();
        let faults =
            if faults.is_empty() { vec![MapFault { line: None, message: refusal.description }] } else { faults };
        Ok(MapFaults { faults, warnings: Vec::new() })
    });
    found.await.map(Json)
}
