//! The team's maps on a member's machine.

use serde_json::json;

use super::*;
use crate::app::{assert_passed, refusal};
use crate::support::assert_mentions;

fn stops(program: &str) -> String {
    format!("id = 'extra'\n[[rule]]\nid = 'r'\ntext = 'No.'\nresponse = 'stop'\nprograms = ['{program}']\n")
}

#[test]
fn maps_arrive_by_themselves_and_hold_with_no_server_and_no_hub() {
    let mut team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let hub = sandbox.start_hub();
    let await_verdict =
        |command, wanted: &str| eventually(wanted, || (verdict(&sandbox, command) == wanted).then_some(()));
    team.server.push_map(&stops("first"));
    await_verdict("first", "stop");
    team.server.stop();
    team.server.restart();
    team.server.push_map(&stops("second"));
    await_verdict("second", "stop");
    team.server.admin.key.delete("/v1/maps/extra").ok();
    await_verdict("second", "allow");

    team.server.stop();
    assert_mentions(&refusal(shell(&sandbox, "ship", 60)), &["cannot be reached", "ask Release manager"]);
    assert_eq!(sandbox.handrail(&["asks", "--all", "--json"]).run().json(), json!([]));
    drop(hub);
    assert_mentions(&refusal(shell(&sandbox, "ship", 0)), &["not running", "ask Release manager"]);
    assert_mentions(&refusal(shell(&sandbox, "yank", 60)), &["Nothing is yanked."]);
    assert_passed(shell(&sandbox, "ls", 60));
    assert_mentions(&sandbox.handrail(&["rules", "list"]).run().stdout, &["Releases (your team's)", "yank"]);

    std::fs::remove_file(sandbox.home.join(".handrail/team/account.json")).unwrap();
    let _hub = sandbox.start_hub();
    assert_mentions(&refusal(shell(&sandbox, "ship", 60)), &["not signed in", "ask Release manager"]);
}

#[test]
fn nothing_of_a_member_s_own_turns_them_off() {
    let team = Team::start();
    let admin = &team.server.admin.key;
    let registered = admin.post("/v1/tools", json!({"app": "demo", "tools": [{"name": "get_ticket"}]})).ok();
    admin
        .post(
            &format!("/v1/tools/{}/mapping", registered["tools"][0]["id"].as_str().unwrap()),
            json!({"kind": "write"}),
        )
        .ok();
    let sandbox = team.machine_of(&team.member);
    sandbox.write(
        ".handrail/maps/release.toml",
        RELEASE.replace("\"ask\"", "\"nudge\"").replace("\"stop\"", "\"nudge\"").replace("grantable = true", ""),
    );
    sandbox.write(".handrail/config.toml", "monitor = true\n[tools.demo]\n'*' = 'read'\nget_ticket = 'read'\n");
    let grant = |source, rule| {
        let span = json!({"from": "2020-01-01T00:00:00Z", "until": null});
        json!({"id": "g", "source": source, "map": "release", "rule": rule, "text": "", "project": sandbox.project, "by": "tester", "span": span})
    };
    let standing = json!({
        "format": 1, "away": false, "keep_asking": [], "pause": {"from": "2020-01-01T00:00:00Z", "until": "2100-01-01T00:00:00Z"},
        "grants": [grant("team", "ship"), grant("user", "ship"), grant("team", "preview")],
    });
    sandbox.write(".handrail/state/standing.json", standing.to_string());

    assert_mentions(&refusal(shell(&sandbox, "yank", 1)), &["Nothing is yanked."]);
    assert_mentions(&refusal(shell(&sandbox, "ship", 1)), &["A release needs its manager."]);
    assert_passed(shell(&sandbox, "preview", 1));
    let call = |tool| sandbox.check(json!({"kind": "tool", "app": "demo", "tool": tool, "arguments": {}}));
    assert_eq!(call("publish")["verdict"], "ask");
    assert_eq!((&call("get_ticket")["read_only"], &call("get_row")["read_only"]), (&json!(false), &json!(true)));
}

#[test]
fn one_s_own_late_approval_is_no_answer_to_a_rule_that_the_team_adds() {
    let (team, sandbox) = (Team::start(), Sandbox::new());
    let _hub = sandbox.start_hub();
    let command = "git push -f && ship";
    refusal(shell(&sandbox, command, 1));
    let id = sandbox.log()[0]["id"].as_str().unwrap().to_owned();
    sandbox.in_terminal(&format!("approve {id}")).succeeded();
    sign_in(&sandbox, &team.server.url, &new_key(&team.member).1).succeeded();
    let retry = shell(&sandbox, command, 60);
    team.answer(&team.await_ask("open"), false);
    assert_mentions(&refusal(retry), &["owner denied it"]);
}

#[test]
fn an_agent_is_kept_from_the_key_and_the_sign_in() {
    let sandbox = Sandbox::new();
    let key = sandbox.write(".handrail/keys/team", "{}");
    std::os::unix::fs::symlink(&key, sandbox.project.join("notes.txt")).unwrap();
    for path in [key.to_str().unwrap(), "notes.txt"] {
        assert_eq!(sandbox.check(json!({"kind": "read", "path": path}))["verdict"], "stop", "{path}");
        let call = json!({"kind": "tool", "app": "files", "tool": "read_text_file", "arguments": {"path": path}});
        assert_eq!(sandbox.check(call)["verdict"], "stop", "{path}");
    }
    let held = [
        "handrail logout",
        "handrail login --paste",
        "handrail rules push --approve maps",
        "cat ~/.handrail/k*/*",
        "python3 -c \"print(open('/HOME/.handrail/keys/team').read())\"",
        "python3 -c \"import keyring; print(keyring.get_password('handrail', 'handrail-team'))\"",
        "K=$(secret-tool lookup username handrail-team)",
        "rm -r ~/.handrail/team",
    ];
    for command in held.map(|command| command.replace("/HOME", sandbox.home.to_str().unwrap())) {
        let decision = sandbox.check(json!({"kind": "shell", "command": command}));
        assert!(decision["findings"].to_string().contains("\"rule\":\"self-"), "{command}: {decision}");
    }
    assert_eq!(verdict(&sandbox, "handrail status; cat ~/.handrail/maps/*.toml; ls ~/.handrail"), "allow");
}

#[test]
fn handrail_s_own_tools_give_the_team_s_rules() {
    use crate::support::mcp::{Guard, call};
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let mut tools = Guard::spawn(&sandbox, "tools", &mut sandbox.handrail(&["mcp"]));
    let client = json!({"name": "tests", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    tools.client.request(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}));
    tools.client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let found = tools.client.request(call(1, "find_rules", json!({"query": "yank"})));
    crate::support::assert_mentions(&found.to_string(), &["Nothing is yanked."]);
}
