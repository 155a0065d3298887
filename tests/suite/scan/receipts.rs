//! Snapshots and receipts.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{rows, token};
use crate::support::{Run, Sandbox, assert_mentions};

#[cfg(unix)]
#[test]
fn a_receipt_records_the_work_and_is_verified_until_something_changes() {
    let sandbox = Sandbox::new();
    let project = &sandbox.project;
    for name in ["same", "edited", "gone", "script", "logs/hidden"] {
        sandbox.write(format!("project/{name}"), "abc");
    }
    let before = sandbox.handrail(&["snapshot", "--json", "-o", "before.json"]).run().succeeded().json();
    assert_eq!(before["files"]["same"]["sha256"], "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");

    sandbox.write("project/edited", token());
    fs::remove_file(project.join("gone")).unwrap();
    fs::set_permissions(project.join("script"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("same", project.join("link")).unwrap();
    sandbox.write("project/.gitignore", "logs/");
    for name in ["hidden", "new"] {
        sandbox.write(format!("project/logs/{name}"), "changed");
    }
    let arguments =
        ["receipt", "--before", "before.json", "--agent", "codex", "--summary", "Tidy up", "-o", "receipt.json"];
    let made = sandbox.handrail(&arguments).run();
    assert_mentions(
        &made.stdout,
        &["6 changes", "codex", "Tidy up", "modified  edited", "1 high", "recorded: logs/new"],
    );
    let text = sandbox.read("project/receipt.json");
    let changes = [
        "added .gitignore",
        "modified edited",
        "removed gone",
        "added link",
        "modified logs/hidden",
        "modified script",
    ];
    assert_eq!(rows(&text.parse::<serde_json::Value>().unwrap()["changes"], &["change", "path"]), changes);
    assert!(made.code == 1 && !text.contains(&token()));

    let verify = |arguments: &[&str]| sandbox.handrail(&["receipt", "verify"]).args(arguments).run();
    assert_mentions(&verify(&["receipt.json"]).succeeded().stdout, &["on this machine", "is as the receipt says"]);
    sandbox.command("cp").args(["-a", ".", "../copy"]).run().succeeded();
    sandbox.write("saved.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let elsewhere = verify(&["../saved.json", "../copy", "--json", "--home", "../other"]).succeeded().json();
    assert_eq!(json!([elsewhere["verified"], elsewhere["made_here"]]), json!([true, false]));

    sandbox.write("forged.json", text.replace("Tidy up", "Nothing"));
    let forged = verify(&["../forged.json"]);
    assert!(forged.code == 1 && forged.stdout.contains("seal does not match"), "{}", forged.stdout);
    sandbox.write("project/same", "abd");
    let later = verify(&[&made.stdout["Receipt ".len()..][..12], "--json"]);
    assert_eq!(
        (later.code, rows(&later.json()["differences"], &["change", "path"])),
        (1, vec!["modified same".into()])
    );
}

#[test]
fn a_wrong_snapshot_is_refused_and_no_other_file_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("project/notes.md", "mine");
    let good = sandbox.handrail(&["snapshot", "--json"]).run().succeeded().stdout;
    let refused = |arguments: &[&str], why: &str| {
        let output = sandbox.handrail(arguments).run();
        assert!(output.code == 2 && output.stderr.contains(why), "{}", output.stderr);
    };
    for (text, why) in [
        (good.replace("\"format\":1", "\"format\":2"), "a later version"),
        (good.replace("notes.md", "other.md"), "changed after it was taken"),
        (good[..40].to_owned(), "not JSON"),
        ("{}".to_owned(), "something else"),
    ] {
        sandbox.write("before.json", text);
        refused(&["receipt", "--before", "../before.json"], why);
    }
    refused(&["receipt", "--before", "0123456789ab"], "none with that id");
    refused(&["snapshot", "notes.md"], "not a folder");
    refused(&["snapshot", "--out", "notes.md"], "left alone");
    assert_eq!(sandbox.read("project/notes.md"), "mine");
}
