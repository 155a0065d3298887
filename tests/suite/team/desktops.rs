//! Signing in from the real window, with a real keychain. Only the model is scripted.

use serde_json::json;

use super::*;
use crate::app::{assert_passed, install_claude_code, refusal};
use crate::support::browser::Browser;
use crate::support::desktop::Desktop;
use crate::support::server::PASSWORD;
use crate::support::tray::Tray;
use crate::support::window::Window;
use crate::support::{assert_mentions, fixture, tool};

fn key_in_keychain(desktop: &Desktop) -> String {
    desktop.command("secret-tool").args(["lookup", "service", "handrail", "username", "handrail-team"]).run().stdout
}

/// Gives the link that the app opens. The desktop's browser only writes it down, for Chromium to visit.
fn start_sign_in(sandbox: &Sandbox, window: &Window, url: &str) -> String {
    window.fill("Your team’s address", url);
    let link = Desktop::page_opened_by(sandbox, || window.click("Sign in"));
    window.see(&[link.rsplit('=').next().unwrap()]);
    link
}

#[test]
fn one_s_agent_is_held_and_the_owner_approves_from_another_desktop() {
    let (team, here, there) = (Team::start(), Sandbox::new(), Sandbox::new());
    install_claude_code(&here);
    let (asker, owner, browser) = (Desktop::start(&here), Desktop::start(&there), Browser::open());
    let (window, owner_window) = (Window::open(&asker), Window::open_at(&owner, "Settings"));

    window.toggle("With my team");
    window.see(&["Sign in to your team"]);
    window.inspect("team-setup");
    let link = start_sign_in(&here, &window, &team.server.url);
    window.inspect("team-code");
    browser.approve_device(&link, &team.member.email, PASSWORD);
    browser.approve_device(&start_sign_in(&there, &owner_window, &team.server.url), &team.owner.email, PASSWORD);
    drop(browser);
    for (desktop, window, email) in
        [(&asker, &window, "member@example.com"), (&owner, &owner_window, "owner@example.com")]
    {
        window.see(&["Example", email, "Connected", "1 team map active", "in your keychain"]);
        let key = key_in_keychain(desktop);
        let mut by_key = desktop.sandbox.handrail(&["--home", "unused"]);
        assert_eq!(
            status(by_key.env("HANDRAIL_KEY", &key).env("HANDRAIL_URL", &team.server.url)).1["who"]["email"],
            email
        );
        assert_eq!(files_with(desktop.sandbox, &key), "");
    }
    window.inspect("team-setup-signed-in");
    owner_window.inspect("team-settings");
    window.click("Set up Handrail");
    window.see(&["Handrail is set up", "Passed"]);
    window.click("Finish");
    window.go("Inbox");
    owner_window.go("Inbox");

    let script = json!([{"tool": "Bash", "input": {"command": "echo ran >> release-1.log"}}]);
    let script = here.write("script.json", script.to_string());
    let mut agent = here.command(fixture("rig/run-agent.sh"));
    agent.env("AGENT_BIN_DIR", tool("agents/node_modules/.bin")).env("AGENT_TIMEOUT", "300");
    let agent = agent.arg("claude").args([&here.home, &here.project, &script]).start("");

    assert_eq!(asker.await_notification("Waiting for owner").buttons, ["Deny", "Review"]);
    window.see(&["Waiting for owner", "Release notes are checked first."]);
    window.see_no("Approve once", "Waiting for owner");
    window.inspect("team-waiting");
    let notification = owner.await_notification("release-1.log");
    assert_mentions(&(notification.title + &notification.body), &["member’s Claude Code", "From member on "]);
    assert!(Tray::find(&owner).await_label("member’s Claude Code").contains(&"Approve".to_owned()));
    owner_window.see(&["member’s Claude Code wants to run a command", "Approve once"]);
    owner_window.inspect("team-incoming");
    owner.screenshot("team-desktop");
    assert!(!here.project.join("release-1.log").exists(), "it ran before it was answered");
    owner.press("Approve");

    assert_eq!(agent.finish().succeeded().json_lines()[0]["is_error"], false);
    assert_eq!(here.read("project/release-1.log"), "ran\n");
    assert_mentions(&here.log()[0]["outcomes"].to_string(), &["\"by\":\"owner\"", "\"via\":\"notification\""]);
    [&asker, &owner].into_iter().for_each(|desktop| desktop.await_displayed(0));
    assert!(there.log().is_empty(), "another person's action is no check of the owner's");

    let held = shell(&here, "preview", 60);
    window.click("For 15 minutes");
    window.click("Allow this action");
    assert_passed(held);
    team.await_ask("missed");
    window.go("Rules");
    window.see(&["Releases", "Team map, read-only"]);
    window.inspect("team-rules");

    let keys = key_count(&team.member.session);
    window.go("Settings");
    window.click("Sign out…");
    window.click("Sign out");
    window.see(&["Sign in to your team"]);
    assert_eq!((key_in_keychain(&asker).as_str(), key_count(&team.member.session)), ("", keys - 1));
    start_sign_in(&here, &window, &team.server.url);
    window.click("Cancel");
    window.fill("Your team’s address", "http://team.invalid");
    window.click("Sign in");
    window.see(&["plain HTTP"]);
}

#[test]
fn a_locked_keychain_and_a_revoked_key_freeze_nothing_and_say_what_to_do() {
    let (team, sandbox) = (Team::start(), Sandbox::new());
    let (desktop, (id, key)) = (Desktop::start(&sandbox), new_key(&team.member));
    let mut login = desktop.command(crate::support::binary("handrail"));
    assert_eq!(login.args(["login", "--paste", "--url", &team.server.url]).run_with(&key).succeeded().stderr, "");
    desktop.bus("call org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service Lock ao 1 /org/freedesktop/secrets/collection/login");

    let window = Window::open(&desktop);
    let tray = Tray::find(&desktop);
    tray.await_label("Unlock your keychain");
    assert_passed(shell(&sandbox, "ls", 60));
    assert_mentions(&refusal(shell(&sandbox, "yank", 60)), &["Nothing is yanked."]);
    assert_mentions(&refusal(shell(&sandbox, "ship", 60)), &["keychain is locked", "ask Release manager"]);
    window.see(&["Your keychain is locked"]);
    window.inspect("team-locked");
    desktop.screenshot("team-locked");

    let xdotool = |words: &str| desktop.command("xdotool").args(words.split(' ')).run();
    let is_locked = || {
        desktop.bus("get-property org.freedesktop.secrets /org/freedesktop/secrets/collection/login org.freedesktop.Secret.Collection Locked") == true
    };
    // The dialog takes no keys for a moment after it has appeared.
    eventually("the keychain to be unlocked", || {
        if xdotool("search --onlyvisible --class gcr-prompter windowactivate").code == 0 {
            xdotool("key ctrl+a t h r o w a w a y Return");
        }
        (!is_locked()).then_some(())
    });
    window.see(&["Connected"]);
    eventually("the queue", || (team.uploaded() == ["ls", "ship", "yank"]).then_some(()));

    window.click("Not now");
    team.server.admin.session.delete(&format!("/v1/keys/{id}")).ok();
    tray.await_label("Sign in to your team again");
    window.see(&["key no longer works", "last rules stay active"]);
    window.inspect("team-home-rejected");
    window.click_row("key no longer works");
    window.see(&["Key rejected"]);
    window.inspect("team-rejected");
    window.click("Sign in again");
    let code = eventually("a code", || {
        window.script("return document.querySelector('.code')?.textContent").as_str().map(String::from)
    });
    team.member.approve_device(code.trim());
    window.see(&["Connected"]);
}
