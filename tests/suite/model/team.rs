//! The judge that the team's server holds.

use super::*;
use crate::support::assert_mentions;
use crate::support::browser::Browser;
use crate::support::server::{COOKIE, Database, Replica, Server, Storage};

fn server_with(model: &Scripted, flags: &[&str]) -> Server {
    let flags = [&["--judge-url", &model.url, "--judge-model", "shared", "--judge-timeout", "30"], flags].concat();
    let storage = Storage::new(Database::Sqlite);
    Server::set_up(Replica::start_as(&storage, "127.0.0.1:0", &flags, |it| _ = it.env("HANDRAIL_JUDGE_KEY", KEY)))
}

fn question(data: &str) -> Value {
    json!({"instructions": "Look.", "data": data, "schema": {"type": "object"}, "max_tokens": 1_000_000, "reuse": true})
}

#[test]
fn members_use_it_unless_they_have_their_own_and_never_get_its_key() {
    let (model, own, sandbox) = (Scripted::start(knows_pnpm), Scripted::start(knows_pnpm), Sandbox::new());
    let mut server = server_with(&model, &["--judge-api", "anthropic"]);
    let member = server.invite("member@example.com", "member", &[]);
    sandbox.handrail(&["login", "--paste", "--url", &server.url]).run_with(&member.key.secret).succeeded();
    assert_mentions(&judge(&sandbox, &[]).succeeded().stdout, &["your team's shared", &server.url]);
    assert_eq!(grades(&eval_of(&sandbox, &["npm ci"]).run()), [("caught".into(), "It uses npm.".into())]);
    assert_eq!((model.requests()[0].path.as_str(), model.requests()[0].key()), ("/v1/messages", Some(KEY)));
    let seen = [member.key.get("/v1/judge").text, member.key.get("/v1/rules/fast").text, server.storage.dump()];
    assert!(seen.iter().chain([&server.log()]).all(|text| !text.contains(KEY)));

    let variables = [("HANDRAIL_URL", server.url.clone()), ("HANDRAIL_KEY", server.agent_key().secret)];
    Sandbox::new().handrail(&["judge", "test"]).envs(variables).run().succeeded();

    own.set_up(&sandbox);
    judge(&sandbox, &["test"]).succeeded();
    assert_eq!((model.requests().len(), own.requests().len()), (3, 2));
    assert_eq!(judge(&sandbox, &["forget", "--json"]).json()["source"], "team");

    // What a version that knew of no judge has stored is fetched again, though its revision is the newest.
    let rules = ".handrail/team/rules.json";
    sandbox.write(rules, sandbox.read(rules).replace("knows_judges", "unknown"));
    std::fs::remove_file(sandbox.home.join(".handrail/team/judge.json")).unwrap();
    assert_eq!(judge(&sandbox, &["--json"]).json()["source"], "team");

    server.stop();
    assert_mentions(&judge(&sandbox, &["test"]).stdout, &["cannot be reached"]);
    let without = Replica::start_as(&server.storage, server.url.trim_start_matches("http://"), &[], |_| {});
    assert_eq!(judge(&sandbox, &["--json"]).json()["source"], "none");
    member.key.at(&without.url).post("/v1/judge/ask", question("ls")).refused(404, "no_judge");
}

#[test]
fn the_server_redacts_again_caches_by_workspace_and_limits_each_caller() {
    let model =
        Scripted::start(|request| if request.data().contains("no") { Reply::Refusal } else { Reply::complies() });
    let server = server_with(&model, &["--judge-limit", "4", "--judge-vision-model", "eyes"]);
    let (agent, stranger) = (server.agent_key(), server.other_workspace("Other").key);
    for caller in [&agent, &agent, &stranger] {
        assert_eq!(caller.post("/v1/judge/ask", question("TOKEN=hunter2 ls")).ok()["answer"]["verdict"], "complies");
    }
    let [first, _] = model.requests().try_into().unwrap();
    assert!(first.data().contains("TOKEN=[redacted] ls") && first.body["max_tokens"] == 16_384, "{first:?}");

    let failures = [0; 3].map(|_| agent.post("/v1/judge/ask", question("no")).ok()["failure"].clone());
    assert_eq!(failures.each_ref().map(|it| it["kind"].as_str().unwrap()), ["refused", "refused", "busy"]);
    assert_eq!((failures[2]["retry_after_ms"].is_u64(), model.requests().len()), (true, 4));

    let mut with_image = question("ls");
    with_image["images"] = json!([{"media_type": "image/png", "base64": "AAEC"}]);
    stranger.post("/v1/judge/ask", with_image).ok();
    let last = model.requests().pop().unwrap();
    assert_eq!((last.images(), &last.body["model"]), (vec!["AAEC"], &json!("eyes")));
}

#[test]
fn half_a_judge_keeps_the_server_from_starting() {
    let flags = ["serve", "--listen", "127.0.0.1:0", "--judge-model", "m"];
    let output = Storage::new(Database::Sqlite).command(&flags).run();
    assert!(output.code == 1 && output.stderr.contains("--judge-url"), "{}", output.stderr);
}

#[test]
fn an_admin_sees_it_and_tests_it_in_the_pages() {
    let model = Scripted::start(knows_pnpm);
    let (server, browser) = (server_with(&model, &[]), Browser::open());
    let cookie = json!({"url": server.url, "name": COOKIE, "value": server.admin.session.secret});
    browser.devtools("Network.setCookie", cookie);
    browser.visit(&format!("{}/settings", server.url));
    browser.click("Test the judge");
    browser.see(&["shared", model.url.trim_end_matches("/v1"), "Working", "both test cases"]);
    browser.inspect("web-judge");
}
