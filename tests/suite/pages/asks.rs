//! Answering asks.

use serde_json::json;

use super::{Team, shell};
use crate::support::browser::Browser;

#[test]
fn an_owner_answers_on_a_phone() {
    let team = Team::start();
    let browser = team.browse(&team.owner, "/");
    browser.become_phone();
    browser.see(&["Nothing is waiting"]);

    let publish =
        team.ask(shell("npm publish --tag latest --access public && git push origin 'v2.4.0' # last step"), 600);
    browser.see(&[
        "Claude Code wants to run a command",
        "npm publish --tag latest",
        "A published version cannot be taken back",
        "Waiting for you",
        " left",
    ]);
    browser.expect("document.title", "(1) Asks · Handrail");
    browser.expect("document.querySelector('pre .tok-string').textContent", "'v2.4.0'");
    let arguments =
        json!({"order_id": "A-17", "note": "x".repeat(120), "lines": [{"amount": 1200, "method": "credit"}]});
    let refund = team.ask(json!({"kind": "tool", "app": "shop", "tool": "create_refund", "arguments": arguments}), 600);
    let replace = json!([{"old": "\"tea\": 4", "new": "\"tea\": 40"}]);
    let prices = team.ask(json!({"kind": "edit", "path": "/srv/shop/prices.json", "replace": replace}), 1);
    browser.see(&["shop › create_refund", "order_id", "Missed", "\"tea\": 40"]);
    browser.expect("document.title", "(2) Asks · Handrail");
    browser.expect("[...document.querySelectorAll('article footer button, nav a')].filter((it) => it.offsetParent && it.offsetHeight < 44).length", 0);
    browser.expect("document.querySelectorAll('article button:disabled').length", 0);
    browser.look("asks");
    browser.become_phone();

    browser.click_in("npm publish", "Approve once");
    browser.see_no("The agent goes ahead", "Answered in the last hour");
    let approved = team.asked(&publish);
    assert_eq!((&approved["state"], &approved["answers"][0]["by"]), (&json!("approved"), &json!("owner")));
    browser.see_no("wants to run a command", "create_refund");
    browser.fill("Reason for denying", "Split it in two");
    browser.click_in("create_refund", "Deny");
    browser.see_no("wants to use a tool", "Answered in the last hour");
    let denied = team.asked(&refund);
    assert_eq!((&denied["state"], &denied["answers"][0]["reason"]), (&json!("denied"), &json!("Split it in two")));
    browser.expect("document.title", "Asks · Handrail");
    browser.look("asks-answered");

    browser.visit(&format!("{}/asks/{prices}", team.server.url));
    browser.click("Allow one retry");
    browser.see(&["Retry allowed", "Approved by owner"]);
    assert_eq!(team.asked(&prices)["state"], "approved_late");
    browser.look("ask");
}

fn mouse(browser: &Browser, kind: &str, [x, y]: [f64; 2]) {
    browser
        .devtools("Input.dispatchMouseEvent", json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}));
}

#[test]
fn an_ask_that_slides_under_the_finger_is_not_approved() {
    const APPROVE: &str = "document.querySelector('article button.primary')";
    let team = Team::start();
    let [first, second] =
        ["npm publish --tag one", "npm publish --tag two"].map(|command| team.ask(shell(command), 600));
    let browser = team.browse(&team.owner, "/asks");
    browser.expect("document.querySelectorAll('article button.primary:enabled').length", 2);
    let centre =
        format!("(({{x, y, width, height}}) => [x + width / 2, y + height / 2])({APPROVE}.getBoundingClientRect())");
    let aim = browser.script(&format!("return {centre}"));
    let point = serde_json::from_value(aim.clone()).unwrap();
    // A tap at the first moment at which the second ask lies where the first did.
    browser.script(&format!(
        "const before = {APPROVE};
         const tap = () => {APPROVE} === before ? requestAnimationFrame(tap) : ({APPROVE}.click(), window.hasTapped = true);
         tap();"
    ));

    mouse(&browser, "mousePressed", point);
    team.agent.post(&format!("/v1/asks/{first}/cancel"), json!({})).ok();
    browser.expect("window.hasTapped", true);
    browser.expect(&centre, aim);
    // The finger that came down on the first is lifted only once the second has settled.
    browser.expect(&format!("{APPROVE}.disabled"), false);
    mouse(&browser, "mouseReleased", point);

    browser.click_in("--tag two", "Deny");
    browser.see(&["Answered in the last hour"]);
    assert_eq!(team.asked(&second)["state"], "denied");
}

