//! What became of payments, kept on this machine alone, and only once a person has switched it on.

mod log;
mod shape;
mod summary;

use std::collections::HashMap;
use std::time::Duration;

use handrail_base::text;
use handrail_engine::Verdict;
use handrail_home::{Home, Timestamp};
use handrail_journal as journal;
use handrail_journal::Journal;
use log::Log;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use summary::{SellerSummary, TelemetryStatus, status, summary};

use crate::Amount;
use crate::routes::catalogue::Stored;
use crate::routes::{Catalogue, Result, Seller, catalogue};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A payment that a guard saw.
    Guard,
    /// A receipt that a person gave at a terminal.
    Receipt,
    /// A receipt from a script or an agent, which could have made it up. It is never scored.
    UnconfirmedReceipt,
    /// A route that was asked for. It is never scored.
    Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Failed,
    /// Sent, with no word of how it ended.
    Pending,
    NotSent,
}

/// What a caller knows of one payment, once it has ended.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub source: Source,
    pub outcome: Outcome,
    pub seller: Seller<'a>,
    pub decision: Option<Verdict>,
    pub amount: Option<Amount>,
    pub quoted: Option<Amount>,
    pub latency: Option<Duration>,
    /// The MCP result. All that is kept is whether it has the promised fields.
    pub reply: Option<&'a Value>,
}

impl Report<'_> {
    pub fn new(source: Source, outcome: Outcome) -> Self {
        let seller = Seller::default();
        Self { source, outcome, seller, decision: None, amount: None, quoted: None, latency: None, reply: None }
    }
}

/// It has no field that could store a path, a query or contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub time: Timestamp,
    pub source: Source,
    pub host: Option<String>,
    pub payee: Option<String>,
    /// The id of the entry that it belonged to then.
    pub service: Option<String>,
    pub decision: Option<Verdict>,
    pub amount: Option<Amount>,
    pub quoted: Option<Amount>,
    pub latency_ms: Option<u64>,
    pub outcome: Outcome,
    pub schema_match: Option<bool>,
}

impl Event {
    pub fn is_scored(&self) -> bool {
        self.service.is_some()
            && matches!(self.source, Source::Guard | Source::Receipt)
            && matches!(self.outcome, Outcome::Succeeded | Outcome::Failed)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Switch {
    enabled: bool,
}

impl Stored for Switch {
    const FILE: &str = "telemetry.json";
}

pub fn is_enabled(home: &Home) -> Result<bool> {
    Ok(Switch::load(home)?.enabled)
}

/// What was recorded stays, and goes on counting.
pub fn set_enabled(home: &Home, enabled: bool, by: &str) -> Result<()> {
    let _lock = catalogue::lock(home)?;
    if is_enabled(home)? == enabled {
        return Ok(());
    }
    note(home, by, format!("switched telemetry {}", if enabled { "on" } else { "off" }))?;
    Switch { enabled }.save(home)
}

/// Every service is untried again.
pub fn forget(home: &Home, by: &str) -> Result<()> {
    let _lock = catalogue::lock(home)?;
    note(home, by, "deleted the telemetry".into())?;
    Log::ALL.iter().try_for_each(|log| log.delete(home))
}

/// Journals a change that can move scores.
pub(crate) fn note(home: &Home, by: &str, change: String) -> Result<()> {
    Journal::new(home).append(&journal::Event::Standing { by: by.to_owned(), change })?;
    Ok(())
}

/// Does nothing while telemetry is off.
pub fn record(home: &Home, report: &Report) -> Result<()> {
    if !is_enabled(home)? {
        return Ok(());
    }
    let catalogue = Catalogue::load(home)?;
    let entry = catalogue.entry_of(report.seller);
    // Whoever names the host may have put more after it.
    let bare = |name: String| text::one_line(name.split(['/', '\\', '?', '#']).next().unwrap_or_default(), 253);
    // The largest amount stands for any that is too large to store, and could not be read back.
    let storable = |amount: &Amount| *amount < Amount::MAX;
    let event = Event {
        time: Timestamp::now(),
        source: report.source,
        host: report.seller.host().map(bare),
        payee: report.seller.payee.and_then(crate::routes::service::payee),
        service: entry.map(|entry| entry.id.clone()),
        decision: report.decision,
        amount: report.amount.filter(storable),
        quoted: report.quoted.into_iter().chain(entry.and_then(|entry| entry.quote())).min().filter(storable),
        latency_ms: report.latency.map(|latency| latency.as_millis().try_into().unwrap_or(u64::MAX)),
        outcome: report.outcome,
        schema_match: entry.zip(report.reply).and_then(|(entry, reply)| shape::has_fields(reply, &entry.returns)),
    };
    let _lock = catalogue::lock(home)?;
    if event.is_scored() { Log::SCORED } else { Log::OTHER }.append(home, event)
}

/// Oldest first.
pub fn events(home: &Home) -> Result<Vec<Event>> {
    let now = Timestamp::now();
    let mut events = Log::SCORED.read(home, now)?;
    events.extend(Log::OTHER.read(home, now)?);
    events.sort_by_key(|event| event.time);
    Ok(events)
}

/// The events that count in scores, oldest first, by the id of their entry.
pub(crate) struct Calls {
    by_service: HashMap<String, Vec<Event>>,
    pub now: Timestamp,
}

impl Calls {
    pub fn load(home: &Home, now: Timestamp) -> Result<Self> {
        let mut by_service = HashMap::<_, Vec<_>>::new();
        for event in Log::SCORED.read(home, now)? {
            by_service.entry(event.service.clone().unwrap_or_default()).or_default().push(event);
        }
        Ok(Self { by_service, now })
    }

    pub fn is_empty(&self) -> bool {
        self.by_service.is_empty()
    }

    pub fn of(&self, service: &str) -> &[Event] {
        self.by_service.get(service).map_or(&[], Vec::as_slice)
    }
}
