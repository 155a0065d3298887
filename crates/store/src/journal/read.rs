//! Reads the journal from its newest record back, one file at a time.

use std::collections::HashMap;
use std::fs;

use handrail_engine::{Action, Decision, Outcome};
use jiff::Timestamp;
use serde::Serialize;

use super::chain;
use super::record::{Event, Record};
use crate::{AtPath, Home, Result, files};

/// A checked action with all that happened to it afterwards.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub id: String,
    pub time: Timestamp,
    pub agent: String,
    pub project: String,
    pub action: Action,
    #[serde(flatten)]
    pub decision: Decision,
    /// Oldest first.
    pub outcomes: Vec<TimedOutcome>,
    pub overrides: Vec<Override>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TimedOutcome {
    pub time: Timestamp,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
pub struct Override {
    pub time: Timestamp,
    pub rule: String,
    pub reason: String,
}

/// Lines that are not records are passed over. Reporting them is the job of [`super::verify`].
pub fn records_newest_first(home: &Home) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let dir = home.journal();
    Ok(chain::file_numbers(&dir)?.into_iter().rev().flat_map(move |number| {
        let path = chain::file_path(&dir, number);
        let (mut bytes, error) = match files::if_present(fs::read(&path)).at("read", &path) {
            Ok(bytes) => (bytes.unwrap_or_default(), None),
            Err(error) => (Vec::new(), Some(Err(error))),
        };
        let take_last_line = move || {
            let line = chain::lines(&bytes).next_back()?;
            let (record, length) = (serde_json::from_slice(line).ok(), line.len());
            bytes.truncate(bytes.len() - length - usize::from(bytes.ends_with(b"\n")));
            Some(record)
        };
        error.into_iter().chain(std::iter::from_fn(take_last_line).flatten().map(Ok))
    }))
}

pub fn checks_newest_first(home: &Home) -> Result<impl Iterator<Item = Result<Check>> + use<>> {
    let mut later = HashMap::<String, (Vec<TimedOutcome>, Vec<Override>)>::new();
    Ok(records_newest_first(home)?.filter_map(move |record| {
        let Record { time, event, .. } = match record {
            Ok(record) => record,
            Err(error) => return Some(Err(error)),
        };
        match event {
            Event::Check { id, agent, project, action, decision } => {
                let (outcomes, overrides) = later.remove(&id).unwrap_or_default();
                return Some(Ok(Check {
                    id,
                    time,
                    agent,
                    project,
                    action: *action,
                    decision: *decision,
                    outcomes,
                    overrides,
                }));
            }
            Event::Outcome { id, outcome } => later.entry(id).or_default().0.insert(0, TimedOutcome { time, outcome }),
            Event::Override { id, rule, reason } => {
                later.entry(id).or_default().1.insert(0, Override { time, rule, reason })
            }
            Event::Pruned { .. } | Event::Unknown => {}
        }
        None
    }))
}
