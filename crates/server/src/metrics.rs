//! Health, and figures for Prometheus. No figure names a workspace, a person or a rule.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use handrail_engine::Verdict;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Output, Text, Visit};
use crate::people::secret;

const BOUNDS: [f64; 7] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 30.0];

type Labelled<M> = Family<Vec<(&'static str, String)>, M>;

pub struct Metrics {
    registry: Registry,
    checks: Labelled<Counter>,
    requests: Labelled<Counter>,
    seconds: Labelled<Histogram>,
    pub streams: Gauge,
    pub waits: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let (checks, requests) = (Labelled::<Counter>::default(), Labelled::default());
        let seconds = Labelled::new_with_constructor(|| Histogram::new(BOUNDS));
        let (streams, waits, mut registry) = (Gauge::default(), Gauge::default(), Registry::with_prefix("handrail"));
        registry.register("build", "The server's version", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
        registry.register("checks", "Checks that this replica made", checks.clone());
        registry.register("event_streams", "Open event streams", streams.clone());
        registry.register("waiting_asks", "Requests that wait for an ask's answer", waits.clone());
        registry.register("requests", "Requests that were answered", requests.clone());
        registry.register("request_seconds", "Time until the reply starts", seconds.clone());
        // Each series starts at zero, so that its first check shows as a rise.
        for verdict in [Verdict::Allow, Verdict::Nudge, Verdict::Ask, Verdict::Stop] {
            checks.get_or_create_owned(&vec![("verdict", verdict.name().into())]);
        }
        Self { registry, checks, requests, seconds, streams, waits }
    }
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: StatusCode, took: Duration) {
        self.requests.get_or_create(&vec![("route", route.into()), ("status", status.as_str().into())]).inc();
        self.seconds.get_or_create(&vec![("route", route.into())]).observe(took.as_secs_f64());
    }

    pub fn count_check(&self, verdict: Verdict) {
        self.checks.get_or_create(&vec![("verdict", verdict.name().into())]).inc();
    }
}

/// Counts in a gauge while it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

pub struct OpenMetrics(String);

impl IntoResponse for OpenMetrics {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], self.0).into_response()
    }
}

impl Output for OpenMetrics {
    fn describe(_: &mut schemars::SchemaGenerator) -> serde_json::Value {
        serde_json::json!({"200": {"description": "Success", "content": {"application/openmetrics-text": {"schema": {"type": "string"}}}}})
    }
}

pub async fn alive(_: Visit, (): ()) -> Result<Text> {
    Ok(Text("ok\n".into()))
}

pub async fn ready(visit: Visit, (): ()) -> Result<Text> {
    visit.app.db.run("SELECT version FROM migrations LIMIT 1", params![]).await?;
    Ok(Text("ok\n".into()))
}

pub async fn report(visit: Visit, (): ()) -> Result<OpenMetrics> {
    if let Some(token) = crate::variable("HANDRAIL_METRICS_TOKEN")
        && !secret::bearer(&visit.headers).is_some_and(|given| secret::is_same(given, &token))
    {
        return Err(Error::unauthorized("Send the metrics token as `Authorization: Bearer TOKEN`."));
    }
    let mut text = String::new();
    encode(&mut text, &visit.app.metrics.registry).map_err(Error::internal)?;
    Ok(OpenMetrics(text))
}
