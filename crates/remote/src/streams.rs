//! The server's event streams: the one that answers a request, and the one that stays open beside them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use handrail_mcp_wire::{Key, MAX_MESSAGE_BYTES};
use handrail_net::sse::{Event, Reader};
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use reqwest::{Method, Response};
use tokio::sync::oneshot;

use crate::bridge::Bridge;
use crate::failure::Failure;
use crate::http::{Request, is_event_stream};

const MOST_TRIES_TO_RESUME: u32 = 3;
pub const USUAL_PAUSE: Duration = Duration::from_millis(250);
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
pub const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Stream {
    response: Response,
    reader: Reader,
    ready: VecDeque<Event>,
}

/// Why a stream gives no more.
pub enum End {
    Closed(Failure),
    /// To resume would only bring the same event again.
    TooLong,
}

impl From<End> for Failure {
    fn from(end: End) -> Self {
        if let End::Closed(failure) = end { failure } else { Self::too_long() }
    }
}

impl Stream {
    pub fn new(response: Response) -> Self {
        Self { response, reader: Reader::new(MAX_MESSAGE_BYTES), ready: VecDeque::new() }
    }

    pub async fn next(&mut self, bridge: &Bridge) -> Result<Event, End> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(event);
            }
            let chunk = self.response.chunk().await.map_err(|error| End::Closed(bridge.http.broken(&error)))?;
            let chunk =
                chunk.ok_or_else(|| End::Closed(Failure::Lost("closed the stream before it answered".into())))?;
            self.ready = self.reader.read(&chunk).map_err(|_| End::TooLong)?.into();
        }
    }

    /// Hands on each message until the stream ends.
    pub async fn relay(&mut self, bridge: &Bridge) -> End {
        loop {
            match self.next(bridge).await {
                Ok(event) if matches!(event.name.as_str(), "" | "message") => bridge.receive(event.data),
                Ok(_) => {}
                Err(end) => return end,
            }
        }
    }

    /// Connects again, for what came after the last event.
    async fn resume(&mut self, bridge: &Bridge, session: &HeaderMap, failures: u32) -> Result<(), Failure> {
        let pause = self.reader.retry.unwrap_or(USUAL_PAUSE).max(SHORTEST_PAUSE);
        tokio::time::sleep(pause.max(pause.saturating_mul(1 << failures.min(8)).min(LONGEST_PAUSE))).await;
        let mut headers = session.clone();
        if let Some(id) = self.reader.last_id.as_ref().and_then(|id| HeaderValue::try_from(id).ok()) {
            headers.insert("last-event-id", id);
        }
        let mut next = bridge.open_stream(headers).await?;
        (next.reader.last_id, next.reader.retry) = (self.reader.last_id.take(), self.reader.retry);
        *self = next;
        Ok(())
    }
}

impl Bridge {
    pub async fn open_stream(&self, mut headers: HeaderMap) -> Result<Stream, Failure> {
        headers.insert(ACCEPT, HeaderValue::from_static("text/event-stream"));
        let request = Request { method: Method::GET, url: &self.http.target.url, headers, body: None };
        let response = self.http.send(request).await?;
        if !is_event_stream(&response) {
            let body = "it sent no event stream".into();
            return Err(Failure::Status { status: reqwest::StatusCode::NOT_ACCEPTABLE, body });
        }
        Ok(Stream::new(response))
    }

    /// Reads the stream that answers `request`, and resumes it where there is a `session` to do that in.
    pub async fn follow_answer(&self, mut stream: Stream, request: &Key, session: Option<&HeaderMap>) -> Failure {
        loop {
            let End::Closed(ending) = stream.relay(self).await else { return Failure::too_long() };
            let Some(session) = session.filter(|_| stream.reader.last_id.is_some() && self.awaits(request)) else {
                return ending;
            };
            let mut failures = 0;
            while let Err(failure) = stream.resume(self, session, failures).await {
                failures += 1;
                if failures == MOST_TRIES_TO_RESUME || is_final(&failure) {
                    return Failure::Lost(format!("{}, and then {}", ending.clause(), failure.clause()));
                }
            }
        }
    }

    /// Keeps the stream for the server's own requests and notices open. `opened` is dropped after the first try.
    pub async fn listen(self: Arc<Self>, session: HeaderMap, opened: oneshot::Sender<()>) {
        let mut first = self.open_stream(session.clone()).await;
        drop(opened);
        let mut stream = loop {
            match first {
                Ok(stream) => break stream,
                Err(failure) if is_final(&failure) => return,
                Err(_) => tokio::time::sleep(LONGEST_PAUSE).await,
            }
            first = self.open_stream(session.clone()).await;
        };
        let mut failures = 0_u32;
        loop {
            let started = std::time::Instant::now();
            if let End::TooLong = stream.relay(&self).await {
                self.log(&Failure::too_long());
                stream.reader.last_id = None;
            }
            // A server that closes each stream at once is not to be called without end.
            failures = if started.elapsed() < Duration::from_secs(1) { failures + 1 } else { 0 };
            while let Err(failure) = stream.resume(&self, &session, failures.saturating_sub(1)).await {
                if is_final(&failure) {
                    return;
                }
                failures += 1;
            }
        }
    }
}

/// The server offers no such stream, or no longer knows the session.
pub fn is_final(failure: &Failure) -> bool {
    matches!(failure, Failure::Status { status, .. } if status.is_client_error() && !matches!(status.as_u16(), 408 | 409 | 429))
}
