//! Judged rules in the MCP guard.

use serde_json::{Value, json};

use super::{FIX, Judged, REASON, rule};
use crate::support::mcp::{Guard, Peer, call, text};
use crate::support::{assert_mentions, eventually};

fn paint(id: u32, colour: &str) -> Value {
    call(id, "set_colour", json!({"colour": colour}))
}

/// Plays the server for the next call, which must be this one, and gives what the client then reads.
#[track_caller]
fn answer(guard: &mut Guard, server: &mut Peer, id: u32, before: impl FnOnce()) -> String {
    assert_eq!(server.receive()["id"], id);
    before();
    server.send(json!({"jsonrpc": "2.0", "id": id, "result": {"content": [{"type": "text", "text": "done"}]}}));
    text(&guard.client.receive())
}

#[test]
fn other_calls_flow_while_one_waits_for_the_judge_and_a_cancelled_one_is_never_sent() {
    let judged = Judged::new(&[rule("slow", "stop", "tools = ['set_colour']")]);
    let (mut guard, mut server) = Guard::with_both_ends(&judged.sandbox, &[]);
    [paint(1, "cancelled"), paint(2, "crimson"), call(3, "set_size", json!({}))]
        .into_iter()
        .for_each(|it| guard.client.send(it));
    assert_eq!(answer(&mut guard, &mut server, 3, || ()), "done");
    guard.client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}));
    guard.assert_nothing_reached(&mut server);
    judged.release();
    let refusal = guard.client.receive();
    assert_eq!([&refusal["id"], &refusal["result"]["isError"]], [&json!(2), &json!(true)]);
    assert_mentions(&text(&refusal), &["did not run", REASON, FIX]);
    let is_cancelled = |check: &Value| check["outcomes"][0]["outcome"] == "cancelled";
    eventually("the cancellation's record", || judged.sandbox.log().into_iter().find(is_cancelled));

    // What a client sends just before it hangs up is still judged and sent.
    guard.client.send(paint(4, "token"));
    guard.client.hang_up();
    assert_eq!(server.receive()["id"], 4);
}

#[test]
fn a_cancellation_that_waits_behind_a_busy_server_still_beats_a_later_verdict() {
    let judged = Judged::new(&[rule("slow", "stop", "tools = ['set_colour']")]);
    let busy = "until test -e go; do sleep 0.05; done; exec cat";
    let mut guard = Guard::start(&judged.sandbox, &[], &["sh", "-c", busy]);
    guard.client.send(paint(1, "token"));
    guard.client.send(json!({"method": "filler", "params": {"text": "x".repeat(1 << 20)}}));
    (0..200).for_each(|_| guard.client.send(json!({"method": "filler", "params": {"text": "x".repeat(100)}})));
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    judged.release();
    // The verdict leaves no trace until the guard acts on it.
    std::thread::sleep(std::time::Duration::from_secs(1));
    judged.sandbox.write("project/go", "");
    eventually("the call's record", || judged.sandbox.log().pop());
    guard.client.send(json!({"method": "last"}));
    let echoed = std::iter::repeat_with(|| guard.client.receive()["method"].clone());
    assert_eq!(echoed.take_while(|method| method != "last").find(|method| method != "filler"), None);
}

#[test]
fn a_judge_that_is_too_slow_holds_a_write_unless_the_guard_fails_open() {
    let judged = Judged::new(&[rule("hangs", "ask", "access = 'any'")]);
    let (mut guard, mut server) = Guard::with_both_ends(&judged.sandbox, &["--timeout", "100", "--ask-wait", "1"]);
    assert_mentions(&text(&guard.client.request(paint(1, "x"))), &["needs approval", "no answer came within 100 ms"]);
    guard.client.send(json!([call(2, "get_colour", json!({}))]));
    assert_mentions(&guard.client.receive_raw(), &["needs the judge"]);
    guard.client.send(call(3, "get_colour", json!({})));
    assert_eq!(answer(&mut guard, &mut server, 3, || ()), "done");

    let (mut guard, mut server) = Guard::with_both_ends(&judged.sandbox, &["--timeout", "100", "--fail-open"]);
    guard.client.send(paint(1, "x"));
    assert_eq!(answer(&mut guard, &mut server, 1, || ()), "done");
    assert_mentions(&guard.stderr(), &["the judge gave no verdict"]);
}

#[test]
fn a_nudge_comes_with_its_call_s_result_if_ready_and_else_once_with_a_later_one() {
    let judged = Judged::new(&[rule("slow", "nudge", "tools = ['set_colour']")]);
    let (mut guard, mut server) = Guard::with_both_ends(&judged.sandbox, &[]);
    guard.client.send(paint(1, "crimson"));
    assert_eq!(answer(&mut guard, &mut server, 1, || ()), "done");
    judged.release();
    judged.settled_log();
    let mut read = |id| {
        guard.client.send(call(id, "get_colour", json!({})));
        answer(&mut guard, &mut server, id, || ())
    };
    assert_mentions(&read(2), &["done", "earlier action", "set_colour", REASON]);
    assert_eq!(read(3), "done");

    guard.client.send(paint(4, "dark crimson"));
    let said = answer(&mut guard, &mut server, 4, || drop(judged.settled_log()));
    assert!(said.contains(FIX) && !said.contains("earlier"), "{said}");
}

#[test]
fn an_ask_that_comes_after_the_client_has_gone_is_withdrawn() {
    let judged = Judged::new(&[rule("slow", "ask", "tools = ['set_colour']")]);
    let (mut guard, _server) = Guard::with_both_ends(&judged.sandbox, &[]);
    guard.client.send(paint(1, "crimson"));
    guard.client.hang_up();
    eventually("the judge to be asked", || judged.model.requests().pop());
    judged.release();
    let check =
        eventually("the ask's end", || judged.sandbox.log().into_iter().find(|it| it["outcomes"][0].is_object()));
    assert_eq!([&check["verdict"], &check["outcomes"][0]["outcome"]], ["ask", "cancelled"]);
    let time = |value: &Value| value["time"].as_str().unwrap().parse::<handrail_home::Timestamp>().unwrap();
    // Left open, it would last until the guard's own deadline of 10 seconds.
    assert!(time(&check["outcomes"][0]).duration_since(time(&check)).as_secs() < 8, "{check}");
}
