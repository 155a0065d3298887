//! Every route of the OpenAPI document, against every role and against another workspace.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::corrections::correction;
use super::{SHOP, open_ask, path, question, schema, shop_call};
use crate::support::model::{Reply, Scripted};
use crate::support::server::{Api, Database, PASSWORD, Person, Server, make_key};

on_both!(each_route_admits_the_roles_that_it_should, another_workspace_reaches_nothing);

/// Written out here, so that a mistake in the server's own table does not vouch for itself.
const LEAST_ROLE: &[(&str, &str)] = &[
    (
        "anyone",
        "GET /.well-known/handrail.json, GET /v1/openapi.json, GET /healthz, GET /readyz, GET /metrics, \
         GET /v1/join/{token}, POST /v1/join/{token}, POST /v1/session, POST /v1/device/code, POST /v1/device/token",
    ),
    (
        "agent",
        "GET /v1/me, DELETE /v1/session, GET /v1/rules/fast, GET /v1/maps, POST /v1/maps/lint, \
         GET /v1/maps/{id}/export, POST /v1/tools, GET /v1/tools/kinds, POST /v1/check, GET /v1/check/example, \
         POST /v1/checks, GET /v1/checks/{id}, POST /v1/checks/{id}/override, POST /v1/heartbeats, POST /v1/asks, \
         GET /v1/asks, GET /v1/asks/{id}, POST /v1/asks/{id}/cancel, GET /v1/events, POST /mcp, \
         GET /v1/judge, POST /v1/judge/ask, POST /v1/restore/held",
    ),
    (
        "member",
        "GET /v1/members, GET /v1/keys, POST /v1/keys, DELETE /v1/keys/{id}, POST /v1/maps, POST /v1/maps/try, \
         GET /v1/maps/{id}, POST /v1/maps/{id}/versions/{n}/reject, GET /v1/tools, GET /v1/checks, GET /v1/agents, \
         POST /v1/asks/{id}/decision, GET /v1/offers, GET /v1/offers/{id}, POST /v1/offers/{id}/accept, \
         POST /v1/offers/{id}/decline, POST /v1/corrections, GET /v1/corrections, DELETE /v1/corrections/{id}, \
         GET /v1/restore, POST /v1/editor/preview, GET /v1/editor/tools, POST /v1/editor/explain, \
         POST /v1/editor/replay, POST /v1/editor/sentence",
    ),
    (
        "browser",
        "POST /v1/session/workspace, POST /v1/session/password, GET /v1/device/requests/{user_code}, \
         POST /v1/device/requests/{user_code}",
    ),
    (
        "editor",
        "DELETE /v1/maps/{id}, POST /v1/maps/{id}/versions/{n}/approve, POST /v1/tools/{id}/mapping, \
         POST /v1/restore/lost/{id}",
    ),
    (
        "admin",
        "POST /v1/workspaces, PATCH /v1/workspace, PATCH /v1/members/{id}, DELETE /v1/members/{id}, \
         POST /v1/invitations, DELETE /v1/invitations/{id}, POST /v1/judge/test, DELETE /v1/restore",
    ),
];

pub struct Route {
    pub method: String,
    pub path: String,
    pub operation: Value,
}

impl Route {
    fn line(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    fn least_role(&self) -> &'static str {
        let found = LEAST_ROLE.iter().find(|(_, lines)| lines.split(", ").any(|line| line == self.line()));
        found.unwrap_or_else(|| panic!("say in this test who may call {}", self.line())).0
    }
}

/// Signing out comes last, since it ends the caller.
pub fn routes(document: &Value) -> Vec<Route> {
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            routes.push(Route { method: method.to_uppercase(), path: path.clone(), operation: operation.clone() });
        }
    }
    routes.sort_by_key(|route| route.line() == "DELETE /v1/session");
    routes
}

