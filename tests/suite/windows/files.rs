//! Stakes and rewinds, where a file has many spellings and may be held by another program.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use serde_json::json;

use crate::support::sessions::{Session, assert_same, differing, tree};
use crate::support::{Run, Sandbox, assert_mentions};

/// As an office program does: others may read it, but not write, rename or delete it.
pub fn hold_open(path: &Path) -> File {
    const OTHERS_MAY_READ: u32 = 1;
    File::options().read(true).share_mode(OTHERS_MAY_READ).open(path).unwrap()
}

/// Ways to name the project's `path`, which has backslashes.
fn spellings(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let whole = sandbox.project.join(path).display().to_string();
    let in_git_bash = format!("/{}{}", whole[..1].to_lowercase(), whole[2..].replace('\\', "/"));
    let others = [format!(r".\{path}"), path.to_uppercase(), format!(r"..\PROJECT\{path}"), format!(r"\\?\{whole}")];
    [whole.replace('\\', "/"), whole.to_uppercase(), whole.to_lowercase(), in_git_bash, whole]
        .into_iter()
        .chain(others)
        .collect()
}

#[test]
fn what_is_at_stake_is_the_same_in_every_spelling() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.write("project/docs/Guide.md", "committed\n");
    sandbox.shell("git add docs; git commit -qm docs");
    let check = |command: String| sandbox.check(json!({"kind": "shell", "command": command})).to_string();
    for spelling in spellings(&sandbox, "") {
        assert_mentions(&check(format!("git -C '{spelling}' reset --hard")), &[r#""ask""#, "src/app.py"]);
    }
    for spelling in spellings(&sandbox, "src") {
        assert_mentions(&check(format!("git clean -fd '{spelling}'")), &[r#""ask""#, "new.py"]);
    }
    for spelling in spellings(&sandbox, "docs") {
        assert_mentions(&check(format!("git clean -fd '{spelling}'")), &[r#""allow""#]);
    }
}

#[test]
fn rules_and_self_protection_hold_in_every_spelling() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write("project/contract.md", "signed");
    for file in ["contract.md", "Contract.MD.", "contract.md::$DATA", r"..\.handrail\maps\house.toml"] {
        for path in spellings(&sandbox, file) {
            let check = sandbox.check(json!({"kind": "edit", "path": path, "content": "x"}));
            assert_ne!(check["verdict"], "allow", "{path}: {check}");
        }
    }
}

#[test]
fn a_deletion_in_any_spelling_is_rewound_under_the_file_s_own_name() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.write("project/Notes/Plan.txt", "an afternoon\r\n");
    let (before, session) = (tree(&sandbox.project), Session::new(&sandbox, "one"));
    for spelling in spellings(&sandbox, "Notes") {
        let delete = || fs::remove_dir_all(sandbox.project.join("Notes")).unwrap();
        let (tool, program) =
            if spelling.starts_with('/') { ("Bash", "rm -r") } else { ("PowerShell", "Remove-Item -Recurse") };
        let ran = session.call(tool, json!({"command": format!("{program} '{spelling}'")}), delete);
        let said = sandbox.handrail(&["rewind", "--yes", &ran.check]).run().succeeded().stdout;
        assert_eq!(differing(&tree(&sandbox.project), &before), [""; 0], "{spelling}: {said}");
    }
}

#[test]
fn a_rename_that_changes_only_letter_case_is_rewound_without_loss() {
    let sandbox = Sandbox::with_uncommitted_work();
    let (before, session) = (tree(&sandbox.project), Session::new(&sandbox, "one"));
    let renamed = session.run_opaque("mv scratch.txt between; mv between Scratch.TXT");
    sandbox.handrail(&["rewind", "--yes", &renamed.check]).run().succeeded();
    assert_same(&sandbox.project, &before);

    let overwrite = || fs::write(sandbox.project.join("scratch.txt"), "lost").unwrap();
    let written =
        session.call("Write", json!({"file_path": sandbox.project.join("SCRATCH.txt"), "content": "lost"}), overwrite);
    sandbox.handrail(&["rewind", "--yes", &written.check]).run().succeeded();
    assert_same(&sandbox.project, &before);
}

#[test]
fn a_file_that_another_program_holds_is_named_and_rewound_once_it_is_free() {
    let sandbox = Sandbox::with_uncommitted_work();
    let before = tree(&sandbox.project);
    let ran = Session::new(&sandbox, "one").run_opaque("echo lost > scratch.txt; rm src/new.py");
    let held = hold_open(&sandbox.project.join("scratch.txt"));
    let refused = sandbox.handrail(&["rewind", "--yes", &ran.check]).run();
    assert_ne!(refused.code, 0);
    assert_mentions(&(refused.stdout + &refused.stderr), &["scratch.txt", "another program has it open"]);
    drop(held);
    sandbox.handrail(&["rewind", "--yes", &ran.check]).run().succeeded();
    assert_same(&sandbox.project, &before);
}

#[test]
fn a_file_that_cannot_be_read_is_not_taken_for_saved() {
    let sandbox = Sandbox::with_uncommitted_work();
    let _held = File::options().read(true).share_mode(0).open(sandbox.project.join("src/new.py")).unwrap();
    assert_mentions(&Session::new(&sandbox, "one").announce("rm -rf src"), &["leaves out src/new.py"]);
}

#[test]
fn a_read_only_file_is_rewound_and_stays_read_only() {
    let sandbox = Sandbox::with_uncommitted_work();
    sandbox.shell("chmod a-w scratch.txt");
    let before = tree(&sandbox.project);
    let ran = Session::new(&sandbox, "one")
        .run_opaque("chmod u+w scratch.txt; echo lost > scratch.txt; chmod a-w scratch.txt");
    sandbox.handrail(&["rewind", "--yes", &ran.check]).run().succeeded();
    assert_same(&sandbox.project, &before);
}
