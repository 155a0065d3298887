//! Checks, uploads, heartbeats and retention.

use serde_json::{Value, json};

use super::{SHOP, each, path, shop_call};
use crate::support::server::{Api, Database, Server};
use crate::support::{Sandbox, assert_lacks, assert_mentions, eventually};

on_both!(
    a_check_is_stored_redacted_and_shown_to_those_it_concerns,
    an_upload_is_kept_once_and_redacted_again,
    odd_text_is_kept_and_found,
    heartbeats_add_up,
);

const TOKEN: &str = concat!("ghp", "_0123456789abcdefghijABCDEFGHIJ012345");

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command})
}

fn listed(caller: &Api, query: &str) -> Value {
    each(&caller.get(&format!("/v1/checks?{query}")).ok()["checks"], "id")
}

#[test]
fn the_server_decides_as_a_machine_does() {
    let (server, machine) = (Server::start(), Sandbox::new());
    server.push_map(SHOP);
    machine.write(".handrail/maps/shop.toml", SHOP);
    let cases = [
        (shell("git status"), "allow"),
        (shell("rm -rf ~"), "stop"),
        (shell(&format!("rm -rf {}", machine.home.display())), "stop"),
        (server.admin.key.get("/v1/check/example").ok(), "ask"),
        (shop_call("make_refund", json!({"amount": "200.01"})), "stop"),
        (shop_call("make_refund", json!({"amount": "many"})), "ask"),
        (shop_call("create_note", json!({})), "nudge"),
    ];
    for (mut action, verdict) in cases {
        (action["cwd"], action["home"]) = (json!(machine.project), json!(machine.home));
        let (here, there) = (machine.check(action.clone()), server.admin.key.post("/v1/check", action.clone()).ok());
        assert_eq!([&here["verdict"], &there["verdict"]], [verdict; 2], "{action}");
        assert_eq!(each(&here["findings"], "rule"), each(&there["findings"], "rule"));
        assert_eq!(there["message"].is_null(), verdict == "allow");
    }
    let in_a_home = json!({"kind": "shell", "command": "rm -rf /Users/someone", "cwd": "/Users/someone/app"});
    assert_eq!(server.admin.key.post("/v1/check", in_a_home).ok()["verdict"], "stop");
}

fn a_check_is_stored_redacted_and_shown_to_those_it_concerns(database: Database) {
    let server = Server::on(database);
    server.push_map(SHOP);
    let (admin, agent) = (&server.admin.key, server.agent_key());
    let owner = server.invite("owner@example.com", "member", &["Support lead"]).key;
    let member = server.invite("member@example.com", "member", &["lead", "%"]).key;
    let mut events = admin.events();
    let stopped = agent.post("/v1/check", shop_call("make_refund", json!({"amount": 300, "note": TOKEN}))).ok();
    events.expect("activity");
    assert_mentions(stopped["message"].as_str().unwrap(), &["did not run", "store credit", "Support lead"]);
    assert_lacks(&server.storage.dump().to_lowercase(), "make_refund", &[&TOKEN.to_lowercase()]);
    let own = member.post("/v1/check", json!({"kind": "read", "path": "a.txt", "agent": "codex"})).ok();
    let (first, second) = (&stopped["id"], &own["id"]);
    let seen = [admin, &owner, &member].map(|caller| listed(caller, ""));
    assert_eq!(json!(seen), json!([[second, first], [first], [second]]));
    let queries = ["verdict=stop", "rule=shop/large-refund", "rule=shop/large", "agent=codex&verdict=", "search=A.TXT"];
    assert_eq!(json!(queries.map(|query| listed(admin, query))), json!([[first], [first], [], [second], [second]]));
    agent.get(&path("/v1/checks", &own, "")).refused(404, "not_found");

    let report = |caller: &Api, rule| {
        caller.post(&path("/v1/checks", &stopped, "/override"), json!({"rule": rule, "reason": "It was agreed."}))
    };
    report(&member, "large-refund").refused(404, "not_found");
    report(&agent, "publish").refused(400, "invalid_request");
    for caller in [&agent, &agent, &owner] {
        report(caller, "large-refund").ok();
    }
    assert_eq!(each(&admin.get(&path("/v1/checks", &stopped, "")).ok()["overrides"], "by"), json!(["CI", "owner"]));
}

fn record(seq: u32, time: &str, mut event: Value) -> Value {
    (event["format"], event["seq"], event["time"]) = (1.into(), seq.into(), time.into());
    event["hash"] = format!("{seq:064}").into();
    event
}

fn check_record(seq: u32, time: &str, command: &str) -> Value {
    let check = json!({
        "event": "check", "id": format!("check{seq}"), "agent": "codex", "project": "/work", "action": shell(command),
        "verdict": "allow", "read_only": true, "findings": [],
    });
    record(seq, time, check)
}

