use serde_json::json;

use super::{Team, shell};

#[test]
fn a_missed_case_is_reported_and_its_change_is_accepted() {
    let team = Team::start();
    let verdict = |command| team.agent.post("/v1/check", shell(command)).ok();
    let asked = verdict("npm test");
    let report = json!({"rule": "publish", "reason": "<b>Tests</b> publish nothing"});
    team.agent.post(&format!("/v1/checks/{}/override", asked["id"].as_str().unwrap()), report).ok();
    let missed = verdict("pnpm publish");

    let browser = team.browse(&team.server.admin, &format!("/activity/{}", missed["id"].as_str().unwrap()));
    browser.click("This was wrong");
    browser.choose(
        "The rule that should have fired",
        "releases/publish: A release is published only after a second look.",
    );
    browser.fill("Why was it wrong?", "pnpm publishes too");
    browser.click("Send report");
    browser.see(&["admin reported releases/publish as missed"]);
    browser.click("Close");

    browser.go("Offers");
    browser.see(&["Waiting for other owners", "CI: “<b>Tests</b> publish nothing”"]);
    browser.click_row("reported as missed");
    browser.see(&["Also cover the program pnpm", "programs = [\"npm\", \"pnpm\"]"]);
    browser.look("offers");
    browser.click("Accept");
    browser.see(&["Version 2 is live", "Decided"]);
    assert_eq!(verdict("pnpm publish")["verdict"], "ask");
    browser.click_row("reported as wrong");
    browser.fill("Reason for declining", "Scripts can publish");
    browser.click("Decline");
    browser.see(&["No change is suggested", "Scripts can publish"]);
    browser.look("offers-decided");
}

#[test]
fn an_owner_says_on_the_ask_that_its_rule_was_wrong() {
    let team = Team::start();
    let id = team.ask(shell("npm test"), 600);
    let browser = team.browse(&team.owner, "/asks");
    browser.click("This was wrong");
    browser.fill("Why was it wrong?", "Tests publish nothing");
    browser.look("ask-wrong");
    browser.click("Send report");
    browser.see(&["Reported."]);
    assert_eq!(team.asked(&id)["state"], "open");

    browser.go("Offers");
    browser.click_row("reported as wrong");
    browser.see(&["Leave out every npm test command"]);
    browser.click("Edit the rule");
    browser.see(&["Edit rule", "It applies to commands with npm"]);
}
