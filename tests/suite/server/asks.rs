//! Asks: who may answer, and what an answer is bound to.

use serde_json::json;

use super::{SHOP, answer, each, open_ask, path, question, shop_call, start_waiting};
use crate::support::server::{Database, Server};
use crate::support::{assert_lacks, assert_mentions};

on_both!(
    only_the_owner_s_answer_to_that_action_ends_the_wait,
    whoever_asks_does_not_choose_who_answers,
    each_rule_needs_its_own_yes,
    an_approval_after_the_wait_is_late,
    an_ask_whose_answer_would_do_nothing_takes_none,
);

fn shop(database: Database) -> Server {
    let server = Server::on(database);
    server.push_map(SHOP);
    server
}

fn only_the_owner_s_answer_to_that_action_ends_the_wait(database: Database) {
    let server = shop(database);
    let owner = server.invite("owner@example.com", "member", &["release manager"]).key;
    let [asker, editor] = ["member", "editor"].map(|role| server.invite(&format!("{role}@example.com"), role, &[]).key);
    let mut events = owner.events();
    let ask = open_ask(&asker);
    events.expect("asks");
    let seen_by = [&owner, &server.admin.key, &asker, &editor].map(|caller| {
        let asks = &caller.get("/v1/asks").ok()["asks"];
        json!([each(asks, "is_for_me"), each(asks, "may_answer")])
    });
    assert_eq!(json!(seen_by), json!([[[true], [true]], [[false], [true]], [[false], [false]], [[], []]]));
    assert_eq!(ask["waiting_for"], json!(["owner"]));

    let waiting = start_waiting(&server, &asker, &ask);
    for stranger in [&asker, &editor, &server.agent_key()] {
        answer(stranger, &ask, true).refused(403, "forbidden");
    }
    editor.get(&path("/v1/asks", &ask, "")).refused(404, "not_found");
    owner.post(&path("/v1/asks", &ask, "/cancel"), json!({})).refused(403, "forbidden");
    answer(&owner, &json!({"id": ask["id"], "digest": "0".repeat(64)}), true).refused(409, "conflict");
    answer(&owner, &ask, true).ok();
    let (_, ended) = waiting.join().unwrap().unwrap();
    assert_eq!(json!([ended["state"], each(&ended["answers"], "by")]), json!(["approved", ["owner"]]));
    assert_mentions(&answer(&server.admin.key, &ask, false).refused(409, "conflict"), &["owner has answered"]);
    assert_eq!(asker.post(&path("/v1/asks", &ask, "/cancel"), json!({})).ok()["state"], "approved");
    assert_eq!(each(&owner.get(&path("/v1/checks", &ask, "")).ok()["outcomes"], "outcome"), json!(["approved"]));
}

fn whoever_asks_does_not_choose_who_answers(database: Database) {
    let server = shop(database);
    let asker = server.invite("asker@example.com", "member", &[]).key;
    let mut asked = question(&asker, &shop_call("publish", json!({"password": "hunter2", "text": "é\0".repeat(9000)})));
    let mut with = |pointer: &str, value: &str| {
        *asked.pointer_mut(pointer).unwrap() = value.into();
        asker.post("/v1/asks", asked.clone())
    };
    with("/findings/0/rule", "gone").refused(409, "unknown_rule");
    with("/findings/0/text", "Anything goes.").refused(409, "unknown_rule");
    with("/findings/0/owner", "asker@example.com").refused(409, "unknown_rule");
    with("/findings/0/rule", "large-refund").refused(409, "conflict");
    let ask = with("/findings/0/rule", "publish").ok();
    assert_eq!(
        [&ask["findings"][0]["text"], &ask["findings"][0]["owner"]],
        ["Publishing needs a second look.", "Release manager"]
    );
    assert_eq!(json!([ask["waiting_for"], ask["may_answer"]]), json!([["admin"], false]));
    assert_eq!(ask["action"]["arguments"]["text"], "é\0".repeat(9000));
    assert_lacks(&server.storage.dump(), "[redacted]", &["hunter2"]);

    assert_eq!(with("/action/tool", "publish_all").ok(), ask);
    with("/digest", "another").refused(409, "conflict");
    asked["digest"] = ask["digest"].clone();
    server.agent_key().post("/v1/asks", asked).refused(409, "conflict");
}

