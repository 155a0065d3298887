use serde_json::json;

use super::{MARKUP, assert_passed, await_open_asks, hook, install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, call};
use crate::support::window::{ENTER, TAB, Window};
use crate::support::{Run, Sandbox, assert_mentions};

#[test]
fn each_kind_of_ask_is_shown_whole_and_as_text() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write("project/release.md", "# Release notes\n\nVersion 1.4\n\n- Faster search\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    window.see(&["No agent is set up", "Start setup"]);
    window.inspect("inbox-not-set-up");
    install_claude_code(&sandbox);
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    window.see(&["Nothing is waiting"]);
    window.inspect("inbox-empty");

    let command = shell(&sandbox, &format!("git push -f origin main && echo \"{MARKUP}\u{200b}\" # ship it"));
    await_open_asks(&sandbox, 1);
    let edit = hook(
        &sandbox,
        "Write",
        json!({"file_path": "release.md", "content": format!("# Release notes\n\nVersion 2.0\n\n- Faster search\n{MARKUP}\n")}),
    );
    await_open_asks(&sandbox, 2);
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--agent", "codex"]);
    guard.client.send(call(1, "publish_page", json!({"title": MARKUP, "tags": ["news", "launch"]})));
    window.see(&[
        "Claude Code wants to run a command",
        "U+200B",
        " left",
        "Codex wants to use a tool",
        "demo › publish_page",
    ]);
    assert_eq!(window.text().matches(MARKUP).count(), 3);
    assert_eq!(window.script("return document.querySelectorAll('main img, main b').length"), 0);
    let changed = window
        .script("return [...document.querySelectorAll('.added, .removed')].map((line) => line.textContent.trim())");
    assert_eq!(changed, json!(["− Version 1.4", "+ Version 2.0", format!("+ {MARKUP}")]));
    window.inspect("inbox-full");

    window.fill("Reason for denying", &format!("Rebase first{ENTER}"));
    assert_mentions(&refusal(command), &["tester denied it", "Rebase first"]);
    window.see_no("ship it", "release.md");
    window.click_in("release.md", "Approve once");
    assert_passed(edit);
    window.see_no("release.md", "publish_page");
    window.inspect("inbox-tool");
    window.act("//button[not(@disabled)][. = 'Approve once']/..//input", "click", json!({}));
    window.keys(&format!("{TAB}{TAB}{ENTER}"));
    assert_eq!(server.receive()["id"], 1);
}

#[test]
fn a_grant_covers_its_rule_in_its_project_until_it_is_revoked() {
    let sandbox = Sandbox::new();
    sandbox.write("other/.git/HEAD", "ref: refs/heads/main\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    let twins = [shell(&sandbox, "git push -f"), shell(&sandbox, "git push -f")];
    window.see(&["Asked 2 times"]);
    window.click("For 15 minutes");
    window.toggle("Every action that breaks this rule");
    window.see(&["In ~/project, any agent may break this rule without asking you"]);
    window.inspect("inbox-grant-rule");
    assert_eq!(sandbox.open_asks().len(), 2);
    window.click("Turn this rule off here");
    twins.into_iter().for_each(assert_passed);
    window.see(&["Approved without asking", "~/project, until"]);
    assert_passed(shell(&sandbox, "git push --force origin topic"));
    for command in [&["rules", "list"][..], &["check", "git push --force origin topic"]] {
        assert_mentions(&sandbox.handrail(command).run().stdout, &["Granted: this rule does not ask at all in"]);
    }
    assert!(sandbox.check(json!({"kind": "shell", "command": "git -C ../other push -f"}))["grants"].is_null());
    window.go("Rules");
    window.toggle("Built-in");
    window.see(&["Whole rule", "Does not ask at all in ~/project, until"]);
    window.script("document.querySelector('.granted').scrollIntoView({block: 'center'})");
    window.inspect("rules-granted");
    window.go("Inbox");

    window.toggle("Away");
    window.see(&["You are away"]);
    for uncovered in ["git push -f && git reset --hard", "git -C ../other push -f"] {
        refusal(shell(&sandbox, uncovered));
    }
    window.see(&["Missed", "../other"]);
    window.inspect("inbox-missed");
    window.click_in("../other", "Allow one retry");
    window.see_no("../other", "git reset --hard");
    assert_passed(shell(&sandbox, "git -C ../other push -f"));
    refusal(shell(&sandbox, "git -C ../other push -f"));

    window.click("Revoke");
    window.see_no("Approved without asking", "You are away");
    refusal(shell(&sandbox, "git push -f"));
    sandbox.handrail(&["log", "verify"]).run().succeeded();
}

#[test]
fn always_covers_one_exact_action_unless_more_is_chosen() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    let command = "API_TOKEN=dummy-value git push -f origin scratch";
    let held = shell(&sandbox, command);
    window.click("Always");
    window.see(&["This exact action"]);
    window.inspect("inbox-grant-action");
    window.click("Allow this action");
    assert_passed(held);
    assert_passed(shell(&sandbox, command));
    window.see(&[
        "One action",
        "Does not ask about API_TOKEN=[redacted] git push -f origin scratch in ~/project, always",
    ]);
    window.inspect("inbox-grants");

    let check = |command: &str| sandbox.check(json!({"kind": "shell", "command": command}));
    assert_eq!([&check(command)["verdict"], &check(command)["granted"]], [&json!("ask"), &json!(true)]);
    window.toggle("Away");
    window.see(&["You are away"]);
    for other in ["git push -f origin main", &command.replace("dummy", "other")] {
        refusal(shell(&sandbox, other));
        assert!(check(other)["granted"].is_null());
    }
    let listing = sandbox.handrail(&["rules", "list", "--json"]).run().json();
    let granted: Vec<_> =
        listing["maps"][0]["rules"].as_array().unwrap().iter().filter(|it| it["grants"] != json!([])).collect();
    assert_eq!(granted.iter().map(|rule| &rule["id"]).collect::<Vec<_>>(), ["force-push"]);

    // A guard of the last release reads only `grants`, and takes each for a whole rule.
    let stored = sandbox.read(".handrail/state/standing.json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&stored).unwrap()["grants"], json!([]));
    assert!(!stored.contains("dummy-value"));
}

#[test]
fn an_approval_that_cannot_be_journaled_is_an_error_and_lets_nothing_run() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    let held = shell(&sandbox, "git push -f");
    await_open_asks(&sandbox, 1);
    std::fs::remove_dir_all(sandbox.home.join(".handrail/journal")).unwrap();
    sandbox.write(".handrail/journal", "a file where the folder should be");
    window.click("Approve once");
    window.see(&["Cannot open", "The journal cannot be written"]);
    window.inspect("inbox-error");
    window.click("Deny");
    refusal(held);
}
