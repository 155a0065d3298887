//! Members' corrections, and the offer that two of them make.

use serde_json::{Value, json};

use super::each;
use crate::support::server::{Database, Person, Server};
use crate::support::{assert_lacks, assert_mentions};

on_both!(a_second_member_s_correction_makes_an_offer_and_nobody_reads_another_s);

pub fn correction(id: &str, words: &str) -> Value {
    let action = json!({"kind": "shell", "command": "npm install --author dana@example.com", "cwd": "/home/dana"});
    json!({"id": id, "time": handrail_home::Timestamp::now(), "agent": "codex", "words": words, "action": action})
}

fn a_second_member_s_correction_makes_an_offer_and_nobody_reads_another_s(database: Database) {
    let server = Server::on(database);
    let [first, second] = ["first", "second"].map(|name| server.invite(&format!("{name}@example.com"), "member", &[]));
    let add = |who: &Person, id, words| who.key.post("/v1/corrections", correction(id, words)).ok();
    let own = |who: &Person| each(&who.key.get("/v1/corrections").ok()["corrections"], "id");
    let offers = |who: &Person| who.key.get("/v1/offers").ok()["offers"].as_array().unwrap().clone();

    let kept = add(&first, "a", "No, use pnpm. Ring +1 415 555 0132, the password is hunter2");
    assert_eq!(kept["words"], "No, use pnpm. Ring [phone], the password is [redacted]");
    assert_eq!(add(&first, "a", "Sent again"), kept);
    assert_lacks(&server.storage.dump(), "Ring [phone]", &["555 0132", "hunter2", "dana"]);
    first.key.post("/v1/corrections", correction("b", " ")).refused(400, "invalid_request");
    add(&first, "b", "Always use pnpm, not npm");
    add(&second, "b", "No, pin the version");
    add(&server.other_workspace("Other"), "c", "no, use pnpm");
    assert_eq!(offers(&server.admin).len(), 0, "one member twice, and a stranger");
    assert_eq!([own(&first), own(&second), own(&server.admin)], [json!(["b", "a"]), json!(["b"]), json!([])]);
    server.admin.key.delete("/v1/corrections/a").refused(404, "not_found");

    add(&second, "c", "don't run npm, you muppet");
    assert_eq!((offers(&server.admin).len(), offers(&first).len()), (1, 0));
    let path = format!("/v1/offers/{}", offers(&server.admin)[0]["id"].as_str().unwrap());
    second.key.delete("/v1/corrections/c").ok();
    server.admin.key.get(&path).refused(404, "not_found");

    add(&second, "d", "We use pnpm here");
    let offer = server.admin.key.get(&path);
    assert_mentions(&offer.text, &["2 members", "Always use pnpm, not npm", "We use pnpm here"]);
    assert!(["muppet", "pin the version", "Ring"].iter().all(|text| !offer.text.contains(text)), "{}", offer.text);
    server.admin.key.post(&format!("{path}/accept"), json!({"change": offer.json()["changes"][0]["id"]})).ok();
    assert_eq!(second.key.post("/v1/check", json!({"kind": "shell", "command": "npm ci"})).ok()["verdict"], "nudge");

    server.admin.key.delete(&format!("/v1/members/{}", second.id)).ok();
    assert!(database == Database::Sqlite || !server.storage.dump().contains("pin the version"));
}
