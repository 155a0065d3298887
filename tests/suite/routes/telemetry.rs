use std::ops::Range;

use serde_json::{Value, json};

use super::{PAYEE, discover, import, item, names, routes};
use crate::spend::{paid, settled};
use crate::support::mcp::{Guard, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

/// Pays 0.01 through a guard of its own for each number, and has the server answer so.
fn buy(sandbox: &Sandbox, numbers: Range<u64>, result: impl Fn(u64) -> Value) {
    let (mut guard, mut server) = Guard::with_both_ends(sandbox, &[]);
    for number in numbers {
        guard.client.send(paid(number, 1));
        server.receive();
        server.send(json!({"id": number, "result": result(number)}));
        guard.client.receive();
    }
}

#[track_caller]
fn await_samples(sandbox: &Sandbox, samples: u64) -> Value {
    let look =
        || Some(routes(sandbox, "score shop --json").json()["score"].clone()).filter(|it| it["samples"] == samples);
    eventually("the samples", look)
}

fn with_shop() -> Sandbox {
    let sandbox = Sandbox::new();
    import(&sandbox, &format!("- {{name: shop, url: 'mcp://demo', pay_to: {PAYEE}, price: 0.01, category: weather}}"));
    sandbox
}

#[test]
fn once_it_is_on_guarded_payments_earn_a_score_that_the_firewall_goes_by() {
    let sandbox = with_shop();
    buy(&sandbox, 0..1, settled);
    assert_eq!(routes(&sandbox, "telemetry enable").code, 2);
    let status = sandbox.handrail(&["telemetry", "status", "--json"]).run().json();
    assert_eq!(json!([status["enabled"], status["events"]]), json!([false, 0]));

    sandbox.in_terminal("telemetry enable").succeeded();
    buy(&sandbox, 1..7, settled);
    assert_eq!(await_samples(&sandbox, 6)["tier"], "automatic");
    sandbox.write(".handrail/config.toml", "[spend]\nstrategy = 'strict'");
    buy(&sandbox, 7..8, settled);
    await_samples(&sandbox, 7);
    assert_eq!(routes(&sandbox, "route --category weather --json").json()["choice"]["rule"], "good-score");
    buy(&sandbox, 8..9, |_| json!({"isError": true, "content": [{"type": "text", "text": "No Oslo"}]}));
    assert_eq!(await_samples(&sandbox, 8)["tier"], "trial");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    assert_mentions(&text(&guard.client.request(paid(9, 1))), &["strict"]);
    guard.assert_nothing_reached(&mut server);

    let summary = routes(&sandbox, "telemetry summary --json").json();
    let figures = ["host", "routed", "asked", "succeeded", "failed", "paid"].map(|key| summary[0][key].clone());
    assert_eq!(json!(figures), json!(["demo", 1, 1, 7, 1, "0.07"]));
    let events = routes(&sandbox, "telemetry events --json").stdout;
    assert!(events.contains("latency_ms") && !events.contains("Oslo") && !events.contains("weather"), "{events}");
    assert_eq!(routes(&sandbox, "telemetry disable --forget").code, 2);
    assert_mentions(&sandbox.in_terminal("routes telemetry disable --forget").stdout, &["is off", "0 events"]);
}

#[test]
fn only_a_person_s_receipts_count_and_no_sync_wipes_out_a_bad_record() {
    let sandbox = Sandbox::new();
    discover(&sandbox, json!([item("shop"), item("other")]));
    sandbox.in_terminal("telemetry enable").succeeded();
    let receipts = |name: &str, success: bool, numbers: Range<u64>| {
        let receipt =
            |number| json!({"success": success, "transaction": format!("0x{number:064x}"), "network": "base"});
        sandbox.write(format!("project/{name}"), json!(numbers.map(receipt).collect::<Vec<_>>()).to_string());
        format!("spend receipts ingest {name} --host shop.example --payee {PAYEE}")
    };
    sandbox.handrail(&receipts("made-up.json", true, 1..20).split(' ').collect::<Vec<_>>()).run().succeeded();
    assert_eq!(await_samples(&sandbox, 0)["tier"], "untried");
    sandbox.in_terminal(&receipts("failed.json", false, 20..23)).succeeded();
    discover(&sandbox, json!([item("new")]));
    let route = routes(&sandbox, "route --category weather --json").json();
    assert_eq!((names(&route["stopped"]), &route["stopped"][0]["rule"]), (vec!["shop"], &json!("bad-score")));
    assert_eq!(names(&routes(&sandbox, "recommend --category weather --json").json()), ["new"]);
}
