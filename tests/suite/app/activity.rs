use serde_json::json;

use super::{MARKUP, assert_passed, hook, refusal, shell};
use crate::support::desktop::Desktop;
use crate::support::window::{ESCAPE, Window};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn activity_is_live_and_can_be_searched_filtered_and_exported() {
    let sandbox = Sandbox::with_house_rules();
    std::fs::create_dir(sandbox.home.join("Downloads")).unwrap();
    sandbox.write(".config/user-dirs.dirs", "XDG_DOWNLOAD_DIR=\"$HOME/Downloads\"\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Activity");
    window.see(&["No activity yet"]);
    window.inspect("activity-empty");

    (0..50).for_each(|n| assert_passed(shell(&sandbox, &format!("cargo test part{n}"))));
    hook(&sandbox, "Write", json!({"file_path": "site.css", "content": "a { color: #f00 }"})).finish();
    refusal(shell(&sandbox, &format!("echo '{MARKUP}' > contract.md")));
    let denied = shell(&sandbox, "git push -f");
    sandbox.handrail(&["deny", &sandbox.await_ask(), "--reason", "Rebase first"]).run().succeeded();
    refusal(denied);
    window.see(&[MARKUP, "Denied", "1\nstopped", "50\nallowed"]);
    window.inspect("activity-full");
    window.see_no("part0", "part49");
    window.click("Older");
    window.see(&["part0"]);

    window.fill("Search", "git pu");
    window.see_no("cargo test", "git push -f");
    window.click_row("git push -f");
    window.see(&["Denied by you, from the terminal: “Rebase first”", "git.force-push"]);
    window.inspect("activity-detail");
    window.keys(ESCAPE);
    window.choose("Verdict", "Stop");
    window.see(&["Nothing matches"]);
    window.inspect("activity-no-match");
    window.click("Clear filters");
    window.choose("Rule", "house/colours");
    window.see_no("git push", "write site.css");

    window.click("Export CSV");
    window.see(&["Saved 1 check to ~/Downloads/"]);
    window.click("Export JSON Lines");
    let files = eventually("both exports", || {
        let files: Vec<_> =
            sandbox.home.join("Downloads").read_dir().unwrap().map(|file| sandbox.read(file.unwrap().path())).collect();
        (files.len() == 2 && files.iter().all(|file| file.ends_with('\n'))).then(|| files.concat())
    });
    assert_mentions(&files, &["write site.css,nudge,house/colours", "\"rule\":\"colours\""]);
}

#[test]
fn a_stop_by_one_s_own_rule_can_be_lifted_for_one_retry() {
    let sandbox = Sandbox::with_house_rules();
    let shared = "[[rule]]\nid = 'lock'\ntext = 'The lock file is generated.'\nresponse = 'stop'\npaths = ['*.lock']";
    sandbox.write("project/.handrail/maps/shared.toml", shared);
    refusal(shell(&sandbox, "touch a.lock"));
    refusal(shell(&sandbox, "touch contract.md"));
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Activity");
    window.click_row("a.lock");
    window.see_no("Allow one retry", "The lock file is generated.");
    window.click("Close");

    window.click_row("contract.md");
    window.click("Allow one retry");
    window.see(&["One retry allowed by you", "chosen by a person"]);
    window.inspect("activity-stop");
    refusal(shell(&sandbox, "touch contract.txt"));
    assert_passed(shell(&sandbox, "touch contract.md"));
    refusal(shell(&sandbox, "touch contract.md"));
}

#[test]
fn an_index_that_cannot_be_made_is_an_error_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/cache", "a file where the folder should be");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Activity");
    window.see(&["Cannot open", "activity.sqlite"]);
    window.inspect("activity-error");
}
