use base64::Engine;
use serde_json::json;

use super::{PAYEE, discover, import, names, origin, routes, start, terms};
use crate::support::http_servers::{PlayedServer, RealServer};
use crate::support::{Sandbox, assert_mentions, fixture, tool};

#[test]
fn a_probe_of_the_official_seller_finds_its_price_and_payee() {
    let sandbox = Sandbox::new();
    let seller = RealServer::start(sandbox.command(tool("sqlite/bin/python")).arg(fixture("rig/x402-http-seller.py")));
    import(&sandbox, &format!("- {{name: real, url: '{}/weather', category: weather, price: 0.01}}", seller.origin));
    let found = routes(&sandbox, "probe real --json").succeeded().json();
    assert_eq!(json!([found["status"], found["x402_version"], found["quotes"][0]["price"]]), json!([402, 2, "0.015"]));
    assert_eq!(found["notes"], json!(["it quotes 0.015 USDC, but is listed at 0.01"]));
    assert_mentions(&routes(&sandbox, "score real").stdout, &["0.015 USDC", PAYEE, "untried"]);
}

#[test]
fn a_probe_reads_either_version_sends_no_payment_and_changes_nothing_at_the_seller() {
    let (sandbox, seller) = (Sandbox::new(), PlayedServer::new());
    let entry = |name, method| {
        format!(
            "- {{name: {name}, url: '{}/{name}', method: {method}, category: weather, price: 0.01}}\n",
            origin(&seller)
        )
    };
    import(&sandbox, &(entry("ask", "post") + &entry("wipe", "delete")));
    let probe = |name: &str, line: &str, status: &str, body: &str| {
        let running = start(&sandbox, &format!("probe {name}"));
        let request = seller.next();
        assert_eq!(
            (request.line.as_str(), request.header("payment-signature"), request.header("x-payment")),
            (line, None, None)
        );
        request.reply(status, body);
        let output = running.finish();
        assert!(seller.was_left_alone());
        output
    };
    let mut old = terms("10000");
    old["maxAmountRequired"] = old.as_object_mut().unwrap().remove("amount").unwrap();
    let body = json!({"x402Version": 1, "accepts": [old]}).to_string();
    assert_mentions(
        &probe("ask", "POST /ask", "402 Pay", &body).succeeded().stdout,
        &["is alive", "Quotes 0.01 USDC", PAYEE],
    );

    let mut odd = terms("5");
    odd["asset"] = json!("\u{1b}[2Kcoin");
    let header =
        base64::engine::general_purpose::STANDARD.encode(json!({"x402Version": 2, "accepts": [odd]}).to_string());
    for (status, said) in [
        (format!("402 Pay\r\nPAYMENT-REQUIRED: {header}"), "5 units of <U+001B>[2Kcoin"),
        ("402 Pay\r\nPAYMENT-REQUIRED: ???".into(), "not base64"),
        ("402 Pay".into(), "no x402 quote"),
        ("200 OK".into(), "no payment"),
        ("307 There\r\nLocation: /ask".into(), "does not follow"),
    ] {
        assert_mentions(&probe("wipe", "GET /wipe", &status, "{}").succeeded().stdout, &[said]);
    }
    assert_eq!(probe("ask", "POST /ask", "503 Busy", "").code, 1);
    let route = routes(&sandbox, "route --category weather --json").json();
    assert_eq!((&route["choice"]["service"]["name"], names(&route["fallbacks"])), (&json!("wipe"), vec!["ask"]));
}

#[test]
fn a_discovered_entry_cannot_steer_a_probe_to_this_machine() {
    let (sandbox, own) = (Sandbox::new(), PlayedServer::new());
    let hosts = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"];
    let entry = |(n, host)| json!({"resource": format!("{}/{n}", own.url.replace("127.0.0.1", host))});
    discover(&sandbox, hosts.into_iter().enumerate().map(entry).collect());
    let listed = routes(&sandbox, "list --origin discovered --json").json();
    assert_eq!(names(&listed).len(), hosts.len());
    for service in listed.as_array().unwrap() {
        let refused = routes(&sandbox, &format!("probe {}", service["id"].as_str().unwrap()));
        assert_mentions(&refused.stderr, &["private address"]);
        assert_eq!((refused.code, own.was_left_alone()), (1, true));
    }
}
