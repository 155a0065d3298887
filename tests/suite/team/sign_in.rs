//! `login`, `logout` and `status`.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::wires::Listening;
use super::*;
use crate::app::refusal;
use crate::support::assert_mentions;
use crate::support::http_servers::PlayedServer;

#[test]
fn a_terminal_signs_in_by_code_and_a_running_hub_follows_it_in_and_out() {
    let (team, sandbox) = (Team::start(), Sandbox::new());
    let _hub = sandbox.start_hub();
    assert_eq!(status(&mut sandbox.handrail(&[])).1["state"], "signed_out");
    assert_eq!(sandbox.handrail(&["logout"]).run().code, 2);
    shell(&sandbox, "echo before", 1).finish();

    let keys = key_count(&team.member.session);
    let mut login = sandbox.handrail(&["login", "--no-browser", "--url", &team.server.url]);
    let mut login = login.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(login.stdout.take().unwrap()).lines().map(Result::unwrap);
    team.member.approve_device(said.next().unwrap().rsplit(' ').next().unwrap());
    assert_mentions(&said.collect::<String>(), &["/device?code=", "Signed in to Example as member", "1 team map"]);
    let ended = login.wait_with_output().unwrap();
    assert!(ended.status.success());
    assert_mentions(&String::from_utf8_lossy(&ended.stderr), &["no keychain", "keys/team"]);
    let file = sandbox.home.join(".handrail/keys/team");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let (_, signed_in) = status(&mut sandbox.handrail(&[]));
    assert_eq!((&signed_in["state"], &signed_in["key_in"]), (&json!("connected"), &json!("file")));
    assert_eq!(
        (&signed_in["server"], &signed_in["who"]["email"]),
        (&json!(team.server.url), &json!("member@example.com"))
    );
    let held = shell(&sandbox, "ship", 60);
    sandbox.await_ask();

    assert_mentions(&sandbox.handrail(&["logout"]).run().succeeded().stdout, &["revoked"]);
    assert_mentions(&refusal(held), &["Release manager"]);
    assert_eq!(key_count(&team.member.session), keys);
    assert_eq!(team.uploaded(), ["ship"], "only what came after the sign-in is sent");
    assert!(!file.exists());
    assert_eq!(verdict(&sandbox, "yank"), "allow");
}

#[test]
fn a_bad_address_or_key_leaves_the_last_sign_in_as_it_was() {
    let mut team = Team::start();
    let sandbox = Sandbox::new();
    let (url, key) = (team.server.url.clone(), new_key(&team.member).1);
    sign_in(&sandbox, &format!(" {url}/"), &format!("\u{feff}{key}\r\n")).succeeded();
    let closed = Listening::silent().url.clone();
    let attempts = [
        ("http://team.invalid", key.as_str(), 2, "plain HTTP"),
        (&url, "", 2, "not a key"),
        (&url, "wrong", 3, "rejects the key"),
        (&closed, &key, 3, "cannot be reached"),
    ];
    for (url, key, code, cause) in attempts {
        let output = sign_in(&sandbox, url, key);
        assert_eq!(output.code, code, "{}", output.stderr);
        assert_mentions(&output.stderr, &[cause]);
    }
    assert_eq!(status(&mut sandbox.handrail(&[])).1["state"], "connected");

    team.server.stop();
    let (code, offline) = status(&mut sandbox.handrail(&[]));
    assert_eq!((code, &offline["state"], &offline["maps"]), (3, &json!("offline"), &json!(1)));
    shell(&sandbox, "echo offline", 1).finish();
    let logout = sandbox.handrail(&["logout"]).run();
    assert_eq!(logout.code, 3);
    assert_mentions(&logout.stderr, &["journal only: 1."]);
    assert_mentions(&logout.stderr, &["not revoked", offline["who"]["key_prefix"].as_str().unwrap()]);
    assert_eq!(files_with(&sandbox, &key), "");
}

