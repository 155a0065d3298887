//! OAuth from a terminal, against the official SDK's authorization server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::http_servers::{PlayedServer, RealServer, browse, guard};
use crate::support::mcp::{call, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

fn listed(sandbox: &Sandbox) -> Value {
    sandbox.handrail(&["remote", "list", "--json"]).run().json()[0].clone()
}

/// With the address to open.
fn begin(sandbox: &Sandbox) -> (Child, String) {
    let mut login = sandbox.handrail(&["remote", "login", "demo", "--no-browser"]);
    let mut login = login.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(login.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find(|line| line.starts_with("http")).expect("no address was printed");
    (login, address)
}

/// Where the authorization server sends the browser.
fn consent(address: &str) -> String {
    let response = ureq::get(address).config().max_redirects(0).build().call().unwrap();
    response.headers()["location"].to_str().unwrap().to_owned()
}

#[test]
fn a_running_guard_works_once_a_person_has_signed_in() {
    let sandbox = Sandbox::new();
    let server = RealServer::rig(&sandbox, "rig/oauth-server.mjs");
    let mut guards = [0, 1, 2].map(|_| guard(&sandbox, &server.url(), &[]));
    guards.iter_mut().for_each(|guard| guard.client.initialize());
    let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    let stand_in = guards[0].client.request(list.clone())["result"]["tools"][0].clone();
    assert_mentions(&stand_in.to_string(), &["only a person", "start the Handrail app", "handrail remote login demo"]);

    let _hub = sandbox.start_hub();
    eventually("the need to be known", || (listed(&sandbox)["state"] == "needed").then_some(()));
    let (mut login, address) = begin(&sandbox);
    let back = consent(&address);
    assert_mentions(&browse(&back.replace("state=", "state=x")), &["not the answer"]);
    assert_mentions(&browse(&back), &["signed in to demo"]);
    assert!(login.wait().unwrap().success());
    assert_mentions(listed(&sandbox)["unsaved"].as_str().unwrap(), &["no keychain"]);
    guards.iter_mut().for_each(|guard| drop(guard.client.await_method("notifications/tools/list_changed")));
    assert_eq!(guards[0].client.request(list)["result"]["tools"][0]["name"], "get_rows");
    assert_mentions(
        &text(&guards[0].client.request(call(2, stand_in["name"].as_str().unwrap(), json!({})))),
        &["done"],
    );

    for round in 1..=2 {
        server.control("expire");
        guards.iter_mut().for_each(|guard| guard.client.send(call(3, "get_rows", json!({}))));
        guards.iter_mut().for_each(|guard| assert_eq!(text(&guard.client.receive()), "0 rows"));
        assert_eq!(server.control("")["refreshes"], round);
    }

    let mut said = |tool| text(&guards[0].client.request(call(4, tool, json!({}))));
    assert_mentions(&said("add_row"), &["needs more access", "did not run"]);
    assert_eq!((said("get_rows"), &listed(&sandbox)["state"]), ("0 rows".into(), &json!("needs_more")));
    let (mut login, address) = begin(&sandbox);
    assert_mentions(&browse(&consent(&address).replace("iss=http", "iss=ftp")), &["did not come from"]);
    assert_eq!(login.wait().unwrap().code(), Some(1));
    let (mut login, address) = begin(&sandbox);
    writeln!(login.stdin.as_mut().unwrap(), "{}", consent(&address)).unwrap();
    assert!(login.wait().unwrap().success());
    assert_eq!([said("add_row"), said("get_rows")], ["row 1", "1 rows"]);

    let other = PlayedServer::new();
    let mut namesake = guard(&sandbox, &other.url, &[]);
    namesake.client.send(call(1, "get_rows", json!({})));
    other.next().reply("401 Unauthorized\r\nWWW-Authenticate: Bearer", "");
    assert_mentions(&text(&namesake.client.receive()), &["needs a sign-in"]);
    assert!(other.was_left_alone(), "it is given no token");

    server.control("expire&revoke");
    assert_mentions(&said("get_rows"), &["needs a sign-in", "did not run"]);
    assert_eq!(sandbox.command("grep").args(["-r", "secret-"]).arg(&sandbox.home).run().stdout, "");
}

#[test]
fn details_that_do_not_fit_the_server_end_the_sign_in() {
    let (sandbox, server, other) = (Sandbox::new(), PlayedServer::new(), PlayedServer::new());
    let _hub = sandbox.start_hub();
    let origin = server.url.trim_end_matches("/mcp");
    let about = json!({"resource": server.url, "authorization_servers": [origin]});
    let issuer = |key: &str, value: Value| {
        let mut good = json!({"issuer": origin, "authorization_endpoint": server.url, "token_endpoint": server.url});
        good[key] = value;
        vec![about.clone(), good]
    };
    for (documents, cause) in [
        (vec![json!({"resource": other.url})], "not its own address"),
        (issuer("issuer", json!(other.url)), "another issuer"),
        (issuer("code_challenge_methods_supported", json!(["plain"])), "PKCE"),
        (issuer("authorization_endpoint", json!("javascript:void(0)")), "not a safe address"),
        (issuer("registration_endpoint", Value::Null), "--client-id"),
    ] {
        let login = sandbox.handrail(&["remote", "login", &server.url, "--no-browser"]).start("");
        server.next().reply("401 Unauthorized", "");
        documents.iter().for_each(|document| server.next().reply("200 OK", &document.to_string()));
        let output = login.finish();
        assert_eq!((output.code, output.stdout.as_str()), (1, ""));
        assert_mentions(&output.stderr, &[cause]);
    }
    assert!(other.was_left_alone());
}

/// A sign-in with the client `ours`, up to the details of the authorization server at `issuer`.
fn discover(sandbox: &Sandbox, server: &PlayedServer, issuer: &PlayedServer, is_first: bool) -> Child {
    let mut login = sandbox.handrail(&["remote", "login", &server.url, "--no-browser", "--scope", "read"]);
    login.args(["--client-id", "ours", "--client-secret-env", "SECRET"]).env("SECRET", "secret-of-ours");
    let login = login.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    if is_first {
        server.next().reply("401 Unauthorized", "");
    }
    server.next().reply("200 OK", &json!({"resource": server.url, "authorization_servers": [issuer.url]}).to_string());
    let at = &issuer.url;
    let details = json!({"issuer": at, "authorization_endpoint": at, "token_endpoint": at, "scopes_supported": ["offline_access"]});
    issuer.next().reply("200 OK", &details.to_string());
    login
}

#[test]
fn a_sign_in_outlasts_an_outage_but_not_a_refusal_and_its_client_stays_with_its_issuer() {
    let (sandbox, [server, issuer, other]) = (Sandbox::new(), [0; 3].map(|_| PlayedServer::new()));
    let _hub = sandbox.start_hub();
    let mut login = discover(&sandbox, &server, &issuer, true);
    let mut lines = BufReader::new(login.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find(|line| line.starts_with("http")).unwrap();
    assert_mentions(&address, &["scope=read+offline_access", "prompt=consent"]);
    let state = address.split('&').find(|pair| pair.starts_with("state=")).unwrap();
    writeln!(login.stdin.as_mut().unwrap(), "http://127.0.0.1/callback?code=c&{state}").unwrap();
    issuer.next().reply("200 OK", r#"{"access_token": "secret-access", "refresh_token": "secret-refresh"}"#);
    assert!(login.wait().unwrap().success());

    let mut guard = guard(&sandbox, &server.url, &[]);
    let mut renewal_answered = |status: &str, error: &str, refusals: usize| {
        guard.client.send(call(1, "get_rows", json!({})));
        (0..refusals).for_each(|_| server.next().reply("401 Unauthorized", ""));
        issuer.next().reply(status, &json!({"error": error}).to_string());
        (text(&guard.client.receive()), listed(&sandbox)["state"].clone())
    };
    let (said, state) = renewal_answered("400 Bad Request", "temporarily_unavailable", 2);
    assert!(said.contains("could not be renewed") && state == "signed_in", "{said}");
    let (said, state) = renewal_answered("403 Forbidden", "invalid_grant", 1);
    assert!(said.contains("needs a sign-in") && state == "needed", "{said}");

    let mut login = discover(&sandbox, &server, &other, false);
    assert_eq!(eventually("the refusal", || login.try_wait().unwrap()).code(), Some(1));
    assert_mentions(listed(&sandbox)["error"].as_str().unwrap(), &["registered at", &issuer.url, &other.url]);
}

#[test]
fn an_authorization_server_that_dribbles_is_given_up_on() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let _hub = sandbox.start_hub();
    let _login = sandbox.handrail(&["remote", "login", &server.url, "--no-browser"]).start("");
    server.next().reply("401 Unauthorized", "");
    let mut dribbling = server.next().stream("");
    eventually("the next request", || {
        dribbling.write(" ");
        (!server.was_left_alone()).then_some(())
    });
}
