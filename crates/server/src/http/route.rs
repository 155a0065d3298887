//! A route: who may call it, how much they may send, and its handler.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::{ConnectInfo, FromRequestParts, MatchedPath, RawPathParams, Request};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use axum::{Router, middleware};
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use schemars::SchemaGenerator;
use serde_json::Value;

use super::body::{Input, Output};
use crate::app::{App, LIGHT_BYTES};
use crate::error::{Error, Result};
use crate::people::{Access, Caller};

const SMALL_BODY: usize = 64 << 10;
const LARGE_BODY: usize = 8 << 20;
const TIME_FOR_BODY: Duration = Duration::from_secs(120);

/// A request from anyone.
pub struct Visit {
    pub app: App,
    pub headers: HeaderMap,
    pub client: IpAddr,
    pub body_bytes: usize,
    path: Vec<(String, String)>,
}

impl Visit {
    /// What stands for `{name}` in the route's path.
    pub fn part(&self, name: &str) -> &str {
        self.path.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn url(&self) -> String {
        self.app.front.url(&self.headers)
    }
}

/// A request from someone who may make it.
pub struct Authorized {
    pub visit: Visit,
    pub caller: Caller,
}

impl Authorized {
    pub fn workspace(&self) -> &str {
        &self.caller.workspace.id
    }
}

impl std::ops::Deref for Authorized {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

struct Arrival {
    visit: Visit,
    caller: Option<Caller>,
    uri: Uri,
    body: Vec<u8>,
}

type Handler = Box<dyn Fn(Arrival) -> BoxFuture<'static, Result<Response>> + Send + Sync>;
type Describe = fn(&mut SchemaGenerator) -> Value;

pub struct Route {
    pub method: &'static str,
    pub path: &'static str,
    pub summary: &'static str,
    /// `None` for anyone.
    pub access: Option<Access>,
    pub most_bytes: usize,
    pub input: Describe,
    pub output: Describe,
    handler: Handler,
}

impl Route {
    /// `line` is the method and the path.
    pub fn open<I: Input, O: Output, F: Future<Output = Result<O>> + Send + 'static>(
        line: &'static str,
        handler: impl Fn(Visit, I) -> F + Copy + Send + Sync + 'static,
        summary: &'static str,
    ) -> Self {
        Self::new(None, line, summary, move |visit, _, input| Ok(handler(visit, input)))
    }

    pub fn only<I: Input, O: Output, F: Future<Output = Result<O>> + Send + 'static>(
        access: Access,
        line: &'static str,
        handler: impl Fn(Authorized, I) -> F + Copy + Send + Sync + 'static,
        summary: &'static str,
    ) -> Self {
        Self::new(Some(access), line, summary, move |visit, caller, input| {
            let caller = caller.ok_or_else(|| Error::internal("a route was reached with no caller"))?;
            Ok(handler(Authorized { visit, caller }, input))
        })
    }

    pub fn large(self) -> Self {
        Self { most_bytes: LARGE_BODY, ..self }
    }

    fn new<I: Input, O: Output, F: Future<Output = Result<O>> + Send + 'static>(
        access: Option<Access>,
        line: &'static str,
        summary: &'static str,
        handle: impl Fn(Visit, Option<Caller>, I) -> Result<F> + Copy + Send + Sync + 'static,
    ) -> Self {
        let handler: Handler = Box::new(move |Arrival { visit, caller, uri, body }| {
            let reply = async move {
                let input = if body.len() > LIGHT_BYTES {
                    visit.app.heavy.run(move || I::read(&uri, &body)).await?
                } else {
                    I::read(&uri, &body)?
                };
                let handling = handle(visit, caller, input)?;
                Ok(handling.await?.into_response())
            };
            reply.boxed()
        });
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        let (input, output) = (I::describe as Describe, O::describe as Describe);
        Self { method, path, summary, access, most_bytes: SMALL_BODY, input, output, handler }
    }

    async fn serve(&self, app: App, request: Request) -> Result<Response> {
        let (mut head, body) = request.into_parts();
        let changes = !head.method.is_safe();
        if changes {
            app.front.refuse_other_sites(&head.headers)?;
        }
        let caller = match self.access {
            Some(access) => Some(Caller::admit(&app, &head.headers, access, changes).await?),
            None => None,
        };
        let parts = RawPathParams::from_request_parts(&mut head, &()).await.map_err(|_| Error::not_found("path"))?;
        let path = parts.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let peer = head.extensions.get::<ConnectInfo<SocketAddr>>().ok_or_else(|| Error::internal("no peer"))?;
        let client = app.front.client(peer.ip(), &head.headers);
        let late = |_| Error::new(StatusCode::REQUEST_TIMEOUT, "timeout", "The body took too long to arrive.");
        let body = tokio::time::timeout(TIME_FOR_BODY, self.read(body)).await.map_err(late)??;
        let visit = Visit { app, headers: head.headers, client, body_bytes: body.len(), path };
        (self.handler)(Arrival { visit, caller, uri: head.uri, body }).await
    }

    async fn read(&self, body: Body) -> Result<Vec<u8>> {
        let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
        // Some of the excess is read too: a client that is cut off while it sends never sees the reply.
        while length <= 2 * LARGE_BODY.min(16 * self.most_bytes)
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| Error::invalid("The body was cut off."))?;
            length += chunk.len();
            if length <= self.most_bytes {
                bytes.extend_from_slice(&chunk);
            }
        }
        if length > self.most_bytes {
            let description = format!("The body is over this route's limit of {} KiB.", self.most_bytes >> 10);
            return Err(Error::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", description));
        }
        Ok(bytes)
    }
}

pub fn router(app: &App, routes: Vec<Route>) -> anyhow::Result<Router> {
    let mut router = Router::new();
    for route in routes.into_iter().map(Arc::new) {
        let (method, path, app) = (MethodFilter::try_from(route.method.parse::<Method>()?)?, route.path, app.clone());
        router = router.route(path, on(method, move |request: Request| async move { route.serve(app, request).await }));
    }
    let wrong_method =
        async || Error::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "The route does not take this method.");
    let router = router.method_not_allowed_fallback(wrong_method).fallback(crate::pages::serve);
    let app = app.clone();
    Ok(router.layer(middleware::from_fn(move |request, next| finish(app.clone(), request, next))))
}

async fn finish(app: App, request: Request, next: Next) -> Response {
    let (started, path) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let (method, has_body) = (request.method().clone(), !request.body().is_end_stream());
    let mut response = next.run(request).await;
    app.front.protect(response.headers_mut());
    // A refusal may leave the body unread, which ends the connection. The client must not send its next request on it.
    if has_body && response.status().is_client_error() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    // The route's pattern, since a real path or its query can contain a secret.
    let (route, took) = (path.as_ref().map_or("other", MatchedPath::as_str), started.elapsed());
    tracing::info!(%method, %route, status = response.status().as_u16(), ms = took.as_millis(), "request");
    app.metrics.count_request(route, response.status(), took);
    response
}
