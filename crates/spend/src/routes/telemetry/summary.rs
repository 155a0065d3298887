//! Telemetry in a few figures.

use std::collections::BTreeMap;
use std::path::PathBuf;

use handrail_engine::Verdict;
use handrail_home::Home;
use serde::Serialize;

use super::log::{KEPT_FOR, Log, MOST_BYTES};
use super::{Event, Outcome, Source, events, is_enabled};
use crate::Amount;
use crate::routes::{Result, catalogue};

#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct TelemetryStatus {
    pub enabled: bool,
    pub events: usize,
    /// Those that count in scores.
    pub scored: usize,
    pub folder: PathBuf,
    pub keep_days: i64,
    pub most_bytes: u64,
}

pub fn status(home: &Home) -> Result<TelemetryStatus> {
    let events = events(home)?;
    Ok(TelemetryStatus {
        enabled: is_enabled(home)?,
        events: events.len(),
        scored: events.iter().filter(|event| event.is_scored()).count(),
        folder: catalogue::dir(home),
        keep_days: KEPT_FOR.as_hours() / 24,
        most_bytes: MOST_BYTES * Log::ALL.len() as u64,
    })
}

#[derive(Serialize)]
pub struct SellerSummary {
    pub host: Option<String>,
    pub payee: Option<String>,
    pub events: usize,
    pub routed: usize,
    pub asked: usize,
    pub stopped: usize,
    pub succeeded: usize,
    pub failed: usize,
    /// For the calls that succeeded.
    pub paid: Amount,
    pub median_latency_ms: Option<u64>,
}

/// One for each host and payee, the busiest first.
pub fn summary(home: &Home) -> Result<Vec<SellerSummary>> {
    let mut by_seller = BTreeMap::<_, Vec<_>>::new();
    for event in events(home)? {
        by_seller.entry((event.host.clone(), event.payee.clone())).or_default().push(event);
    }
    let mut sellers: Vec<_> =
        by_seller.into_iter().map(|((host, payee), events)| sum_up(host, payee, &events)).collect();
    sellers.sort_by_key(|seller| std::cmp::Reverse(seller.events));
    Ok(sellers)
}

fn sum_up(host: Option<String>, payee: Option<String>, events: &[Event]) -> SellerSummary {
    let payments = || events.iter().filter(|event| event.source != Source::Route);
    let ended = |outcome| payments().filter(move |event| event.outcome == outcome);
    let decided = |verdict| payments().filter(|event| event.decision == Some(verdict)).count();
    let mut latencies: Vec<_> = events.iter().filter_map(|event| event.latency_ms).collect();
    latencies.sort_unstable();
    SellerSummary {
        host,
        payee,
        events: events.len(),
        routed: events.len() - payments().count(),
        asked: decided(Verdict::Ask),
        stopped: decided(Verdict::Stop),
        succeeded: ended(Outcome::Succeeded).count(),
        failed: ended(Outcome::Failed).count(),
        paid: ended(Outcome::Succeeded).filter_map(|event| event.amount).sum(),
        median_latency_ms: latencies.get(latencies.len() / 2).copied(),
    }
}
