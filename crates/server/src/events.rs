//! `GET /v1/events`

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use handrail_team_wire::Topic;
use schemars::SchemaGenerator;
use serde_json::{Value, json};
use tokio::time::{Instant, Interval, MissedTickBehavior};

use crate::db::{Changes, TOPICS, word};
use crate::error::Result;
use crate::http::{Authorized, Output};
use crate::metrics::Counted;

const BETWEEN_COMMENTS: Duration = Duration::from_secs(15);

pub struct Events(Body);

impl IntoResponse for Events {
    fn into_response(self) -> Response {
        // The second keeps nginx from holding events back.
        ([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], self.0).into_response()
    }
}

impl Output for Events {
    fn describe(schemas: &mut SchemaGenerator) -> Value {
        let schema = json!({"type": "object", "properties": {"event": schemas.subschema_for::<Topic>()}});
        json!({"200": {"description": "Server-sent events", "content": {"text/event-stream": {"schema": schema}}}})
    }
}

struct Listener {
    call: Authorized,
    changes: Changes,
    comments: Interval,
    _counted: Counted,
}

pub async fn stream(call: Authorized, (): ()) -> Result<Events> {
    let changes = call.app.db.bus.watch(call.workspace());
    // The key may have been revoked just before the watch began.
    call.caller.again(&call.app).await?;
    let mut comments = tokio::time::interval_at(Instant::now() + BETWEEN_COMMENTS, BETWEEN_COMMENTS);
    comments.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let listener = Listener { _counted: Counted::new(&call.app.metrics.streams), call, changes, comments };
    let all = stream::iter([written(&TOPICS)]).chain(stream::unfold(listener, Listener::next));
    Ok(Events(Body::from_stream(all.map(Ok::<_, Infallible>))))
}

impl Listener {
    async fn next(mut self) -> Option<(String, Self)> {
        let topics = tokio::select! {
            topics = self.changes.next() => topics,
            _ = self.comments.tick() => Vec::new(),
            () = self.call.app.stopped() => return None,
        };
        if topics.is_empty() || topics.contains(&Topic::People) {
            self.call.caller.again(&self.call.app).await.ok()?;
        }
        Some((if topics.is_empty() { ": still here\n\n".to_owned() } else { written(&topics) }, self))
    }
}

fn written(topics: &[Topic]) -> String {
    topics.iter().map(|topic| format!("event: {}\ndata: {{}}\n\n", word(topic))).collect()
}
