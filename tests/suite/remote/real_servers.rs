//! A real server of each transport.

use serde_json::json;

use crate::support::http_servers::{RealServer, guard};
use crate::support::mcp::{call, stateless, text};
use crate::support::{Sandbox, assert_mentions, eventually};

fn serves_the_reference_server(transport: &str, path: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".handrail/maps/m.toml",
        "[[rule]]\nid = 'r'\ntext = 'No toggling.'\nresponse = 'stop'\ntools = ['toggle-*']",
    );
    let server = RealServer::everything(&sandbox, transport, "0");
    let mut guard = guard(&sandbox, &format!("{}{path}", server.origin), &[]);
    let probe = guard.client.request(stateless(json!({"jsonrpc": "2.0", "id": "probe", "method": "server/discover"})));
    assert!(probe["error"].is_object(), "{probe}");
    guard.client.initialize();

    let mut slow = call("slow", "trigger-long-running-operation", json!({"duration": 600, "steps": 6000}));
    slow["params"]["_meta"] = json!({"progressToken": "p"});
    guard.client.send(slow);
    guard.client.await_method("notifications/progress");
    assert_eq!(text(&guard.client.request(call(1, "echo", json!({"message": "é"})))), "Echo: é");
    assert_mentions(&text(&guard.client.request(call(2, "toggle-simulated-logging", json!({})))), &["No toggling."]);

    let port = server.origin.rsplit(':').next().unwrap().to_owned();
    drop(server);
    let lost = std::iter::repeat_with(|| guard.client.receive()).find(|message| message["id"] == "slow").unwrap();
    assert_mentions(&text(&lost), &["`demo`", "not known whether the call ran"]);
    assert_mentions(&text(&guard.client.request(call(3, "echo", json!({})))), &["cannot be reached", "did not run"]);

    let _restarted = RealServer::everything(&sandbox, transport, &port);
    assert_eq!(text(&guard.client.request(call(4, "echo", json!({"message": "again"})))), "Echo: again");
    guard.client.hang_up();
    assert_eq!(guard.exit_code(), Some(0));
}

#[test]
fn streamable_http_streams_and_outlasts_a_restart() {
    serves_the_reference_server("streamableHttp", "/mcp");
}

#[test]
fn the_older_sse_is_found_by_itself_and_outlasts_a_restart() {
    serves_the_reference_server("sse", "/sse");
}

#[test]
fn the_python_sdk_takes_the_2026_generation() {
    let sandbox = Sandbox::new();
    let server = RealServer::modern(&sandbox);
    let mut guard = guard(&sandbox, &server.url(), &[]);
    let mut said = |tool, arguments| text(&guard.client.request(stateless(call(1, tool, arguments))));
    // With no list seen, the server first refuses it for the header that it lacks.
    assert_eq!(said("add_row", json!({"region": "north"})), "north as north");
    assert_eq!(said("add_row", json!({"region": "süd"})), "süd as =?base64?c8O8ZA==?=");
    assert_eq!(sandbox.read("project/rows"), "row\nrow\n");
    let large = "x".repeat(16 << 20);
    assert!(said("echo", json!({"message": large})) == large);

    let mut waiting = stateless(call(2, "wait", json!({})));
    waiting["params"]["_meta"]["progressToken"] = 7.into();
    guard.client.send(waiting);
    assert_eq!(guard.client.receive()["params"]["progressToken"], 7);
    guard.client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}}));
    eventually("the tool to be cancelled", || sandbox.project.join("cancelled").exists().then_some(()));

    guard.client.send(stateless(json!({"jsonrpc": "2.0", "id": 3, "method": "no/such"})));
    assert_eq!(guard.client.receive()["error"]["code"], -32601);
    let lost = guard.client.request(stateless(call(4, "end_now", json!({}))));
    assert_eq!((&lost["result"]["isError"], &lost["result"]["resultType"]), (&json!(true), &json!("complete")));
    assert_mentions(&text(&lost), &["not known whether the call ran"]);
}