#[test]
fn an_agent_s_text_stays_text() {
    const MARKUP: &str = "<img src=x onerror=document.title=1><b>bold</b>";
    let team = Team::start();
    let command =
        format!("npm publish '{MARKUP}' \u{202e}evil\u{200b} {}{}rm -r hidden", "x".repeat(300), "\n".repeat(60));
    let action = json!({"kind": "shell", "command": command, "cwd": format!("/srv/{MARKUP}"), "agent": MARKUP});
    team.ask(action, 600);
    let tool = json!({"name": MARKUP, "description": format!("{MARKUP}\u{e0041}"), "inputSchema": {"properties": {MARKUP: 7}}});
    team.agent.post("/v1/tools", json!({"app": MARKUP, "tools": [tool]})).ok();
    let beat = json!({"machine": MARKUP, "version": "<b>1</b>", "agents": [{"agent": MARKUP, "actions": 1}]});
    team.agent.post("/v1/heartbeats", beat).ok();

    let browser = team.browse(&team.server.admin, "/asks");
    let stays_text = |name: &str, parts: &[&str]| {
        browser.see(parts);
        browser.expect("document.querySelectorAll('main img, main b').length", 0);
        browser.look(&format!("markup-{name}"));
    };
    stays_text(
        "ask",
        &[MARKUP, "U+202Eevil", "U+200B", "There is more. Show all of it", "As an admin, you may answer"],
    );
    browser.go("Activity");
    stays_text("activity", &[MARKUP, "U+202E"]);
    browser.click_row("npm publish");
    stays_text("check", &["rm -r hidden"]);
    browser.click("Close");
    browser.go("Agents");
    stays_text("agents", &[MARKUP, "<b>1</b>"]);
    browser.go("Tools");
    browser.click_row("onerror");
    stays_text("tool", &[MARKUP, "U+E0041", "The whole definition"]);
}

#[test]
fn a_tab_behind_many_others_notifies_of_an_ask_until_it_is_answered() {
    let team = Team::start();
    let browser = team.browse(&team.owner, "/settings");
    browser.devtools("Browser.grantPermissions", json!({"permissions": ["notifications"]}));
    // Headless Chromium shows them nowhere, so the real ones are watched as they are made.
    browser.script(
        "window.made = [];
         window.Notification = class extends Notification {
           constructor(...given) { super(...given); made.push(this); }
           close() { super.close(); this.isClosed = true; }
         };",
    );
    browser.toggle("Notify me of my asks");
    browser.expect("document.querySelector('[role=switch]').checked", true);

    // A browser has six connections to a server, and no tab may be left without one.
    browser.script("window.tabs = Array.from({length: 6}, () => open('/keys'))");
    browser.expect("tabs.every((tab) => tab.document.body?.innerText.includes('laptop'))", true);
    browser.expect("document.hidden", true);

    let id = team.ask(shell("npm publish"), 600);
    browser.expect("tabs.every((tab) => tab.document.title === '(1) Keys · Handrail')", true);
    browser.expect("made.map((it) => it.title)", json!(["Claude Code wants to run a command"]));
    browser.expect("document.title", "(1) Settings · Handrail");
    let denial = json!({"approve": false, "digest": team.asked(&id)["digest"]});
    team.server.admin.key.post(&format!("/v1/asks/{id}/decision"), denial).ok();
    browser.expect("made.map((it) => it.isClosed)", json!([true]));
    browser.script("made[0].dispatchEvent(new Event('click'))");
    browser.see(&["Denied by admin"]);
}