fn an_upload_is_kept_once_and_redacted_again(database: Database) {
    const LONG_AGO: &str = "2020-01-01T00:00:00Z";
    let server = Server::on(database);
    let (admin, agent) = (&server.admin.key, server.agent_key());
    admin.patch("/v1/workspace", json!({"keep_days": 0})).ok();
    let upload =
        |caller: &Api, records: &[Value]| caller.post("/v1/checks", json!({"machine": "desk", "records": records}));
    let outcome = |seq, outcome| record(seq, LONG_AGO, json!({"event": "outcome", "id": "check1", "outcome": outcome}));
    let mut records = vec![outcome(200, "no_answer"), json!({"event": "check"}), json!(7)];
    records.extend((1..=70).map(|seq| check_record(seq, LONG_AGO, &format!("echo {TOKEN}"))));
    assert_eq!(upload(&agent, &records[..10]).ok(), json!({"new": 8, "known": 0, "unreadable": 2, "uploads": 1}));
    records.push(records[72].clone());
    assert_eq!(upload(&agent, &records).ok(), json!({"new": 63, "known": 9, "unreadable": 2, "uploads": 2}));
    upload(&agent, &vec![json!(7); 501]).refused(400, "invalid_request");
    assert_lacks(&server.storage.dump(), "[redacted]", &[TOKEN]);

    // Nobody adds to the story of another's check.
    upload(admin, &[outcome(201, "cancelled")]).ok();
    let check = admin.get("/v1/checks/check1").ok();
    assert_eq!(
        json!([check["from"], check["machine"], check["outcomes"]]),
        json!(["CI", "desk", [{"outcome": "no_answer"}]])
    );

    let first = admin.get("/v1/checks").ok();
    let rest = admin.get(&format!("/v1/checks?before={}", first["next"].as_str().unwrap())).ok();
    let pages = [&first, &rest].map(|page| page["checks"].as_array().unwrap().iter().map(|it| it["id"].to_string()));
    let ids: Vec<_> = pages.into_iter().flatten().collect();
    assert_eq!((ids.len(), std::collections::BTreeSet::from_iter(&ids).len(), &rest["next"]), (70, 70, &Value::Null));

    let other = server.other_workspace("Other").key;
    other.patch("/v1/workspace", json!({"keep_days": 0})).ok();
    assert_eq!(upload(&other, &records[3..4]).ok()["new"], 1);
    let recent = agent.post("/v1/check", shell("ls")).ok();
    admin.patch("/v1/workspace", json!({"keep_days": 1})).ok();
    eventually("old checks to go", || (listed(admin, "") == json!([recent["id"]])).then_some(()));
    assert_eq!(listed(&other, ""), json!(["check1"]));
}

fn odd_text_is_kept_and_found(database: Database) {
    let server = Server::on(database);
    let admin = &server.admin.key;
    let commands = ["echo a\0b", "echo a\u{1}0b", "echo ÄRGER 😀 \u{202e}\u{ffff}", "echo 100%_!\\", "echo '$1' ?1"];
    let checks = commands.map(|command| admin.post("/v1/check", shell(command)).ok());
    let searches = ["a%00b", "a%010b", "%C3%A4rger", "%25_!%5C", "'%241'%20%3F1"];
    for ((command, check), search) in commands.iter().zip(&checks).zip(searches) {
        assert_eq!(admin.get(&path("/v1/checks", check, "")).ok()["action"]["command"], *command);
        assert_eq!(listed(admin, &format!("search={search}")), json!([check["id"]]), "{search}");
    }
    let half_a_pair = admin.send("POST", "/v1/check", r#"{"kind":"shell","command":"echo \ud83d"}"#).ok();
    assert_eq!(admin.get(&path("/v1/checks", &half_a_pair, "")).ok()["action"]["command"], "echo \u{fffd}");
    let deep = (0..126).fold(json!(1), |inner, _| json!([inner]));
    admin.post("/v1/check", shop_call("nest", deep)).ok();
    assert_eq!(listed(admin, "").as_array().unwrap().len(), 7);

    for route in ["/v1/checks/a%00", "/v1/maps/%00", "/v1/asks/%ff"] {
        admin.get(route).refused(404, "not_found");
    }
    server.sign_in("admin@example.com\0", "\0").refused(401, "wrong_password");
    admin.patch("/v1/workspace", json!({"name": "a\0b"})).refused(400, "invalid_request");
    let tools = admin.post("/v1/tools", json!({"app": "a\0", "tools": [{"name": "b\0\u{1}"}]})).ok();
    assert_eq!([&tools["tools"][0]["app"], &tools["tools"][0]["name"]], ["a\0", "b\0\u{1}"]);
}

fn heartbeats_add_up(database: Database) {
    let server = Server::on(database);
    let admin = &server.admin.key;
    let beat = |machine, version, agents| {
        admin.post("/v1/heartbeats", json!({"machine": machine, "version": version, "agents": agents})).ok()
    };
    beat("desk", "1.0", json!([]));
    beat("desk", "1.0", json!([{"agent": "codex", "actions": 5}, {"agent": "cursor", "actions": 1}]));
    beat("desk", "1.1", json!([{"agent": "codex", "actions": 7}]));
    beat("new", "1.1", json!([]));
    let agents = &admin.get("/v1/agents").ok()["agents"];
    assert_eq!(
        json!(["machine", "agent", "actions", "version"].map(|field| each(agents, field))),
        json!([["new", "desk", "desk"], [null, "codex", "cursor"], [0, 12, 1], ["1.1", "1.1", "1.1"]])
    );
}
