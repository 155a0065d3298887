//! What servers and networks do wrong.

use serde_json::json;

use super::{hello, in_session};
use crate::support::http_servers::{PlayedServer, guard};
use crate::support::mcp::{call, stateless, text};
use crate::support::{Sandbox, assert_mentions};

#[test]
fn bytes_and_ids_are_kept_in_any_framing() {
    let sandbox = Sandbox::new();
    let (mut guard, server) = in_session(&sandbox, &[]);
    let odd = r#"{"n": 123456789012345678901234567890, "half": "\ud83d", "z": 1.10}"#;
    let line = format!(r#"{{"params":{{"arguments":{odd},"name":"add_row"}}, "method":"tools\/call","id":"0"}}"#);
    guard.client.send_raw(&format!("{line}\r\n"));
    let request = server.next();
    assert_eq!((&request.body, request.header("mcp-protocol-version")), (&line, Some("2025-06-18")));

    let mut stream =
        request.stream(": hello\r\n\r\ndata: not JSON\r\rdata: {\"id\":\"0\",\"method\":\"roots/list\"}\n\n");
    assert_eq!(guard.client.receive()["method"], "roots/list");
    guard.client.send(json!({"id": "0", "result": {"roots": []}}));
    let reply = server.next();
    assert_eq!(reply.json()["result"], json!({"roots": []}));
    reply.reply("202 Accepted", "");
    let events = format!(
        "data: {{\"id\":0,\"result\":1}}\n\nevent: message\r\ndata: {{\"id\":\"0\",\r\ndata: \"result\":{odd}}}\r\n\r\n"
    );
    events.chars().for_each(|letter| stream.write(&letter.to_string()));
    assert_eq!(guard.client.receive_raw(), format!("{{\"id\":\"0\", \"result\":{odd}}}\n"));

    guard.client.send(call(0, "get_row", json!({})));
    server.next().reply("200 OK", "\u{feff}{\r\n\"id\": 0,\n\"result\": 1.0\n}\n");
    assert_eq!(guard.client.receive_raw(), "{  \"id\": 0, \"result\": 1.0 }\n");
}

#[test]
fn calls_that_meet_an_expired_session_share_one_new_one() {
    let sandbox = Sandbox::new();
    let (mut guard, server) = in_session(&sandbox, &[]);
    [1, 2].into_iter().for_each(|id| guard.client.send(call(id, "add_row", json!({}))));
    [server.next(), server.next()].into_iter().for_each(|request| request.reply("404 Not Found", ""));
    server.open_session("second");
    let mut again = [server.next(), server.next()];
    again.sort_by_key(|request| request.json()["id"].as_u64());
    assert!(again.iter().all(|request| request.header("mcp-session-id") == Some("second")));
    let [first, second] = again;
    first.answer("done");
    assert_eq!(guard.client.receive()["method"], "notifications/tools/list_changed");
    assert_eq!(text(&guard.client.receive()), "done");
    second.reply("404 Not Found", "");
    assert_mentions(&text(&guard.client.receive()), &["HTTP 404", "did not run"]);

    guard.client.hang_up();
    let last = server.next();
    assert_eq!((last.line.as_str(), last.header("mcp-session-id")), ("DELETE /mcp", Some("second")));
    last.reply("200 OK", "");
    assert_eq!(guard.exit_code(), Some(0));
}

#[test]
fn every_failure_is_answered_and_no_write_is_sent_twice() {
    let sandbox = Sandbox::new();
    let (mut guard, server) = in_session(&sandbox, &[]);
    let (unknown, not_run) = ("not known whether the call ran", "did not run");
    let stream = "200 OK\r\nContent-Type: text/event-stream";
    let endless = format!("id: 1\ndata: {}", "x".repeat(65 << 20));
    for (id, (status, body, cause, fate)) in [
        ("", "", "dropped the connection", unknown),
        ("502 Bad Gateway", "<html>", "HTTP 502", unknown),
        ("429 Too Many Requests", "Slow down", "Slow down", not_run),
        ("429 Too Many Requests\r\nRetry-After: 40", "<html>", "Try again in 40 s. The", not_run),
        ("200 OK", "<html>", "no MCP answer", unknown),
        ("202 Accepted", "", "no MCP answer", unknown),
        ("303 See Other\r\nLocation: /mcp", "", "does not follow", unknown),
        (stream, "data: {\"id\":", "closed the stream", unknown),
        (stream, &endless, "over 64 MiB", unknown),
        ("200 OK", &endless, "over 64 MiB", unknown),
    ]
    .into_iter()
    .enumerate()
    {
        guard.client.send(call(id, "add_row", json!({})));
        let request = server.next();
        assert_eq!(request.json()["id"], id, "{cause}");
        if status.is_empty() {
            drop(request)
        } else {
            request.reply(status, body)
        }
        let answer = guard.client.receive();
        assert_eq!((&answer["id"], &answer["result"]["isError"]), (&json!(id), &json!(true)));
        assert_mentions(&text(&answer), &[cause, fate]);
    }
    guard.client.send(call("unread", "add_row", json!({})));
    server.next().reply("400 Bad Request", r#"{"id":null,"error":{"code":-32600,"message":"No"}}"#);
    assert_eq!(
        guard.client.receive(),
        json!({"jsonrpc": "2.0", "id": "unread", "error": {"code": -32600, "message": "No"}})
    );

    guard.client.send(json!({"id": "list", "method": "tools/list"}));
    drop(server.next());
    server.next().answer("a list is asked for again");
    assert_eq!(text(&guard.client.receive()), "a list is asked for again");
}

#[test]
fn a_broken_stream_is_resumed_without_the_call() {
    let sandbox = Sandbox::new();
    let (mut guard, server) = in_session(&sandbox, &[]);
    guard.client.send(call(1, "add_row", json!({})));
    drop(server.next().stream("id: a\nretry: 1\ndata:\n\n"));
    for (after, events) in [("a", "id: b\ndata: {\"method\":\"x\"}\n\n"), ("b", "data: {\"id\":1,\"result\":{}}\n\n")] {
        let request = server.next();
        assert_eq!((request.line.as_str(), request.header("last-event-id")), ("GET /mcp", Some(after)));
        drop(request.stream(events));
    }
    assert_eq!(
        [guard.client.receive(), guard.client.receive()],
        [json!({"method": "x"}), json!({"id": 1, "result": {}})]
    );
}

#[test]
fn a_cancellation_passes_the_call_that_hangs() {
    let sandbox = Sandbox::new();
    let (mut guard, server) = in_session(&sandbox, &[]);
    guard.client.send(call(1, "add_row", json!({})));
    let hanging = server.next();
    let cancellation = json!({"method": "notifications/cancelled", "params": {"requestId": 1}});
    guard.client.send(cancellation.clone());
    assert_eq!(server.next().json(), cancellation);
    hanging.await_hang_up();

    guard.client.send(json!([call(2, "get_row", json!({})), {"id": 3, "method": "ping"}]));
    [server.next(), server.next()].into_iter().for_each(|request| request.answer("ok"));
    let batch = guard.client.receive();
    assert_eq!([&batch[0]["id"], &batch[1]["id"]], [2, 3], "nothing is sent for the cancelled id");
}

#[test]
fn a_wrong_address_is_named_at_the_opening() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let mut guard = guard(&sandbox, &server.url, &[]);
    guard.client.send(hello());
    server.next().reply("404 Not Found", "No such page");
    server.next().reply("200 OK", "<html>");
    assert_mentions(guard.client.receive()["error"]["message"].as_str().unwrap(), &["`demo`", "404", "No such page"]);
}

#[test]
fn a_subscription_outlasts_its_stream_until_the_server_ends_it() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let mut guard = guard(&sandbox, &server.url, &[]);
    let wanted = json!({"toolsListChanged": true, "resourceSubscriptions": ["rows://all"]});
    let listen = stateless(json!({"id": 1, "method": "subscriptions/listen", "params": {"notifications": wanted}}));
    let meta = json!({"io.modelcontextprotocol/subscriptionId": 1});
    let agreed = json!({"method": "notifications/subscriptions/acknowledged", "params": {"_meta": meta, "notifications": wanted}});
    guard.client.send(listen.clone());
    drop(server.next().stream(&format!("data: {agreed}\n\n")));
    assert_eq!(guard.client.receive(), agreed);

    server.next().reply("502 Bad Gateway", "");
    let again = server.next();
    assert_eq!(again.json(), listen);
    let mut stream = again.stream(&format!("data: {agreed}\n\n"));
    let [list, resource] = [guard.client.receive(), guard.client.receive()];
    assert_eq!(
        json!([list["method"], list["params"], resource["method"], resource["params"]]),
        json!(["notifications/tools/list_changed", {"_meta": meta}, "notifications/resources/updated", {"_meta": meta, "uri": "rows://all"}])
    );
    stream.write("data: {\"id\":1,\"result\":{}}\n\n");
    assert_eq!(guard.client.receive(), json!({"id": 1, "result": {}}));

    guard.client.send(listen);
    server.next().reply("502 Bad Gateway", "");
    assert_mentions(&guard.client.receive()["error"].to_string(), &["502"]);
}

#[test]
fn a_list_that_repeats_its_cursor_is_not_read_round_and_round() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let mut guard = guard(&sandbox, &server.url, &[]);
    guard.client.send(stateless(call(1, "add_row", json!({"region": "north"}))));
    server.next().reply("400 Bad Request", r#"{"id":1,"error":{"code":-32020,"message":"No header"}}"#);
    let schema = json!({"properties": {"region": {"type": "string", "x-mcp-header": "Region"}}});
    for _ in 0..2 {
        let (list, tools) = (server.next(), json!([{"name": "add_row", "inputSchema": schema}]));
        let page = json!({"id": list.json()["id"], "result": {"tools": tools, "nextCursor": ""}});
        list.reply("200 OK", &page.to_string());
    }
    assert_eq!(server.next().header("mcp-param-region"), Some("north"));
}
