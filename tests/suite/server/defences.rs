//! CSRF, headers, rate limits and body limits.

use serde_json::json;

use super::access::routes;
use crate::support::assert_mentions;
use crate::support::server::{Api, COOKIE, Database, PASSWORD, Replica, Server, Storage};

on_both!(
    no_change_is_made_for_another_site,
    wrong_passwords_are_limited,
    codes_and_links_are_limited,
    each_route_refuses_a_body_over_its_limit,
);

fn filled(path: &str) -> String {
    path.replace(['{', '}'], "")
}

fn no_change_is_made_for_another_site(database: Database) {
    let server = Server::on(database);
    let session = &server.admin.session;
    let another = Api::with_session(&server.url, &server.sign_in(&server.admin.email, PASSWORD));
    let foreign = [("origin", "https://example.com"), ("origin", "null"), ("sec-fetch-site", "same-site")];
    for route in routes(&session.get("/v1/openapi.json").ok()).iter().filter(|route| route.method != "GET") {
        let mut forged = Vec::from(foreign.map(|(header, value)| session.with(header, value)));
        if route.operation["x-access"] != "anyone" {
            let token_of_another = another.with("cookie", &format!("{COOKIE}={}", session.secret));
            forged.extend([session.without("x-csrf-token"), session.with("x-csrf-token", ""), token_of_another]);
        }
        for caller in forged {
            caller.send(&route.method, &filled(&route.path), "{}").refused(403, "csrf");
        }
    }
    let own_page = session.with("origin", &server.url).with("sec-fetch-site", "same-origin");
    own_page.patch("/v1/workspace", json!({"name": "Renamed"})).ok();
}

fn wrong_passwords_are_limited(database: Database) {
    let mut server = Server::set_up(Server::empty(database, &["--trusted-proxy", "127.0.0.0/8,10.0.0.1"]));
    let anyone = server.anonymous();
    let sign_in = |through: &str, password: &str| {
        let form = json!({"email": "admin@example.com", "password": password});
        anyone.at(&anyone.url).with("x-forwarded-for", through).post("/v1/session", form)
    };
    sign_in("2001:db8::1", PASSWORD).ok();
    // All at once, from all over one /64, each claiming to come from further away.
    let guess = |number| sign_in(&format!("192.0.2.{number}, 2001:db8::{number}, 10.0.0.1"), "a wrong guess").status;
    let statuses: Vec<_> = std::thread::scope(|scope| {
        let guesses: Vec<_> = (0..14).map(|number| scope.spawn(move || guess(number))).collect();
        guesses.into_iter().map(|guess| guess.join().unwrap()).collect()
    });
    assert_eq!([401, 429].map(|wanted| statuses.iter().filter(|status| **status == wanted).count()), [10, 4]);

    server.restart();
    let refused = sign_in("2001:db8::1", PASSWORD);
    refused.refused(429, "rate_limited");
    assert!((1..=600).contains(&refused.header("retry-after").parse().unwrap()));
    sign_in("192.0.2.1", PASSWORD).ok();
    server.storage.sql("UPDATE attempts SET expires = expires - 600000000");
    sign_in("2001:db8::1", PASSWORD).ok();

    // As after a hundred guesses from as many places.
    server.storage.sql("UPDATE attempts SET made = 100, expires = expires + 600000000");
    sign_in("192.0.2.200", PASSWORD).refused(429, "rate_limited");
}

fn codes_and_links_are_limited(database: Database) {
    let server = Server::on(database);
    let code = server.anonymous().post("/v1/device/code", json!({})).ok();
    let until_refused = |caller: &Api, method, path, body| {
        // With no trusted proxy, the header means nothing.
        let status = |n| caller.with("x-forwarded-for", &format!("192.0.2.{n}")).send(method, path, body).status;
        (0..100).position(|number| status(number) == 429)
    };
    let (anyone, session) = (server.anonymous(), &server.admin.session);
    assert_eq!(until_refused(&anyone, "POST", "/v1/device/code", ""), Some(59));
    assert_eq!(until_refused(&anyone, "POST", "/v1/device/token", "device_code=guess"), Some(60));
    assert_eq!(until_refused(&anyone, "GET", "/v1/join/guess", ""), Some(30));
    assert_eq!(until_refused(session, "GET", "/v1/device/requests/AAAA-AAAA", ""), Some(10));
    let answer = json!({"approve": true, "workspace": server.admin.workspace});
    let right = format!("/v1/device/requests/{}", code["user_code"].as_str().unwrap());
    session.post(&right, answer).refused(429, "rate_limited");
}

