//! Checkpoints, rewinds and sessions.

mod asks;
mod checkouts;
mod history;
#[cfg(target_os = "linux")]
mod random;
mod saving;
mod sessions;
mod telling;

use serde_json::{Value, json};

use crate::support::sessions::{Session, assert_same, differing, shop, tree};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions};

#[track_caller]
fn rewind(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.handrail(&[&["rewind", "--yes", "--json"], arguments].concat()).run().succeeded().json()
}

#[test]
fn a_dry_run_shows_the_difference_without_secrets_and_changes_nothing() {
    let sandbox = shop();
    let ran =
        Session::new(&sandbox, "one").run("rm -rf src/wip; cp .env.example .env; echo 'port = 1' > src/server.js");
    let after = tree(&sandbox.project);
    let shown = sandbox.handrail(&["rewind", &ran.check[..8], "--dry-run"]).run().succeeded().stdout;
    let lines =
        ["bring back  src/wip/cart.js", "| +the cart", "revert      src/server.js", "| -port = 1", "revert      .env"];
    assert_mentions(&shown, &lines);
    assert_lacks(&shown, "API_KEY", &["sk-live"]);
    let unasked = sandbox.handrail(&["rewind", &ran.check]).run();
    assert_eq!(unasked.code, 2);
    assert_mentions(&unasked.stderr, &["nothing was changed", "--yes"]);
    assert_eq!(sandbox.typing(&format!("rewind {}", ran.check), "n\n").code, 1);
    assert_same(&sandbox.project, &after);
    assert_mentions(&sandbox.typing(&format!("rewind {}", ran.check), "y\n").succeeded().stdout, &["To undo this"]);
    assert_eq!(sandbox.read("project/src/wip/cart.js"), "the cart\n");
}

#[test]
fn a_file_that_was_changed_since_is_named_and_the_rewind_can_be_undone() {
    let sandbox = shop();
    let before = tree(&sandbox.project);
    let ran = Session::new(&sandbox, "one").run_opaque("rm scratch.txt; echo gone > src/new.py; echo x > made.txt");
    sandbox.shell("echo 'typed by hand' > src/new.py; echo later > later.txt");
    let after = tree(&sandbox.project);
    let shown = sandbox.handrail(&["rewind", &ran.check, "--dry-run"]).run().succeeded().stdout;
    assert!(shown.trim_end().ends_with("keeps a copy:\n  src/new.py"), "{shown}");

    let done = rewind(&sandbox, &[&ran.check]);
    assert_eq!(differing(&tree(&sandbox.project), &before), ["later.txt"]);
    assert_eq!(rewind(&sandbox, &[&ran.check])["files"], json!([]));
    rewind(&sandbox, &[&done["done"]["undo"].as_str().unwrap()[..8]]);
    assert_same(&sandbox.project, &after);
    sandbox.handrail(&["log", "verify"]).run().succeeded();
}

#[test]
fn paths_narrow_a_rewind_and_may_name_what_the_action_did_not_change() {
    let sandbox = shop();
    let ran = Session::new(&sandbox, "one").run_opaque("rm -r src/wip scratch.txt");
    sandbox.shell("echo later > README.md");
    let mut from_inside = sandbox.handrail(&["rewind", &ran.check, "wip/deep/", "../README.md", "--yes"]);
    from_inside.current_dir(sandbox.project.join("src")).run().succeeded();
    assert_eq!(sandbox.read("project/src/wip/deep/naïve draft.md"), "a draft\n");
    assert_eq!(sandbox.read("project/README.md"), "# Shop\n");
    assert!(!sandbox.project.join("src/wip/cart.js").exists() && !sandbox.project.join("scratch.txt").exists());
    let unknown = sandbox.handrail(&["rewind", &ran.check, "nowhere.txt", "--yes"]).run();
    assert_mentions(&unknown.stderr, &["does not have nowhere.txt"]);
}

#[test]
fn an_action_whose_end_was_not_reported_is_listed_and_rewound_but_new_files_stay() {
    let sandbox = shop();
    let before = tree(&sandbox.project);
    Session::new(&sandbox, "one").announce("frobnicate");
    sandbox.shell("rm -r src/wip .env; echo mine > later.txt");
    let listed = sandbox.handrail(&["rewind", "--json"]).run().succeeded().json();
    assert_eq!([&listed["file_count"], &listed["is_restored"]], [&json!(4), &json!(false)]);
    let done = rewind(&sandbox, &[listed["check"].as_str().unwrap()]);
    assert_eq!(done["left_out"][0]["path"], "later.txt");
    assert_eq!(differing(&tree(&sandbox.project), &before), ["later.txt"]);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_written_through_a_link_that_has_taken_a_folders_place() {
    let sandbox = shop();
    let ran = Session::new(&sandbox, "one").run("rm src/wip/cart.js");
    sandbox.shell("mkdir ~/elsewhere; rm -r src/wip; ln -s ~/elsewhere src/wip");
    let done = rewind(&sandbox, &[&ran.check]);
    assert_eq!(done["left_out"], json!([{"path": "src/wip/cart.js", "why": "src/wip is no longer a folder"}]));
    assert_eq!(tree(&sandbox.home.join("elsewhere")).len(), 0);
}

#[test]
fn a_check_with_no_checkpoint_says_why() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    for (command, why) in [("cat README.md", "only reads"), ("rm -rf ~", "was stopped")] {
        session.announce(command);
        let refused = sandbox.handrail(&["rewind", &sandbox.last_check(), "--yes"]).run();
        assert_eq!(refused.code, 1);
        assert_mentions(&refused.stderr, &["has no checkpoint", why]);
    }
    assert!(!sandbox.home.join(".handrail/checkpoints").exists());
    assert_mentions(&sandbox.handrail(&["rewind", "zzzz"]).run().stderr, &["no check has the id zzzz"]);
    assert_mentions(&sandbox.handrail(&["rewind"]).run().succeeded().stdout, &["No agent has destroyed"]);
}
