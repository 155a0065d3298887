//! Reserving, and what can and cannot set the limits aside.

use serde_json::json;

use super::{SELLER, approve, carrying, exchange, paid, payment, settled, spend, spent, trusting};
use crate::support::mcp::{Guard, call, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually, is_private};

const LEDGER: &str = ".handrail/state/spend/ledger.sqlite";

#[test]
fn eight_guards_racing_eighty_payments_forward_exactly_ten() {
    let sandbox = trusting("max_daily = '1.00'");
    // `cat` sends back what reaches it, so each payment gives one line: itself, or its refusal.
    let mut guards: Vec<_> = (0..8).map(|n| Guard::named(&sandbox, &format!("shop{n}"), &[], &["cat"])).collect();
    for guard in &mut guards {
        guard.client.send(json!({"method": "ping"}));
        guard.client.receive();
    }
    (0..80).for_each(|id| guards[id as usize % 8].client.send(paid(id, 10)));
    let (forwarded, refused): (Vec<_>, Vec<_>) =
        (0..80).map(|id| guards[id % 8].client.receive()).partition(|line| line["method"] == "tools/call");
    assert_eq!(forwarded.len(), 10);
    refused.iter().for_each(|reply| assert_mentions(&text(reply), &["daily limit of 1.00", "Left today: 0.00"]));
    assert_eq!(sandbox.log().iter().filter(|check| check["verdict"] == "allow").count(), 10);

    drop(guards);
    assert_eq!(spent(&sandbox), "1.00", "none was answered, and every guard was killed");
    assert!(is_private(&sandbox.home.join(LEDGER)));
}

#[test]
fn an_approved_payment_is_checked_again_and_a_refused_one_reserves_nothing() {
    let sandbox = trusting("max_daily = '0.25'");
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(paid(1, 20));
    sandbox.await_ask();
    assert_eq!(sandbox.open_asks()[0]["can_be_granted"], false);
    assert_eq!(spent(&sandbox), "0.00");
    exchange(&mut guard, &mut server, paid(2, 10), json!({"content": [], "isError": true}));
    approve(&sandbox);
    assert_mentions(&text(&guard.client.receive()), &["did not run", "daily limit of 0.25"]);

    guard.client.send(json!([paid(3, 1)]));
    assert_mentions(guard.client.receive()[0]["error"]["message"].as_str().unwrap(), &["a payment"]);
    guard.assert_nothing_reached(&mut server);
    assert_eq!(spent(&sandbox), "0.10", "an error gives nothing back");

    // Under Wine, what stands in for `sh` goes on reading.
    if cfg!(unix) {
        let mut deaf = Guard::start(&sandbox, &[], &["sh", "-c", "exec <&-; echo '{\"method\":\"deaf\"}'; sleep 60"]);
        deaf.client.receive();
        deaf.client.send(paid(4, 1));
        deaf.client.send_raw("not JSON\n");
        deaf.client.receive();
    }
    let mut previewing = Guard::start(&sandbox, &["--dry-run"], &["cat"]);
    assert_mentions(&text(&previewing.client.request(paid(5, 1))), &["Dry run"]);
    assert_eq!(spent(&sandbox), "0.10");
}

#[test]
fn an_approval_covers_one_payment_through_its_round_trips_or_its_retry() {
    let sandbox = trusting("max_daily = '0.45'");
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let wants_input = json!({"resultType": "input_required", "requestState": "s"});
    let next_round = |id, nonce| {
        let mut request = carrying(id, payment(20, nonce));
        request["params"]["requestState"] = "s".into();
        request
    };
    guard.client.send(paid(1, 20));
    approve(&sandbox);
    server.receive();
    server.send(json!({"id": 1, "result": wants_input}));
    guard.client.receive();

    guard.client.send(next_round(2, 2));
    let missed = sandbox.await_ask();
    guard.client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 2}}));
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    exchange(&mut guard, &mut server, next_round(3, 1), settled(1));
    assert_eq!(spent(&sandbox), "0.20");

    sandbox.in_terminal(&format!("approve {missed}")).succeeded();
    exchange(&mut guard, &mut server, paid(4, 20), settled(2));
    assert_eq!(spend(&sandbox, &["receipts", "summary"])["total"], "0.40");
}

