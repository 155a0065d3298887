//! `handrail guard --remote`.

mod conformance;
mod faults;
mod real_servers;
mod secrets;
mod sign_in;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::http_servers::{PlayedServer, guard};
use crate::support::mcp::Guard;

fn hello() -> Value {
    let params =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

/// A guard with the session `first` open.
fn in_session(sandbox: &Sandbox, flags: &[&str]) -> (Guard, PlayedServer) {
    let server = PlayedServer::new();
    let mut guard = guard(sandbox, &server.url, flags);
    guard.client.send(hello());
    guard.client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    server.open_session("first");
    assert_eq!(guard.client.receive()["id"], 0);
    (guard, server)
}
