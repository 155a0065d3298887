//! What a machine tells its team: its decisions, a heartbeat, and the tools that it has met.
//!
//! A record is marked as sent only after the server has it, and the server keeps each once. What a record may
//! contain is decided in [`crate::disclosure`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use handrail_base::{Ignore, digest, redact};
use handrail_home::{Home, Timestamp, files, pins};
use handrail_journal::{Cursor, Event, Record};
use handrail_team_wire::{AgentCount, Heartbeat, RegisterTools, Upload, Uploaded};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::account::hold;
use crate::disclosure::Disclosure;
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
    /// These two are from the server's last reply to an upload.
    #[serde(default)]
    uploads: u64,
    #[serde(default)]
    restored: Option<Timestamp>,
    /// The server has been restored, and what it had been sent is not queued again yet.
    #[serde(default)]
    must_resend: bool,
}

impl Reported {
    fn path(dir: &Path) -> PathBuf {
        dir.join("reported.json")
    }

    /// Without the file, things are only told again.
    fn load(dir: &Path) -> Self {
        files::load_json(&Self::path(dir), FORMAT).ok().flatten().unwrap_or_default()
    }
}

/// For another key of the same member, which has its own count of uploads.
pub(crate) fn change_key(dir: &Path, must_resend: bool) -> Result<()> {
    let before = Reported::load(dir);
    let reported = Reported { uploads: 0, must_resend: must_resend || before.must_resend, ..before };
    Ok(files::save_json(&Reported::path(dir), FORMAT, &reported)?)
}

/// Lines of the journal.
#[derive(Default)]
pub(crate) struct Batch {
    pub lines: Vec<Vec<u8>>,
    bytes: usize,
}

impl Batch {
    /// False if there is no room.
    pub fn take(&mut self, line: &[u8]) -> bool {
        let has_room = self.lines.len() < MOST_RECORDS && (self.bytes == 0 || self.bytes + line.len() <= MOST_BYTES);
        if has_room {
            self.bytes += line.len();
            self.lines.push(line.to_owned());
        }
        has_room
    }
}

/// The check that a line of the journal is, or is about.
pub(crate) fn check_of(line: &[u8]) -> Option<String> {
    serde_json::from_slice::<Record>(line).ok()?.event.check_id().map(str::to_owned)
}

/// How many records of the journal wait for their turn.
pub(crate) fn queued(home: &Home, dir: &Path) -> usize {
    let mut count = 0;
    if let Ok(Some(mut cursor)) = Cursor::load(dir) {
        cursor
            .advance(home, |line| {
                count += usize::from(check_of(line).is_some());
                true
            })
            .ignore("the count is only shown");
    }
    count
}

impl Connection {
    /// Sends all that has been journaled since it last did, and what a restored server lacks.
    pub fn send_journal(&self) -> Result<()> {
        let _held = self.turn_to_report()?;
        let mut disclosure = Disclosure::new(&self.home, &self.dir);
        loop {
            self.requeue_if_restored(|| self.cursor().and_then(|it| self.keep(|| it.rewound().save(&self.dir))))?;
            let (mut cursor, mut batch) = (self.cursor()?, Batch::default());
            let before = cursor.clone();
            cursor.advance(&self.home, |line| batch.take(line))?;
            if cursor == before {
                return Ok(());
            }
            // After another sign-in, these records are for another team.
            self.keep(|| Ok(()))?;
            self.send_batch(&batch, &mut disclosure)?;
            self.keep(|| cursor.save(&self.dir))?;
        }
    }

    /// Learns whether the server still has what it was sent, even if there is nothing new to send.
    pub(crate) fn compare_uploads(&self) -> Result<()> {
        let _held = self.turn_to_report()?;
        self.upload(&[]).map(drop)
    }

    /// The caller has the lock of `turn_to_report`.
    pub(crate) fn requeue_if_restored(&self, requeue: impl FnOnce() -> Result<()>) -> Result<()> {
        let reported = self.reported();
        if !reported.must_resend {
            return Ok(());
        }
        requeue()?;
        // `rules push` goes by the numbers of versions, which the server will now give out again.
        std::fs::remove_file(self.dir.join("seen.json")).ignore("it is there only after a push or a pull");
        self.save(&Reported { must_resend: false, last_heartbeat: None, tools: BTreeMap::new(), ..reported })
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

    pub(crate) fn send_batch(&self, batch: &Batch, disclosure: &mut Disclosure) -> Result<()> {
        let mut records = Vec::new();
        for line in &batch.lines {
            records.extend(disclosure.records_for(line)?);
        }
        if records.chunks(MOST_RECORDS).map(|some| self.upload(some)).sum::<Result<u32>>()? == 0 {
            return Ok(());
        }
        let mut reported = self.reported();
        // From the lines, since a check is sent a second time when it is reported.
        for line in &batch.lines {
            if let Ok(Record { event: Event::Check { agent, .. }, .. }) = serde_json::from_slice(line) {
                *reported.actions.entry(agent).or_default() += 1;
            }
        }
        self.save(&reported)
    }

    /// Gives the number that were new to the server.
    fn upload(&self, records: &[Value]) -> Result<u32> {
        let before = self.reported();
        let (uploads, restored) = (before.uploads, before.restored);
        let upload = Upload { machine: machine::NAME.clone(), records: records.to_vec(), uploads, restored };
        let Uploaded { new, uploads, restored, .. } = match self.api.post(&["v1", "checks"], &upload) {
            // One record that is too large must not delay all later ones for ever.
            Err(error) if error.has_status(413) && records.len() <= 1 => return Ok(0),
            Err(error) if error.has_status(413) => {
                return records.chunks(records.len().div_ceil(2)).map(|half| self.upload(half)).sum();
            }
            sent => sent?,
        };
        if (uploads, restored) != (before.uploads, before.restored) {
            let must_resend = before.must_resend || restored != before.restored;
            self.save(&Reported { uploads, restored, must_resend, ..before })?;
        }
        Ok(new)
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
        let (mut reported, disclosure) = (self.reported(), Disclosure::new(&self.home, &self.dir));
        for pins in pins::all(&self.home) {
            let mut tools: Vec<Value> = pins.definitions().map(|it| disclosure.of_tool(&pins.server, it)).collect();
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

    fn reported(&self) -> Reported {
        Reported::load(&self.dir)
    }

    fn save(&self, reported: &Reported) -> Result<()> {
        self.keep(|| files::save_json(&Reported::path(&self.dir), FORMAT, reported))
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
