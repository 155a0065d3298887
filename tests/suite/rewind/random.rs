//! Random file operations, kills and a full disk: a rewind restores exactly, or says what it cannot.

use std::path::Path;
use std::time::Duration;

use serde_json::json;

use crate::support::namespace::Disk;
use crate::support::sessions::{Session, differing, shop, tree};
use crate::support::{Run, Sandbox};

const NAMES: [&str; 10] =
    ["a", "a/b", "a/b/c", "'a b'", "src", "src/app.py", "src/wip", "src/wip/link", "README.md", "x.db"];

fn operation(random: &mut fastrand::Rng) -> String {
    let [one, other] = [(); 2].map(|()| NAMES[random.usize(..NAMES.len())]);
    match random.u8(..12) {
        0 | 1 => format!("rm -rf {one}"),
        2 | 3 => format!("echo {} > {one}", random.u32(..)),
        4 => format!("seq {} > {one}", random.u32(..3000)),
        5 => format!("mkdir -p {one}"),
        6 => format!("mv {one} {other}"),
        7 => format!("cp -a {one} {other}"),
        8 => format!("ln -sfn nowhere {one}"),
        9 => format!("chmod {} {one}", ["700", "755", "750"][random.usize(..3)]),
        10 => format!("git checkout -q -- {one}"),
        _ => format!("echo more >> {one}"),
    }
}

/// Gives how many rewinds restored everything, and how many said that they could not.
fn play(sandbox: &Sandbox, seed: u64, disk: Option<&Disk>) -> (usize, usize) {
    let (mut random, session) = (fastrand::Rng::with_seed(seed), Session::new(sandbox, "one"));
    let (mut hub, mut exact, mut declared) = (None, 0, 0);
    let shell = |command: &str| drop(sandbox.command("sh").args(["-c", command]).run());
    for round in 0..40 {
        (0..3).for_each(|_| shell(&operation(&mut random)));
        match random.u8(..10) {
            0 => shell("git add -A; git commit -qm more"),
            // The hub is killed when it is dropped.
            1 | 2 if disk.is_none() => hub = hub.take().is_none().then(|| sandbox.start_hub()),
            3 | 4 => {
                let payload = session.payload("Bash", json!({"command": "frobnicate"})).to_string();
                let killed = sandbox.handrail(&["hook", "claude-code"]).start(payload);
                std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
                drop(killed);
            }
            _ => {}
        }
        let full = disk.filter(|_| random.u8(..3) == 0).inspect(|disk| disk.fill(random.u64(..40)));
        let (before, is_opaque) = (tree(&sandbox.project), random.bool());
        let command = (0..random.u8(1..4)).map(|_| operation(&mut random)).collect::<Vec<_>>().join("; ");
        let ran = session
            .call("Bash", json!({"command": if is_opaque { "frobnicate" } else { &command }}), || shell(&command));
        let after = tree(&sandbox.project);
        let case = format!("seed {seed}, round {round}, opaque {is_opaque}: {command}");
        if ran.said.contains("cannot be rewound") || ran.said.contains("the journal cannot be written") {
            declared += 1;
        } else if before != after {
            let output = sandbox.handrail(&["rewind", &ran.check, "--yes", "--json"]).run();
            let wrong = differing(&tree(&sandbox.project), &before);
            if output.stdout.is_empty() {
                assert!(disk.is_some() && output.code != 0 && !output.stderr.is_empty(), "{case}: {}", output.stderr);
                assert_eq!(differing(&tree(&sandbox.project), &after), [""; 0], "{case}");
            } else {
                let said = output.json();
                let named = [&said["left_out"], &said["done"]["failed"]]
                    .map(|list| list.as_array().cloned().unwrap_or_default());
                let is_named = |path: &String| {
                    named.iter().flatten().any(|it| Path::new(path).starts_with(it["path"].as_str().unwrap()))
                };
                assert!(
                    wrong.iter().all(|path| disk.is_some() && is_named(path)),
                    "{case}: {wrong:?} differ after {said}"
                );
            }
            *(if wrong.is_empty() { &mut exact } else { &mut declared }) += 1;
        }
        full.iter().for_each(|disk| disk.make_room());
    }
    (exact, declared)
}

#[test]
fn random_operations_and_kills_are_restored_exactly() {
    let seeds = std::env::var("HANDRAIL_SEEDS").map_or(2, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (exact, declared) = play(&shop(), seed, None);
        assert!(exact >= 10 && declared == 0, "{exact} exact and {declared} not");
    }
}

#[test]
fn on_a_full_disk_a_rewind_is_exact_or_says_what_it_cannot_do() {
    let mut sandbox = shop();
    let disk = Disk::under(&mut sandbox);
    let (exact, declared) = play(&sandbox, 7, Some(&disk));
    assert!(exact > 10 && declared > 0, "{exact} exact and {declared} not");
}
