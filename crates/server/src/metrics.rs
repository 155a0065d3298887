//! Health, and figures for Prometheus. No figure names a workspace, a person or a rule.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use handrail_engine::Verdict;

use crate::app::locked;
use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Text, Visit};
use crate::people::secret;

const BOUNDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 30.0, f64::INFINITY];

#[derive(Default)]
pub struct Metrics {
    routes: Mutex<BTreeMap<String, Requests>>,
    checks: Mutex<BTreeMap<Verdict, u64>>,
    pub streams: AtomicU64,
    pub waits: AtomicU64,
}

#[derive(Default)]
struct Requests {
    by_status: BTreeMap<u16, u64>,
    within: [u64; BOUNDS.len()],
    seconds: f64,
}

/// Counts in a gauge while it lives.
pub struct Counted {
    app: crate::app::App,
    gauge: fn(&Metrics) -> &AtomicU64,
}

impl Counted {
    pub fn new(app: &crate::app::App, gauge: fn(&Metrics) -> &AtomicU64) -> Self {
        gauge(&app.metrics).fetch_add(1, Ordering::Relaxed);
        Self { app: app.clone(), gauge }
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        (self.gauge)(&self.app.metrics).fetch_sub(1, Ordering::Relaxed);
    }
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: StatusCode, took: Duration) {
        let (mut routes, seconds) = (locked(&self.routes), took.as_secs_f64());
        let requests = routes.entry(route.to_owned()).or_default();
        *requests.by_status.entry(status.as_u16()).or_default() += 1;
        requests.within.iter_mut().zip(BOUNDS).for_each(|(count, bound)| *count += u64::from(seconds <= bound));
        requests.seconds += seconds;
    }

    pub fn count_check(&self, verdict: Verdict) {
        *locked(&self.checks).entry(verdict).or_default() += 1;
    }

    fn write(&self, out: &mut String) -> std::fmt::Result {
        let head = |out: &mut String, name: &str, kind: &str, help: &str| {
            writeln!(out, "# HELP handrail_{name} {help}\n# TYPE handrail_{name} {kind}")
        };
        head(out, "build_info", "gauge", "The server's version.")?;
        writeln!(out, "handrail_build_info{{version=\"{}\"}} 1", env!("CARGO_PKG_VERSION"))?;
        head(out, "checks_total", "counter", "Checks that this replica made.")?;
        for verdict in [Verdict::Allow, Verdict::Nudge, Verdict::Ask, Verdict::Stop] {
            let count = locked(&self.checks).get(&verdict).copied().unwrap_or(0);
            writeln!(out, "handrail_checks_total{{verdict=\"{}\"}} {count}", verdict.name())?;
        }
        head(out, "event_streams", "gauge", "Open event streams.")?;
        writeln!(out, "handrail_event_streams {}", self.streams.load(Ordering::Relaxed))?;
        head(out, "waiting_asks", "gauge", "Requests that wait for an ask's answer.")?;
        writeln!(out, "handrail_waiting_asks {}", self.waits.load(Ordering::Relaxed))?;

        let routes = locked(&self.routes);
        head(out, "requests_total", "counter", "Requests that were answered.")?;
        for (route, requests) in routes.iter() {
            for (status, count) in &requests.by_status {
                writeln!(out, "handrail_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}")?;
            }
        }
        head(out, "request_seconds", "histogram", "Time until the reply starts.")?;
        for (route, Requests { by_status, within, seconds }) in routes.iter() {
            for (bound, count) in BOUNDS.iter().zip(within) {
                let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".to_owned() };
                writeln!(out, "handrail_request_seconds_bucket{{route=\"{route}\",le=\"{bound}\"}} {count}")?;
            }
            writeln!(out, "handrail_request_seconds_sum{{route=\"{route}\"}} {seconds}")?;
            writeln!(out, "handrail_request_seconds_count{{route=\"{route}\"}} {}", by_status.values().sum::<u64>())?;
        }
        Ok(())
    }
}

pub async fn alive(_: Visit, (): ()) -> Result<Text> {
    Ok(Text("ok\n".into()))
}

pub async fn ready(visit: Visit, (): ()) -> Result<Text> {
    visit.app.db.run("SELECT version FROM migrations LIMIT 1", params![]).await?;
    Ok(Text("ok\n".into()))
}

pub async fn report(visit: Visit, (): ()) -> Result<Text> {
    if let Some(token) = crate::variable("HANDRAIL_METRICS_TOKEN")
        && !secret::bearer(&visit.headers).is_some_and(|given| secret::is_same(given, &token))
    {
        return Err(Error::unauthorized("Send the metrics token as `Authorization: Bearer TOKEN`."));
    }
    let mut text = String::new();
    visit.app.metrics.write(&mut text).map_err(Error::internal)?;
    Ok(Text(text))
}
