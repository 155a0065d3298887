//! The rule editor, with no code.

use serde_json::json;

use super::Team;
use crate::support::server::Server;

#[test]
fn a_blank_page_and_one_sentence_give_a_rule_that_asks_at_250() {
    let server = Server::start();
    let (owner, agent) = (server.invite("finance@example.com", "member", &["Finance"]), server.agent_key());
    let team = Team { server, owner, agent };
    let schema = json!({"type": "object", "properties": {"order": {"type": "string"}, "amount": {"type": "number"}}});
    let tools = json!([{"name": "create_refund", "inputSchema": schema}, {"name": "cancel_order"}]);
    team.agent.post("/v1/tools", json!({"app": "shop", "tools": tools})).ok();
    let refund = |amount: u32| {
        let call = json!({"kind": "tool", "app": "shop", "tool": "create_refund", "arguments": {"amount": amount}});
        team.agent.post("/v1/check", call).ok()
    };
    assert_eq!(refund(250)["verdict"], "allow");

    let browser = team.browse(&team.server.admin, "/rules");
    browser.click("Add a map");
    browser.fill("Name", "Refunds");
    browser.click("Continue");
    browser.look("editor-blank");
    browser.fill("What the rule says", "A refund above 200 needs my approval");
    browser.see(&["when amount is more than 200", "create_refund {\"amount\":250}", "Lately"]);
    browser.look("editor");
    browser.fill("Who answers", "Finance");
    browser.toggle("Tool call");
    browser.fill("Server to try", "shop");
    browser.fill("Tool to try", "cancel_order");
    browser.click("Check");
    browser.see(&["This rule did not apply. The action calls no tool that matches"]);
    browser.click("Review changes");
    browser.click("Publish");
    browser.see(&["Version 1 is live", "Applies to tool calls of", "Active"]);
    let asked = refund(250);
    assert_eq!([&asked["verdict"], &asked["findings"][0]["owner"]], ["ask", "Finance"]);
    assert_eq!(refund(200)["verdict"], "allow");

    browser.click("Edit");
    browser.fill("Value 1", "300");
    browser.click("Review changes");
    browser.click("Publish");
    browser.see(&["Version 2 is live"]);
    assert_eq!([refund(250), refund(301)].map(|check| check["verdict"].clone()), ["allow", "ask"]);
}

#[test]
fn the_parts_do_not_undo_what_went_live_meanwhile() {
    let team = Team::start();
    let browser = team.browse(&team.server.admin, "/rules/releases/edit?rule=prices");
    browser.toggle("Stop");
    team.server.push_map(&super::RELEASES.replace("second look", "third look"));
    browser.post("refresh", json!({})).unwrap();
    browser.click("Review changes");
    browser.see(&["Its changes have been merged in"]);
    browser.click("Publish");
    browser.see(&["Version 3 is live"]);
    let live = team.agent.get("/v1/maps/releases/export").text;
    crate::support::assert_mentions(&live, &["third look", "response = \"stop\""]);
}
