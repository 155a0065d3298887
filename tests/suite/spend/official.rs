//! The official x402 packages, as buyer and as seller.

use serde_json::json;

use super::{SELLER, approve, spend};
use crate::support::http_servers::RealServer;
use crate::support::{Run, Sandbox, assert_mentions, binary, fixture, tool};

#[test]
fn a_buyer_pays_a_seller_through_the_guard_with_allow_ask_and_stop() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    sandbox.in_terminal("routes telemetry enable").succeeded();
    let python = |script| {
        let mut python = sandbox.command(tool("sqlite/bin/python"));
        python.arg(fixture(script));
        python
    };
    let seller = RealServer::start(&mut python("rig/x402-seller.py"));
    let buyer = python("rig/x402-buyer.py")
        .arg(binary("handrail"))
        .args(["guard", "--server", "weather", "--remote", &seller.url()])
        .start("get_weather get_forecast get_forecast get_archive get_takings");

    sandbox.await_ask();
    let shown = sandbox.handrail(&["asks"]).run().stdout;
    assert_mentions(
        &shown,
        &["get_forecast", &format!("Pays 0.15 USDC to {SELLER} (127.0.0.1). Left today: 4.99 USDC.")],
    );
    approve(&sandbox);
    sandbox.handrail(&["deny", &sandbox.await_ask()]).run().succeeded();

    let results = buyer.finish().succeeded().json_lines();
    assert_eq!(results[0], json!({"failed": false, "text": "sunny", "has_receipt": true}));
    assert_eq!(results[1], json!({"failed": false, "text": "rain by Friday", "has_receipt": true}));
    assert_mentions(results[2]["text"].as_str().unwrap(), &["did not run", "tester denied it"]);
    assert_mentions(results[3]["text"].as_str().unwrap(), &["stopped", "0.50 USDC is over the limit of 0.25"]);
    assert_eq!(results[4]["text"], "10000 150000", "all that the seller could settle");

    let status = spend(&sandbox, &["status"]);
    assert_eq!(json!([status["spent_today"], status["trial_spent_today"]]), json!(["0.16", "0.01"]));
    let summary = spend(&sandbox, &["receipts", "summary"]);
    assert_eq!(summary["payees"], json!([{"host": "127.0.0.1", "payee": SELLER, "settled": 2, "total": "0.16"}]));
    let events = sandbox.handrail(&["routes", "telemetry", "events", "--json"]).run().succeeded().stdout;
    assert_eq!(
        ["\"succeeded\"", "\"not_sent\"", "sunny"].map(|word| events.matches(word).count()),
        [2, 2, 0],
        "{events}"
    );
}
