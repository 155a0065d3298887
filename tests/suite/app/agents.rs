//! Setup, and the Agents screen.

use super::install_claude_code;
use crate::agents::codex_trust;
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually};

fn configs(sandbox: &Sandbox) -> [String; 2] {
    [".claude.json", ".claude/settings.json"].map(|file| sandbox.read(file))
}

#[test]
fn setup_shows_what_it_will_change_and_one_click_undoes_it() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["No agents found"]);
    window.inspect("setup-empty");
    install_claude_code(&sandbox);
    sandbox.write(".cursor/mcp.json", "{ \"mcpServers\": {");
    let before = configs(&sandbox);
    window.click("Look again");
    window.see(&["Commands and files", "files", "~/.cursor/mcp.json"]);
    window.inspect("setup-agents");

    window.unfold("Add starter rules");
    window.toggle("Git habits");
    window.inspect("setup-rules");
    window.unfold("See what changes");
    window.see(&["~/.claude/settings.json", "PreToolUse", "\"guard\""]);
    window.inspect("setup-review");
    assert_eq!(configs(&sandbox), before);
    window.click("Set up Handrail");
    window.see(&["Passed"]);
    assert_eq!(window.script("return document.querySelector('main').scrollTop"), 0);
    assert_mentions(&configs(&sandbox).concat(), &[".handrail/bin/handrail", "\"guard\"", "hook claude-code"]);
    eventually("the starter map", || sandbox.home.join(".handrail/maps/git-habits.toml").exists().then_some(()));

    window.click("Send a test");
    desktop.await_notification("only a test");
    desktop.press("Approve");
    window.see(&["Your answer arrived"]);
    let login_item = sandbox.home.join(".config/autostart/Handrail.desktop");
    window.inspect("setup-done");
    assert_mentions(&sandbox.read(&login_item), &["handrail-app\" --background"]);

    window.click("Undo setup");
    window.see(&["Back exactly as it was"]);
    assert_eq!(configs(&sandbox), before);
    eventually("the login item to go", || (!login_item.exists()).then_some(()));
}

#[test]
fn setup_shows_the_step_that_codex_needs_until_its_first_call_arrives() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Codex"]);
    window.click("Set up Handrail");
    window.see(&["almost set up", "One step left", "until you trust it"]);
    window.see_no("Passed", "One step left");
    window.inspect("setup-step-left");
    codex_trust::trust_as_the_user_would(&sandbox);
    window.see(&["One step left", "No real call has arrived"]);
    codex_trust::make_a_call(&sandbox);
    window.see(&["Handrail is set up", "Passed"]);

    window.click("Finish");
    window.go("Agents");
    sandbox.write(".handrail/config.toml", "fail_open = true");
    window.see(&["Out of date", "Repair"]);
    window.inspect("agents-outdated");
}

#[test]
fn drift_raises_one_notification_and_is_repaired() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Agents");
    window.see(&["No agents found"]);
    window.inspect("agents-empty");
    install_claude_code(&sandbox);
    let before = configs(&sandbox);
    sandbox.handrail(&["init", "--yes", "--servers", "files"]).run().succeeded();
    window.see(&["Guarded", "Not seen yet"]);
    window.inspect("agents-full");

    sandbox.write(".claude.json", &before[0]);
    sandbox.write(".claude/settings.json", &before[1]);
    desktop.await_notification("An agent is not guarded");
    window.see(&["Drifted", "Needs attention"]);
    window.inspect("agents-drifted");
    window.click("Repair");
    window.see(&["PreToolUse"]);
    window.inspect("agents-review");
    window.click("Apply");
    window.see(&["Guarded"]);
    desktop.await_displayed(0);
    assert_eq!(desktop.notifications().len(), 1);
    window.click("Test the hooks");
    window.see(&["Passed"]);
    window.click("Close");

    window.toggle("Ask in the agent’s own prompt");
    eventually("the setting", || std::fs::read_to_string(sandbox.home.join(".handrail/config.toml")).ok());
    assert_mentions(&super::shell(&sandbox, "git push -f").finish().stdout, &["\"ask\""]);
    window.toggle("files");
    window.click("Apply");
    eventually("the server to be unwrapped", || (configs(&sandbox)[0] == before[0]).then_some(()));
}
