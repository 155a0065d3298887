//! Calls that wait for a person.

use serde_json::json;

use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn other_traffic_flows_while_a_call_is_held() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let held = "{ \"id\": 1, \"method\": \"tools/call\", \"params\": {\"name\": \"publish\"} }\r\n";
    guard.client.send_raw(held);
    let id = sandbox.await_ask();

    guard.client.send(call(2, "get_row", json!({})));
    assert_eq!(server.receive()["id"], 2);
    server.send(json!({"id": 1, "method": "roots/list"}));
    assert_eq!(guard.client.receive()["method"], "roots/list");
    guard.client.send(json!({"id": 1, "result": {"roots": []}}));
    assert_eq!(server.receive()["result"], json!({"roots": []}));

    sandbox.in_terminal(&format!("approve {id}")).succeeded();
    assert_eq!(server.receive_raw(), held);
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn a_cancelled_call_is_dropped_for_good_and_only_its_retry_can_run() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(call(1, "publish", json!({"a": 1, "b": 2})));
    let id = sandbox.await_ask();
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    sandbox.in_terminal(&format!("approve {id}")).succeeded();
    guard.assert_nothing_reached(&mut server);

    guard.client.send(call(2, "publish", json!({"b": 2, "a": 1})));
    assert_eq!(server.receive()["id"], 2);
    server.send(json!({"id": 2, "result": {"content": []}}));
    assert_eq!(guard.client.receive()["id"], 2, "nothing is sent for the cancelled id");
    guard.client.send(call(3, "publish", json!({"a": 1, "b": 2})));
    sandbox.await_ask();
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn no_hub_a_denial_and_silence_are_all_errors() {
    let sandbox = Sandbox::with_house_rules();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let refused = guard.client.request(call(1, "publish", json!({})));
    assert_mentions(&text(&refused), &["did not run", "open the Handrail app", "Release manager"]);

    let _hub = sandbox.start_hub();
    guard.client.send(call(2, "publish", json!({})));
    sandbox.handrail(&["deny", &sandbox.await_ask(), "--reason", "Not today"]).run().succeeded();
    let denied = guard.client.receive();
    assert_mentions(&text(&denied), &["tester denied it", "Not today"]);

    sandbox.write(".handrail/config.toml", "ask_wait = 1");
    let unanswered = guard.client.request(call(3, "publish", json!({})));
    assert_mentions(&text(&unanswered), &["No answer"]);
    assert!([refused, denied, unanswered].iter().all(|reply| reply["result"]["isError"] == true));
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn one_approval_covers_the_round_trips_of_one_call() {
    let sandbox = Sandbox::with_house_rules();
    let hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(stateless(call(1, "publish", json!({"page": 1}))));
    sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
    server.receive();
    server.send(json!({"id": 1, "result": {"resultType": "input_required", "requestState": "s"}}));
    guard.client.receive();

    drop(hub);
    let again = |id, page| {
        let mut request = stateless(call(id, "publish", json!({"page": page})));
        request["params"]["requestState"] = "s".into();
        request
    };
    assert_eq!(guard.client.request(again(2, 2))["result"]["isError"], true);
    guard.client.send(again(3, 1));
    assert_eq!(server.receive()["id"], 3);
    assert_eq!(guard.client.request(again(4, 1))["result"]["isError"], true);
}

#[test]
fn a_cancellation_that_waits_behind_a_busy_server_still_beats_a_later_approval() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let busy = "until test -e go; do sleep 0.05; done; exec cat";
    let mut guard = Guard::start(&sandbox, &[], &["sh", "-c", busy]);
    guard.client.send(call(1, "publish", json!({})));
    let id = sandbox.await_ask();
    let filler = |bytes| json!({"method": "filler", "params": {"text": "x".repeat(bytes)}});
    guard.client.send(filler(1 << 20));
    (0..200).for_each(|_| guard.client.send(filler(100)));
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    sandbox.in_terminal(&format!("approve {id}")).succeeded();
    sandbox.write("project/go", "");
    eventually("the call to end", || guard.stderr().contains(&format!("{id}: ")).then_some(()));
    guard.client.send(json!({"method": "last"}));
    let echoed = std::iter::repeat_with(|| guard.client.receive()["method"].clone());
    assert_eq!(echoed.take_while(|method| method != "last").find(|method| method != "filler"), None);
}
