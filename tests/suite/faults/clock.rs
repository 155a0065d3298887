//! The wall clock jumps, forwards and back, under running programs.

use std::fs;

use serde_json::json;

use super::audit::name_of;
use super::crowd::{Hook, Verdict};
use super::dice::rounds;
use super::story::Story;
use crate::corrections::{Session, agree, kept};
use crate::review::Agent;
use crate::spend::{SELLER, paid};
use crate::support::mcp::{Guard, text};
use crate::support::namespace::{Clock, DAY};
use crate::support::{Run, Sandbox, assert_mentions};

const HOUR: i64 = 60 * 60;

fn with_clock() -> (Sandbox, Clock) {
    let mut sandbox = Sandbox::with_house_rules();
    let clock = Clock::of(&mut sandbox);
    (sandbox, clock)
}

#[test]
fn the_clock_jumps_under_a_crowd() {
    rounds(|dice| {
        let (sandbox, clock) = with_clock();
        let _hub = sandbox.start_hub();
        let mut story = Story::at_terminal(&sandbox);
        let kept = story.keep_an_ask_open();
        let (ahead, back) = (dice.pick(&[100, 400, 9000]) * DAY, dice.pick(&[-HOUR, -DAY, -9000 * DAY]));
        let jumps = dice.pick(&[[ahead, back], [back, ahead]]);
        story.crowd(dice, |crowd, dice| {
            for seconds in jumps {
                crowd.await_moment(dice);
                clock.set(seconds);
            }
        });
        for seconds in jumps.into_iter().chain([0]) {
            clock.set(seconds);
            story.expect(&format!("note-at{seconds}"), Verdict::Passed, &[]);
            assert!(sandbox.open_asks().iter().any(|ask| ask["id"] == kept.ask["id"]), "a jump has ended a wait");
        }
        story.approve(kept);
        story.audit(dice, &[]);
    });
}

#[test]
fn a_wait_ends_on_time_though_the_clock_is_put_back() {
    let (sandbox, clock) = with_clock();
    let _hub = sandbox.start_hub();
    let story = Story::at_terminal(&sandbox);
    let hook = Hook::start(&sandbox, "release-1", "2");
    story.await_ask("release-1");
    clock.set(-DAY);
    assert_mentions(&hook.finish().said, &["deny", "No answer came in time"]);
}

#[test]
fn retention_believes_a_leap_only_after_three_more_days() {
    let (sandbox, clock) = with_clock();
    let has_first_on = |day: i64| {
        clock.set(day * DAY);
        Hook::start(&sandbox, &format!("note-{day}"), "0").finish();
        sandbox.handrail(&["log", "verify"]).run().succeeded();
        sandbox.log().iter().any(|check| name_of(check) == "note-0")
    };
    assert_eq!([0, 400, 1, 400, 401, 402].map(has_first_on), [true; 6]);
    assert!(!has_first_on(403));
}

#[test]
fn a_leap_removes_no_correction_snapshot_or_backup() {
    let (sandbox, clock) = with_clock();
    agree(&sandbox, "corrections on");
    let session = Session(&sandbox, "a");
    let work_on = |day: i64| {
        clock.set(day * DAY);
        session.shell("npm install");
        session.correct(&format!("No, use version {day}"));
        sandbox.write("project/src/lib.rs", format!("fn before_{day}() {{}}\n"));
        let review = Agent::start(&sandbox).propose("lib.rs", "fn after() {}\n");
        sandbox.in_terminal(&format!("review accept {review}")).succeeded();
        fs::remove_dir_all(sandbox.home.join(".handrail/state/review")).unwrap();
        sandbox.handrail(&["snapshot"]).run().succeeded();
    };
    work_on(0);
    work_on(400);
    let count = |folder: &str| sandbox.home.join(".handrail").join(folder).read_dir().unwrap().count();
    assert_eq!([kept(&sandbox).len(), count("state/snapshots"), count("backups/review")], [2; 3]);
}

#[test]
fn what_a_jump_has_ended_does_not_come_back_with_the_clock() {
    for seconds in [HOUR, -HOUR] {
        let (sandbox, clock) = with_clock();
        // Only the app's window and tray make these.
        let span = json!({"from": clock.time(-1), "until": clock.time(15 * 60)});
        let grant = json!({
            "id": "g", "source": "user", "map": "house", "rule": "releases", "text": "", "project": sandbox.project,
            "by": "tester", "span": span,
        });
        for (grants, pause, name) in [(json!([grant]), json!(null), "release-1"), (json!([]), span, "contract-1")] {
            let standing = json!({"format": 1, "grants": grants, "pause": pause, "away": false, "keep_asking": []});
            sandbox.write(".handrail/state/standing.json", standing.to_string());
            let _hub = sandbox.start_hub();
            let verdict_at = |seconds| {
                clock.set(seconds);
                // An idle hub looks at the clock only twice a minute.
                sandbox.open_asks();
                Hook::start(&sandbox, name, "0").finish().verdict
            };
            assert_eq!([0, seconds, 0].map(verdict_at), [Verdict::Passed, Verdict::Refused, Verdict::Refused]);
        }

        let _hub = sandbox.start_hub();
        let mut story = Story::at_terminal(&sandbox);
        story.approve_late("release-2");
        for seconds in [seconds, 0] {
            clock.set(seconds);
            story.expect("release-2", Verdict::Refused, &["No answer came in time"]);
        }
    }
}

#[test]
fn a_jump_and_its_return_free_no_money() {
    let (sandbox, clock) = with_clock();
    sandbox.write(".handrail/config.toml", format!("[spend]\ntrusted = ['{SELLER}']\nmax_daily = '0.10'"));
    // `cat` sends back what reaches it.
    let mut guard = Guard::start(&sandbox, &[], &["cat"]);
    guard.client.send(paid(1, 10));
    assert_eq!(guard.client.receive()["method"], "tools/call");
    for (id, days) in [(2, 400), (3, -400), (4, 1)] {
        clock.set(days * DAY);
        let left = sandbox.handrail(&["spend", "status", "--json"]).run().json()["left_today"].clone();
        assert_eq!(left, if days > 0 { "0.10" } else { "0.00" });
        clock.set(0);
        guard.client.send(paid(id, 1));
        assert_mentions(&text(&guard.client.receive()), &["daily limit of 0.10"]);
    }
}
