//! Look-ups as the client and the server see them.

use serde_json::json;

use super::{ORDERS, assert_client_saw_nothing, serve, with_map};
use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, assert_mentions, eventually};

/// So that a busy machine fails no test.
const PATIENT: &[&str] = &["--timeout", "60000"];

#[test]
fn a_look_up_is_hidden_from_the_client_and_the_check_is_journaled_once() {
    let sandbox = with_map(ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    let submit = stateless(call(1, "submit", json!({"id": 7})));
    guard.client.send(submit.clone());
    let lookup = serve(&mut server, "get_order", json!({"total": 5}));
    assert_eq!(lookup["params"]["arguments"], json!({"id": 7}));
    let meta = &lookup["params"]["_meta"];
    assert_eq!(meta["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
    assert_eq!(meta["io.modelcontextprotocol/clientCapabilities"], json!({}));
    assert_eq!(server.receive(), submit);
    server.send(json!({"id": 1, "result": {"content": []}}));
    assert_eq!(guard.client.receive()["id"], 1);

    let taken = guard.client.request(call(lookup["id"].clone(), "get_order", json!({})));
    assert_eq!(taken["error"]["code"], -32600);

    guard.client.send(call(2, "submit", json!({"id": 7})));
    assert!(serve(&mut server, "get_order", json!({"total": 5000}))["params"].get("_meta").is_none());
    assert_mentions(&text(&guard.client.receive()), &["No huge orders."]);
    guard.assert_nothing_reached(&mut server);
    let log = sandbox.log();
    assert_eq!(log.iter().map(|check| &check["verdict"]).collect::<Vec<_>>(), ["allow", "stop"]);
    let why = sandbox.handrail(&["why", log[1]["id"].as_str().unwrap()]).run();
    assert_mentions(&why.stdout, &["Looked up: demo: get_order {\"id\":7}"]);
}

#[test]
fn reads_flow_meanwhile_and_writes_keep_their_order() {
    let sandbox = with_map(ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    for (id, tool) in [(1, "update_order"), (2, "submit"), (3, "send_mail"), (4, "list_orders")] {
        guard.client.send(call(id, tool, json!({"id": 7})));
    }
    assert_eq!([server.receive()["id"].clone(), server.receive()["id"].clone()], [1, 4]);
    // The record is not read until the update has finished.
    guard.assert_nothing_reached(&mut server);
    server.send(json!({"id": 1, "result": {"content": []}}));
    guard.client.hang_up();
    serve(&mut server, "get_order", json!({"total": 5}));
    assert_eq!([server.receive()["id"].clone(), server.receive()["id"].clone()], [2, 3]);
}

#[test]
fn a_cancellation_drops_the_call_and_frees_those_behind_it() {
    let sandbox = with_map(ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    guard.client.send(call(1, "submit", json!({"id": 7})));
    let lookup = server.receive();
    guard.client.send(call(2, "send_mail", json!({})));
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    assert_eq!(server.receive()["id"], 2);
    server.send(json!({"id": lookup["id"], "result": {"structuredContent": {"total": 5}}}));
    assert_client_saw_nothing(&mut guard, &mut server);
    guard.assert_nothing_reached(&mut server);
    assert_eq!(sandbox.log()[0]["outcomes"][0]["outcome"], "cancelled");
}

#[test]
fn a_look_up_that_fails_blocks_the_write_with_its_cause() {
    let sandbox = with_map(ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    for (key, answer, cause) in [
        ("error", json!({"code": -1, "message": "the disk is full"}), "the disk is full"),
        ("result", json!({"content": [{"text": "No such order"}], "isError": true}), "No such order"),
        ("result", json!({"content": [{"text": "All is well"}]}), "not JSON"),
        ("result", json!({"structuredContent": {"error": "gone"}}), "none of the map's fields"),
    ] {
        guard.client.send(call(1, "submit", json!({"id": 7})));
        let lookup = server.receive();
        server.send(json!({"id": lookup["id"], key: answer}));
        assert_mentions(&text(&guard.client.receive()), &["did not run", "`get_order` on `demo` failed", cause]);
    }
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn a_slow_look_up_is_cancelled_and_its_late_answer_goes_nowhere() {
    let sandbox = with_map(ORDERS);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--timeout", "1000"]);
    assert_mentions(&text(&guard.client.request(call(1, "submit", json!({"id": 7})))), &["within 1000 ms"]);
    let lookup = server.receive();
    assert_eq!(server.receive()["params"]["requestId"], lookup["id"]);
    server.send(json!({"id": lookup["id"], "result": {"structuredContent": {"total": 5}}}));
    assert_client_saw_nothing(&mut guard, &mut server);
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn a_server_that_dies_during_a_look_up_leaves_an_error_for_the_call() {
    let sandbox = with_map(ORDERS);
    let mut guard = Guard::start(&sandbox, PATIENT, &["sh", "-c", "read line; exit 3"]);
    let reply = guard.client.request(call(1, "submit", json!({"id": 7})));
    assert_mentions(&reply["error"].to_string(), &["ended before it answered"]);
    assert_eq!(guard.exit_code(), Some(3));
}

#[test]
fn a_tool_that_is_not_a_read_is_never_called() {
    let sandbox = with_map(&ORDERS.replace("get_order", "delete_order"));
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    guard.client.send(call(1, "submit", json!({"id": 7})));
    let list = server.receive();
    assert_eq!(list["method"], "tools/list");
    server.send(json!({"id": list["id"], "result": {"tools": [{"name": "delete_order", "annotations": {"readOnlyHint": true}}]}}));
    assert_mentions(&text(&guard.client.receive()), &["did not run", "it is not a read"]);
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn a_hint_is_found_on_whichever_page_it_is() {
    let sandbox = with_map(&ORDERS.replace("get_order", "ledger_sheet"));
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    guard.client.send(call(1, "submit", json!({"id": 7})));
    for page in 0..30 {
        let (list, name) = (server.receive(), if page == 29 { "ledger_sheet" } else { "other" });
        let tools = json!([{"name": name, "annotations": {"readOnlyHint": true}}]);
        server.send(json!({"id": list["id"], "result": {"tools": tools, "nextCursor": page.to_string()}}));
    }
    serve(&mut server, "ledger_sheet", json!({"total": 5000}));
    assert_mentions(&text(&guard.client.receive()), &["No huge orders."]);
}

#[test]
fn reference_data_is_kept_and_a_record_is_not() {
    let map = ORDERS
        .replace("total = []", "total = []\nlimit = []")
        .replace("[[rule]]\nid = \"large\"", "lookups.limit = { tool = \"get_limit\" }\n[[rule]]\nid = \"large\"")
        .replace("> 1000", "> record.limit");
    let sandbox = with_map(&map);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    for id in [1, 2] {
        guard.client.send(call(id, "submit", json!({"id": 7})));
        serve(&mut server, "get_order", json!({"total": 50}));
        if id == 1 {
            serve(&mut server, "get_limit", json!(10));
        }
        assert_mentions(&text(&guard.client.receive()), &["No huge orders."]);
    }
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn an_approval_covers_the_record_as_it_was_when_the_ask_was_raised() {
    let sandbox = with_map(ORDERS);
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, PATIENT);
    for (id, total) in [(1, 900), (2, 200)] {
        guard.client.send(call(id, "submit", json!({"id": 7})));
        serve(&mut server, "get_order", json!({"total": 200, "read_at": 1}));
        sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
        serve(&mut server, "get_order", json!({"total": total, "read_at": 2}));
        if id == 1 {
            assert_mentions(&text(&guard.client.receive()), &["did not run", "the record changed"]);
        }
    }
    assert_eq!(server.receive()["id"], 2);
    server.send(json!({"id": 2, "result": {"content": []}}));

    // So does an approval that comes late.
    guard.client.send(call(3, "submit", json!({"id": 7})));
    serve(&mut server, "get_order", json!({"total": 200}));
    let ask = sandbox.await_ask();
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 3}}));
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    sandbox.in_terminal(&format!("approve {ask}")).succeeded();
    guard.client.send(call(4, "submit", json!({"id": 7})));
    serve(&mut server, "get_order", json!({"total": 900}));
    sandbox.await_ask();
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn a_failed_look_up_is_an_ask_with_fail_open_and_holds_nothing_for_a_nudge() {
    let map = ORDERS.replace("record = {", "record = { app = \"absent\",");
    let sandbox = with_map(&map);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--fail-open"]);
    let held = guard.client.request(call(1, "submit", json!({"id": 7})));
    assert_mentions(&text(&held), &["because it needs approval", "no guard of that server is running"]);

    sandbox.write(".handrail/maps/orders.toml", map.replace("\"ask\"", "\"nudge\"").replace("\"stop\"", "\"nudge\""));
    guard.assert_nothing_reached(&mut server);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(call(2, "submit", json!({"id": 7})));
    assert_eq!(server.receive()["id"], 2);
    assert_mentions(&sandbox.log()[1]["warnings"].to_string(), &["`get_order` on `absent` failed"]);
}

#[test]
fn of_several_guards_with_one_name_this_folder_s_is_used_and_no_stranger_is_picked() {
    let mut sandbox = with_map(&ORDERS.replace("record = {", "record = { app = \"demo\","));
    let mut shop = Guard::named(&sandbox, "shop", PATIENT, &["cat"]);
    let mut start_in = |folder: &str| {
        sandbox.project = sandbox.write(format!("{folder}/file"), "").with_file_name("");
        let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
        guard.client.send(json!({"method": "notifications/initialized"}));
        server.receive();
        (guard, server)
    };
    let _others = ["a", "b"].map(&mut start_in);
    assert_mentions(&text(&shop.client.request(call(1, "submit", json!({"id": 7})))), &["several other folders"]);

    let (mut own, mut server) = start_in("project");
    shop.client.send(call(2, "submit", json!({"id": 7})));
    serve(&mut server, "get_order", json!({"total": 5000}));
    assert_mentions(&text(&shop.client.receive()), &["No huge orders."]);
    assert_client_saw_nothing(&mut own, &mut server);
}
