//! The hub, answered from the command line.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Run, Running, Sandbox, assert_mentions, eventually};

fn ask(sandbox: &Sandbox, wait: &str, input: serde_json::Value) -> Running {
    sandbox.handrail(&["hook", "claude-code", "--ask-wait", wait]).start(sandbox.payload("Bash", input))
}

fn force_push(sandbox: &Sandbox, wait: &str) -> Running {
    ask(sandbox, wait, json!({"command": "git push -f", "description": "Push"}))
}

#[test]
fn an_approval_needs_a_terminal_and_covers_one_run() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    let id = sandbox.await_ask();
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &[&id, "claude-code", "git push -f", "force-push"]);
    assert_eq!(sandbox.handrail(&["approve", &id]).run().code, 2);
    sandbox.in_terminal(&format!("approve {}", &id[..6])).succeeded();
    assert_eq!(hook.finish().stdout, "");

    assert_eq!(sandbox.handrail(&["deny", &id]).run().code, 1);
    assert_mentions(&force_push(&sandbox, "1").finish().stdout, &["\"deny\"", "No answer"]);
    assert_mentions(&sandbox.handrail(&["why", &id]).run().stdout, &["approved by tester (terminal)"]);
}

#[test]
fn an_edit_is_listed_with_its_text() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let edit = json!({"file_path": "release.md", "old_string": "1.4", "new_string": "2.0"});
    let _hook = sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Edit", edit));
    sandbox.await_ask();
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &["| edit release.md\n  | - 1.4\n  | + 2.0\n"]);
}

#[test]
fn a_denial_tells_the_agent_who_and_why() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    sandbox.handrail(&["deny", &sandbox.await_ask(), "--reason", "Rebase first"]).run().succeeded();
    assert_mentions(&hook.finish().stdout, &["\"deny\"", "tester denied it", "Rebase first", "force-push"]);
}

#[test]
fn a_late_approval_lets_one_identical_retry_through() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "ask_wait = 1");
    let hub = sandbox.start_hub();
    let first =
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("Bash", json!({"command": "git push -f"})));
    let id = sandbox.log()[0]["id"].as_str().unwrap().to_owned();
    assert_mentions(&first.stdout, &["\"deny\"", &format!("handrail approve {id}")]);
    assert!(sandbox.open_asks().is_empty());
    assert_mentions(&sandbox.in_terminal(&format!("approve {id}")).stdout, &["One identical retry"]);

    drop(hub);
    for different in
        [json!({"command": "git push -f origin"}), json!({"command": "git push -f", "run_in_background": true})]
    {
        assert_mentions(&ask(&sandbox, "1", different).finish().stdout, &["\"ask\""]);
    }
    assert_eq!(force_push(&sandbox, "1").finish().stdout, "");
    assert_mentions(&force_push(&sandbox, "1").finish().stdout, &["\"ask\""]);
}

#[test]
fn a_raised_ask_never_fails_open() {
    let sandbox = Sandbox::new();
    let hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    sandbox.await_ask();
    drop(hub);
    assert_mentions(&hook.finish().stdout, &["\"deny\"", "Handrail stopped before it answered"]);

    let hub = sandbox.start_hub();
    sandbox.command("kill").args(["-STOP", &hub.child.id().to_string()]).run().succeeded();
    assert_mentions(&force_push(&sandbox, "1").finish().stdout, &["\"deny\"", "does not respond"]);
}

#[test]
fn an_ask_ends_when_its_agent_is_gone() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let hook = force_push(&sandbox, "100");
    sandbox.await_ask();
    drop(hook);
    eventually("the ask to end", || sandbox.open_asks().is_empty().then_some(()));
    assert_eq!(sandbox.log()[0]["outcomes"][0]["outcome"], "cancelled");
}

#[test]
fn of_racing_answers_the_first_wins() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    let _hook = force_push(&sandbox, "100");
    let id = sandbox.await_ask();
    let racers: Vec<_> = (0..8).map(|_| sandbox.handrail(&["deny", &id]).start("")).collect();
    assert_eq!(racers.into_iter().map(Running::finish).filter(|output| output.code == 0).count(), 1);
    assert_eq!(sandbox.log()[0]["outcomes"].as_array().unwrap().len(), 1);
}

#[test]
fn there_is_one_private_hub_for_a_home_however_long_its_path() {
    let sandbox = Sandbox::new();
    let home = sandbox.home.join("long ".repeat(40));
    let handrail = |command| {
        let mut command = sandbox.handrail(&[command]);
        command.env("HANDRAIL_HOME", &home);
        command
    };
    let absent = handrail("asks").run();
    assert_eq!(absent.code, 3);
    assert_mentions(&absent.stderr, &["not running", "handrail hub"]);
    let _hub = handrail("hub").start("");
    eventually("the hub", || (handrail("asks").run().code == 0).then_some(()));
    assert_mentions(&handrail("hub").run().stderr, &["already running"]);
    let mode = |path: &str| home.join(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(""), mode("run/hub.sock")], [0o700, 0o600]);
}
