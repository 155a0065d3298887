//! The home screen, the sidebar, and "This was wrong".

use serde_json::json;

use super::{assert_passed, install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions, eventually};

fn totals(window: &Window) -> serde_json::Value {
    window.see_no("No action", "Today");
    window.script("return document.querySelector('.totals').innerText.trim().replace(/\\s+/g, ' ')")
}

fn places(window: &Window) -> String {
    window.script("return document.querySelector('nav').innerText").as_str().unwrap().to_owned()
}

#[test]
fn home_says_whether_an_agent_is_really_guarded_and_what_needs_attention() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    let settings = sandbox.read(".claude/settings.json");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Home");
    window.see(&["Not guarded", "Start setup", "No action has been checked today."]);
    window.inspect("home-not-set-up");

    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    assert_passed(shell(&sandbox, "ls"));
    refusal(shell(&sandbox, "touch contract.md"));
    window.see(&["Its commands, edits and tool calls are checked.", "touch contract.md", "Last seen"]);
    assert_eq!(totals(&window), "1 stopped 0 asked 0 nudged 1 allowed 0 files saved");
    window.see_no("Needs your attention", "Your agents");
    window.inspect("home");

    sandbox.write(".handrail/config.toml", "ask_wait = 1\n");
    refusal(shell(&sandbox, "git push -f"));
    window.see(&["1missed"]);
    window.go("Home");
    window.see(&["You missed 1 ask."]);
    sandbox.write(".claude/settings.json", settings);
    window.see(&["Drifted", "Needs attention"]);
    window.inspect("home-attention");
    window.click_row("You missed 1 ask.");
    window.see(&["Allow one retry"]);
}

#[test]
fn review_and_a_dry_run_are_turned_on_in_one_step_and_then_have_a_place() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    sandbox.write("project/src/lib.rs", "");
    sandbox.handrail(&["init", "--yes", "--servers", "none"]).run().succeeded();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("More");
    window.see(&["Handrail will guard it first"]);
    assert_lacks(&places(&window), "Rules", &["Plan", "Review", "Spend", "Scan"]);
    window.inspect("more");

    window.toggle("Dry run for files");
    window.see(&["Start a new session in Claude Code."]);
    assert_mentions(&sandbox.read(".claude.json"), &["\"guard\""]);
    assert_mentions(&sandbox.read(".handrail/config.toml"), &["dry_run = true"]);
    window.fill("Folder to watch", "~/project/src");
    window.click("Turn on review");
    window.see(&["Review is on."]);
    assert_mentions(&sandbox.read(".claude.json"), &["handrail-review", "--root"]);
    assert_eq!(sandbox.check(json!({"kind": "edit", "path": "src/lib.rs"}))["verdict"], "stop");
    eventually("both places", || ["Plan", "Review"].iter().all(|it| places(&window).contains(it)).then_some(()));
    window.inspect("more-in-use");

    window.go("Review");
    window.click("Stop watching");
    window.see(&["Stop watching this folder?"]);
    window.click("Stop watching");
    window.see(&["no longer watched"]);
    assert_lacks(&sandbox.read(".claude.json"), "\"guard\"", &["handrail-review"]);
}

#[test]
fn one_s_own_rule_is_fixed_for_the_whole_kind_from_an_ask_and_from_a_row() {
    let sandbox = Sandbox::new();
    let rule = "[[rule]]\nid = 'npm'\ntext = 'Use `pnpm`, not `npm`.'\nresponse = 'ask'\nprograms = ['npm']\n";
    sandbox.write(".handrail/maps/mine.toml", rule);
    let verdict = |command: &str| sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");

    let waiting = shell(&sandbox, "npm run lint -- --fix src");
    window.see(&["Use pnpm, not npm."]);
    window.click("This was wrong");
    window.see(&["From now on"]);
    window.inspect("wrong");
    window.click("Change the rule");
    window.see(&["This ask still needs your answer."]);
    assert_eq!(["npm run lint", "npm run deploy", "npm install"].map(verdict), ["allow", "ask", "ask"]);
    window.click("Deny");
    refusal(waiting);

    let waiting = shell(&sandbox, "npm pack --json");
    window.see_no("Denied.", "npm pack");
    window.click("Deny");
    refusal(waiting);
    window.go("Activity");
    window.click_in("npm pack", "This was wrong");
    window.click("Change the rule");
    window.see(&["The rule is changed."]);
    assert_eq!([verdict("npm pack"), verdict("npm install")], ["allow", "ask"]);
    sandbox.handrail(&["log", "verify"]).run().succeeded();
}