fn fresh(stem: &str) -> String {
    static MADE: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    format!("{stem}{}", MADE.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}

/// A path and a body that succeed for `owner`, who has whatever they name. `person` is the person behind that caller.
fn request(server: &Server, route: &Route, owner: &Api, person: &Person) -> (String, Value) {
    let (admin, at) = (&server.admin.key, |thing: &Value| route.path.replace("{id}", thing["id"].as_str().unwrap()));
    let plain = |body| (route.path.clone(), body);
    let invitation = || json!({"email": fresh("guest") + "@example.com", "role": "member"});
    let user_code = || server.anonymous().post("/v1/device/code", json!({})).ok();
    let tools = || json!({"app": "shop", "tools": [{"name": fresh("tool")}]});
    let new_map = || json!({"text": format!("id = '{}'", fresh("map"))});
    let held = || json!({"machine": "laptop", "enforced": {"kind": "writes", "app": "shop", "tool": fresh("tool")}});
    match (route.method.as_str(), route.path.as_str()) {
        (_, "/v1/join/{token}") => {
            let link = admin.post("/v1/invitations", invitation()).ok()["link"].as_str().unwrap().to_owned();
            (format!("/v1/join/{}", link.split_once('#').unwrap().1), json!({"name": "guest", "password": PASSWORD}))
        }
        ("POST", "/v1/session") => plain(json!({"email": person.email, "password": PASSWORD})),
        (_, "/v1/session/workspace") => plain(json!({"workspace": person.workspace})),
        (_, "/v1/session/password") => plain(json!({"current": PASSWORD, "new": PASSWORD})),
        (_, "/v1/device/token") => {
            let code = user_code();
            let answer = json!({"approve": true, "workspace": server.admin.workspace});
            let session = Api::with_session(&server.url, &server.sign_in(&server.admin.email, PASSWORD));
            session.post(&format!("/v1/device/requests/{}", code["user_code"].as_str().unwrap()), answer).ok();
            plain(json!({"device_code": code["device_code"]}))
        }
        (_, "/v1/device/requests/{user_code}") => (
            route.path.replace("{user_code}", user_code()["user_code"].as_str().unwrap()),
            json!({"approve": true, "workspace": person.workspace}),
        ),
        (_, "/v1/workspaces" | "/v1/workspace") => plain(json!({"name": "Example"})),
        (_, "/v1/members/{id}") => {
            let guest = server.invite(&(fresh("guest") + "@example.com"), "member", &[]);
            (at(&json!({"id": guest.id})), json!({"role": "editor"}))
        }
        (_, "/v1/invitations") => plain(invitation()),
        (_, "/v1/invitations/{id}") => (at(&admin.post("/v1/invitations", invitation()).ok()), json!({})),
        (_, "/v1/keys") => plain(json!({"name": "another", "kind": "agent"})),
        (_, "/v1/keys/{id}") => (at(&make_key(owner, "spare", "agent").get("/v1/me").ok()["key"]), json!({})),
        (_, "/v1/maps" | "/v1/maps/lint" | "/v1/editor/preview" | "/v1/editor/replay") => plain(new_map()),
        (_, "/v1/editor/sentence") => plain(json!({"sentence": "Use pnpm, not npm."})),
        (_, "/v1/maps/try" | "/v1/editor/explain") => plain(json!({"action": shop_call("publish", json!({}))})),
        (_, "/v1/maps/{id}" | "/v1/maps/{id}/export") => {
            (at(&json!({"id": server.push_map(new_map()["text"].as_str().unwrap())["map"]})), json!({}))
        }
        (_, other) if other.contains("/versions/") => {
            (at(&json!({"id": owner.post("/v1/maps", new_map()).ok()["map"]})).replace("{n}", "1"), json!({}))
        }
        (_, "/v1/restore/held") => plain(held()),
        (_, "/v1/restore/lost/{id}") => {
            admin.post("/v1/restore/held", held()).ok();
            (at(&admin.get("/v1/restore").ok()["lost"][0]), json!({"put_back": true}))
        }
        (_, "/v1/tools") => plain(tools()),
        (_, "/v1/tools/{id}/mapping") => {
            (at(&admin.post("/v1/tools", tools()).ok()["tools"][0]), json!({"kind": "read"}))
        }
        (_, "/v1/check") => plain(owner.get("/v1/check/example").ok()),
        (_, "/v1/checks") => plain(json!({"machine": "laptop", "records": []})),
        (_, other) if other.starts_with("/v1/checks/{id}") => {
            (at(&question(owner, &shop_call("publish", json!({})))), json!({"rule": "publish", "reason": "a draft"}))
        }
        (_, "/v1/judge/ask") => plain(json!({"instructions": "", "data": "", "schema": {}, "max_tokens": 9})),
        (_, other) if other.starts_with("/v1/offers/{id}") => {
            let view = super::offers::report(admin, &shop_call("publish", json!({"name": fresh("v")})), "publish");
            (at(&view["offer"]), json!({"change": view["changes"][0]["id"]}))
        }
        (_, "/v1/corrections") => plain(correction(&fresh("c"), "no, that is wrong")),
        (_, "/v1/corrections/{id}") => {
            (at(&owner.post("/v1/corrections", correction(&fresh("c"), "no, that is wrong")).ok()), json!({}))
        }
        (_, "/mcp") => plain(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})),
        (_, "/v1/heartbeats") => plain(json!({"machine": "laptop", "version": "1", "agents": []})),
        ("POST", "/v1/asks") => plain(question(owner, &shop_call("publish", json!({})))),
        (_, other) if other.starts_with("/v1/asks/{id}") => {
            let ask = open_ask(owner);
            (at(&ask), json!({"approve": true, "digest": ask["digest"]}))
        }
        _ => plain(json!({})),
    }
}

fn with_a_judge(database: Database) -> (Server, Scripted) {
    let model = Scripted::start(|_| Reply::complies());
    (Server::set_up(Server::empty(database, &["--judge-url", &model.url, "--judge-model", "scripted"])), model)
}

