//! The device flow of RFC 8628.

use serde_json::{Value, json};

use crate::support::server::{Api, Database, Reply, Server};

on_both!(a_code_gives_one_key_once, polling_too_fast_adds_five_seconds, a_refused_or_expired_code_gives_no_key);

fn new_code(server: &Server) -> (Value, String) {
    let code = server.anonymous().send("POST", "/v1/device/code", "client_id=handrail&machine=Desk+%C3%A9").ok();
    let page = format!("/v1/device/requests/{}", code["user_code"].as_str().unwrap());
    (code, page)
}

fn poll(server: &Server, code: &Value) -> Reply {
    let grant = "grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Adevice_code";
    let form = format!("{grant}&device_code={}&client_id=handrail", code["device_code"].as_str().unwrap());
    server.anonymous().send("POST", "/v1/device/token", form)
}

fn a_code_gives_one_key_once(database: Database) {
    let server = Server::on(database);
    let second = server.admin.key.post("/v1/workspaces", json!({"name": "Second"})).ok();
    let (code, page) = new_code(&server);
    let user_code = code["user_code"].as_str().unwrap();
    let is_half = |half: &str| half.len() == 4 && half.bytes().all(|letter| letter.is_ascii_uppercase());
    assert!(user_code.len() == 9 && user_code.split('-').all(is_half), "{user_code}");
    assert_eq!(code["verification_uri_complete"], format!("{}/device?code={user_code}", server.url));
    poll(&server, &code).refused(400, "authorization_pending");

    let as_typed = format!("/v1/device/requests/%20{}", user_code.to_lowercase().replace('-', ""));
    assert_eq!(server.admin.session.get(&as_typed).ok()["machine"], "Desk é");
    let answer = json!({"approve": true, "workspace": second["id"]});
    server.admin.session.post(&page, answer.clone()).ok();
    server.admin.session.post(&page, answer).refused(404, "not_found");

    let replies =
        std::thread::scope(|scope| [(); 6].map(|()| scope.spawn(|| poll(&server, &code))).map(|it| it.join().unwrap()));
    let (granted, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
    assert_eq!(granted.len(), 1);
    refused.iter().for_each(|reply| drop(reply.refused(400, "invalid_grant")));
    assert_eq!(granted[0].header("cache-control"), "no-store");
    let me = Api::with_key(&server.url, granted[0].json()["access_token"].as_str().unwrap()).get("/v1/me").ok();
    assert_eq!(
        json!([me["workspace"]["name"], me["key"]["name"], me["key"]["kind"]]),
        json!(["Second", "Desk é", "personal"])
    );
}

fn polling_too_fast_adds_five_seconds(database: Database) {
    let server = Server::on(database);
    let (code, _) = new_code(&server);
    // An interval of 100 s, so that a slow machine cannot wait it out by accident.
    server.storage.sql("UPDATE device_codes SET spacing = 100000000");
    poll(&server, &code).refused(400, "authorization_pending");
    poll(&server, &code).refused(400, "slow_down");
    server.storage.sql("UPDATE device_codes SET polled = polled - 100000000");
    poll(&server, &code).refused(400, "slow_down");
    server.storage.sql("UPDATE device_codes SET polled = polled - 110000000");
    poll(&server, &code).refused(400, "authorization_pending");
}

fn a_refused_or_expired_code_gives_no_key(database: Database) {
    let server = Server::on(database);
    let (session, anyone) = (&server.admin.session, server.anonymous());
    let [(refused, page), (approved, _), (waiting, waiting_page)] = [(); 3].map(|()| new_code(&server));
    session.post(&page, json!({"approve": false, "workspace": ""})).ok();
    poll(&server, &refused).refused(400, "access_denied");
    server.admin.approve_device(approved["user_code"].as_str().unwrap());
    let other_grant = json!({"grant_type": "password", "device_code": approved["device_code"]});
    anyone.post("/v1/device/token", other_grant).refused(400, "unsupported_grant_type");

    server.storage.sql("UPDATE device_codes SET expires = expires - 600000000");
    poll(&server, &approved).refused(400, "expired_token");
    poll(&server, &waiting).refused(400, "expired_token");
    session.get(&waiting_page).refused(404, "not_found");
    poll(&server, &json!({"device_code": waiting["user_code"]})).refused(400, "invalid_grant");
    anyone.send("POST", "/v1/device/token", "").refused(400, "invalid_request");
    anyone.send("POST", "/v1/device/token", "device_code=a&device_code=b").refused(400, "invalid_request");
}
