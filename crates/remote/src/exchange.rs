//! Sends one message, and gets its answer from whichever stream brings it.

use std::sync::Arc;
use std::time::Duration;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_mcp_wire::{Key, Object, Pages};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, Response};
use serde_json::value::RawValue;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::bridge::Bridge;
use crate::failure::Failure;
use crate::http::{Request, is_event_stream};
use crate::message::{Incoming, Outgoing, result_of};
use crate::session::Session;
use crate::streams::Stream;

/// For a message that gets no answer, and so that no client would ever cancel.
const TIME_TO_ACCEPT: Duration = Duration::from_secs(30);
/// A stream that is read to its end leaves its connection for the next request.
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Answer {
    /// Empty for a message that is no request.
    pub line: Vec<u8>,
    pub session_id: Option<HeaderValue>,
}

impl Bridge {
    pub async fn exchange(self: &Arc<Self>, message: &Outgoing, session: &Session) -> Result<Answer, Failure> {
        match self.exchange_once(message, session).await {
            Err(Failure::Lost(_)) if message.is_repeatable() && session.legacy.is_none() => {
                self.exchange_once(message, session).await
            }
            outcome => outcome,
        }
    }

    async fn exchange_once(self: &Arc<Self>, message: &Outgoing, session: &Session) -> Result<Answer, Failure> {
        let mut headers =
            if message.version.is_some() { lock(&self.marks).headers(message) } else { session.headers() };
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let url = session.legacy.as_ref().map_or(&self.http.target.url, |legacy| &legacy.endpoint);
        let sending = self.http.send(Request { method: Method::POST, url, headers, body: Some(&message.bytes) });
        let Some((key, id)) = message.key().zip(message.id.clone()) else {
            let accepted = timeout(TIME_TO_ACCEPT, sending).await;
            return accepted.unwrap_or(Err(Failure::Lost("does not respond".into()))).map(|_| Answer::default());
        };
        let mut answer = self.expect(key.clone());
        let response = sending.await?;
        let session_id = response.headers().get("mcp-session-id").cloned();
        let answered = |line: Option<Vec<u8>>, failure| line.map(|line| Answer { line, session_id }).ok_or(failure);
        let superseded = || Failure::Lost("was sent another request with the same id".into());
        if let Some(legacy) = &session.legacy {
            return tokio::select! {
                biased;
                line = &mut answer => answered(line.ok(), superseded()),
                failure = legacy.closed() => Err(failure),
            };
        }
        let mut resume_in = message.version.is_none().then(|| session.headers());
        if let Some((headers, id)) = resume_in.as_mut().zip(response.headers().get("mcp-session-id")) {
            headers.insert("mcp-session-id", id.clone());
        }
        let mut reading = Box::pin(Arc::clone(self).read_answer(response, key, id, resume_in));
        tokio::select! {
            biased;
            line = &mut answer => {
                tokio::spawn(timeout(TIME_TO_CLOSE, reading));
                answered(line.ok(), superseded())
            }
            failure = &mut reading => answered(answer.try_recv().ok(), failure),
        }
    }

    /// Gives what to say if the answer was not among what it read.
    async fn read_answer(
        self: Arc<Self>,
        response: Response,
        key: Key,
        id: String,
        session: Option<HeaderMap>,
    ) -> Failure {
        if is_event_stream(&response) {
            return self.follow_answer(Stream::new(response), &key, session.as_ref()).await;
        }
        let status = response.status();
        match self.http.body(response).await.map(Incoming::read) {
            Ok(Some(message)) if message.answers.as_ref() == Some(&key) => self.settle(&key, message.line),
            Ok(Some(message)) => message.as_error_for(&id).into_iter().for_each(|line| self.settle(&key, line)),
            Ok(None) => {}
            Err(failure) => return failure,
        }
        Failure::Lost(format!("answered HTTP {status}, but with no MCP answer. Check its address"))
    }

    fn expect(&self, request: Key) -> oneshot::Receiver<Vec<u8>> {
        let (sender, answer) = oneshot::channel();
        let mut awaited = lock(&self.awaited);
        awaited.retain(|_, waiter| !waiter.is_closed());
        awaited.insert(request, sender);
        answer
    }

    pub fn awaits(&self, request: &Key) -> bool {
        lock(&self.awaited).get(request).is_some_and(|waiter| !waiter.is_closed())
    }

    /// An answer that nobody waits for, as to a cancelled request, is dropped.
    fn settle(&self, request: &Key, line: Vec<u8>) {
        if let Some(waiter) = lock(&self.awaited).remove(request) {
            waiter.send(line).map_err(|_| "nobody waits").ignore("the request was cancelled");
        }
    }

    /// Takes the data of one event.
    pub fn receive(&self, data: Vec<u8>) {
        if data.trim_ascii_start().starts_with(b"[") {
            let batch: Vec<&RawValue> = serde_json::from_slice(&data).unwrap_or_default();
            let messages = batch.into_iter().filter(|message| message.get().starts_with('{'));
            return messages.for_each(|message| self.receive(message.get().into()));
        }
        match Incoming::read(data) {
            Some(Incoming { line, answers: Some(request), .. }) => self.settle(&request, line),
            Some(Incoming { line, is_acknowledgement: true, .. }) => {
                self.subscriptions.acknowledge(line).into_iter().for_each(|line| self.emit(line));
            }
            Some(Incoming { line, .. }) => self.emit(line),
            None => {}
        }
    }

    /// A request of the 2026 generation, which has no session.
    pub async fn exchange_stateless(self: &Arc<Self>, request: &Outgoing) -> Result<Vec<u8>, Failure> {
        let (session, sent) = (Session::default(), lock(&self.marks).headers(request));
        let mut outcome = self.exchange(request, &session).await;
        if request.method == "tools/call" && outcome.as_ref().is_err_and(Failure::is_header_mismatch) {
            self.list_tools_like(request).await?;
            if lock(&self.marks).headers(request) != sent {
                outcome = self.exchange(request, &session).await;
            }
        }
        let line = outcome?.line;
        Ok(if request.method == "tools/list" { self.learn_marks(line) } else { line })
    }

    async fn list_tools_like(self: &Arc<Self>, call: &Outgoing) -> Result<(), Failure> {
        let (mut pages, mut meta) = (Pages::default(), call.params.get::<Object>("_meta").unwrap_or_default());
        meta.retain(|key| key.starts_with("io.modelcontextprotocol/"));
        pages.params.set("_meta", &meta);
        loop {
            let page = self.exchange(&self.own_request("tools/list", &pages.params), &Session::default()).await;
            let page = self.learn_marks(page.map_err(|failure| Failure::NotRun(failure.clause()))?.line);
            if !pages.turn(result_of(&page).and_then(|page| page.get("nextCursor"))) {
                return Ok(());
            }
        }
    }

    fn learn_marks(&self, page: Vec<u8>) -> Vec<u8> {
        let dropped = |tool: &str| {
            self.log(&Failure::NotRun(format!("has an invalid `x-mcp-header` in the tool {tool}, which is left out")));
        };
        lock(&self.marks).learn(&page, dropped).unwrap_or(page)
    }
}
