//! The route score: seven terms that add up to 100.

use handrail_home::config::spend::ScoreLines;
use handrail_home::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::Amount;
use crate::routes::service::{Service, ServiceOrigin};
use crate::routes::telemetry::{Calls, Event, Outcome};

/// Only the latest calls count, so that a long good past cannot hide a bad present.
const LATEST_CALLS: usize = 50;
/// Each rate starts as if from this many middling calls, so that one call proves little.
const ASSUMED_CALLS: f64 = 4.0;
const ASSUMED_SUCCESS: f64 = 0.7;
const ASSUMED_QUALITY: f64 = 0.6;
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A call that settles takes a second or two.
const QUICK_MS: f64 = 2_000.0;
const SLOW_MS: f64 = 15_000.0;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RouteScore {
    /// The sum of the terms' points.
    pub total: u8,
    pub tier: ScoreTier,
    /// How many calls it rests on.
    pub samples: usize,
    pub terms: Vec<ScoreTerm>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ScoreTerm {
    pub name: &'static str,
    pub points: u8,
    pub out_of: u8,
    pub why: String,
}

/// Where a score lies among the lines of `[spend]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ScoreTier {
    Automatic,
    Trial,
    /// Never called, so it is paid as a service that is not listed.
    Untried,
    Ask,
    Stop,
}

impl ScoreTier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "automatic",
            Self::Trial => "trial",
            Self::Untried => "untried",
            Self::Ask => "ask",
            Self::Stop => "stop",
        }
    }
}

/// One service and its calls, newest first.
pub struct Record<'a> {
    service: &'a Service,
    calls: Vec<&'a Event>,
    now: Timestamp,
}

impl<'a> Record<'a> {
    pub fn of(service: &'a Service, calls: &'a Calls) -> Self {
        // A probe may have found a new payee since, who has earned nothing yet.
        let is_same_payee = |call: &&Event| call.payee.is_none() || call.payee.as_deref() == service.payee();
        let own = calls.of(&service.id).iter().rev().filter(is_same_payee).take(LATEST_CALLS);
        Self { service, calls: own.collect(), now: calls.now }
    }

    pub fn earned(&self) -> Option<u8> {
        (!self.calls.is_empty()).then(|| total(&self.terms()))
    }

    /// A low listed price wins no route once the service has charged more.
    pub fn price(&self) -> Option<Amount> {
        self.service.quote().max(self.calls.iter().find_map(|call| call.amount))
    }

    pub fn score(&self, lines: ScoreLines) -> RouteScore {
        let terms = self.terms();
        let total = total(&terms);
        let tier = match total {
            _ if self.calls.is_empty() => ScoreTier::Untried,
            _ if total < lines.stop_below => ScoreTier::Stop,
            _ if total >= lines.allow_from => ScoreTier::Automatic,
            _ if total < lines.ask_below => ScoreTier::Ask,
            _ => ScoreTier::Trial,
        };
        RouteScore { total, tier, samples: self.calls.len(), terms }
    }

    fn terms(&self) -> Vec<ScoreTerm> {
        let origin = match self.service.origin {
            ServiceOrigin::BuiltIn => 10,
            ServiceOrigin::Imported => 8,
            ServiceOrigin::Discovered => 4,
        };
        let is_recent = |call: &&&Event| has_failed(call) && self.now.duration_since(call.time) <= RECENT;
        let failures = self.calls.iter().filter(is_recent).count();
        let successes = self.calls.iter().filter(|call| !has_failed(call)).count();
        let term = |name, points: usize, out_of: u8, why| ScoreTerm {
            name,
            points: points.min(out_of.into()) as u8,
            out_of,
            why,
        };
        let samples = match self.service.payee() {
            None if self.calls.is_empty() => "never called; a probe finds its payee".to_owned(),
            _ if self.calls.is_empty() => "never called".to_owned(),
            _ => format!("{successes} that succeeded, of the 10 wanted"),
        };
        let within_quote = |call: &Event| Some(f64::from(call.amount? <= call.quoted?));
        let speed = |call: &Event| Some(((SLOW_MS - call.latency_ms? as f64) / (SLOW_MS - QUICK_MS)).clamp(0.0, 1.0));
        vec![
            term("origin", origin, 10, self.service.origin.name().to_owned()),
            self.rate("success rate", 35, ASSUMED_SUCCESS, "succeeded", |_| Some(1.0)),
            self.rate("schema match", 10, ASSUMED_QUALITY, "gave the promised fields", |call| {
                call.schema_match.map(f64::from)
            }),
            self.rate("latency", 10, ASSUMED_QUALITY, "delivered within 2 s", speed),
            self.rate("price against quote", 10, ASSUMED_QUALITY, "delivered at the quoted price", within_quote),
            term(
                "recent failures",
                15_usize.saturating_sub(5 * failures),
                15,
                format!("{failures} in the last 7 days"),
            ),
            term("sample count", successes, 10, samples),
        ]
    }

    /// `credit` is from 0 to 1, or `None` where a call does not tell. A failed call delivered nothing, and earns none.
    fn rate(
        &self,
        name: &'static str,
        out_of: u8,
        assumed: f64,
        did: &str,
        credit: impl Fn(&Event) -> Option<f64>,
    ) -> ScoreTerm {
        let credits: Vec<_> =
            self.calls.iter().filter_map(|call| if has_failed(call) { Some(0.0) } else { credit(call) }).collect();
        let share = (credits.iter().sum::<f64>() + assumed * ASSUMED_CALLS) / (credits.len() as f64 + ASSUMED_CALLS);
        let why = match credits.len() {
            0 => "not measured".to_owned(),
            all => format!("{} of {all} {did}", credits.iter().filter(|credit| **credit >= 1.0).count()),
        };
        ScoreTerm { name, points: (share * f64::from(out_of)).round() as u8, out_of, why }
    }
}

fn has_failed(call: &Event) -> bool {
    call.outcome == Outcome::Failed
}

fn total(terms: &[ScoreTerm]) -> u8 {
    terms.iter().map(|term| term.points).sum()
}