fn each_route_admits_the_roles_that_it_should(database: Database) {
    let (server, _model) = with_a_judge(database);
    server.push_map(SHOP);
    let document = server.anonymous().get("/v1/openapi.json").ok();
    let routes = routes(&document);
    let expected: BTreeSet<_> = LEAST_ROLE.iter().flat_map(|(_, lines)| lines.split(", ")).map(String::from).collect();
    assert_eq!(routes.iter().map(Route::line).collect::<BTreeSet<_>>(), expected);

    let [member, editor, admin] = ["member", "editor", "admin"]
        .map(|role| server.invite(&format!("an-{role}@example.com"), role, &["Release manager"]));
    let callers = [
        (server.anonymous(), &admin, "anyone"),
        (make_key(&admin.key, "CI", "agent"), &admin, "anyone agent"),
        (member.key.clone(), &member, "anyone agent member"),
        (member.session.clone(), &member, "anyone agent member browser"),
        (editor.key.clone(), &editor, "anyone agent member editor"),
        (editor.session.clone(), &editor, "anyone agent member browser editor"),
        (admin.key.clone(), &admin, "anyone agent member editor admin"),
        (admin.session.clone(), &admin, "anyone agent member browser editor admin"),
    ];
    for route in &routes {
        let (line, least) = (route.line(), route.least_role());
        assert_eq!(route.operation["x-access"], least, "{line}");
        let mut to_refuse = None;
        // An open route never looks at its caller, so once is enough.
        for (caller, person, roles) in callers.iter().take(if least == "anyone" { 1 } else { callers.len() }) {
            if !roles.contains(least) {
                let (path, body) = to_refuse.get_or_insert_with(|| request(&server, route, &admin.key, &admin));
                let reply = caller.send(&route.method, path, body.to_string());
                let refusal = if *roles == "anyone" { (401, "unauthorized") } else { (403, "forbidden") };
                assert_eq!((reply.status, reply.json()["error"].as_str().unwrap()), refusal, "{line} as {roles}");
                continue;
            }
            let (path, body) = request(&server, route, caller, person);
            let reply = caller.send(&route.method, &path, body.to_string());
            let documented = &route.operation["responses"][reply.status.to_string()];
            assert!(reply.status < 300 && documented.is_object(), "{line} as {roles}: {} {}", reply.status, reply.text);
            if let Some(shape) = documented["content"]["application/json"].get("schema") {
                assert!(schema::fits(&document, shape, &reply.json()), "{line} is not as documented: {}", reply.text);
            }
            if let Some(shape) = route.operation["requestBody"]["content"]["application/json"].get("schema") {
                assert!(schema::fits(&document, shape, &body), "{line} took what is not documented: {body}");
            }
        }
    }
    let check_reply = &document["components"]["schemas"]["CheckReply"];
    let reply = |verdict| json!({"id": "a", "digest": "b", "verdict": verdict, "read_only": true, "findings": []});
    assert!(
        schema::fits(&document, check_reply, &reply("stop")) && !schema::fits(&document, check_reply, &reply("no"))
    );
}

fn another_workspace_reaches_nothing(database: Database) {
    let (server, _model) = with_a_judge(database);
    let (ours, other) = (&server.admin, server.other_workspace("Other"));
    server.push_map(SHOP);
    let routes = routes(&server.anonymous().get("/v1/openapi.json").ok());
    let guarded = || routes.iter().filter(|route| route.least_role() != "anyone" && route.path != "/v1/session");
    let names_a_thing = |route: &Route| route.path.contains("{id}") || route.path == "/v1/session/workspace";
    let lists = || guarded().filter(|route| route.method == "GET" && !route.path.contains('{'));
    let read_lists =
        |caller: &Api| lists().map(|route| (route.line(), caller.get(&route.path).text)).collect::<Vec<_>>();
    let theirs_before = read_lists(&other.session);

    for route in guarded() {
        let (path, body) = request(&server, route, &ours.key, ours);
        if names_a_thing(route) || route.line() == "POST /v1/device/requests/{user_code}" {
            let reply = other.session.send(&route.method, &path, body.to_string());
            assert_eq!(reply.status, 404, "{}: {}", route.line(), reply.text);
        }
        // It was there all the while, and doing it here fills the lists that are compared below.
        let reply = ours.session.send(&route.method, &path, body.to_string());
        assert!(reply.status < 300, "{}: {}", route.line(), reply.text);
    }
    assert_eq!(read_lists(&other.session), theirs_before);
    assert_eq!(other.key.post("/v1/check", shop_call("publish", json!({}))).ok()["verdict"], "allow");

    // The same ids on both sides are different things.
    let asked = question(&ours.key, &shop_call("publish", json!({})));
    let ask = ours.key.post("/v1/asks", asked.clone()).ok();
    other.key.post("/v1/asks", asked.clone()).refused(409, "unknown_rule");
    let ours_before = read_lists(&ours.session);
    other.key.post("/v1/maps", json!({"text": SHOP.replace("200", "5"), "approve": true})).ok();
    super::answer(&other.key, &other.key.post("/v1/asks", asked).ok(), true).ok();
    for route in guarded().filter(|route| route.method != "GET" && !route.path.contains('{') && !names_a_thing(route)) {
        let (path, body) = request(&server, route, &other.key, &other);
        other.session.send(&route.method, &path, body.to_string()).ok();
    }
    assert_eq!(read_lists(&ours.session), ours_before);
    assert_eq!(ours.key.get(&path("/v1/asks", &ask, "")).ok()["state"], "open");
}
