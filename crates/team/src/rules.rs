//! Fetching the team's rules. A rule is removed from this machine only if the server knows that it was once active, so
//! that restoring the server from a backup removes no rules.

use handrail_analysis::tool;
use handrail_analysis::tool::ToolKind;
use handrail_engine::map::Map;
use handrail_home::team::{DetailedProject, Rules, StoredMap};
use handrail_home::{Timestamp, judge};
use handrail_team_wire::{Enforced, Held, HeldReply, LiveMap, RuleSet};
use reqwest::{Method, StatusCode};

use crate::{Api, Connection, Result, machine};

impl Connection {
    /// Brings the stored rules up to date. True if they changed.
    pub fn sync_rules(&self) -> Result<bool> {
        let before = Rules::load(&self.dir).ok().flatten();
        let Some(rules) = fetch(&self.api, before.as_ref())? else { return Ok(false) };
        self.keep(|| rules.save(&self.dir, before.as_ref())).map(|()| true)
    }
}

/// `None` if they are still those of `before`.
pub(crate) fn fetch(api: &Api, before: Option<&Rules>) -> Result<Option<Rules>> {
    // Without these, an earlier version stored them, and may have left out part of what their revision stands for.
    let whole = before.filter(|before| before.knows_judges && before.workspace.is_some());
    let response = api.send(Method::GET, &["v1", "rules", "fast"], |request| match whole {
        Some(known) => request.header("if-none-match", format!("\"{}\"", known.revision)),
        None => request,
    })?;
    if whole.is_some() && response.status() == StatusCode::NOT_MODIFIED {
        return Ok(None);
    }
    let RuleSet { revision, maps, kinds, judge, workspace, detailed_projects, restored } = api.read(response)?;
    // A hub that has another team's key leaves a copy of that team's rules, with no revision.
    let before = before
        .filter(|it| it.workspace.as_ref() == Some(&workspace) || (it.workspace.is_none() && !it.revision.is_empty()));
    let detailed = |name: String| {
        let known = before.iter().flat_map(|before| &before.detailed_projects).find(|known| known.name == name);
        DetailedProject { since: known.map_or_else(Timestamp::now, |known| known.since), name }
    };
    let stored = |LiveMap { id, version, text }| StoredMap { id, version, text, ..StoredMap::default() };
    let mut rules = Rules {
        revision,
        maps: maps.into_iter().map(stored).collect(),
        kinds: kinds.into_iter().map(|it| tool::Setting { app: it.app, tool: it.tool, kind: it.kind }).collect(),
        judge: judge.map(|it| judge::Shared { model: it.model, timeout: it.timeout, max_chars: it.max_chars }),
        knows_judges: true,
        detailed_projects: detailed_projects.into_iter().map(detailed).collect(),
        workspace: Some(workspace),
        restored,
        lost: Vec::new(),
    };
    if let Some(before) = before {
        keep_what_is_lost(api, before, &mut rules)?;
    }
    Ok(Some(rules))
}

/// A lost version is enforced beside the live one, so that neither the restore nor a later change is missed.
fn keep_what_is_lost(api: &Api, before: &Rules, rules: &mut Rules) -> Result<()> {
    let mut is_lost = |enforced| {
        let held = Held { machine: machine::NAME.clone(), enforced, restored: before.restored };
        let HeldReply { is_lost, restored } = api.post(&["v1", "restore", "held"], &held)?;
        rules.restored = restored;
        Result::Ok(is_lost)
    };
    for map in &before.maps {
        let live = rules.maps.iter().find(|live| live.id == map.id);
        let StoredMap { id, version, text, .. } = map.clone();
        if live.is_none_or(|live| live.text != text) && is_lost(Enforced::Map(LiveMap { id, version, text }))? {
            let mut lost = StoredMap { also_live: Vec::new(), ..map.clone() };
            lost.also_live = live.and_then(|live| shared_rules(&lost, live)).unwrap_or_default();
            rules.lost.push(format!("version {version} of the map {}", map.id));
            rules.maps.push(lost);
        }
    }
    for setting in before.kinds.iter().filter(|setting| setting.kind == ToolKind::Write) {
        let is_of_tool = |other: &tool::Setting| other.app == setting.app && other.tool == setting.tool;
        let is_live = rules.kinds.iter().any(|live| is_of_tool(live) && live.kind == ToolKind::Write);
        if !is_live && is_lost(Enforced::Writes { app: setting.app.clone(), tool: setting.tool.clone() })? {
            rules.lost.push(format!("the kind of {}: {}", setting.app, setting.tool));
            rules.kinds.retain(|live| !is_of_tool(live));
            rules.kinds.push(setting.clone());
        }
    }
    Ok(())
}

/// The rules that mean the same in both, and so would be found twice.
fn shared_rules(lost: &StoredMap, live: &StoredMap) -> Option<Vec<String>> {
    let (lost, live) = (lost.read(&lost.text).ok()?, live.read(&live.text).ok()?);
    let frame = |map: &Map| (map.apps.clone(), map.fields.clone(), map.mappings.clone());
    let live_rules: Vec<_> = live.rules.iter().collect();
    let shared = lost.rules.iter().filter(|rule| live_rules.contains(rule)).map(|rule| rule.id);
    (frame(&lost) == frame(&live)).then(|| shared.collect())
}
