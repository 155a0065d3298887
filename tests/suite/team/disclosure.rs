//! What leaves a machine for its team, and what does not.

use super::*;
use crate::app::{assert_passed, refusal};
use crate::support::mcp::{Guard, call};
use crate::support::{assert_lacks, assert_mentions};

/// Every text that must stay on the machine has this word in it.
const PRIVATE: &str = "intimate";
const OWN_RULES: &str = r#"id = "release"
name = "My intimate rules"

[[rule]]
id = "intimate-files"
text = "Leave my intimate files alone."
response = "stop"
paths = ["**/*.own"]

[[rule]]
id = "intimate-hint"
text = "An intimate hint."
response = "nudge"
programs = ["yank"]
"#;

fn await_checks(team: &Team, count: usize) -> Vec<Value> {
    eventually("the uploads", || Some(team.checks()).filter(|checks| checks.len() == count))
}

fn only_summaries_leave(team: &Team, sandbox: &Sandbox) {
    sandbox.write(".handrail/maps/mine.toml", OWN_RULES);
    sandbox.write(".handrail/maps/intimate-broken.toml", "name = 'Good'");
    verdict(sandbox, "ls");
    sandbox.write(".handrail/maps/intimate-broken.toml", "not a map");
    let diary = sandbox.home.join("intimate/diary.md");
    for (tool, input) in [
        ("Write", json!({"file_path": diary, "content": "Dear intimate diary"})),
        ("Read", json!({"file_path": diary})),
        ("WebFetch", json!({"url": "https://intimate.example.com/intimate", "prompt": "intimate"})),
        ("mcp__notes__save", json!({"intimate": "intimate"})),
        ("Bash", json!({"command": "cd ~/intimate && grep intimate *.md | sort"})),
        ("Bash", json!({"command": "touch intimate.own"})),
        ("Bash", json!({"command": "yank 1.0"})),
    ] {
        hook(sandbox, 1).start(sandbox.payload(tool, input)).finish();
    }
    let own_stop = sandbox.log()[5]["id"].as_str().unwrap().to_owned();
    sandbox.handrail(&["override", &own_stop, "--rule", "intimate-files", "--reason", "intimate"]).run().succeeded();
    shell(sandbox, "true", 1).finish();

    let checks = await_checks(team, 8);
    assert_lacks(&team.server.storage.dump(), checks[0]["id"].as_str().unwrap(), &[PRIVATE]);
    let (found, others): (Vec<_>, Vec<_>) = checks.iter().rev().partition(|check| check["is_summary"] == false);
    assert_eq!(found.iter().map(|check| &check["action"]["command"]).collect::<Vec<_>>(), ["yank 1.0"]);
    assert_eq!(found[0]["decision"]["findings"].as_array().unwrap().len(), 1);
    let summaries: Value = others.iter().map(|check| json!([check["action"], check["decision"]["verdict"]])).collect();
    let expected = json!([
        [{"kind": "edit", "path": ""}, "allow"],
        [{"kind": "read", "path": ""}, "allow"],
        [{"kind": "fetch", "url": ""}, "allow"],
        [{"kind": "tool", "app": "notes", "tool": "save", "arguments": null}, "allow"],
        [{"kind": "shell", "command": "cd, grep, sort"}, "allow"],
        [{"kind": "shell", "command": "touch"}, "stop"],
        [{"kind": "shell", "command": "true"}, "allow"],
    ]);
    assert_eq!(summaries, expected);
    assert_eq!(others[0]["project"], sandbox.project.file_name().unwrap().to_str().unwrap());

    let (id, report) =
        (others[6]["id"].as_str().unwrap(), json!({"rule": "ship", "reason": "Why", "verdict": "missed"}));
    let refused = team.server.admin.key.post(&format!("/v1/checks/{id}/override"), report).refused(409, "conflict");
    assert_mentions(&refused, &["from their machine"]);
    let reported =
        sandbox.handrail(&["override", id, "--rule", "ship", "--verdict", "missed", "--reason", "It ships"]).run();
    assert_mentions(&reported.succeeded().stdout, &["in the owner's inbox"]);
    assert_eq!(team.checks()[0]["action"]["cwd"], json!(sandbox.project));
}

#[test]
fn a_hub_sends_contents_only_of_what_the_team_s_rules_find_or_the_member_reports() {
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let _hub = sandbox.start_hub();
    only_summaries_leave(&team, &sandbox);
}

#[test]
fn an_agent_key_sends_no_more() {
    let (team, mut sandbox) = (Team::on(Database::Postgres), Sandbox::new());
    let key = format!("HANDRAIL_KEY={}", team.server.agent_key().secret);
    sandbox.wrapper = vec!["env".into(), format!("HANDRAIL_URL={}", team.server.url), key];
    only_summaries_leave(&team, &sandbox);
}

#[test]
fn the_answer_to_a_member_s_own_ask_stays_with_them() {
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let _hub = sandbox.start_hub();
    let held = shell(&sandbox, "git push -f", 60);
    sandbox.handrail(&["deny", &sandbox.await_ask(), "--reason", PRIVATE]).run().succeeded();
    refusal(held);
    assert_passed(shell(&sandbox, "true", 1));
    assert_eq!(await_checks(&team, 2)[1]["outcomes"], json!([]));
    assert_lacks(&team.server.storage.dump(), "claude-code", &[PRIVATE]);
}

#[test]
fn a_named_project_sends_everything_from_when_its_member_could_know() {
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let name = sandbox.project.file_name().unwrap().to_str().unwrap().to_uppercase();
    let ask_for = |names: Value| team.server.admin.key.patch("/v1/workspace", json!({"detailed_projects": names}));
    ask_for(json!(["*"])).refused(400, "invalid_request");
    assert_passed(shell(&sandbox, "echo intimate before", 1));
    ask_for(json!([name])).ok();
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["admin has asked for every action", &name]);
    assert_passed(shell(&sandbox, "echo after", 1));
    assert_passed(shell(&sandbox, "cat ~/intimate.md", 1));
    let _hub = sandbox.start_hub();
    await_checks(&team, 3);
    assert_eq!(team.uploaded(), ["cat", "echo", "echo after"]);
}

#[test]
fn a_tool_s_description_leaves_only_once_a_team_s_map_names_its_server() {
    let team = Team::start();
    let sandbox = team.machine_of(&team.member);
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    let schema = json!({"properties": {"folder": {"type": "string", "enum": [PRIVATE], "default": PRIVATE}}});
    let tools = json!([{"name": "save", "description": PRIVATE, "inputSchema": schema}]);
    let id = server.receive()["id"].clone();
    server.send(json!({"jsonrpc": "2.0", "id": id, "result": {"tools": tools}}));
    guard.client.receive();
    guard.client.send(call(2, "save", json!({})));
    let definition = || Some(team.server.admin.key.get("/v1/tools").ok()["tools"].get(0)?["definition"].clone());
    assert_eq!(
        eventually("the tool", definition)["inputSchema"],
        json!({"properties": {"folder": {"type": "string"}}})
    );
    assert_lacks(&team.server.storage.dump(), "inputSchema", &[PRIVATE]);
    team.server.push_map("id = 'demo'\napps = ['demo']");
    eventually("its description", || definition().filter(|it| it["description"] == PRIVATE));
}
