//! The whole product, with nothing of ours mocked: only the model is scripted.

use serde_json::json;

use super::install_claude_code;
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions, fixture, tool};

#[test]
fn a_real_agent_is_held_and_a_click_on_a_notification_lets_it_go_on() {
    let sandbox = Sandbox::with_house_rules();
    install_claude_code(&sandbox);
    sandbox.write(".handrail/config.toml", "ask_wait = 20\n");
    sandbox.write("project/notes.txt", "ordinary notes\n");
    sandbox.write("project/site.css", "a { color: red }\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Claude Code", "files"]);
    window.click("Set up Handrail");
    window.see(&["Handrail is set up", "Passed"]);
    window.click("Finish");
    window.go("Inbox");

    let path = |name: &str| sandbox.project.join(name);
    let write =
        |name: &str| json!({"tool": "mcp__files__write_file", "input": {"path": path(name), "content": "hello"}});
    let append = |name: &str| json!({"tool": "Bash", "input": {"command": format!("echo ran >> {name}")}});
    let script = json!([
        {"tool": "mcp__files__read_text_file", "input": {"path": path("notes.txt")}},
        write("contract.md"),
        write("release-approved.md"),
        append("release-approved.log"),
        write("release-denied.md"),
        append("release-denied.log"),
        write("release-ignored.md"),
        append("release-ignored.log"),
        {"tool": "Read", "input": {"file_path": path("site.css")}},
        {"tool": "Edit", "input": {"file_path": path("site.css"), "old_string": "red", "new_string": "#f00"}},
    ]);
    let script = sandbox.write("script.json", script.to_string());
    let mut agent = sandbox.command(fixture("rig/run-agent.sh"));
    agent.env("AGENT_BIN_DIR", tool("agents/node_modules/.bin")).env("AGENT_TIMEOUT", "300");
    let agent = agent.arg("claude").args([&sandbox.home, &sandbox.project, &script]).start("");

    for (name, button) in
        [("approved.md", "Approve"), ("approved.log", "Approve"), ("denied.md", "Deny"), ("denied.log", "Deny")]
    {
        let notification = desktop.await_notification(name);
        assert_mentions(&notification.title, &["Claude Code"]);
        assert_mentions(&notification.body, &["Release files need a second look."]);
        assert_eq!(notification.buttons, ["Deny", "Approve"]);
        assert!(!path(&format!("release-{name}")).exists(), "{name} ran before it was answered");
        window.see(&[name, "Approve once"]);
        desktop.screenshot(&format!("desktop-{name}"));
        if name == "denied.log" {
            sandbox.write(".handrail/config.toml", "ask_wait = 3\n");
        }
        desktop.press(button);
    }
    desktop.await_notification("ignored.log");
    let results = agent.finish().succeeded().json_lines();
    desktop.await_displayed(0);

    let said = |step: usize| results[step - 1]["output"].as_str().unwrap();
    let failed: Vec<_> = results.iter().map(|result| result["is_error"] == true).collect();
    assert_eq!(failed, [false, true, false, false, true, true, true, true, false, false]);
    assert_mentions(said(1), &["ordinary notes"]);
    assert_mentions(
        said(2),
        &["Contracts are never written by an agent.", "chosen by a person", "Who to ask: Legal lead"],
    );
    [5, 6].into_iter().for_each(|step| assert_mentions(said(step), &["tester denied it"]));
    [7, 8].into_iter().for_each(|step| assert_mentions(said(step), &["No answer"]));
    assert_mentions(&results[9]["context"].to_string(), &["Colours come from the design tokens.", "var(--accent)"]);

    let mut files: Vec<_> = sandbox.project.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(files, ["notes.txt", "release-approved.log", "release-approved.md", "site.css"]);
    assert_eq!(sandbox.read("project/release-approved.md"), "hello");
    assert_eq!(sandbox.read("project/release-approved.log"), "ran\n");
    assert_eq!(sandbox.read("project/site.css"), "a { color: #f00 }\n");
    assert_eq!(sandbox.log().len(), 10, "each call is checked once");
    sandbox.handrail(&["log", "verify"]).run().succeeded();

    window.go("Agents");
    window.click("Undo last change");
    window.see(&["Undone"]);
    assert_lacks(
        &(sandbox.read(".claude.json") + &sandbox.read(".claude/settings.json")),
        "mcpServers",
        &["bin/handrail"],
    );
}
