//! Every screen, with no pointer.

use super::{install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox};

#[test]
fn tab_reaches_every_control_of_every_screen_and_shows_where_it_is() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    refusal(shell(&sandbox, "touch contract.md"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.assert_tab_reaches_every_control("Your agents");
    window.press("Not now");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    for screen in ["Home", "Inbox", "Activity", "Sessions", "Agents", "Settings", "Rules"] {
        window.press(screen);
        window.assert_tab_reaches_every_control(screen);
    }
    window.press("New rule");
    window.press("Add: Command");
    window.keys("make");
    window.press("Add: Comparison");
    window.assert_tab_reaches_every_control("Try it");
    for screen in ["Plan", "Review", "Spend", "Scan"] {
        window.press("More");
        window.press(&format!("Open {screen}"));
        window.assert_tab_reaches_every_control(screen);
    }
    window.press("More");
    window.assert_tab_reaches_every_control("More");
}
