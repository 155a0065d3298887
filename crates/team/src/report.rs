//! What a machine tells its team: its decisions, a heartbeat, and the tools that it has met.
//!
//! A record is marked as sent only after the server has it, and the server keeps each once, by its hash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_engine::{digest, redact};
use handrail_store::journal::Cursor;
use handrail_store::{Home, Timestamp, files, pins};
use handrail_team_wire::{AgentCount, Heartbeat, RegisterTools, Upload, Uploaded};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::account::hold;
use crate::{Connection, Error, Result, machine};

const FORMAT: u32 = 1;
const HOUR: Duration = Duration::from_secs(3600);
const MOST_RECORDS: usize = 500;
/// Under what a proxy in front of the server commonly allows.
const MOST_BYTES: usize = 512 << 10;
const MOST_TOOLS: usize = 50;

#[derive(Default, Serialize, Deserialize)]
struct Reported {
    last_heartbeat: Option<Timestamp>,
    /// Checks since then, by agent.
    actions: BTreeMap<String, u64>,
    /// The digest of each server's definitions, as they were last registered.
    tools: BTreeMap<String, String>,
}

#[derive(Default)]
pub(crate) struct Batch {
    records: Vec<Value>,
    bytes: usize,
    pub is_full: bool,
}

impl Batch {
    /// False if there is no room. A line that is not for the team is passed over.
    pub fn take(&mut self, line: &[u8]) -> bool {
        self.is_full |= self.records.len() == MOST_RECORDS || (self.bytes > 0 && self.bytes + line.len() > MOST_BYTES);
        if let Some(record) = for_team(line).filter(|_| !self.is_full) {
            self.bytes += line.len();
            self.records.push(record);
        }
        !self.is_full
    }
}

/// The journal is redacted as it is written.
fn for_team(line: &[u8]) -> Option<Value> {
    let record: Value = serde_json::from_slice(line).ok()?;
    matches!(record.get("event")?.as_str()?, "check" | "outcome" | "override" | "judged").then_some(record)
}

/// How many records of the journal wait to be sent.
pub(crate) fn queued(home: &Home, dir: &Path) -> usize {
    let mut count = 0;
    if let Ok(Some(mut cursor)) = Cursor::load(dir) {
        let _ = cursor.advance(home, |line| {
            count += usize::from(for_team(line).is_some());
            true
        });
    }
    count
}

impl Connection {
    /// Sends all that has been journaled since it last did.
    pub fn send_journal(&self) -> Result<()> {
        let _held = self.turn_to_report()?;
        let mut cursor = self.cursor()?;
        loop {
            let (before, mut batch) = (cursor.clone(), Batch::default());
            cursor.advance(&self.home, |line| batch.take(line))?;
            if cursor == before {
                return Ok(());
            }
            // After another sign-in, these records are for another team.
            self.keep(|| Ok(()))?;
            self.send_batch(batch)?;
            self.keep(|| cursor.save(&self.dir))?;
        }
    }

    /// With none, reporting starts now.
    pub(crate) fn cursor(&self) -> Result<Cursor> {
        if let Some(cursor) = Cursor::load(&self.dir)? {
            return Ok(cursor);
        }
        let cursor = Cursor::at_end(&self.home)?;
        self.keep(|| cursor.save(&self.dir)).map(|()| cursor)
    }

    pub(crate) fn turn_to_report(&self) -> Result<std::fs::File> {
        hold(&self.home.run(), "team-report")
    }

    pub(crate) fn send_batch(&self, Batch { records, .. }: Batch) -> Result<()> {
        if records.is_empty() || self.upload(&records)? == 0 {
            return Ok(());
        }
        let mut reported = self.reported();
        for agent in records.iter().filter_map(|record| record.get("agent")?.as_str()) {
            *reported.actions.entry(agent.to_owned()).or_default() += 1;
        }
        self.save(&reported)
    }

    /// Gives the number that were new to the server.
    fn upload(&self, records: &[Value]) -> Result<u32> {
        let upload = Upload { machine: machine::NAME.clone(), records: records.to_vec() };
        match self.api.post::<Uploaded>(&["v1", "checks"], &upload) {
            // One record that is too large must not hold up all later ones for ever.
            Err(error) if error.has_status(413) && records.len() == 1 => Ok(0),
            Err(error) if error.has_status(413) => {
                records.chunks(records.len().div_ceil(2)).map(|half| self.upload(half)).sum()
            }
            sent => sent.map(|uploaded| uploaded.new),
        }
    }

    /// Sends a heartbeat if one is due, and says how long it is until the next.
    pub(crate) fn beat(&self, is_starting: bool) -> Result<Duration> {
        let _held = self.turn_to_report()?;
        let (mut reported, now) = (self.reported(), Timestamp::now());
        let age = reported.last_heartbeat.and_then(|last| Duration::try_from(now.duration_since(last)).ok());
        if let Some(left) = age.and_then(|age| HOUR.checked_sub(age)).filter(|_| !is_starting) {
            return Ok(left);
        }
        let counts = std::mem::take(&mut reported.actions);
        let agents = counts.into_iter().map(|(agent, actions)| AgentCount { agent, actions }).collect();
        let heartbeat = Heartbeat { machine: machine::NAME.clone(), version: env!("CARGO_PKG_VERSION").into(), agents };
        self.api.tell(&["v1", "heartbeats"], &heartbeat)?;
        reported.last_heartbeat = Some(now);
        self.save(&reported).map(|()| HOUR)
    }

    /// Guards store the definitions that they meet. This registers those of each server for which they have changed.
    pub(crate) fn register_tools(&self) -> Result<()> {
        let _held = self.turn_to_report()?;
        let mut reported = self.reported();
        for pins in pins::all(&self.home) {
            let mut tools: Vec<Value> = pins.definitions().cloned().collect();
            tools.iter_mut().for_each(redact_texts);
            let digest = digest::of_json(tools.clone().into());
            if reported.tools.get(&pins.id) == Some(&digest) {
                continue;
            }
            for some in tools.chunks(MOST_TOOLS) {
                match self.api.tell(&["v1", "tools"], &RegisterTools { app: pins.server.clone(), tools: some.to_vec() })
                {
                    // It would be refused again.
                    Ok(()) | Err(Error::Refused { status: 400 | 413 | 422, .. }) => {}
                    Err(error) => return Err(error),
                }
            }
            reported.tools.insert(pins.id, digest);
            self.save(&reported)?;
        }
        Ok(())
    }

    fn reported_path(&self) -> PathBuf {
        self.dir.join("reported.json")
    }

    /// Without the file, things are only told again.
    fn reported(&self) -> Reported {
        files::load_json(&self.reported_path(), FORMAT).ok().flatten().unwrap_or_default()
    }

    fn save(&self, reported: &Reported) -> Result<()> {
        self.keep(|| files::save_json(&self.reported_path(), FORMAT, reported))
    }
}

/// Texts only: in a schema, what stands under `password` describes a field, and is no secret.
fn redact_texts(value: &mut Value) {
    match value {
        Value::String(_) => redact::json(value),
        Value::Array(items) => items.iter_mut().for_each(redact_texts),
        Value::Object(fields) => fields.values_mut().for_each(redact_texts),
        _ => {}
    }
}
