//! `handrail proxy`.

mod played;
#[cfg(target_os = "linux")]
mod real_servers;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::mcp::Guard;

fn start(sandbox: &Sandbox, servers: Value, flags: &[&str]) -> Guard {
    let config = sandbox.write("servers.json", json!({"mcpServers": servers}).to_string());
    Guard::spawn(sandbox, "proxy", sandbox.handrail(&["proxy", "--config"]).arg(config).args(flags))
}

fn entry(command: &[&str]) -> Value {
    json!({"command": command[0], "args": command[1..]})
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

fn hello() -> Value {
    let client = json!({"name": "tests", "version": "1"});
    request(
        0,
        "initialize",
        json!({"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": client}),
    )
}

fn names(reply: &Value, list: &str) -> Vec<String> {
    let items = reply["result"][list].as_array().unwrap_or_else(|| panic!("not a list: {reply}"));
    items.iter().map(|item| item["name"].as_str().unwrap().to_owned()).collect()
}