fn each_route_refuses_a_body_over_its_limit(database: Database) {
    let server = Server::on(database);
    let session = &server.admin.session;
    for route in routes(&session.get("/v1/openapi.json").ok()) {
        if route.operation["requestBody"].is_object() {
            let most = route.operation["x-max-body-bytes"].as_u64().unwrap() as usize;
            assert!(most == 64 << 10 || (most == 8 << 20 && route.operation["x-access"] != "anyone"), "{}", route.path);
            let send = |body: &[u8]| session.send(&route.method, &filled(&route.path), body);
            send(&vec![b'{'; most + 1]).refused(413, "too_large");
            assert_mentions(&send(b"{\"a\":").refused(400, "invalid_request"), &["not JSON"]);
        }
    }
    let sign_in = json!({"email": "admin@example.com", "password": PASSWORD}).to_string();
    session.send("POST", "/v1/session", format!("{sign_in}{}", " ".repeat((64 << 10) - sign_in.len()))).ok();
    let check = |body: &str| session.send("POST", "/v1/check", body).refused(400, "invalid_request");
    assert_mentions(&check(&"[".repeat(100_000)), &["over 128 deep"]);
    assert_mentions(&check(r#"{"kind":"shell","command":"ls","command":"rm"}"#), &["appears twice"]);
    assert_mentions(&check(r#"{"kind":"shell"}"#), &["command"]);
}

#[test]
fn behind_tls_the_cookie_is_secure_and_links_use_the_public_address() {
    const PUBLIC: &str = "https://handrail.example.com";
    let server = Server::set_up(Server::empty(Database::Sqlite, &["--public-url", "HTTPS://Handrail.example.com/"]));
    assert!(server.first_link.starts_with(&format!("{PUBLIC}/join#")));
    assert_mentions(&server.log(), &["--trusted-proxy"]);
    assert_eq!(server.anonymous().get("/.well-known/handrail.json").ok(), json!({"api": PUBLIC}));
    let form = json!({"email": "admin@example.com", "password": PASSWORD});
    let reply = server.anonymous().with("origin", PUBLIC).post("/v1/session", form);
    assert_mentions(
        reply.header("set-cookie"),
        &["__Host-handrail_session=", "; HttpOnly", "; SameSite=Lax", "; Secure"],
    );
    assert_mentions(reply.header("strict-transport-security"), &["max-age="]);
    let planted = server.anonymous().with("cookie", &format!("{COOKIE}={}", server.admin.session.secret));
    planted.get("/v1/me").refused(401, "unauthorized");
}

#[test]
fn the_pages_are_served_under_a_strict_policy() {
    let replica = Replica::start(&Storage::new(Database::Sqlite), &[]);
    let anyone = replica.anonymous();
    let index = anyone.get("/");
    for page in ["/device?code=ABCD-EFGH", "/join", "/asks/abc", "/rules/a.b/versions/2", "/..%2f..%2fetc/passwd"] {
        let reply = anyone.get(page);
        assert_eq!(
            (reply.status, &reply.text, reply.header("content-type")),
            (200, &index.text, "text/html; charset=utf-8")
        );
        let policy = reply.header("content-security-policy");
        assert_mentions(policy, &["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"]);
    }
    let script =
        anyone.get(index.text.split('"').find(|part| part.starts_with("/assets/") && part.ends_with(".js")).unwrap());
    assert_mentions(
        &[script.header("content-type"), script.header("cache-control")].concat(),
        &["javascript", "immutable"],
    );
    for missing in ["/v1/nothing", "/v1", "/assets/gone.js", "/.well-known/other"] {
        let reply = anyone.get(missing);
        reply.refused(404, "not_found");
        assert_eq!([reply.header("x-content-type-options"), reply.header("cache-control")], ["nosniff", "no-store"]);
    }
    anyone.post("/join", json!({})).refused(404, "not_found");
    anyone.get("/v1/check").refused(405, "wrong_method");
}
