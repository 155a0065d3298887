//! An imported document that has changed since.

use serde_json::json;

use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox};

#[test]
fn the_difference_waits_in_the_inbox_until_it_is_accepted_or_declined() {
    let sandbox = Sandbox::new();
    let write = |text: &str| sandbox.write("project/CLAUDE.md", text);
    let verdicts = || {
        ["npm install", "make clean", "git stash", "make all"]
            .map(|command| sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone())
    };
    write("- Use pnpm, not npm.\n- Never run `make clean`.\n");
    sandbox.handrail(&["rules", "import", "CLAUDE.md"]).run().succeeded();
    write("- Use pnpm, not npm.\n- Never run `git stash`.\n- Never run `make all`.\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Home");
    window.click_row("~/project/CLAUDE.md has changed");
    window.see(&["Rules to add", "Never run git stash", "Rules to remove", "Never run make clean", "1suggested"]);
    assert_eq!(verdicts(), ["stop", "stop", "allow", "allow"]);
    window.toggle("Never run make all");
    window.inspect("document-changed");
    window.click("Update my rules");
    window.see_no("has changed", "Your rules are updated.");
    assert_eq!(verdicts(), ["stop", "allow", "stop", "allow"]);

    write("- Never run `git stash`.\n");
    window.script("dispatchEvent(new Event('focus'))");
    window.click("Keep my rules");
    window.see_no("has changed", "Your rules stay as they are.");
    assert_eq!(verdicts(), ["stop", "allow", "stop", "allow"]);
}

#[test]
fn import_offers_one_s_own_claude_md_for_every_project() {
    let sandbox = Sandbox::new();
    super::install_claude_code(&sandbox);
    sandbox.write(".claude/CLAUDE.md", "Use pnpm, not npm.\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.click("Import your instructions");
    window.toggle(".claude/CLAUDE.md");
    window.click("Make a draft");
    window.click("Add 1 rule");
    window.see(&["1 active now"]);
    assert_eq!(sandbox.check(json!({"kind": "shell", "command": "npm install"}))["verdict"], "stop");
}
