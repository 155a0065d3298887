//! A member's report reaches the rule's owner, in their terminal and in their window.

use super::*;
use crate::offers::{accept, checked, decisions, listed, report};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{HOUSE_RULES, assert_mentions};

#[test]
fn an_editor_accepts_from_a_terminal_and_the_member_s_machine_follows() {
    let team = Team::start();
    let (member, admin) = (team.machine_of(&team.member), team.machine_of(&team.server.admin));
    assert_mentions(&report(&member, "yank draft", "yank", "wrong_stop").to_string(), &["on the team's server"]);
    assert!(listed(&member).is_empty());
    let accepted = accept(&admin, listed(&admin)[0]["id"].as_str().unwrap()).succeeded();
    assert_mentions(&accepted.stdout, &["member: \"A sample\"", "Accepted by admin, as version 2"]);
    assert_eq!(decisions(&admin)[0]["rule"], "release/yank");
    status(&mut member.handrail(&[]));
    // A built-in rule still asks about a program with such a name.
    assert_eq!(["yank draft", "yank 1.0"].map(|command| verdict(&member, command) == "stop"), [false, true]);
}

#[test]
fn the_window_takes_reports_and_shows_one_s_own_offers_and_the_team_s() {
    let team = Team::start();
    let (member, owner) = (team.machine_of(&team.member), team.machine_of(&team.owner));
    owner.write(".handrail/maps/house.toml", HOUSE_RULES);
    checked(&owner, "touch contract-sample.md");
    checked(&owner, "touch deed.md");
    let desktop = Desktop::start(&owner);
    let window = Window::open_at(&desktop, "Activity");
    for (row, reason) in [("contract-sample.md", "It is only a <b>sample</b>"), ("deed.md", "A deed is a contract")] {
        window.click_row(row);
        window.click("Report…");
        window.fill("Why was it wrong?", reason);
        window.inspect(&format!("offers-report-{row}"));
        window.click("Send report");
        window.see(&["in the owner's inbox", reason]);
        window.click("Close");
    }
    report(&member, "touch shipping", "ship", "missed");
    window.go("Inbox");
    window.see(&["3suggested", "release/ship was reported as missed.", "Team rule"]);

    window.click_row("reported as wrong");
    window.see(&["You: “It is only a <b>sample</b>”", "holds = [\"touch contract-sample.md\"]"]);
    window.toggle("Leave out the path ./contract-sample.md, and keep the case as an example of what is fine.");
    window.see(&["\"!./contract-sample.md\"]"]);
    window.inspect("offers-inbox");
    assert_eq!(owner.read(".handrail/maps/house.toml"), HOUSE_RULES);
    window.click("Accept");
    window.see(&["2suggested"]);
    assert_eq!(verdict(&owner, "rm contract-sample.md"), "allow");

    window.click_row("release/ship");
    window.click("Accept");
    window.see(&["Saved as draft 2", "1suggested"]);
    window.click_row("house/contracts");
    window.click("Edit the rule");
    window.see(&["Edit rule", "What it would do"]);
    window.go("Inbox");
    window.click_row("house/contracts");
    window.click("Decline");
    window.see_no("Suggested changes", "Inbox");
    assert_eq!(decisions(&owner).iter().map(|it| it["accepted"] == true).collect::<Vec<_>>(), [true, true, false]);
    assert!(desktop.notifications().is_empty());
}
