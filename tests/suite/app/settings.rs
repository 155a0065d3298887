use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{assert_passed, install_claude_code, shell};
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

const CONFIG: &str = ".handrail/config.toml";

#[test]
fn settings_are_saved_around_the_user_s_comments_and_remove_undoes_everything() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    let before = sandbox.read(".claude.json");
    sandbox.write(CONFIG, "# Mine\nask_wait = 90 # long enough\n");
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    assert_passed(shell(&sandbox, "ls"));
    let last_month = SystemTime::now() - Duration::from_secs(40 * 24 * 60 * 60);
    std::fs::File::open(sandbox.home.join(".handrail/journal/000001.jsonl")).unwrap().set_modified(last_month).unwrap();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Settings");
    window.see(&["Wait for an answer"]);
    window.inspect("settings");

    window.toggle("Dark");
    assert_eq!(window.script("return document.documentElement.dataset.theme"), "dark");
    window.choose("Wait for an answer", "5 minutes");
    eventually("the wait", || sandbox.read(CONFIG).starts_with("# Mine\nask_wait = 300 # long enough\n").then_some(()));
    window.choose("Keep activity", "For 30 days");
    window.click("Delete older activity");
    eventually("retention", || sandbox.log().is_empty().then_some(()));
    assert_mentions(&sandbox.read(CONFIG), &["# Mine", "keep_days = 30"]);
    window.click("For an hour");
    window.see(&["Paused until"]);
    window.click("Resume");
    window.toggle("Start at login");
    let login_item = sandbox.home.join(".config/autostart/Handrail.desktop");
    eventually("the login item", || login_item.exists().then_some(()));

    let judge =
        ["judge", "set", "--api", "openai", "--url", "https://models.example.com/v1", "--model", "m", "--paste"];
    desktop.command(binary("handrail")).args(judge).run_with("dummy-key").succeeded();
    let in_keychain = || desktop.command("secret-tool").args(["lookup", "service", "handrail"]).run().stdout;
    assert_eq!(in_keychain(), "dummy-key");

    window.click("Remove…");
    window.inspect("settings-remove");
    window.click("Remove Handrail");
    window.see(&["Handrail is removed"]);
    window.inspect("settings-removed");
    assert_eq!((sandbox.read(".claude.json"), login_item.exists()), (before, false));
    assert_eq!(in_keychain(), "");

    window.click("Close");
    sandbox.write(CONFIG, "ask_wiat = 5\n");
    window.see(&["config.toml:1", "Did you mean ask_wait?"]);
    window.inspect("settings-error");
}

#[test]
fn the_window_runs_no_injected_script_and_has_no_capability_that_it_does_not_use() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Inbox");
    window.script(
        "window.refused = [];
         document.addEventListener('securitypolicyviolation', (event) => refused.push(event.effectiveDirective));
         document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
         fetch('http://127.0.0.1:9/').catch(() => {});
         __TAURI_INTERNALS__.invoke('plugin:window|set_title', { label: 'main', value: 'x' }).catch(() => refused.push('window'));",
    );
    let refused =
        eventually("three refusals", || Some(window.script("return refused.sort()")).filter(|all| all[2].is_string()));
    assert_eq!(
        (refused, window.script("return window.ran ?? false")),
        (json!(["connect-src", "script-src-elem", "window"]), json!(false))
    );
}