fn each_rule_needs_its_own_yes(database: Database) {
    let server = shop(database);
    let (agent, finance) = (server.agent_key(), server.invite("finance@example.com", "member", &[]).key);
    let owner = server.invite("owner@example.com", "member", &["Release manager"]).key;
    let open = || agent.post("/v1/asks", question(&agent, &shop_call("publish_prices", json!({})))).ok();
    let [approved, denied, by_admin] = [(); 3].map(|()| open());
    assert_eq!(approved["waiting_for"], json!(["finance", "owner"]));
    for ask in [&approved, &approved, &denied] {
        let ask = answer(&owner, ask, true).ok();
        assert_eq!(json!([ask["state"], ask["waiting_for"], ask["may_answer"]]), json!(["open", ["finance"], false]));
    }
    let ask = answer(&finance, &approved, true).ok();
    assert_eq!(json!([ask["state"], each(&ask["answers"], "by")]), json!(["approved", ["owner", "finance"]]));
    assert_eq!(answer(&finance, &denied, false).ok()["state"], "denied");
    assert_eq!(answer(&server.admin.key, &by_admin, true).ok()["state"], "approved");
}

fn an_approval_after_the_wait_is_late(database: Database) {
    let server = shop(database);
    let (admin, agent) = (&server.admin.key, server.agent_key());
    let mut brief = question(&agent, &shop_call("publish", json!({})));
    brief["wait_seconds"] = 1.into();
    let expired = agent.post("/v1/asks", brief).ok();
    assert_eq!(agent.get(&path("/v1/asks", &expired, "?wait=25")).ok()["state"], "missed");
    let open = |name| agent.post("/v1/asks", question(&agent, &shop_call("publish", json!({"name": name})))).ok();
    let (cancelled, stale) = (open("cancelled"), open("stale"));
    assert_eq!(agent.send("POST", &path("/v1/asks", &cancelled, "/cancel"), "").ok()["state"], "missed");
    server
        .storage
        .sql(&format!("UPDATE asks SET opened = 1, expires = 2 WHERE id = '{}'", stale["id"].as_str().unwrap()));
    assert_eq!(each(&admin.get("/v1/asks").ok()["asks"], "is_for_me"), json!([true, true]));
    for ask in [&expired, &cancelled] {
        assert_eq!(answer(admin, ask, true).ok()["state"], "approved_late");
    }
    assert_mentions(&answer(admin, &stale, true).refused(409, "conflict"), &["too late"]);
}

fn an_ask_whose_answer_would_do_nothing_takes_none(database: Database) {
    let server = shop(database);
    let (admin, agent) = (&server.admin.key, server.agent_key());
    let missed = |machine: &str, flags: &str| {
        let mut asked = question(&agent, &shop_call("publish", json!({})));
        asked["machine"] = machine.into();
        agent.post(&path("/v1/asks", &agent.post("/v1/asks", asked).ok(), flags), json!({})).ok()
    };
    let (replaced, elsewhere) = (missed("laptop", "/cancel"), missed("desk", "/cancel"));
    let (withdrawn, newest) = (missed("server", "/cancel?for_good=true"), open_ask(&agent));
    assert_mentions(&answer(admin, &replaced, true).refused(409, "conflict"), &["tried again"]);
    assert_mentions(&answer(admin, &withdrawn, true).refused(409, "conflict"), &["no longer takes an answer"]);
    assert_eq!(answer(admin, &elsewhere, true).ok()["state"], "approved_late");
    agent.delete("/v1/session").ok();
    assert_mentions(&answer(admin, &newest, true).refused(409, "conflict"), &["revoked"]);
    assert_eq!(each(&admin.get("/v1/asks").ok()["asks"], "may_answer"), json!([false, false, false, false]));
}
