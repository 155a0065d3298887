//! A full disk, a read-only home, a torn line, and a journal that is gone.

use std::fs;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::crowd::{Hook, Verdict};
use super::desk::Desk;
use super::dice::{Dice, rounds};
use super::story::Story;
use crate::support::namespace::Disk;
use crate::support::{Run, Sandbox, assert_mentions};

const FULL: &str = "No space left on device";

impl Story<'_> {
    /// A full disk still has the rest of the journal's last page, and what the crowd has given back.
    fn use_up_the_room(&mut self, disk: &Disk, cause: &str) {
        if cause != FULL {
            return;
        }
        disk.fill(0);
        // That nobody answered is the shortest record there is.
        let length = |story: &Self| story.files().iter().map(|file| file.metadata().unwrap().len()).sum::<u64>();
        for number in 0..100 {
            let before = length(self);
            self.attempts.push(Hook::start(self.sandbox, &format!("release-filling-{number}"), "0").finish());
            if length(self) == before {
                return;
            }
        }
        panic!("the journal still grows");
    }
}

/// For a rule of its own, since one for the house's would answer the crowd's asks. Only the window makes grants.
fn grant_for_ever(sandbox: &Sandbox, root: &Path) {
    let map = "[[rule]]\nid = 'granted'\ntext = 'It asks.'\nresponse = 'ask'\npaths = ['granted*']";
    let grant = json!({
        "id": "g", "source": "user", "map": "more", "rule": "granted", "text": "", "project": sandbox.project,
        "by": "tester", "span": {"from": "2020-01-01T00:00:00Z", "until": null},
    });
    let standing = json!({"format": 1, "grants": [grant], "pause": null, "away": false, "keep_asking": []});
    fs::write(root.join("maps/more.toml"), map).unwrap();
    fs::write(root.join("state/standing.json"), standing.to_string()).unwrap();
}

/// `set` starts the fault, or ends it.
fn the_home_takes_no_writes(dice: &mut Dice, cause: &str, set: impl Fn(&Disk, &Sandbox, bool)) {
    let mut sandbox = Sandbox::with_house_rules();
    let disk = Disk::under(&mut sandbox);
    let _hub = sandbox.start_hub();
    let mut story = Story::new(&sandbox, Desk::Terminal(&sandbox), &disk.root);
    story.approve_late("release-allowed-once");
    grant_for_ever(&sandbox, &disk.root);
    story.expect("granted-1", Verdict::Passed, &[]);
    let (approved, denied) = (story.keep_an_ask_open(), story.keep_an_ask_open());
    story.crowd(dice, |crowd, dice| {
        crowd.await_moment(dice);
        set(&disk, &sandbox, true);
    });

    story.use_up_the_room(&disk, cause);
    story.expect("note-unrecorded", Verdict::Passed, &["the journal cannot be written", cause]);
    story.expect("contract-unrecorded", Verdict::Refused, &["Contracts are never written", cause]);
    story.expect("granted-2", Verdict::Refused, &["The request for approval failed", cause]);
    assert_mentions(&story.answer(&approved.ask, true).expect("an approval counted that is not on disk"), &[cause]);
    assert_mentions(&story.answer(&denied.ask, false).unwrap_or_default(), &["is denied", cause]);
    story.expect_refusal(denied, "denied it");
    // It may pass, since using up its pass makes room for its record. The audit looks for that record.
    story.attempts.push(Hook::start(&sandbox, "release-allowed-once", "0").finish());
    story.assert_whole();

    set(&disk, &sandbox, false);
    story.approve(approved);
    story.audit(dice, &[cause]);
}

#[test]
fn the_disk_fills_up() {
    let set = |disk: &Disk, _: &Sandbox, is_full| if is_full { disk.fill(0) } else { disk.make_room() };
    rounds(|dice| the_home_takes_no_writes(dice, FULL, set));
}

#[test]
fn the_home_turns_read_only() {
    rounds(|dice| the_home_takes_no_writes(dice, "Read-only file system", Disk::set_read_only));
}

#[test]
fn a_disk_that_is_full_from_the_start_raises_no_false_alarm() {
    for pages_left in 0..5 {
        let mut sandbox = Sandbox::new();
        let disk = Disk::under(&mut sandbox);
        disk.fill(pages_left);
        let hooks = ["note-1", "note-2", "note-3"].map(|name| Hook::start(&sandbox, name, "0").finish());
        disk.make_room();
        Hook::start(&sandbox, "note-4", "0").finish();
        let recorded = hooks.iter().filter(|hook| !hook.said.contains(FULL)).count() + 1;
        let report = sandbox.handrail(&["log", "verify", "--json"]).run().succeeded().json();
        assert_eq!(report["records"], recorded, "with {pages_left} pages left");
    }
}

#[test]
fn a_hub_that_cannot_start_says_why() {
    let mut sandbox = Sandbox::new();
    let disk = Disk::under(&mut sandbox);
    disk.set_read_only(&sandbox, true);
    let output = sandbox.handrail(&["hub"]).run();
    assert_eq!(output.code, 1);
    assert_mentions(&output.stderr, &[".handrail/run", "Read-only file system"]);
}

#[test]
fn lines_are_torn() {
    rounds(|dice| {
        let sandbox = Sandbox::with_house_rules();
        let _hub = sandbox.start_hub();
        let mut story = Story::at_terminal(&sandbox);
        let journal = story.journal.clone();
        let sample = fs::read_to_string(&story.files()[0]).unwrap().lines().next().unwrap().to_owned();
        // As a writer leaves it that dies with the lock held, or a power cut that stored only the file's new length.
        let tear = |dice: &mut Dice| {
            let head = File::open(journal.join("head")).unwrap();
            head.lock().unwrap();
            let number: u64 = fs::read_to_string(journal.join("head")).unwrap()[2..22].parse().unwrap();
            let length = 1 + dice.below(sample.len() - 1);
            let torn = dice.pick(&[&sample[..length], &"\0".repeat(length)]).to_owned();
            let mut file = File::options().append(true).open(journal.join(format!("{number:06}.jsonl"))).unwrap();
            file.write_all(torn.as_bytes()).unwrap();
        };
        tear(dice);
        story.crowd(dice, |crowd, dice| {
            for _ in 0..10 {
                crowd.await_moment(dice);
                tear(dice);
            }
        });
        tear(dice);
        story.audit(dice, &[]);
    });
}

#[test]
fn removing_the_whole_journal_is_found_and_stays_found() {
    let sandbox = Sandbox::new();
    let verify = || sandbox.handrail(&["log", "verify"]).run();
    verify().succeeded();
    Hook::start(&sandbox, "note-1", "0").finish();
    fs::remove_dir_all(sandbox.home.join(".handrail/journal")).unwrap();
    assert_eq!(verify().code, 1);
    assert_mentions(&verify().stdout, &["the whole journal is missing"]);
    assert_eq!(Hook::start(&sandbox, "note-2", "0").finish().said, "");
    assert_eq!(verify().code, 1);
    assert_mentions(&verify().stdout, &["000001.jsonl:1", "others may have been removed"]);

    // The way to start anew on purpose.
    fs::remove_dir_all(sandbox.home.join(".handrail/journal")).unwrap();
    fs::remove_file(sandbox.home.join(".handrail/state/journal.json")).unwrap();
    Hook::start(&sandbox, "note-3", "0").finish();
    verify().succeeded();
}
