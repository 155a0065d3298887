//! What is particular to real GNOME Shell, which shows one banner at a time.

use super::drawn::{Fit, await_drawn, await_none, drawn, press, press_times};
use super::{assert_passed, await_open_asks, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::{Run, Sandbox, assert_mentions};

#[test]
fn a_banner_stays_and_its_buttons_work_after_each_update() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start_as(&sandbox, "gnome");
    let _app = desktop.start_app_in_background();

    let first = shell(&sandbox, "git push -f");
    await_drawn(&desktop, "git push -f");
    // An ordinary banner goes 4 seconds after the person was last seen.
    for place in 1..7 {
        desktop.command("xdotool").args(["mousemove", "50", &format!("{place}00"), "sleep", "1"]).run().succeeded();
    }
    assert_mentions(drawn(&desktop).first().expect("the banner has gone")["text"].as_str().unwrap(), &["git push -f"]);

    let twin = shell(&sandbox, "git push -f");
    await_drawn(&desktop, "asked 2 times");
    desktop.screenshot("gnome-ask");
    press(&desktop, "asked 2 times", "Approve");
    assert_passed(first);
    let other = shell(&sandbox, "git push -f origin other");
    await_open_asks(&sandbox, 2);
    press(&desktop, "git push -f\n— In project. ", "Deny");
    assert_mentions(&refusal(twin), &["denied"]);
    press(&desktop, "origin other", "Approve");
    assert_passed(other);

    // With the pointer away and nothing else going on, a queued banner comes up when the one before it is withdrawn.
    desktop.command("xdotool").args(["mousemove", "50", "600"]).run().succeeded();
    let withdrawn = shell(&sandbox, "git push -f origin withdrawn");
    await_drawn(&desktop, "origin withdrawn");
    let clicked = shell(&sandbox, "git push -f origin clicked");
    desktop.await_sent("origin clicked");
    drop(withdrawn);
    await_drawn(&desktop, "origin clicked");
    let next = shell(&sandbox, "git push -f origin next");
    await_open_asks(&sandbox, 2);
    press_times(&desktop, "origin clicked", "Approve", "2");
    assert_passed(clicked);
    press(&desktop, "origin next", "Deny");
    assert_mentions(&refusal(next), &["denied"]);

    let mut burst = Vec::new();
    for count in 1..=4 {
        burst.push(shell(&sandbox, &format!("git push -f origin b{count}")));
        await_drawn(&desktop, &if count < 3 { "origin b1".into() } else { format!("{count} actions are waiting") });
    }
    desktop.screenshot("gnome-burst");
    press(&desktop, "4 actions are waiting", "Review");
    desktop.await_windows(1);
    burst.push(shell(&sandbox, "git push -f origin b5"));
    await_drawn(&desktop, "5 actions are waiting");
    drop(burst);
    await_none(&desktop);
}

#[test]
fn approve_is_offered_only_on_a_banner_that_the_shell_has_not_cut() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::start_as(&sandbox, "gnome");
    let _app = desktop.start_app_in_background();
    let mut fit = Fit::on(&desktop);
    assert!(
        fit.offers_approve("&& cargo test --workspace <in.txt >out.txt && curl 'https://a.example/?b=1&c=<2'", None)
    );
    assert!(!fit.offers_approve(&"\necho".repeat(5), None));
    assert!(!fit.offers_approve("🚀", None));
    fit.try_many_texts();
}
