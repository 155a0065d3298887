//! Reads the journal from its newest record back, one file at a time.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use handrail_analysis::Action;
use handrail_engine::{Decision, Outcome, OverrideVerdict};
use handrail_home::{AtPath, Home, Result, files};
use jiff::Timestamp;
use serde::Serialize;

use super::chain;
use super::record::{Circumstances, Event, Record};

/// A checked action with all that happened to it afterwards.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Check {
    pub id: String,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    pub agent: String,
    pub project: String,
    pub action: Action,
    #[serde(skip)]
    pub digest: Option<String>,
    #[serde(flatten)]
    pub circumstances: Circumstances,
    #[serde(flatten)]
    pub decision: Decision,
    /// Oldest first.
    pub outcomes: Vec<TimedOutcome>,
    pub overrides: Vec<Override>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TimedOutcome {
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Override {
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    pub rule: String,
    pub reason: String,
    pub verdict: OverrideVerdict,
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
    let mut later = HashMap::<String, Vec<Record>>::new();
    Ok(records_newest_first(home)?.filter_map(move |record| match record {
        Ok(record) => {
            let id = record.event.check_id()?.to_owned();
            if matches!(record.event, Event::Check { .. }) {
                return Check::assemble(record, later.remove(&id).unwrap_or_default().into_iter().rev()).map(Ok);
            }
            later.entry(id).or_default().push(record);
            None
        }
        Err(error) => Some(Err(error)),
    }))
}

impl Check {
    /// Also true if monitor mode let it run anyway.
    pub fn broke_a_rule(&self) -> bool {
        !self.decision.findings.is_empty() || !self.decision.monitored.is_empty()
    }

    /// From a check's record and the records about it that came `later`, oldest first.
    pub fn assemble(record: Record, later: impl IntoIterator<Item = Record>) -> Option<Self> {
        let Event::Check { id, agent, project, action, digest, circumstances, mut decision } = record.event else {
            return None;
        };
        let (mut outcomes, mut overrides) = (Vec::new(), Vec::new());
        for Record { time, event, .. } in later {
            match event {
                Event::Outcome { outcome, .. } => outcomes.push(TimedOutcome { time, outcome }),
                Event::Override { rule, reason, verdict, .. } => {
                    overrides.push(Override { time, rule, reason, verdict })
                }
                Event::Judged { heard, .. } => heard.into_iter().for_each(|heard| decision.add_heard(heard)),
                _ => {}
            }
        }
        let (action, decision) = (*action, *decision);
        Some(Self {
            id,
            time: record.time,
            agent,
            project,
            action,
            digest,
            circumstances,
            decision,
            outcomes,
            overrides,
        })
    }
}

/// The journal's files, oldest first.
pub fn numbered_files(home: &Home) -> Result<Vec<(u64, PathBuf)>> {
    let dir = home.journal();
    Ok(chain::file_numbers(&dir)?.into_iter().map(|number| (number, chain::file_path(&dir, number))).collect())
}

pub fn numbered_file(home: &Home, number: u64) -> PathBuf {
    chain::file_path(&home.journal(), number)
}
