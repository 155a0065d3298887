//! Records and reference values that the guard reads for a rule.

#[cfg(target_os = "linux")]
mod real_servers;
mod relay;
mod trust;

use serde_json::{Value, json};

use crate::support::mcp::{Guard, Peer};
use crate::support::{Run, Sandbox, assert_mentions, fixture};

/// `submit` names an order. Above 100 it asks, and above 1,000 it is stopped.
pub const ORDERS: &str = r#"
[fields]
total = []
[[mapping]]
tools = ["submit"]
record = { tool = "get_order", arguments = { id = { expr = "args.id" } } }
[[rule]]
id = "large"
text = "A large order needs a look."
response = "ask"
tools = ["submit"]
when = "record.total > 100"
[[rule]]
id = "huge"
text = "No huge orders."
response = "stop"
tools = ["submit"]
when = "record.total > 1000"
"#;

fn with_map(map: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/orders.toml", map);
    sandbox
}

/// Plays the server for the next request, which must be a look-up through `tool`, and gives that request.
#[track_caller]
pub fn serve(server: &mut Peer, tool: &str, data: Value) -> Value {
    let request = server.receive();
    assert_eq!(request["params"]["name"], tool, "{request}");
    server.send(json!({"id": request["id"], "result": {"content": [{"type": "text", "text": data.to_string()}]}}));
    request
}

/// Proves that the client was sent nothing more: the next thing that it sees is a notice sent now.
#[track_caller]
fn assert_client_saw_nothing(guard: &mut Guard, server: &mut Peer) {
    let notice = json!({"jsonrpc": "2.0", "method": "notifications/message"});
    server.send(notice.clone());
    assert_eq!(guard.client.receive(), notice);
}

#[test]
fn where_no_guard_runs_the_rule_cannot_tell() {
    let sandbox = with_map(ORDERS);
    let decision = sandbox.check(json!({"kind": "tool", "app": "shop", "tool": "submit", "arguments": {"id": 7}}));
    assert_eq!((&decision["verdict"], &decision["lookups"][0]["arguments"]), (&json!("ask"), &json!({"id": 7})));
    let planned = sandbox.handrail(&["plan", "--server", "shop"]).run_with(r#"{"name":"submit","arguments":{"id":7}}"#);
    assert_mentions(&planned.stdout, &["cannot tell", "only a running guard"]);
    assert_eq!(planned.code, 1);
    let hook =
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("mcp__shop__submit", json!({"id": 7})));
    assert_mentions(&hook.stdout, &["permissionDecision", "cannot tell"]);
}

#[test]
fn the_example_map_passes_its_examples() {
    let example = fixture("../examples/maps/purchasing.toml");
    let report = Sandbox::new().handrail(&["rules", "test", "--json"]).arg(example).run().succeeded().json();
    assert_eq!((&report["passed"], &report["untested"]), (&json!(4), &json!([])));
}
