use std::fs;

use serde_json::{Value, json};

use super::{MARKUP, assert_passed, hook, install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::window::{ENTER, ESCAPE, Window};
use crate::support::{Sandbox, assert_mentions, eventually};

const SAVED: &str = "It is active now";
const CONFIG: &str = ".handrail/config.toml";
const MAKE: &str = "[[rule]]\nid = 'make'\ntext = 'Builds are announced.'\nprograms = ['make']\nresponse = 'ask'\n";
const EDITOR: &str = "document.querySelector('.editor').shadowRoot";
const END: &str = "\u{e010}";
const BACKSPACE: &str = "\u{e003}";

fn call(tool: &str, arguments: Value) -> Value {
    json!({"kind": "tool", "app": "shop", "tool": tool, "arguments": arguments})
}

fn verdict(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone()
}

#[track_caller]
fn await_text(sandbox: &Sandbox, file: &str, part: &str) {
    eventually(part, || fs::read_to_string(sandbox.home.join(file)).ok()?.contains(part).then_some(()));
}

#[track_caller]
fn await_editor(window: &Window, part: &str) {
    let script = "return document.querySelector('.editor')?.shadowRoot?.querySelector('.cm-content').textContent ?? ''";
    eventually(part, || window.script(script).as_str()?.contains(part).then_some(()));
}

#[test]
fn a_rule_is_built_tried_replayed_changed_and_deleted_in_the_form() {
    let sandbox = Sandbox::new();
    for amount in [50, 250, 900] {
        assert_passed(hook(&sandbox, "mcp__shop__create_refund", json!({"amount": amount, "note": MARKUP})));
    }
    assert_passed(shell(&sandbox, "cd web && npm run deploy"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.see(&["No rules of your own yet"]);
    window.inspect("rules-empty");

    window.click("New rule");
    window.fill("What the rule says", &format!("Big ones are out. {MARKUP}"));
    window.toggle("Stop");
    window.click("Save");
    window.see(&["This rule would match every action"]);
    window.inspect("rules-form-error");
    window.click("Add: Tool");
    window.see(&["create_refund"]);
    window.keys("create_*");
    window.click("Add: Comparison");
    window.inspect("rules-form-choices");
    window.click("amount");
    window.choose("Comparison 1", "is more than");
    window.fill("Value 1", "200");
    window.see(&["when amount is more than 200", "create_refund {\"amount\":250}", "create_refund {\"amount\":200}"]);
    window.inspect("rules-form-conditions");
    window.toggle("Text");
    await_editor(&window, "record.amount > 200");
    window.inspect("rules-form-as-text");
    window.toggle("Parts");
    window.unfold("More options");
    window.fill("What to do instead", "Split the {amount}.");
    window.fill("Owner", "Support");
    window.fill("Quote", "Say \"no\" \\ often");
    window.keys(ESCAPE);
    window.go("Inbox");
    window.go("Rules");
    window.click("Cancel");
    window.click("Keep editing");

    window.act("//*[@aria-label = 'Try it']//input[@value = 'tool']", "click", json!({}));
    window.fill("Server to try", "shop");
    window.fill("Tool to try", "create_refund");
    window.fill("Arguments", r#"{"amount": 150}"#);
    window.click("Check");
    window.see(&["This rule did not apply. It applies when amount is more than 200, and here it is 150."]);
    window.inspect("rules-form-explained");
    window.fill("Arguments", r#"{"amount": 201}"#);
    window.click("Check");
    window.see(&["Handrail would stop it", "Split the 201.", "Owner: Support", "Say \"no\" \\ often"]);
    window.see(&[
        "2 of 4 actions would change",
        "2 would be stopped",
        "900",
        "From 4 actions, back to",
        "hides secrets",
    ]);
    assert_eq!(window.script("return document.querySelectorAll('main img, main b').length"), 0);
    window.inspect("rules-form-replay");
    assert_eq!(sandbox.log().len(), 4);
    assert!(!sandbox.home.join(".handrail/maps/my-rules.toml").exists());
    window.click("Save");
    window.see(&["My rules", MARKUP, "Applies to tool calls of create_*", "Active", "No hits"]);
    assert_mentions(&refusal(hook(&sandbox, "mcp__shop__create_refund", json!({"amount": 300}))), &["Split the 300"]);
    window.see(&["1 hit"]);

    window.click("Edit");
    window.fill("Value 1", "500");
    window.click("Save");
    window.see(&["1 hit"]);
    assert_eq!(sandbox.check(call("create_refund", json!({"amount": 300})))["verdict"], "allow");

    window.go("Activity");
    window.click_row("npm run deploy");
    window.click("Make a rule from this");
    window.see(&["What it would do"]);
    window.inspect("rules-form-from-activity");
    // By key, since a click can miss while the new page is still scrolling to its focus.
    window.act("//input[@aria-label = 'Command to try']", "value", json!({"text": ENTER}));
    window.see(&["Handrail would ask you", "Check with me before running npm run."]);
    window.click("Save");
    window.see(&["1 hit"]);
    assert_eq!([verdict(&sandbox, "npm run deploy"), verdict(&sandbox, "npm test")], ["ask", "allow"]);

    window.click("New rule");
    window.fill("What the rule says", "Commits are announced.");
    window.click("Add: Effect");
    window.act("//option[@value = 'git.commit']", "click", json!({}));
    window.inspect("rules-form");
    window.click("Save");
    window.see(&["1 hit"]);
    assert_eq!(verdict(&sandbox, "git commit -m a"), "ask");
    window.click_in("npm run", "Delete");
    window.inspect("rules-delete");
    window.click("Delete");
    window.see_no("npm run", "Commits are announced.");
    assert_eq!([verdict(&sandbox, "npm run deploy"), verdict(&sandbox, "git commit -m a")], ["allow", "ask"]);
}

#[test]
fn a_broken_map_is_fixed_as_text_and_nobody_s_work_is_overwritten() {
    let sandbox = Sandbox::new();
    let as_saved = |text: &str| format!("\u{feff}# Keep me\n{text}").replace('\n', "\r\n");
    let file = sandbox.write(".handrail/maps/mine.toml", as_saved(&MAKE.replace("'ask'", "'aks'")));
    sandbox.write("project/.handrail/maps/ours.toml", MAKE.replace("make", "gradle").replace("Builds", "Team builds"));
    shell(&sandbox, "ls").finish();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.click("New map");
    window.toggle("Refund an order");
    window.fill("Name", "Shop refunds");
    window.keys(ESCAPE);
    window.inspect("rules-new-map");
    window.click("Create");
    window.see(&[
        "Shop refunds",
        "store credit",
        "Has an error, so it asks",
        "Line 6",
        "Team builds",
        "Only in ~/project",
    ]);
    window.inspect("rules-full");

    window.click_in("Team builds", "Edit");
    window.fill("Command", "mvn");
    window.click("Save");
    window.see(&["Applies to commands with mvn"]);
    assert_mentions(&sandbox.read("project/.handrail/maps/ours.toml"), &["mvn"]);

    window.click_in("Every refund says why", "Edit");
    window.see(&["shop-refunds.toml", "settings that the parts do not have", "No errors"]);
    window.inspect("rules-text");
    window.click("Cancel");
    window.click("Fix it");
    window.see(&["mine.toml", "Line 6", "Did you mean ask?"]);
    let style = |part: &str, property: &str| {
        window.script(&format!("return getComputedStyle({EDITOR}.querySelector('{part}')).{property}"))
    };
    eventually("the fault's mark", || {
        (window.script(&format!("return !!{EDITOR}?.querySelector('.cm-lintRange-error')")) == true).then_some(())
    });
    assert_eq!(
        [style(".cm-scroller", "display"), style(".cm-lintRange-error", "textDecorationStyle")],
        ["flex", "wavy"]
    );
    window.click("Save");
    window.see(&["The map does not load"]);
    window.inspect("rules-text-error");
    window.click_row("Line 6");
    window.keys(&format!("{END}{}sk'{ESCAPE}", BACKSPACE.repeat(3)));
    window.see(&["No errors"]);
    window.fill("Command to try", "make");
    window.click("Check");
    window.see(&["Handrail would ask you", "Builds are announced"]);
    window.see_no("mine.toml:", "Builds are announced");
    window.script("location.reload()");
    window.see_no("Try it", "Your agents");
    window.go("Rules");

    let theirs = as_saved("# From another editor\n");
    fs::write(&file, &theirs).unwrap();
    window.click("Save");
    window.see(&["This file has changed on disk", "From another editor"]);
    window.inspect("rules-text-conflict");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    window.click("Keep my text");
    window.click("Save");
    window.see(&[SAVED, "New rule"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), as_saved(MAKE));

    window.click_in("Builds are announced", "Delete map");
    window.click("Delete");
    window.see_no("Builds are announced", "New rule");
    assert!(!file.exists());
    let backups = fs::read_dir(sandbox.home.join(".handrail/backups/maps")).unwrap();
    let backups: Vec<_> = backups.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    assert!(backups.contains(&theirs) && backups.contains(&as_saved(MAKE)), "{backups:?}");
}

#[test]
fn starters_built_in_rules_optional_maps_and_tools_are_set_from_the_window() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["The built-in rules are always on"]);
    window.unfold("Add starter rules");
    window.toggle("Refund an order");
    window.toggle("Ask before installs");
    window.inspect("rules-setup");
    window.click("Set up Handrail");
    await_text(&sandbox, CONFIG, "ask-before-installs = true");
    window.click("Finish");
    window.go("Rules");
    window.toggle("Tools");
    window.see(&["No tools seen yet"]);
    window.inspect("rules-tools-empty");

    window.toggle("Built-in");
    window.toggle("Reach only listed hosts");
    window.fill("Allowed hosts", "https://example.com/a");
    window.click("Save");
    window.act("//*[@role = 'alert']", "click", json!({}));
    window.inspect("rules-list-error");
    window.fill("Allowed hosts", &format!("example.com{ENTER}*.example.com"));
    window.click("Save");
    window.see(&["Allowed: example.com, *.example.com"]);
    window.inspect("rules-built-in");
    window.fill("Search rules", "reset-hard");
    window.see_no("Optional maps", "hard reset");
    window.act("//option[. = 'Off']", "click", json!({}));
    window.see(&["Changed"]);
    assert_eq!(verdict(&sandbox, "git reset --hard"), "allow");
    window.inspect("rules-search");
    window.fill("Search rules", "self-answer");
    window.see(&["Protects Handrail"]);
    window.act("//option[. = 'Off']", "click", json!({}));
    window.see(&["Weaken Handrail’s own protection?"]);
    window.click("Cancel");
    assert!(!sandbox.read(CONFIG).contains("self-answer"));

    window.toggle("Try it");
    for (kind, field, typed, result) in [
        ("Web page", "Address to try", "docs.example.com/a", "It would run."),
        ("Web page", "Address to try", "other.test", "Only this machine and the listed hosts"),
        ("File read", "File to try", "~/.ssh/id_ed25519", "secret.read"),
        ("File edit", "File to try", "~/.handrail/config.toml", "must not change Handrail's settings"),
        ("Command", "Command to try", "npm install left-pad", "Ask before installs"),
    ] {
        window.toggle(kind);
        window.fill(field, typed);
        window.click("Check");
        window.see(&[result]);
    }
    window.inspect("rules-try");

    let payout = call("create_payout", json!({"money": {"value": 5000}}));
    assert_passed(hook(&sandbox, "mcp__shop__create_payout", payout["arguments"].clone()));
    assert_passed(hook(&sandbox, "mcp__shop__get_next_ticket", json!({})));
    assert_eq!(sandbox.check(call("get_next_ticket", json!({})))["read_only"], true);
    window.toggle("Tools");
    window.see(&["create_payout", "Unmapped"]);
    window.inspect("rules-tools");
    window.click_in("create_payout", "Map fields");
    window.fill("Where total is", "money.valeu");
    window.click("Save");
    window.see(&["had no money.valeu", "Nothing was saved"]);
    window.fill("Where total is", "money.value");
    window.inspect("rules-mapping");
    window.click("Save");
    window.see_no("Unmapped", "create_payout");
    assert_eq!(sandbox.check(payout)["findings"][0]["rule"], "large-total");
    window.choose("Kind of get_next_ticket", "Writes");
    window.click("Change…");
    window.inspect("rules-kind");
    assert!(!sandbox.read(CONFIG).contains("get_next_ticket"));
    window.click("Change the kind");
    await_text(&sandbox, CONFIG, "get_next_ticket = \"write\"");
    assert_eq!(sandbox.check(call("get_next_ticket", json!({})))["read_only"], false);
}

#[test]
fn five_approvals_bring_an_offer_to_soften_a_rule_that_is_one_s_own_to_change() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/mine.toml", MAKE);
    sandbox.write("project/.handrail/maps/ours.toml", MAKE.replace("Builds", "Team builds"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    for _ in 0..5 {
        window.see_no("Approve once", "Away");
        window.see_no("Asked too often?", "Away");
        let held = shell(&sandbox, "make && git push -f && git reset --hard && touch .handrail/maps/a.toml");
        window.see(&["Team builds", "the rules that it works under"]);
        window.click("Approve once");
        assert_passed(held);
    }
    window.see_no("Approve once", "Asked too often?");
    window.see(&["You approved this 5 times in a row"]);
    assert_eq!(window.text().matches("Make it a nudge").count(), 3);
    window.inspect("inbox-soften");

    window.click_in("Builds are announced", "Make it a nudge");
    window.see_no("Builds are announced", "Asked too often?");
    assert_eq!(sandbox.read(".handrail/maps/mine.toml"), MAKE.replace("'ask'", "\"nudge\""));
    window.click("Keep asking");
    eventually("one offer", || (window.text().matches("Make it a nudge").count() == 1).then_some(()));
    window.click("Make it a nudge");
    window.see_no("Asked too often?", "Away");
    assert_eq!([verdict(&sandbox, "git push -f"), verdict(&sandbox, "git reset --hard")], ["ask", "nudge"]);
}
