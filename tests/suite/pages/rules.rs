//! Drafts, their approval, and a map's history.

use super::{RELEASES, Team};
use crate::support::browser::Browser;
use crate::support::eventually;
use crate::support::server::PASSWORD;

fn live_text(team: &Team) -> String {
    team.agent.get("/v1/maps/releases/export").text
}

fn write_rule(browser: &Browser) {
    browser.fill("What the rule says", "Announced first.");
    browser.click("Add: Command");
    browser.fill("Command", "npm publish");
    browser.see(&["It applies to commands with npm publish."]);
}

#[test]
fn a_member_s_draft_holds_once_an_editor_approves_it() {
    let team = Team::start();
    let browser = team.browse(&team.owner, "/rules");
    browser.see(&["Owner: Release manager", "Refund an order"]);
    browser.look("rules");
    browser.click_row("Releases");
    browser.see_no("Retire map", "Versions");
    browser.click("Edit as text");
    browser.write_map(&RELEASES.replacen("\"ask\"", "\"maybe\"", 1));
    browser.see(&["Line 7"]);
    browser.click("Review changes");
    browser.see(&["Fix the error on line 7 first"]);
    browser.look("edit");
    browser.write_map(&RELEASES.replace("\"releases\"", "\"refunds\""));
    browser.click("Review changes");
    browser.see(&["Keep the line id = \"releases\""]);
    let stricter = RELEASES.replacen("\"ask\"", "\"stop\"", 1);
    browser.write_map(&stricter);
    browser.see(&["No errors"]);
    browser.fill("Command to try", "npm publish");
    browser.click("Check");
    browser.see(&["Handrail would stop it"]);
    browser.click("Review changes");
    browser.fill("Note", "No releases this week");
    browser.see_no("Publish", "Note");
    browser.look("review");
    browser.click("Save as draft");
    browser.see(&["Draft 2 by owner waits for an editor’s approval"]);
    browser.click("Review");
    browser.see(&["Against live version 1", "Withdraw"]);
    browser.see_no("Approve and publish", "Withdraw");
    assert_eq!(live_text(&team), RELEASES);
    assert_eq!(team.server.admin.key.get("/v1/checks").ok()["checks"], serde_json::json!([]), "trying is no activity");

    browser.click("Sign out");
    browser.sign_in(&team.server.admin.email, PASSWORD);
    browser.see(&["No releases this week"]);
    let changes = "[...document.querySelectorAll('.removed, .added')].map((it) => it.textContent.replace(/\\s/g, ''))";
    browser.expect(changes, serde_json::json!(["−response=\"ask\"", "+response=\"stop\""]));
    browser.look("draft");
    browser.click("Approve and publish");
    browser.see(&["Written by owner, approved by admin", "Replaced"]);
    assert_eq!(live_text(&team), stricter);
    browser.look("map");
    browser.click("Export");
    eventually("the download", || {
        std::fs::read_to_string(browser.sandbox.home.join("Downloads/releases.toml"))
            .ok()
            .filter(|text| *text == stricter)
    });

    browser.click_row("Version 1");
    browser.click("Restore this version");
    browser.click("Publish");
    browser.see(&["Version 3 is live", "Restores version 1"]);
    assert_eq!(live_text(&team), RELEASES);
    browser.click("Retire map");
    browser.click("Retire");
    browser.see(&["No version is live", "retired by admin"]);
    browser.visit(&format!("{}/try", team.server.url));
    browser.fill("Command to try", "npm publish");
    browser.click("Check");
    browser.see(&["It would run."]);
    browser.look("try");
}

#[test]
fn nobody_s_change_is_undone_unseen() {
    let team = Team::start();
    let draft = serde_json::json!({"text": RELEASES.replace("Prices change", "Prices move")});
    team.owner.key.post("/v1/maps", draft).ok();
    let browser = team.browse(&team.server.admin, "/rules/releases/edit");
    browser.click("Add a rule");
    write_rule(&browser);

    team.server.push_map(&RELEASES.replace("second look", "third look"));
    // Their text outlasts a reload, and so does the version that it began from.
    browser.post("refresh", serde_json::json!({})).unwrap();
    browser.see(&["This is your unsaved work"]);
    browser.click("Review changes");
    browser.see(&["Version 3 by admin went live after this text was begun", "Announced first."]);
    browser.expect("document.querySelectorAll('dialog .removed').length", 0);
    browser.click("Close");
    browser.click("Cancel");
    browser.click("Discard");

    browser.click("Review");
    browser.see(&["The map has changed since this draft was written"]);
    browser.see_no("Approve and publish", "The map has changed since");
    browser.click("Reject");
    browser.see(&["Written by owner, rejected by admin"]);
    assert!(live_text(&team).contains("third look"));

    browser.go("Rules");
    browser.click("New map");
    browser.fill("Name", "Café \"orders\"");
    browser.click("Continue");
    write_rule(&browser);
    browser.click("Review changes");
    browser.click("Publish");
    browser.expect("location.pathname", "/rules/cafe-orders");
    let verdict = |command| {
        team.agent.post("/v1/check", super::shell(command)).ok()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|found| found["map"] == "cafe-orders")
    };
    assert_eq!([verdict("npm publish"), verdict("npm test")], [true, false]);
}

#[test]
fn editing_a_stale_draft_keeps_what_went_live_meanwhile() {
    let team = Team::start();
    let rule = |id: &str, response: &str| {
        format!("\n[[rule]]\nid = \"{id}\"\ntext = \"No {id}.\"\nresponse = \"{response}\"\n")
    };
    let draft = RELEASES.replace("Prices change", "Prices move") + &rule("drafted", "nudge") + &rule("both", "nudge");
    team.owner.key.post("/v1/maps", serde_json::json!({"text": draft})).ok();
    let live = RELEASES.replace("prices.json", "prices.csv") + &rule("newer", "nudge") + &rule("both", "ask");
    team.server.push_map(&live);
    let browser = team.browse(&team.server.admin, "/rules/releases/versions/2");
    browser.click("Edit from here");
    browser.see(&["Its changes have been merged in", "Both changed the rule both"]);
    browser.look("merged");
    browser.click("Review changes");
    browser.click("Publish");
    browser.see(&["Version 4 is live"]);
    let kept = ["Prices move", "prices.csv", &rule("drafted", "nudge"), &rule("newer", "nudge"), &rule("both", "ask")];
    crate::support::assert_mentions(&live_text(&team), &kept);

    browser.click("Edit as text");
    browser.write_map(&format!("{RELEASES}breaks = ['touch a']\n"));
    browser.see(&["An example should break the rule, but passes"]);
    browser.see_no("No errors", "An example should break");
    browser.click("Review changes");
    browser.see(&["This removes the live rules", "Publish anyway"]);
    browser.look("warnings");
}

#[test]
fn maps_with_names_in_any_script_stay_apart() {
    let team = Team::start();
    let browser = team.browse(&team.owner, "/rules");
    for (name, id) in [("返金", "返金"), ("Возвраты й", "возвраты-й"), ("हिन्दी", "हिनदी"), ("€", "map"), ("£", "map-2")]
    {
        browser.go("Rules");
        browser.click("New map");
        browser.fill("Name", name);
        browser.click("Continue");
        write_rule(&browser);
        browser.click("Review changes");
        browser.click("Save as draft");
        browser.expect("decodeURIComponent(location.pathname)", format!("/rules/{id}"));
    }
}
