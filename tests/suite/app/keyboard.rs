//! Every screen, with no pointer.

use serde_json::json;

use super::{install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::window::{TAB, Window};
use crate::support::{Run, Sandbox};

/// Keeps a list of the controls that the focus has not yet visibly been on. Of a group of radio buttons Tab reaches
/// one, and the arrows the rest.
const WATCH: &str = "
    const isShown = (it) => it.getClientRects().length > 0 && !it.closest('details:not([open]) > :not(summary)');
    const controls = [...document.querySelectorAll('a, button, input, select, textarea, summary')];
    window.unreached = new Set(controls.filter((it) =>
        isShown(it) && !it.disabled && it.type !== 'file' && (it.type !== 'radio' || it.checked)));
    document.onkeyup = ({ target }) => getComputedStyle(target).outlineStyle !== 'none' && unreached.delete(target);
    return controls.length";

#[track_caller]
fn assert_tab_reaches_every_control(window: &Window, heading: &str) {
    window.see_no("Testing…", heading);
    let controls = window.script(WATCH).as_u64().unwrap();
    // The round starts anywhere, and also stops at whatever scrolls.
    window.keys(&TAB.repeat(controls as usize + 10));
    let left = window.script("return [...unreached].filter((it) => it.isConnected).map((it) => it.outerHTML)");
    assert_eq!(left, json!([]), "on {heading}");
}

#[test]
fn tab_reaches_every_control_of_every_screen_and_shows_where_it_is() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    refusal(shell(&sandbox, "touch contract.md"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    assert_tab_reaches_every_control(&window, "Your agents");
    window.press("Not now");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    for screen in ["Home", "Inbox", "Activity", "Agents", "Settings", "Rules"] {
        window.press(screen);
        assert_tab_reaches_every_control(&window, screen);
    }
    window.press("New rule");
    window.press("Add: Command");
    window.keys("make");
    window.press("Add: Comparison");
    assert_tab_reaches_every_control(&window, "Try it");
    for screen in ["Plan", "Review", "Spend", "Scan"] {
        window.press("More");
        window.press(&format!("Open {screen}"));
        assert_tab_reaches_every_control(&window, screen);
    }
    window.press("More");
    assert_tab_reaches_every_control(&window, "More");
}