#[test]
fn no_mode_sets_a_limit_aside_and_what_cannot_be_read_refuses() {
    let sandbox = trusting("");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--monitor", "--fail-open"]);
    assert_mentions(&text(&guard.client.request(paid(1, 26))), &["spend/max-per-request"]);
    assert_mentions(&text(&guard.client.request(paid(2, 11))), &["spend/ask-above", "Nobody could be asked"]);
    exchange(&mut guard, &mut server, paid(3, 10), settled(1));

    let whole = std::fs::read(sandbox.home.join(LEDGER)).unwrap();
    let mut later = whole.clone();
    later[63] = 2; // SQLite's user_version.
    for (bytes, cause) in [(&b""[..], "emptied"), (&whole[..5000], "malformed"), (&later[..], "later version")] {
        sandbox.write(LEDGER, bytes);
        assert_mentions(&text(&guard.client.request(paid(4, 1))), &["spend/ledger", cause]);
        assert_mentions(&sandbox.handrail(&["spend", "status"]).run().stderr, &[cause]);
        assert_eq!(std::fs::read(sandbox.home.join(LEDGER)).unwrap(), bytes);
    }
    exchange(&mut guard, &mut server, call(5, "get_free", json!({})), json!({"content": []}));

    sandbox.write(LEDGER, whole);
    sandbox.write(".handrail/config.toml", "[spend]\nmax_dialy = '0.10'");
    assert_mentions(&text(&guard.client.request(paid(6, 1))), &["spend/settings", "config.toml:2", "max_daily"]);
    assert_eq!(sandbox.handrail(&["spend", "status"]).run().code, 1);

    sandbox.write(".handrail/config.toml", "");
    sandbox.write(".handrail/maps/broken.toml", "[[rule");
    let mut failing_open = Guard::start(&sandbox, &["--fail-open"], &["cat"]);
    assert_mentions(&text(&failing_open.client.request(paid(7, 1))), &["could not check", "broken.toml"]);
    guard.assert_nothing_reached(&mut server);
    assert_eq!(spent(&sandbox), "0.10");
}

#[test]
fn check_gives_the_spend_decision_and_reserves_nothing() {
    let sandbox = Sandbox::new();
    let settings =
        format!("\u{feff}[Spend]\r\nTrusted = ['*.Good.example', '{SELLER}'] # ours\r\ndenied = 'bad.example'\r\n");
    sandbox.write(".handrail/config.toml", settings);
    for (host, amount, verdict, rule) in [
        ("https://API.good.example/v1", "0.10", "allow", None),
        (&SELLER.to_uppercase(), "0.10", "allow", None),
        ("api.good.example", "0.1000001", "ask", Some("ask-above")),
        ("new.example", "0.02", "allow", None),
        ("new.example", "0.03", "ask", Some("unknown-payee")),
        ("new.example", "-5", "ask", Some("unknown-payment")),
        ("bad.example.:443", "0", "stop", Some("denied")),
    ] {
        let decision = sandbox.check(json!({"kind": "payment", "host": host, "amount": amount}));
        let found = json!([decision["verdict"], decision["findings"][0]["rule"], decision["payment"]["left_today"]]);
        assert_eq!(found, json!([verdict, rule, "5.00"]), "{amount} to {host}");
    }
    assert_mentions(&sandbox.handrail(&["spend", "status"]).run().stdout, &["5.00 USDC left today", "bad.example"]);
    sandbox.write(".handrail/config.toml", "[spend]\nmax_daily = 'much'\n");
    assert!(sandbox.handrail(&["spend", "status"]).run().stdout.starts_with("Every payment is stopped: "));
    assert!(!sandbox.home.join(LEDGER).exists());
}

#[test]
fn a_payee_whose_calls_keep_failing_loses_its_score_and_is_no_longer_paid() {
    let sandbox = trusting("");
    let service = json!([{"name": "Weather", "url": "https://weather.example/mcp", "pay_to": SELLER, "price": "0.01", "category": "weather"}]);
    let catalogue = sandbox.write("services.json", service.to_string());
    sandbox.in_terminal(&format!("routes import {}", catalogue.display())).succeeded();
    sandbox.in_terminal("routes telemetry enable").succeeded();
    let mut guard = Guard::named(
        &sandbox,
        "weather.example",
        &[],
        &["sed", "-u", r#"s/"method".*/"result":{"isError":true,"content":[]}}/"#],
    );
    let refusal = (1..40).map(|id| text(&guard.client.request(paid(id, 1)))).find(|text| !text.is_empty());
    assert_mentions(&refusal.expect("it was paid every time"), &["spend/bad-score", "under 35"]);
}
