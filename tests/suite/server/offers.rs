//! Reports become offers to a rule's owner, and an accepted one becomes a version of its map.

use serde_json::{Value, json};

use super::{SHOP, each, path, shop_call};
use crate::support::server::{Api, Database, Reply, Server};
use crate::support::{assert_lacks, assert_mentions};

on_both!(an_owner_s_yes_is_a_draft_and_an_editor_s_is_live, uploads_make_offers_in_any_order_and_a_no_is_kept);

pub fn open(caller: &Api) -> Vec<Value> {
    let offers = caller.get("/v1/offers").ok()["offers"].as_array().unwrap().clone();
    offers.into_iter().filter(|offer| offer["state"] == "open").collect()
}

fn send(caller: &Api, action: &Value, report: Value) -> Reply {
    caller.post(&path("/v1/checks", &caller.post("/v1/check", action.clone()).ok(), "/override"), report)
}

/// Reports a wrong stop as someone who may decide it, and gives the newest offer with its changes.
pub fn report(caller: &Api, action: &Value, rule: &str) -> Value {
    send(caller, action, json!({"rule": rule, "reason": "It is a draft"})).ok();
    caller.get(&path("/v1/offers", &open(caller)[0], "")).ok()
}

pub fn accept(caller: &Api, offer: &Value) -> Reply {
    let view = caller.get(&path("/v1/offers", offer, "")).ok();
    caller.post(&path("/v1/offers", offer, "/accept"), json!({"change": view["changes"][0]["id"]}))
}

fn an_owner_s_yes_is_a_draft_and_an_editor_s_is_live(database: Database) {
    let server = Server::on(database);
    let saved = SHOP.replace('\n', "\r\n");
    server.push_map(&saved);
    let (admin, agent) = (&server.admin.key, server.agent_key());
    let owner = server.invite("owner@example.com", "member", &["Release manager"]).key;
    let member = server.invite("member@example.com", "member", &[]).key;
    let [draft, sample] = ["draft", "sample"].map(|name| shop_call("publish", json!({"name": name})));
    let verdict = |action: &Value| agent.post("/v1/check", action.clone()).ok()["verdict"].clone();

    let mut events = owner.events();
    for caller in [&agent, &member] {
        send(caller, &draft, json!({"rule": "publish", "reason": "A draft; password=hunter2"})).ok();
    }
    events.expect("offers");
    let offer = open(&owner).remove(0);
    assert_eq!((each(&offer["cases"], "by"), &offer["is_for_me"]), (json!(["CI", "member"]), &json!(true)));
    assert_eq!((open(&member).len(), &open(admin)[0]["is_for_me"]), (0, &json!(false)));
    member.post(&path("/v1/offers", &offer, "/decline"), json!({})).refused(404, "not_found");
    assert_lacks(&server.storage.dump(), "[redacted]", &["hunter2"]);

    let seen = owner.get(&path("/v1/offers", &offer, "")).ok();
    assert_eq!(accept(&owner, &offer).ok()["decided"]["is_draft"], true);
    assert_eq!((verdict(&draft), open(&owner).len()), (json!("ask"), 0));

    // Another version overtakes the draft, so its offer is made again, against that version.
    accept(admin, &report(admin, &sample, "publish")["offer"]).ok();
    assert_eq!((verdict(&sample), &open(&owner)[0]["id"]), (json!("allow"), &offer["id"]));
    let as_seen = json!({"change": seen["changes"][0]["id"]});
    owner.post(&path("/v1/offers", &offer, "/accept"), as_seen).refused(409, "stale_offer");
    assert_eq!(accept(&owner, &offer).ok()["decided"]["version"], 4);
    assert_mentions(
        &admin.post("/v1/maps/shop/versions/4/approve", json!({})).ok().to_string(),
        &["reported as wrong"],
    );
    assert_eq!([&draft, &sample, &shop_call("publish", json!({}))].map(verdict), ["allow", "allow", "ask"]);
    admin.post(&path("/v1/offers", &offer, "/decline"), json!({})).refused(409, "conflict");
    let live = admin.get("/v1/maps/shop/export").text;
    assert!(
        live.starts_with(saved.split("[\"publish*\"]").next().unwrap()) && !live.replace("\r\n", "").contains('\n')
    );

    let release = shop_call("release", json!({}));
    send(&agent, &release, json!({"rule": "publish", "reason": "Same thing"})).refused(400, "invalid_request");
    let arguments = json!({"check": agent.post("/v1/check", release.clone()).ok()["id"], "rule": "publish", "reason": "Same thing", "verdict": "missed"});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "report_override", "arguments": arguments}});
    assert_mentions(&agent.post("/mcp", call).text, &["in the owner's inbox"]);
    accept(admin, &open(admin)[0]).ok();
    assert_eq!(verdict(&release), "ask");
}

fn uploads_make_offers_in_any_order_and_a_no_is_kept(database: Database) {
    let server = Server::on(database);
    server.push_map(SHOP);
    let (admin, agent, action) = (&server.admin.key, server.agent_key(), shop_call("publish", json!({})));
    let findings = admin.post("/v1/check", action.clone()).ok()["findings"].clone();
    let upload = |caller: &Api, mut record: Value| {
        let sealed = json!({"format": 1, "seq": 1, "time": "2100-01-01T00:00:00Z", "hash": record.to_string()});
        record.as_object_mut().unwrap().extend(sealed.as_object().unwrap().clone());
        assert_eq!(caller.post("/v1/checks", json!({"machine": "laptop", "records": [record]})).ok()["unreadable"], 0);
    };
    let check = |id: &str| json!({"event": "check", "id": id, "agent": "codex", "project": "/work", "action": action, "verdict": "ask", "read_only": false, "findings": findings});
    // As a released machine writes it: with no verdict.
    let wrong = |id: &str| json!({"event": "override", "id": id, "rule": "shop/publish", "reason": "It is a draft"});

    upload(&agent, wrong("a"));
    upload(admin, check("b"));
    upload(&agent, wrong("b"));
    assert_eq!(open(admin).len(), 0, "one has no check yet, and the other's check is someone else's");
    upload(&agent, check("a"));
    upload(&agent, wrong("a"));
    let personal = json!({"event": "override", "id": "a", "rule": "shop/prices", "reason": "", "verdict": "missed", "source": "user"});
    upload(&agent, personal);
    let offers = open(admin);
    assert_eq!(each(&json!(offers), "count"), json!([1]));

    admin.post(&path("/v1/offers", &offers[0], "/decline"), json!({"reason": "It is not"})).ok();
    server.storage.sql("UPDATE offers SET changed = 0");
    admin.patch("/v1/workspace", json!({"keep_days": 30})).ok();
    crate::support::eventually("retention", || (admin.get("/v1/offers").ok()["offers"] == json!([])).then_some(()));
    send(&agent, &action, json!({"rule": "publish", "reason": "Again"})).ok();
    assert_eq!(open(admin).len(), 0);
}
