//! Tools, activity and agents.

use serde_json::json;

use super::{Team, shell};
use crate::support::server::PASSWORD;

#[test]
fn an_editor_maps_a_tool_and_a_member_only_reads_it() {
    let team = Team::start();
    let schema = json!({"type": "object", "properties": {"payout": {"properties": {"sum": {"type": "number"}}}}});
    let tools = json!([
        {"name": "create_payout", "description": "Pays a customer back.", "inputSchema": schema},
        {"name": "get_order", "description": "Gives one order, with its lines."},
    ]);
    team.agent.post("/v1/tools", json!({"app": "shop", "tools": tools})).ok();
    let payout =
        json!({"kind": "tool", "app": "shop", "tool": "create_payout", "arguments": {"payout": {"sum": 5000}}});
    let verdict = || team.agent.post("/v1/check", payout.clone()).ok()["verdict"].clone();
    assert_eq!(verdict(), "allow");

    let editor = team.server.invite("editor@example.com", "editor", &[]);
    let browser = team.browse(&editor, "/tools");
    browser.see(&["Unmapped"]);
    browser.click_row("create_payout");
    browser.choose("Kind", "Reads");
    browser.click("Change…");
    browser.see(&["skip every rule about writes", "A refund above 1,000"]);
    browser.look("kind");
    browser.click("Cancel");
    assert_eq!(team.agent.get("/v1/tools/kinds").ok()["kinds"], json!([]));
    browser.click("Map fields");
    browser.fill("Where total is", "payout.smu");
    browser.click("Save");
    browser.see(&["Did you mean sum?", "Save anyway"]);
    browser.expect(
        "[...document.querySelectorAll('datalist option')].map((it) => it.value)",
        json!(["payout", "payout.sum"]),
    );
    browser.fill("Where total is", "payout.sum");
    browser.look("mapping");
    browser.click("Save");
    browser.see(&["Saved as a new live version"]);
    assert_eq!(verdict(), "ask");
    browser.click("Close");
    browser.click_row("get_order");
    browser.choose("Kind", "Writes");
    browser.click("Change…");
    browser.click("Change the kind");
    browser.see(&["It applies on every machine", "editor changed it from Automatic to Writes"]);
    browser.look("kind-changed");
    assert_eq!(
        team.agent.get("/v1/tools/kinds").ok()["kinds"],
        json!([{"app": "shop", "tool": "get_order", "kind": "write"}])
    );
    browser.click("Close");
    browser.see(&["1 field mapped"]);
    browser.look("tools");

    browser.click("Sign out");
    browser.sign_in(&team.owner.email, PASSWORD);
    browser.click_row("create_payout");
    browser.see_no("Map fields", "payout.sum");
    browser.expect("document.querySelector('dialog select').disabled", true);
    browser.look("tool");
}

#[test]
fn activity_is_filtered_paged_and_reported() {
    let team = Team::start();
    let id = team.ask(shell("npm publish --tag oldest"), 600);
    for number in 0..110 {
        team.agent.post("/v1/check", shell(&format!("cargo test case_{number}"))).ok();
    }
    let agents = json!([{"agent": "claude-code", "actions": 1280}, {"agent": "codex", "actions": 1}]);
    team.owner.key.post("/v1/heartbeats", json!({"machine": "laptop", "version": "0.1.0", "agents": agents})).ok();

    let browser = team.browse(&team.server.admin, "/activity");
    browser.see(&["case_109"]);
    team.agent.post("/v1/check", shell("npm publish --tag newest")).ok();
    browser.see(&["--tag newest"]);
    browser.look("activity");
    browser.click("Older");
    browser.see_no("case_109", "case_50");
    browser.click("Newest");
    browser.choose("Verdict", "Ask");
    browser.see_no("cargo test", "--tag oldest");
    browser.fill("Search", "oldest");
    browser.see_no("--tag newest", "--tag oldest");

    browser.click_row("--tag oldest");
    browser.click("This was wrong");
    browser.fill("Why was it wrong?", "It is a private package");
    browser.look("check");
    browser.click("Send report");
    browser.see(&["admin reported releases/publish as wrong: “It is a private package”", "in the owner's inbox"]);
    assert_eq!(
        team.owner.key.get(&format!("/v1/checks/{id}")).ok()["overrides"][0]["reason"],
        "It is a private package"
    );
    browser.click("Close");
    browser.expect("location.pathname + location.search", "/activity?search=oldest&verdict=ask");

    browser.go("Agents");
    browser.see(&["laptop", "owner · Handrail 0.1.0", "Claude Code", "1,280 actions checked"]);
    team.owner.key.delete("/v1/session").ok();
    browser.see_no("Reporting", "Key revoked");
    browser.look("agents");
}

#[test]
fn activity_says_what_it_lacks_and_what_was_not_checked() {
    let team = Team::start();
    let summary = json!({
        "format": 1, "seq": 0, "time": handrail_home::Timestamp::now(), "hash": "a", "event": "check", "id": "a",
        "agent": "codex", "project": "site", "action": {"kind": "tool", "app": "shop", "tool": "pay"}, "summary": true,
        "verdict": "allow", "read_only": false, "findings": [], "unmapped": ["refunds"],
    });
    team.owner.key.post("/v1/checks", json!({"machine": "laptop", "records": [summary]})).ok();
    team.agent.post("/v1/check", shell("git push --force")).ok();
    let browser = team.browse(&team.server.admin, "/activity");
    browser.see(&["Unmapped"]);
    browser.click_row("shop: pay");
    browser.see(&["stayed on the machine", "the map “refunds” found none of its fields"]);
    browser.see_no("This was wrong", "stayed on the machine");
    browser.look("summary");
    browser.click("Close");
    browser.click_row("git push");
    browser.click("This was wrong");
    browser.see(&["nobody is offered a change"]);
}
