use super::{assert_passed, install_claude_code, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::tray::Tray;
use crate::support::{Run, Sandbox, assert_mentions, binary, eventually};

#[test]
fn asks_are_listed_and_answered_in_the_tray() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app_in_background();
    let tray = Tray::find(&desktop);
    tray.await_label("No agent is set up");
    install_claude_code(&sandbox);
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    tray.await_label("Guarding");
    tray.await_icon("guarding");

    let approved = shell(&sandbox, "git push -f origin my_branch && echo '<b>'");
    let labels = tray.await_label("1 ask is waiting").join("\n");
    assert_mentions(&labels, &["Claude Code: git push -f", "my\u{2cd}branch && echo '<b>'", "Rule: "]);
    tray.await_icon("waiting");
    desktop
        .command("xdotool")
        .args(["mousemove", "14", "16", "click", "1", "sleep", "1", "key", "Down", "Right"])
        .run();
    desktop.screenshot("tray");
    desktop.command("xdotool").args(["key", "Escape", "Escape"]).run();
    tray.click("Approve");
    assert_passed(approved);
    desktop.await_displayed(0);
    assert_eq!(sandbox.log()[0]["outcomes"][0]["via"], "tray");

    let denied = shell(&sandbox, &format!("git push -f # {}", "long ".repeat(200)));
    let labels = tray.await_label("… (cut short)");
    assert!(labels.contains(&"Deny".into()) && !labels.contains(&"Approve".into()));
    tray.click("Deny");
    assert_mentions(&refusal(denied), &["denied"]);
}

#[test]
fn a_journal_that_a_hook_cannot_write_shows_until_it_can() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app_in_background();
    let tray = Tray::find(&desktop);
    tray.await_label("No agent is set up");
    let in_the_way = sandbox.write(".handrail/journal", "a file where the folder should be");
    assert_mentions(&shell(&sandbox, "touch a").finish().stdout, &["the journal cannot be written"]);
    assert_mentions(&tray.await_label("The journal cannot be written").concat(), &["Not a directory"]);
    tray.await_icon("trouble");
    desktop.await_notification("The journal cannot be written");

    std::fs::remove_file(in_the_way).unwrap();
    assert_passed(shell(&sandbox, "touch a"));
    tray.await_label("No agent is set up");
    desktop.await_displayed(0);
}

#[test]
fn away_refuses_at_once_and_a_pause_leaves_self_protection_on() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app_in_background();
    let tray = Tray::find(&desktop);
    tray.click("Away");
    eventually("being away", || std::fs::read_to_string(sandbox.home.join(".handrail/state/standing.json")).ok());
    assert_mentions(&refusal(shell(&sandbox, "git push -f")), &["away"]);
    tray.await_label("1 missed");
    assert!(desktop.notifications().is_empty());

    tray.click("Pause for 15 minutes");
    tray.await_label("Paused until");
    tray.await_icon("paused");
    assert_passed(shell(&sandbox, "git reset --hard"));
    assert_eq!(sandbox.log().pop().unwrap()["paused"][0]["rule"], "reset-hard");
    assert_mentions(&refusal(shell(&sandbox, "handrail approve abc")), &["builtin/self-"]);
    assert_mentions(&sandbox.read(".handrail/journal/000001.jsonl"), &["paused for 15 minutes"]);

    tray.click("Resume");
    tray.await_label("Pause for an hour");
    refusal(shell(&sandbox, "git reset --hard"));
    sandbox.write(".handrail/maps/broken.toml", "[[rule");
    tray.await_label("See what is wrong");
    tray.await_icon("trouble");
}

#[test]
fn there_is_one_instance_and_closing_the_window_leaves_the_tray() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let mut app = desktop.start_app_in_background();
    let tray = Tray::find(&desktop);
    assert!(desktop.windows().is_empty());
    for _ in 0..2 {
        desktop.command(binary("handrail-app")).run().succeeded();
        desktop.await_windows(1);
    }
    desktop.close_window();
    tray.click("Open Handrail");
    desktop.await_windows(1);

    let held = shell(&sandbox, "git push -f");
    tray.await_label("1 ask is waiting");
    desktop.await_displayed(1);
    tray.click("Quit Handrail");
    assert!(eventually("the app to end", || app.0.try_wait().unwrap()).success());
    refusal(held);
    desktop.await_displayed(0);
}
