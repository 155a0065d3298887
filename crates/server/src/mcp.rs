//! `POST /mcp`: Handrail's own MCP tools, over the workspace's live maps. It keeps no session, so any replica can answer.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderValue, Method, Request, Uri, header};
use axum::response::{IntoResponse, Response};
use handrail_analysis::Action;
use handrail_engine::Decision;
use handrail_mcp_tools::{Backend, Maps, Report, Service};
use handrail_team_wire::{CheckRequest, OverrideReport};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use schemars::SchemaGenerator;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::activity;
use crate::activity::check;
use crate::error::{Error, Result};
use crate::http::{Authorized, Input, Json, Output};

/// Each call holds a blocking thread while its work needs another, so they must never take them all.
static TURNS: Semaphore = Semaphore::const_new(32);

/// A JSON-RPC message, as the bytes that it came in.
pub struct Message(Vec<u8>);

pub struct Answer(Response);

pub async fn handle(call: Authorized, Message(message): Message) -> Result<Answer> {
    let _turn = TURNS.acquire().await.map_err(Error::internal)?;
    // The route has checked the size, the origin and the key, which a page at a rebound host name does not have.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(message.len())
        .disable_allowed_hosts();
    let mut request = Request::new(Body::from(message));
    (*request.method_mut(), *request.headers_mut()) = (Method::POST, call.headers.clone());
    // The answer is always JSON, so a client need not offer to take a stream.
    request.headers_mut().insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    request.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let service = Service::new(Workspace { call, runtime: Handle::current() }, None);
    let server =
        StreamableHttpService::new(move || Ok(service.clone()), Arc::new(NeverSessionManager::default()), config);
    Ok(Answer(server.handle(request).await.map(Body::new)))
}

struct Workspace {
    call: Authorized,
    runtime: Handle,
}

impl Workspace {
    fn wait<T>(&self, work: impl Future<Output = Result<T>>) -> handrail_mcp_tools::Result<T> {
        self.runtime.block_on(work).map_err(|error| {
            if error.status.is_server_error() {
                tracing::error!("{error}");
            }
            error.description.into()
        })
    }
}

impl Backend for Workspace {
    fn maps(&self) -> handrail_mcp_tools::Result<Maps> {
        let rules = self.wait(self.call.caller.rules(&self.call.app))?;
        Ok(Maps { maps: rules.maps.clone(), faults: Vec::new() })
    }

    fn check(&self, action: Action, agent: &str) -> handrail_mcp_tools::Result<(String, Decision)> {
        let request = CheckRequest { action, agent: Some(agent.to_owned()), project: None, home: None };
        let reply = self.wait(check::check(&self.call.app, &self.call.caller, request, self.call.body_bytes))?;
        Ok((reply.id, reply.decision))
    }

    fn report(&self, check: &str, report: Report) -> handrail_mcp_tools::Result<(String, String)> {
        let report = OverrideReport { rule: report.rule.into(), reason: report.reason.into(), verdict: report.verdict };
        self.wait(activity::record_override(&self.call, check, report))
    }
}

impl Input for Message {
    fn read(uri: &Uri, body: &[u8]) -> Result<Self> {
        Json::<Value>::read(uri, body).map(|_| Self(body.to_vec()))
    }

    fn describe(schemas: &mut SchemaGenerator) -> Value {
        <Json<Value> as Input>::describe(schemas)
    }
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        self.0
    }
}

impl Output for Answer {
    fn describe(_: &mut SchemaGenerator) -> Value {
        json!({
            "200": {"description": "A JSON-RPC response", "content": {"application/json": {"schema": {"type": "object"}}}},
            "202": {"description": "A notification was taken"},
        })
    }
}
