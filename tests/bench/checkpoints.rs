//! What it costs to save first.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::hook::{Case, RUNS, hook, in_turns};
use crate::stakes::{repository_of, shell, unhurried};
use crate::support::{Run, Sandbox};
use crate::{Report, median_ms};

const SHADOW: &str = "export GIT_DIR=~/shadow GIT_WORK_TREE=$PWD";

pub fn run(report: &mut Report) {
    small(report);
    for (files, name, runs) in [(30_000, "30,000", 40), (300_000, "300,000", 12)] {
        let sandbox = repository_of(files);
        // It starts with the project's own objects and index, and so is as warm as one can be.
        unhurried(&sandbox, &format!("cp -a .git ~/shadow; {SHADOW}; git add -A; git write-tree"));
        let alone = against_shadow_git(&sandbox, runs);
        report.row(
            &format!("Before an opaque command in {name} files, with no hub"),
            alone,
            "x a shadow git",
            Some(1.0),
        );
        let hub = sandbox.start_hub();
        let followed = against_shadow_git(&sandbox, runs);
        report.row(&format!("The same with a hub, in {name} files"), followed, "x a shadow git", Some(0.1));
        let switches = || sandbox.shell(&format!("cat /proc/{}/task/*/status | grep ctxt_switches", hub.child.id()));
        std::thread::sleep(Duration::from_millis(200));
        let total = |text: String| {
            text.lines().map(|line| line.split('\t').nth(1).unwrap().parse::<f64>().unwrap()).sum::<f64>()
        };
        let before = total(switches());
        sandbox.shell("touch p0/*/*; sleep 2");
        report.row(
            &format!("The hub's wake-ups while a person changes 2,000 of {name} files"),
            total(switches()) - before,
            "times",
            Some(0.0),
        );
    }
}

/// A file is changed before each run, so that there is something to save.
fn against_shadow_git(sandbox: &Sandbox, runs: usize) -> f64 {
    let (mut ours, mut shadow) = (Vec::new(), Vec::new());
    let payload = sandbox.payload("Bash", json!({"command": "frobnicate --all"}));
    let git = |arguments: &[&str]| {
        let mut git = sandbox.command("git");
        git.env("GIT_DIR", sandbox.home.join("shadow")).env("GIT_WORK_TREE", &sandbox.project).args(arguments);
        assert!(git.output().unwrap().status.success());
    };
    let input = sandbox.write("payload.json", payload);
    for run in 0..=runs {
        let text = format!("print({run})\n");
        sandbox.write("project/src/app.py", &text);
        let (mut command, started) = (hook(sandbox), Instant::now());
        assert!(command.stdin(std::fs::File::open(&input).unwrap()).output().unwrap().stdout.is_empty());
        let between = Instant::now();
        [&["add", "-A"][..], &["write-tree"]].into_iter().for_each(git);
        if run > 0 {
            ours.push(between - started);
            shadow.push(between.elapsed());
        }
    }
    sandbox.write("project/src/app.py", "lost\n");
    sandbox.handrail(&["rewind", &sandbox.last_check(), "src/app.py", "--yes"]).run().succeeded();
    assert_eq!(sandbox.read("project/src/app.py"), format!("print({runs})\n"));
    median_ms(ours) / median_ms(shadow)
}

fn small(report: &mut Report) {
    let [on, off] = [true, false].map(|enabled| {
        let sandbox = repository_of(300);
        sandbox.write("project/src/app.py", "def total(items):\n    return sum(items)\n".repeat(200));
        sandbox.write(".handrail/config.toml", format!("[checkpoints]\nenabled = {enabled}\n"));
        sandbox
    });
    let edit = json!({"file_path": on.project.join("src/app.py"), "old_string": "sum", "new_string": "max"});
    let edit = Case { payload: on.payload("Edit", edit), ..shell(&on, "An edit", None) };
    let cat = Case { command: on.command("/bin/cat"), payload: edit.payload.clone(), ..shell(&on, "cat", Some("sum")) };
    let [read, read_off] = [&on, &off].map(|sandbox| shell(sandbox, "git log --oneline | head", None));
    let [cat, edit, read, read_off, opaque] =
        in_turns([cat, edit, read, read_off, shell(&on, "frobnicate", None)], RUNS);
    report.row("The hook before an edit, which saves the file", edit / cat, "x `cat`", Some(2.0));
    report.row("The hook before a read", read / read_off, "x with checkpoints off", Some(1.03));
    report.row("Before an opaque command in 300 files, with no hub", opaque / cat, "x `cat`", None);
}
