//! An approval covers the scripts and the stakes that were there when the person was asked.

use serde_json::json;

use crate::support::mcp::{Guard, call};
use crate::support::{Run, Running, Sandbox, assert_mentions};

fn hook(sandbox: &Sandbox, wait: &str, command: &str) -> Running {
    let payload = sandbox.payload("Bash", json!({"command": command}));
    sandbox.handrail(&["hook", "claude-code", "--ask-wait", wait]).start(payload)
}

#[test]
fn what_changes_while_the_person_is_asked_does_not_run() {
    for (command, file, cause) in [
        ("sh x.sh", "x.sh", "a script that it runs has changed"),
        ("git clean -fd", "more.txt", "what is at stake has changed"),
    ] {
        let sandbox = Sandbox::with_uncommitted_work();
        let _hub = sandbox.start_hub();
        sandbox.write("project/x.sh", "dropdb scratch\n");
        let unchanged = hook(&sandbox, "100", command);
        sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
        assert_eq!(unchanged.finish().stdout, "");

        let changed = hook(&sandbox, "100", command);
        let id = sandbox.await_ask();
        sandbox.write(format!("project/{file}"), "dropdb shop\n");
        sandbox.in_terminal(&format!("approve {id}")).succeeded();
        assert_mentions(&changed.finish().stdout, &["\"deny\"", cause]);
    }
}

#[test]
fn a_late_approval_is_for_the_script_as_it_was() {
    let sandbox = Sandbox::new();
    let _hub = sandbox.start_hub();
    sandbox.write("project/x.sh", "dropdb scratch\n");
    hook(&sandbox, "1", "sh x.sh").finish();
    sandbox.in_terminal(&format!("approve {}", sandbox.log()[0]["id"].as_str().unwrap())).succeeded();

    sandbox.write("project/x.sh", "dropdb scratch\necho more\n");
    assert_mentions(&hook(&sandbox, "1", "sh x.sh").finish().stdout, &["\"deny\""]);
    sandbox.write("project/x.sh", "dropdb scratch\n");
    assert_eq!(hook(&sandbox, "1", "sh x.sh").finish().stdout, "");
}

#[test]
fn the_terminal_leads_with_the_stakes() {
    let sandbox = Sandbox::with_uncommitted_work();
    let _hub = sandbox.start_hub();
    let _hook = hook(&sandbox, "100", "git status; git clean -fd");
    sandbox.await_ask();
    let lead =
        "  Claude Code would delete 2 untracked files: scratch.txt and src/new.py\n  | git status; git clean -fd\n";
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &[lead, "The command: git clean -fd"]);
}

#[test]
fn a_file_that_a_tool_would_overwrite_is_shown_as_a_diff() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    sandbox.write("project/release.md", "Version 1\nThanks to everyone\n");
    let (mut guard, _server) = Guard::with_both_ends(&sandbox, &[]);
    guard.client.send(call(
        1,
        "write_file",
        json!({"path": "release.md", "content": "Version 2\nThanks to everyone\n"}),
    ));
    sandbox.await_ask();
    let shown = ["would overwrite release.md, and replace 1 line of it", "  | -Version 1\n  | +Version 2\n"];
    assert_mentions(&sandbox.handrail(&["asks"]).run().stdout, &shown);
}
