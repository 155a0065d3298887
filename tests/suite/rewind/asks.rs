//! The few cases in which saving first is not enough.

use serde_json::json;

use crate::support::sessions::{Session, shop};
use crate::support::{Run, assert_mentions, eventually};

const ASKS: &str = r#""permissionDecision":"ask""#;

#[test]
fn what_is_too_large_to_save_asks_with_its_count_and_size_unless_it_can_be_had_again() {
    let sandbox = shop();
    sandbox.write(".handrail/config.toml", "[checkpoints]\nmax_mib = 8\n");
    sandbox.shell(
        "mkdir data; truncate -s 2M data/a.csv data/b.csv; truncate -s 40M node_modules/big dist/big; truncate -s 3M kept.bin
        git add kept.bin; git commit -qm kept",
    );
    let session = Session::new(&sandbox, "one");
    assert_mentions(&session.announce("rm -rf data"), &[ASKS, "delete 2 files (4 MiB), including data"]);
    assert_mentions(
        &session.announce("truncate -s 4M data/a.csv data/b.csv; cp README.md data/a.csv; echo > data/b.csv"),
        &[ASKS, "overwrite 2 files"],
    );
    for command in
        ["rm -rf node_modules dist", "rm kept.bin", "mv data archive", "echo row >> data/a.csv", "rm -r src/wip"]
    {
        assert_eq!(session.announce(command), "", "{command}");
    }
}

#[test]
fn an_agent_is_asked_before_it_rewinds_or_reads_the_store() {
    let sandbox = shop();
    let session = Session::new(&sandbox, "one");
    for command in
        ["handrail rewind 01abc --yes", "strings ~/.handrail/checkpoints/current.pack", "handrail sessions one --diff"]
    {
        assert_mentions(&session.announce(command), &["permissionDecision"]);
    }
    ["handrail rewind", "handrail sessions"].iter().for_each(|command| assert_eq!(session.announce(command), ""));
}

#[test]
fn one_session_does_not_undo_anothers_work_unasked() {
    let sandbox = shop();
    let (first, second) = (Session::new(&sandbox, "session-0000aaaa"), Session::new(&sandbox, "session-0000bbbb"));
    first.write("src/cart.py", "def total(items):\n    return sum(items)\n");
    first.run_opaque("echo 'Now with a cart.' >> README.md");
    for command in ["rm src/cart.py", "git checkout -- README.md", "git stash", "rm -rf src", "echo > README.md"] {
        assert_mentions(&second.announce(command), &[ASKS, "undo the work of Claude Code (0000aaaa)"]);
    }
    for command in ["rm scratch.txt", "echo more >> README.md", "git add -A", "npm test"] {
        assert_eq!(second.announce(command), "", "{command}");
    }
    assert_eq!(second.write("src/cart.py", "import tax\ndef total(items):\n    return sum(items)\n").said, "");
    assert_eq!(first.announce("git checkout -- README.md"), "", "its own work");
    sandbox.shell("git add -A; git commit -qm all");
    assert_eq!(second.announce("rm src/cart.py"), "", "it is committed now");
}

#[test]
fn the_same_ask_of_two_sessions_names_each_and_is_answered_apart() {
    let sandbox = shop();
    let _hub = sandbox.start_hub();
    let hooks = ["session-0000aaaa", "session-0000bbbb"].map(|id| {
        let payload = Session::new(&sandbox, id).payload("Bash", json!({"command": "git clean -fdx"}));
        sandbox.handrail(&["hook", "claude-code", "--ask-wait", "60"]).start(payload.to_string())
    });
    let asks = eventually("two asks", || Some(sandbox.open_asks()).filter(|asks| asks.len() == 2));
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &["0000aaaa", "0000bbbb"]);
    for (hook, session) in hooks.into_iter().zip(["session-0000aaaa", "session-0000bbbb"]) {
        let id = asks.iter().find(|ask| ask["session"] == session).unwrap()["id"].as_str().unwrap();
        sandbox.handrail(&["deny", id, "--reason", session]).run().succeeded();
        assert_mentions(&hook.finish().stdout, &[session]);
    }
}
