//! Signed payments, with the test as the server.

use base64::Engine;
use serde_json::{Value, json};

use super::{SELLER, USDC, carrying, exchange, paid, payment, settled, spend, spent, terms, trusting};
use crate::support::mcp::{Guard, HandPlayed, call, text};
use crate::support::{Run, assert_lacks, assert_mentions};

fn quote(version: u8, option: Value) -> Value {
    let quote = json!({"x402Version": version, "accepts": [option]});
    json!({"isError": true, "content": [{"type": "text", "text": format!("Error executing tool: {quote}")}]})
}

#[test]
fn a_payment_is_found_in_every_spelling() {
    let sandbox = trusting("");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let (large, line) = (payment(30, 1), paid(1, 30).to_string());
    let encoded = base64::engine::general_purpose::STANDARD.encode(large.to_string());
    let small_first = format!(r#""_meta":{{"x402/payment":{}}},"_meta""#, payment(1, 2));
    let too_much = "0.30 USDC is over the limit";
    for (line, why) in [
        (line.replace("x402/payment", r"\u0078402\/p\u0061yment").replace("_meta", r"\u005fmeta"), too_much),
        (line.replace("x402/payment", "X402/Payment").replace("_meta", "_META").replace("value", "Value"), too_much),
        (line.replace("_meta", "meta").replace("payTo", "pay_to"), too_much),
        (line.replace(r#""value":"300000""#, r#""value":300000"#), too_much),
        (carrying(1, encoded.into()).to_string(), too_much),
        (carrying(1, large.to_string().into()).to_string(), too_much),
        (call(1, "get_weather", json!({"_meta": {"x402/payment": large}})).to_string(), too_much),
        (line.replace("tools/call", "resources/read"), too_much),
        (line.replace("tools/call", "prompts/get"), too_much),
        (line.replace(r#""_meta""#, &small_first), "appears twice"),
        (line.replace(r#""_meta""#, &small_first.replacen("_meta", "_Meta", 1)), "two of them"),
        (line.replace(r#""value":"#, r#""VALUE":"1","value":"#), "two spellings"),
        (line.replace(r#""value":"300000""#, r#""value":"0x493e0""#), "plain digits"),
        (carrying(1, "not base64".into()).to_string(), "not a JSON object"),
    ] {
        guard.client.send_raw(&format!("{line}\n"));
        let reply = guard.client.receive();
        assert_mentions(&reply.to_string(), &[why]);
        assert!(line.contains("tools/call") || reply["error"].is_object(), "{reply}");
    }
    guard.client.send_raw(&format!("{}\n", line.replace(r#""id":1,"#, "")));
    guard.assert_nothing_reached(&mut server);

    let resource = json!({"id": 2, "method": "resources/read", "params": {"uri": "a://b", "_meta": {"x402/payment": payment(5, 2)}}});
    exchange(&mut guard, &mut server, resource, json!({"contents": []}));
    assert_eq!(spent(&sandbox), "0.05");
}

#[test]
fn what_is_signed_is_held_against_the_quote_that_the_server_gave() {
    let sandbox = trusting("");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let first_version = |cents, nonce| json!({"x402Version": 1, "scheme": "exact", "network": "base-sepolia", "payload": payment(cents, nonce)["payload"]});
    assert_mentions(
        &text(&guard.client.request(carrying(1, first_version(2, 1)))),
        &["needs approval", "names no asset"],
    );
    let option = json!({"scheme": "exact", "network": "base-sepolia", "maxAmountRequired": "20000", "asset": USDC, "payTo": SELLER});
    exchange(&mut guard, &mut server, call(2, "get_weather", json!({})), quote(1, option));
    exchange(&mut guard, &mut server, carrying(3, first_version(2, 3)), settled(1));

    exchange(&mut guard, &mut server, call(4, "get_other", json!({})), quote(2, terms(5)));
    let elsewhere: Value = payment(2, 5).to_string().replace("5e5e", "6f6f").parse().unwrap();
    for wrong in [first_version(5, 5), payment(5, 5), elsewhere] {
        assert_mentions(&text(&guard.client.request(carrying(5, wrong))), &["stopped", "quoted, which is 0.02 USDC"]);
    }
    guard.assert_nothing_reached(&mut server);
    assert_eq!(spent(&sandbox), "0.02");
    assert_lacks(&sandbox.handrail(&["log", "--json"]).run().stdout, "0.02 USDC", &["0x5167"]);
}

#[test]
fn a_map_s_rule_sees_the_payment_behind_the_proxy_too() {
    let sandbox = trusting("");
    let rule = |id, rest| format!("[[rule]]\nid = '{id}'\ntext = 'No.'\nresponse = 'stop'\n{rest}\n");
    let rules = [
        rule(
            "dear",
            format!(
                "on = ['payment']\ntools = ['get_*']\nwhen = 'num(args.amount) > 0.05 && args.payee == \"{SELLER}\"'"
            ),
        ),
        rule("writes", "on = ['tool']".into()),
    ];
    sandbox.write(".handrail/maps/shop.toml", format!("name = 'Shop'\napps = ['shop']\n{}", rules.concat()));
    let played = HandPlayed::new(&sandbox);
    let [program, arguments @ ..] = played.command();
    let servers = sandbox
        .write("servers.json", json!({"mcpServers": {"shop": {"command": program, "args": arguments}}}).to_string());
    let mut proxy = Guard::spawn(&sandbox, "proxy", sandbox.handrail(&["proxy", "--config"]).arg(servers));
    let answering = std::thread::spawn(move || {
        let mut server = played.connect();
        loop {
            let request = server.receive();
            let result = match request["method"].as_str().unwrap() {
                "initialize" => json!({"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}),
                "tools/list" => json!({"tools": [{"name": "get_weather", "inputSchema": {"type": "object"}}]}),
                "tools/call" => settled(1),
                _ => continue,
            };
            server.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
            if request["method"] == "tools/call" {
                return request["params"]["_meta"]["x402/payment"].clone();
            }
        }
    });
    proxy.client.initialize();
    let tools = proxy.client.request(json!({"jsonrpc": "2.0", "id": 9, "method": "tools/list"}));
    let mut buy = |id, cents| {
        let mut request = paid(id, cents);
        request["params"]["name"] = tools["result"]["tools"][0]["name"].clone();
        text(&proxy.client.request(request))
    };
    assert_mentions(&buy(1, 6), &["shop/dear", "Pays 0.06 USDC"]);
    assert_eq!(buy(2, 5), "");
    assert_eq!(answering.join().unwrap(), payment(5, 2));
    assert_eq!(spend(&sandbox, &["receipts", "summary"])["total"], "0.05");
}
