//! What the window has for checkpoints, beside the rewinds of `agents::rewind`.

use serde_json::json;

use super::{assert_passed, await_open_asks, refusal};
use crate::support::desktop::Desktop;
use crate::support::sessions::{Session, shop};
use crate::support::window::Window;
use crate::support::{Run, Sandbox, eventually};

#[test]
fn the_same_ask_of_two_sessions_has_two_cards() {
    let sandbox = Sandbox::with_house_rules();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    let [one, two] = ["one", "two"].map(|id| {
        let payload = Session::new(&sandbox, id).payload("Bash", json!({"command": "git push -f"}));
        sandbox.handrail(&["hook", "claude-code"]).start(payload.to_string())
    });
    await_open_asks(&sandbox, 2);
    window.see(&["Session one", "Session two"]);
    window.inspect("inbox-two-sessions");
    window.click_in("Session two", "Deny");
    refusal(two);
    window.see_no("Session one", "git push -f");
    window.click("Approve once");
    assert_passed(one);
}

#[test]
fn settings_switch_checkpoints_off_and_removal_offers_to_delete_them() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    session.run("rm scratch.txt");
    let losses = || sandbox.handrail(&["rewind"]).run().stdout;
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Home");
    window.see(&["Lost work", "scratch.txt", "file saved"]);
    window.go("Settings");
    window.see(&["They take"]);
    window.toggle("Save files before an agent changes them");
    let settings = sandbox.home.join(".handrail/config.toml");
    eventually("the setting", || std::fs::read_to_string(&settings).ok().filter(|it| it.contains("enabled = false")));
    session.run("rm src/new.py");
    assert!(losses().contains("scratch.txt") && !losses().contains("new.py"));

    window.click("Remove…");
    window.toggle("Also delete the checkpoints");
    window.click("Remove Handrail");
    window.see(&["Handrail is removed"]);
    assert!(!losses().contains("scratch.txt"));
}
