//! `undo --all --forget-keys`, with a real keychain, team server and authorization server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::http_servers::{RealServer, browse};
use crate::support::server::Server;
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

#[test]
fn every_key_of_this_home_is_revoked_and_deleted_and_no_other() {
    let (sandbox, team) = (Sandbox::new(), Server::start());
    let remote = RealServer::rig(&sandbox, "rig/oauth-server.mjs");
    let desktop = Desktop::start(&sandbox);
    let handrail = |words: &str| {
        let mut command = desktop.command(binary("handrail"));
        command.args(words.split(' '));
        command
    };
    let secrets = || {
        let found = desktop.command("secret-tool").args(["search", "--all", "service", "handrail"]).run().stdout;
        found.lines().filter_map(|line| line.strip_prefix("secret = ")).map(String::from).collect::<Vec<_>>()
    };
    let team_keys = || team.admin.session.get("/v1/keys").ok()["keys"].as_array().unwrap().len();
    let keys_before = team_keys();

    let key = team.admin.session.post("/v1/keys", json!({"name": "laptop", "kind": "personal"})).ok();
    handrail(&format!("login --paste --url {}", team.url)).run_with(key["secret"].as_str().unwrap()).succeeded();
    let judge = |host| format!("judge set --api openai --url https://{host}.example.com/v1 --model m --paste");
    handrail(&judge("old")).run_with("key-of-a-lost-record").succeeded();
    std::fs::remove_file(sandbox.home.join(".handrail/keys/judge")).unwrap();
    handrail(&judge("new")).run_with("key-of-the-judge").succeeded();
    handrail(&format!("{} --home elsewhere", judge("new"))).run_with("key-of-another-home").succeeded();
    let hub = handrail("hub").start("");
    eventually("the hub", || (handrail("asks").run().code == 0).then_some(()));
    let mut login = handrail(&format!("remote login {} --no-browser", remote.url()));
    let mut login = login.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(login.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    browse(&lines.find(|line| line.starts_with("http")).unwrap());
    assert!(login.wait().unwrap().success());
    drop(hub);
    assert_eq!(secrets().len(), 5);

    handrail("undo --all").run().succeeded();
    assert_eq!((handrail("undo --forget-keys").run().code, secrets().len()), (2, 5));
    assert_mentions(&handrail("undo --all --forget-keys").run().succeeded().stdout, &["keeps no key"]);
    assert_eq!(secrets(), ["key-of-another-home"]);
    assert_eq!((team_keys(), &remote.control("")["revocations"]), (keys_before, &json!(1)));

    let off_the_desktop = sandbox.handrail(&["undo", "--all", "--forget-keys", "--home", "elsewhere", "--json"]).run();
    assert_eq!(off_the_desktop.code, 1);
    assert_mentions(&off_the_desktop.json()["keys_left"].to_string(), &["judge's key was not deleted", "no keychain"]);
    handrail("undo --all --forget-keys --home elsewhere").run().succeeded();
    assert_eq!(secrets(), [""; 0]);
}
