//! A journal's events as rows. Whoever sent them, they are redacted and cut here.

use handrail_analysis::Action;
use handrail_engine::map::Source;
use handrail_engine::{Decision, Finding};
use handrail_journal::Event;
use serde::Deserialize;

use crate::db::{Param, params};
use crate::error::{Error, Result};
use crate::people::Caller;
use crate::typed;

pub const CHECKS: &str =
    "checks (workspace, id, made, actor, sender, machine, agent, verdict, rules, owners, words, record, summary)";
pub const NOTES: &str = "check_notes (workspace, check_id, id, made, seq, actor, sender, record)";
const MOST_SEARCHED_CHARACTERS: usize = 2000;

/// Each item between line ends, so that a filter can match a whole one.
fn lines(items: impl Iterator<Item = String>) -> String {
    items.fold("\n".to_owned(), |lines, item| lines + &typed::folded(&item) + "\n")
}

pub fn broken(decision: &Decision) -> impl Iterator<Item = &Finding> {
    decision.findings.iter().chain(&decision.learning).chain(&decision.paused).chain(&decision.monitored)
}

pub fn check(caller: &Caller, machine: Option<&str>, made: i64, event: &Event, is_summary: bool) -> Result<Vec<Param>> {
    let record = event.to_stored()?;
    // The filters are made from what is kept, so that no search finds a secret.
    let (Event::Check { id, .. }, Event::Check { agent, project, action, decision, .. }) =
        (event, Event::deserialize(&record)?)
    else {
        return Err(Error::internal("not a check"));
    };
    let mut row = params![&caller.workspace.id, typed::check_id(id)?, made, &caller.actor, &caller.name];
    row.extend(params![machine.map(str::to_owned), typed::label(&agent)]);
    row.extend(filters(&About { id, project: &project, sender: &caller.name, machine }, &action, &decision));
    row.extend(params![record.to_string(), i64::from(is_summary)]);
    Ok(row)
}

pub struct About<'a> {
    pub id: &'a str,
    pub project: &'a str,
    pub sender: &'a str,
    pub machine: Option<&'a str>,
}

/// The columns `verdict`, `rules`, `owners` and `words`.
pub fn filters(about: &About, action: &Action, decision: &Decision) -> Vec<Param> {
    let rules = lines(broken(decision).map(Finding::key));
    let teams = broken(decision).filter(|finding| finding.source == Source::Team);
    let owners = lines(teams.filter_map(|finding| finding.owner.clone()));
    let headline: String = action.operation.headline().chars().take(MOST_SEARCHED_CHARACTERS).collect();
    let about = [&headline, about.id, about.project, about.sender, about.machine.unwrap_or_default()].map(String::from);
    let words = lines(about.into_iter().chain(broken(decision).map(|finding| finding.text.clone())));
    params![decision.verdict.name(), rules, owners, words]
}

/// An outcome, an override, or the judge's late verdicts.
pub struct Note<'a> {
    /// What it is kept once by.
    pub id: &'a str,
    pub made: i64,
    /// Orders those of one instant.
    pub seq: i64,
    /// That of its check.
    pub actor: &'a str,
    pub event: &'a Event,
}

pub fn note(caller: &Caller, Note { id, made, seq, actor, event }: Note) -> Result<Vec<Param>> {
    let (check, record) = (typed::check_id(event.check_id().unwrap_or_default())?, event.to_stored()?.to_string());
    Ok(params![&caller.workspace.id, check, id, made, seq, actor, &caller.name, record])
}