#[test]
fn a_saved_key_goes_to_no_other_server() {
    let team = Team::start();
    let (sandbox, other) = (team.machine_of(&team.member), Listening::silent());
    assert_eq!(status(sandbox.handrail(&[]).env("HANDRAIL_URL", &other.url)).0, 2);
    assert_eq!(sandbox.handrail(&["rules", "pull", "--url", &other.url]).run().code, 2);
    let stopped = hook(&sandbox, 1).env("HANDRAIL_URL", &other.url).start(bash(&sandbox, "yank"));
    assert_mentions(&refusal(stopped), &["Nothing is yanked."]);
    assert_eq!(other.connections(), 0);
}

#[test]
fn a_move_is_followed_unless_the_address_is_pinned() {
    let (team, sandbox) = (Team::start(), Sandbox::new());
    let old = Listening::relay(&team.server.url, |_| {});
    let (old_url, api) = (old.url.clone(), Arc::new(Mutex::new(old.url.clone())));
    let front = Listening::front_door(&api);
    sign_in(&sandbox, &front.url, &new_key(&team.member).1).succeeded();
    *api.lock().unwrap() = "http://team.invalid".into();
    assert_eq!(status(&mut sandbox.handrail(&[])).1["server"], old_url);
    assert_eq!(front.connections(), 1, "a server that answers is not looked for");

    drop(old);
    let (code, refused) = status(&mut sandbox.handrail(&[]));
    assert_eq!((code, &refused["server"]), (3, &json!(old_url)), "plain HTTP elsewhere is no place to move to");
    *api.lock().unwrap() = team.server.url.clone();
    assert_eq!(status(sandbox.handrail(&[]).env("HANDRAIL_URL", &old_url)).0, 3);
    assert_eq!(sandbox.handrail(&["status", "--url", &old_url]).run().code, 3);
    assert_eq!(front.connections(), 2);

    let (_, moved) = status(&mut sandbox.handrail(&[]));
    assert_eq!((&moved["state"], &moved["server"]), (&json!("connected"), &json!(team.server.url)));
    assert_eq!(front.connections(), 3);
}

#[test]
fn a_revoked_key_leaves_the_rules_in_force_and_the_queue_for_the_next_sign_in() {
    let (team, sandbox) = (Team::start(), Sandbox::new());
    let (id, key) = new_key(&team.member);
    sign_in(&sandbox, &team.server.url, &key).succeeded();
    let _hub = sandbox.start_hub();
    team.server.admin.session.delete(&format!("/v1/keys/{id}")).ok();

    assert_mentions(&refusal(shell(&sandbox, "ship", 60)), &["rejects the key", "ask Release manager"]);
    assert_mentions(&refusal(shell(&sandbox, "yank", 60)), &["Nothing is yanked."]);
    let said = sandbox.handrail(&["status"]).run();
    assert_eq!(said.code, 3);
    assert_mentions(
        &said.stdout,
        &["rejects the key", "1 map active, as last fetched", "3 records to send", "handrail login"],
    );

    sign_in(&sandbox, &team.server.url, &new_key(&team.member).1).succeeded();
    eventually("the queue", || (team.uploaded() == ["ship", "yank"]).then_some(()));
}

#[test]
fn a_sign_in_polls_less_often_in_an_outage_and_names_it_in_the_end() {
    let (sandbox, server) = (Sandbox::new(), PlayedServer::new());
    let mut login = sandbox.handrail(&["login", "--no-browser", "--url", &server.url]).start("");
    server.next().reply("404 Not Found", "");
    let (page, asked) = (&server.url, server.next());
    let code = json!({
        "device_code": "d", "user_code": "U", "verification_uri": page, "verification_uri_complete": page,
        "expires_in": 3, "interval": 1,
    });
    asked.reply("200 OK", &code.to_string());
    let mut polls = 0;
    eventually("the code to run out", || {
        // To look is to take the request, and to drop it unanswered.
        polls += usize::from(!server.was_left_alone());
        login.child.try_wait().unwrap()
    });
    assert!((1..=2).contains(&polls), "at 1 s and 3 s, but not at 2 s: {polls}");
    assert_mentions(&login.finish().stderr, &["cannot be reached"]);
}
