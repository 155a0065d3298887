//! Both buttons and the body, pressed with the pointer on each Linux desktop.

use super::drawn::{Fit, await_drawn, await_none, click, drawn, press, press_times};
use super::{assert_passed, await_open_asks, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::{Run, Sandbox, assert_mentions};

fn answer_in_each_way(name: &'static str) {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start_as(&sandbox, name);
    let _app = desktop.start_app_in_background();

    let first = shell(&sandbox, "git push -f");
    await_drawn(&desktop, "git push -f");
    let twin = shell(&sandbox, "git push -f");
    await_drawn(&desktop, "asked 2 times");
    assert_eq!(drawn(&desktop).len(), 1);
    desktop.screenshot(&format!("{name}-ask"));
    press(&desktop, "asked 2 times", "Approve");
    assert_passed(first);
    press(&desktop, "git push -f\n— In project. ", "Deny");
    assert_mentions(&refusal(twin), &["denied"]);
    await_none(&desktop);

    let clicked = shell(&sandbox, "git push -f origin clicked");
    await_drawn(&desktop, "origin clicked");
    let next = shell(&sandbox, "git push -f origin next");
    desktop.await_sent("origin next");
    desktop.screenshot(&format!("{name}-two"));
    press_times(&desktop, "origin clicked", "Approve", "2");
    assert_passed(clicked);
    await_drawn(&desktop, "origin next");
    await_open_asks(&sandbox, 1);
    drop(next);
    await_none(&desktop);

    let mut open = vec![shell(&sandbox, "git push -f origin b1")];
    let body = await_drawn(&desktop, "origin b1")["body"].clone();
    assert!(desktop.windows().is_empty());
    click(&desktop, &body, "1");
    if name == "xfce" {
        // That only dismisses it, and a button opens the window. A twin brings it back.
        await_none(&desktop);
        assert!(desktop.windows().is_empty());
        open.push(shell(&sandbox, "git push -f origin b1"));
        press(&desktop, "origin b1", "Open");
    }
    desktop.await_painted_window();
    await_none(&desktop);
    desktop.screenshot(&format!("{name}-window"));
    await_open_asks(&sandbox, open.len());
    desktop.close_window();

    for count in 2..=4 {
        open.push(shell(&sandbox, &format!("git push -f origin b{count}")));
        await_drawn(&desktop, &format!("origin b{}", count.min(3)));
    }
    assert_eq!(await_drawn(&desktop, "4 actions are waiting")["buttons"].get("Open"), None);
    desktop.screenshot(&format!("{name}-burst"));
    press(&desktop, "4 actions are waiting", "Review");
    desktop.await_windows(1);
    open.push(shell(&sandbox, "git push -f origin b5"));
    await_drawn(&desktop, "5 actions are waiting");
    drop(open);
    await_none(&desktop);
}

fn approve_only_what_is_not_cut(name: &'static str) {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start_as(&sandbox, name);
    let _app = desktop.start_app_in_background();
    let mut fit = Fit::on(&desktop);
    assert!(fit.offers_approve("語", None));
    fit.try_many_texts();
}

#[test]
#[ignore = "run by `cargo xtask test-desktops`"]
fn gnome_takes_each_press() {
    answer_in_each_way("gnome");
}

#[test]
#[ignore = "run by `cargo xtask test-desktops`"]
fn plasma_takes_each_press() {
    answer_in_each_way("plasma");
}

#[test]
#[ignore = "run by `cargo xtask test-desktops`"]
fn xfce_takes_each_press() {
    answer_in_each_way("xfce");
}

#[test]
#[ignore = "run by `cargo xtask test-desktops`"]
fn plasma_shows_all_that_can_be_approved() {
    approve_only_what_is_not_cut("plasma");
}

#[test]
#[ignore = "run by `cargo xtask test-desktops`"]
fn xfce_shows_all_that_can_be_approved() {
    approve_only_what_is_not_cut("xfce");
}

#[test]
fn dunst_takes_each_press() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start(&sandbox);
    let _app = desktop.start_app_in_background();
    let ask_and_click = |branch: &str, mouse_button: &str| {
        let held = shell(&sandbox, &format!("git push -f origin {branch}"));
        desktop.await_notification(branch);
        desktop.screenshot("dunst-ask");
        desktop.command("xdotool").args(["mousemove", "1100", "70", "click", mouse_button]).run().succeeded();
        desktop.await_displayed(0);
        held
    };

    desktop.choose("Deny");
    assert_mentions(&refusal(ask_and_click("first", "2")), &["denied"]);
    desktop.choose("Approve");
    assert_passed(ask_and_click("second", "2"));
    // A left click only dismisses it.
    let _held = ask_and_click("third", "1");
    await_open_asks(&sandbox, 1);
}
