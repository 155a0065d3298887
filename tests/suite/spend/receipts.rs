use base64::Engine;
use serde_json::json;

use super::{SELLER, exchange, paid, receipt, settled, spend, spent, trusting};
use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions};

fn header(number: u64) -> String {
    base64::engine::general_purpose::STANDARD.encode(receipt(number).to_string())
}

#[test]
fn the_guard_joins_each_receipt_to_its_payment_however_late_it_comes() {
    let sandbox = trusting("");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    exchange(&mut guard, &mut server, paid(1, 1), json!({"resultType": "task", "taskId": "t"}));
    for news in [json!({"status": "working"}), json!({"status": "completed", "result": settled(1)})] {
        let poll = json!({"id": 2, "method": "tasks/get", "params": {"taskId": "t"}});
        exchange(&mut guard, &mut server, poll.clone(), news.clone());
        exchange(&mut guard, &mut server, poll, news);
    }
    guard.client.send(paid(3, 2));
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 3}}));
    server.await_method("notifications/cancelled");
    server.send(json!({"id": 3, "result": settled(2)}));
    guard.client.receive();
    exchange(&mut guard, &mut server, call(4, "get_with_own_wallet", json!({})), settled(3));

    assert_eq!(spend(&sandbox, &["receipts", "ingest", &header(1), &header(2)]), json!({"added": 0, "known": 2}));
    let listed = spend(&sandbox, &["receipts", "list"]);
    let mut rows: Vec<_> = listed.as_array().unwrap().iter().collect();
    rows.sort_by_key(|row| row["transaction"].to_string());
    let rows: Vec<_> = rows.iter().map(|row| json!([row["amount"], row["payee"], row["tool"]])).collect();
    assert_eq!(
        json!(rows),
        json!([["0.01", SELLER, "get_weather"], ["0.02", SELLER, "get_weather"], [null, null, null]])
    );
    assert_mentions(&sandbox.handrail(&["spend", "receipts", "summary"]).run().stdout, &["0.03 USDC", "leaves out 1"]);
}

#[test]
fn ingest_keeps_metadata_once_and_a_bad_file_keeps_nothing() {
    let sandbox = Sandbox::new();
    let response = format!("HTTP/1.1 200 OK\r\nSet-Cookie: private\r\nPayment-Response: {}\r\n\r\nprivate", header(1));
    let ingest =
        |input: &str, flags: &[&str]| sandbox.handrail(&["spend", "receipts", "ingest"]).args(flags).run_with(input);
    let piped = ingest(&response, &["--host", "https://api.example.com/private?q=private", "--amount", "0.04"]);
    assert_eq!(piped.stdout, "Receipts: 1 new, 0 already known.\n");

    let bad = ingest(&format!("{}\n{{\"success\": true}}", receipt(2)), &[]);
    assert_mentions(&bad.stderr, &["line 2 is not a receipt", "Nothing was kept"]);
    assert_eq!((bad.code, ingest("", &["missing.json"]).code), (2, 2));

    let failed = json!({"success": false, "transaction": "", "network": "base", "errorReason": "insufficient_funds", "errorMessage": "private"});
    let mut with_amount = receipt(2);
    with_amount["amount"] = "1500".into();
    sandbox.write("project/all.json", format!("\u{feff}{:#}", json!([receipt(1), with_amount, failed, failed])));
    assert_eq!(spend(&sandbox, &["receipts", "ingest", "all.json"]), json!({"added": 2, "known": 2}));
    let summary = spend(&sandbox, &["receipts", "summary"]);
    assert_eq!(json!([summary["settled"], summary["failed"], summary["total"]]), json!([2, 1, "0.0415"]));
    assert_eq!(summary["payees"][0]["host"], "api.example.com");
    assert_eq!(spent(&sandbox), "0.00");
    let ledger = std::fs::read(sandbox.home.join(".handrail/state/spend/ledger.sqlite")).unwrap();
    assert_lacks(&String::from_utf8_lossy(&ledger), "api.example.com", &["private"]);

    let verdict = |command| sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone();
    assert_eq!(
        ["handrail spend status", "handrail spend help", "handrail spend receipts list"].map(verdict),
        ["allow"; 3]
    );
    assert_ne!(verdict("handrail spend receipts ingest all.json"), "allow");
    assert_ne!(verdict("handrail receipt --agent verify --before a -o ~/.handrail/maps/a.toml"), "allow");
}

#[test]
fn an_agent_can_have_a_receipt_read() {
    let sandbox = Sandbox::new();
    let mut tools = Guard::spawn(&sandbox, "tools", &mut sandbox.handrail(&["mcp"]));
    let mut parse =
        |receipt: &str| tools.client.request(stateless(call(1, "parse_receipt", json!({"receipt": receipt}))));
    let parsed = parse(&header(7))["result"]["structuredContent"]["receipts"][0].clone();
    assert_eq!(json!([parsed["state"], parsed["transaction"]]), json!(["settled", receipt(7)["transaction"]]));
    assert_mentions(&text(&parse("hello")), &["not a receipt"]);
    assert_eq!(spend(&sandbox, &["receipts", "list"]), json!([]));
}

#[test]
fn only_a_new_payment_with_a_receipt_earns_a_score() {
    let sandbox = trusting("");
    let catalogue = sandbox.write("services.json", json!([{"url": "mcp://demo", "pay_to": super::SELLER}]).to_string());
    sandbox.in_terminal(&format!("routes import {}", catalogue.display())).succeeded();
    sandbox.in_terminal("routes telemetry enable").succeeded();
    let samples = || sandbox.handrail(&["routes", "score", "demo", "--json"]).run().json()["score"]["samples"].clone();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let mut pay = |id, nonce, result| {
        exchange(&mut guard, &mut server, super::carrying(id, super::payment(1, nonce)), result);
    };
    pay(1, 1, json!({"content": []}));
    assert_eq!(samples(), 0, "a free tool ignores a payment");
    pay(2, 2, json!({"resultType": "input_required"}));
    pay(3, 2, settled(1));
    assert_eq!(samples(), 1, "two round trips are one call");
    pay(4, 2, settled(2));
    pay(5, 2, json!({"content": [], "isError": true}));
    assert_eq!(samples(), 1, "it was only sent again");
}
