//! The rule editor's sentence line.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::desktop::Desktop;
use crate::support::window::Window;

#[test]
fn the_parts_follow_the_sentence_until_they_are_changed_by_hand() {
    let sandbox = Sandbox::new();
    let verdict = |command: &str| sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    let say = |sentence: &str| window.fill("What the rule says", sentence);
    window.click("New rule");
    window.inspect("editor-blank");
    say("Be kind.");
    window.see(&["could not tell which actions"]);
    for (name, sentence, caught) in [
        ("branch", "Never push to main.", "git push origin main"),
        ("added", "Never use `console.log` in src/.", "console.log"),
        ("message", "No emoji in commit messages.", "git commit"),
        ("new-file", "Ask before creating new files.", "write "),
        ("tool", "Use pnpm, not npm.", "npm "),
    ] {
        say(sentence);
        window.see_no("could not make one up", "understood it as the parts below");
        let example = window.script("return document.querySelector('.caught').innerText");
        assert!(example.as_str().unwrap().contains(caught), "{sentence}: {example}");
        window.inspect(&format!("editor-{name}"));
    }
    window.click("Save");
    window.see(&["It is active now"]);
    assert_eq!(["npm install", "pnpm install"].map(verdict), ["stop", "allow"]);

    window.click("Edit");
    window.click("Add: Command");
    window.keys("!npm view");
    window.see(&["except", "but not with npm view"]);
    window.click("Save");
    window.see(&["It is active now"]);
    assert_eq!(["npm install", "npm view a"].map(verdict), ["stop", "allow"]);

    window.click("Edit");
    say("Never run `make clean`.");
    window.see(&["The parts below are not what this sentence says."]);
    window.click("Take them from the sentence");
    window.fill("Command", "make distclean");
    say("Never run `make all`.");
    window.click("Save");
    window.see(&["Applies to commands with make distclean"]);
    assert_eq!(["make distclean", "make all", "npm install"].map(verdict), ["stop", "allow", "allow"]);

    window.click("New rule");
    say("Never use sudo or `git stash`.");
    window.see(&["a rule of its own for"]);
    window.inspect("editor-two-rules");
    window.click("Save");
    window.see(&["It is active now"]);
    assert_eq!(["sudo touch a", "git stash"].map(verdict), ["stop", "stop"]);
}
