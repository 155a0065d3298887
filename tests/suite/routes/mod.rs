//! `handrail routes`. Every address that is contacted is on loopback.

mod bazaar;
mod catalogue;
mod probe;
mod telemetry;

use serde_json::{Value, json};

use crate::support::http_servers::PlayedServer;
use crate::support::{Output, Run, Running, Sandbox};

pub const PAYEE: &str = "0x5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e";

fn start(sandbox: &Sandbox, arguments: &str) -> Running {
    sandbox.handrail(&["routes"]).args(arguments.split(' ')).start("")
}

fn routes(sandbox: &Sandbox, arguments: &str) -> Output {
    start(sandbox, arguments).finish()
}

#[track_caller]
fn import(sandbox: &Sandbox, yaml: &str) {
    sandbox.write("project/services.yaml", yaml);
    sandbox.in_terminal("routes import services.yaml").succeeded();
}

fn names(services: &Value) -> Vec<&str> {
    services.as_array().unwrap().iter().map(|it| it.get("service").unwrap_or(it)["name"].as_str().unwrap()).collect()
}

pub fn origin(server: &PlayedServer) -> &str {
    server.url.trim_end_matches("/mcp")
}

/// One way to pay, in version 2.
pub fn terms(units: &str) -> Value {
    let usdc = "0x036CbD53842c5426634e7929541eC2318f3dCF7e";
    json!({"scheme": "exact", "network": "eip155:84532", "asset": usdc, "amount": units, "payTo": PAYEE})
}

/// An item of a Bazaar.
pub fn item(name: &str) -> Value {
    json!({"resource": format!("https://{name}.example/v1"), "serviceName": name, "tags": ["Weather"], "accepts": [terms("10000")]})
}

/// Syncs with a Bazaar that has these items.
#[track_caller]
fn discover(sandbox: &Sandbox, items: Value) {
    let bazaar = PlayedServer::new();
    let sync = start(sandbox, &format!("sync --facilitator {}", origin(&bazaar)));
    let page = json!({"items": items, "pagination": {"total": items.as_array().unwrap().len()}});
    bazaar.next().reply("200 OK", &page.to_string());
    sync.finish().succeeded();
}
