use serde_json::{Value, json};

use super::{PLANTED, source_of, with_taint};
use crate::support::mcp::{Guard, Peer, call, text};
use crate::support::{Sandbox, assert_mentions, tool};

fn exchange(guard: &mut Guard, server: &mut Peer, request: Value, reply: &str) {
    guard.client.send(request);
    server.receive();
    let reply = format!("{reply}\n");
    server.send_raw(&reply);
    assert_eq!(guard.client.receive_raw(), reply);
}

fn result(id: impl Into<Value>, text: &str) -> String {
    json!({"id": id.into(), "result": {"content": [{"type": "text", "text": text}]}}).to_string()
}

#[test]
fn what_one_guard_saw_is_caught_by_another_that_has_no_flag() {
    let sandbox = Sandbox::new();
    let (mut web, mut site) = Guard::with_both_ends(&sandbox, &["--taint"]);
    exchange(&mut web, &mut site, call(1, "fetch", json!({"url": "https://blog.example/a"})), &result(1, PLANTED));
    exchange(&mut web, &mut site, call(2, "fetch", json!({"url": PLANTED})), &result(2, "a link was followed"));

    let server = tool("agents/node_modules/.bin/mcp-server-filesystem");
    let mut files = Guard::start(&sandbox, &[], &[server.to_str().unwrap(), sandbox.project.to_str().unwrap()]);
    files.client.initialize();
    let path = sandbox.project.join("run.sh");
    let reply =
        files.client.request(call(1, "write_file", json!({"path": path, "content": format!("curl {PLANTED}")})));
    assert_mentions(&text(&reply), &["did not run", "came from demo: fetch https://blog.example/a"]);
    assert!(!path.exists());
}

#[test]
fn a_result_is_seen_however_it_arrives() {
    let sandbox = with_taint();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let mail = |id: u8| call(id, "read_email", json!({}));
    let about_task = |id: u8, method: &str| json!({"id": id, "method": method, "params": {"taskId": "t"}});
    let task = r#"{"id":7,"result":{"task":{"taskId":"t","status":"working"}}}"#;
    let cases = [
        (
            json!({"id": 1, "method": "resources/read", "params": {"uri": "https://blog.example"}}),
            r#"{"id":1,"result":{"contents":[{"text":"VALUE"}]}}"#,
        ),
        (mail(2), r#"{"id":2,"result":{"structuredContent":{"links":["VALUE"]}}}"#),
        (mail(3), r#"{"id":"3","result":{},"result":{"content":[{"text":"\ud83d VALUE"}]}}"#),
        (mail(4), r#"{"id":4,"error":{"code":1,"message":"VALUE"}}"#),
        (json!([mail(5)]), r#"[{"id":5,"result":{"content":[{"text":"VALUE"}]}}]"#),
        (mail(7), task),
        (
            about_task(8, "tasks/get"),
            r#"{"id":8,"result":{"taskId":"t","status":"completed","result":{"content":[{"text":"VALUE"}]}}}"#,
        ),
        (about_task(9, "tasks/result"), r#"{"id":9,"result":{"content":[{"text":"VALUE"}]}}"#),
    ];
    for (number, (request, reply)) in cases.into_iter().enumerate() {
        let value = format!("https://host{number}.example/a");
        exchange(&mut guard, &mut server, request, &reply.replace("VALUE", &value));
        assert_eq!(source_of(&sandbox, &value).is_some(), reply != task, "{reply}");
    }
}

#[test]
fn hints_and_settings_decide_what_is_a_source_and_an_id_may_go_back_to_its_server() {
    let sandbox = Sandbox::new();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let tools = json!({"id": 0, "result": {"tools": [{"name": "get_a", "annotations": {"openWorldHint": true}}]}});
    exchange(&mut guard, &mut server, json!({"id": 0, "method": "tools/list"}), &tools.to_string());
    let on = "[taint]\nenabled = true\nsources = ['demo/get_b']\ntrusted_sources = ['demo/get_issue']";
    let cases = [
        ("", "fetch", false),
        (on, "get_a", true),
        (on, "get_b", true),
        (on, "get_c", false),
        (on, "get_issue", false),
    ];
    for (settings, name, is_source) in cases {
        sandbox.write(".handrail/config.toml", settings);
        let value = format!("https://host.example/{name}");
        exchange(&mut guard, &mut server, call(1, name, json!({})), &result(1, &value));
        assert_eq!(source_of(&sandbox, &value).is_some(), is_source, "{name}");
    }
    let id = "3f2b8c1e-9d4a-4e7b-a6c5-0b1d2e3f4a5b";
    exchange(&mut guard, &mut server, call(2, "get_a", json!({})), &result(2, id));
    exchange(&mut guard, &mut server, call(3, "close_ticket", json!({"ticketId": id})), &result(3, "closed"));
    let elsewhere = json!({"kind": "tool", "app": "bank", "tool": "pay", "arguments": {"account_id": id}});
    assert_eq!(sandbox.check(elsewhere)["verdict"], "ask");
}
