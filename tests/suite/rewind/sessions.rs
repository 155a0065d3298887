//! `handrail sessions`, and the journal's filters.

use serde_json::{Value, json};

use super::rewind;
use crate::support::sessions::{Session, differing, shop, tree};
use crate::support::{Run, assert_lacks, assert_mentions};

const FIRST: &str = "3f0c2a9e-7b1d-4c55-9a10-5e6d7c8b9a01";

#[test]
fn a_session_is_shown_from_start_to_end_with_what_each_step_changed() {
    let sandbox = shop();
    let (session, other) = (Session::new(&sandbox, FIRST), Session::new(&sandbox, "other"));
    session.run("cat README.md");
    session.write("src/cart.py", "total = 1\n");
    other.run("touch theirs.txt");
    let input = json!({"command": "rm scratch.txt .env", "description": "Tidy \u{1b}[2J up"});
    let tidied = session.call("Bash", input, || drop(sandbox.shell("rm scratch.txt .env")));
    session.announce("rm -rf ~");

    let listed = sandbox.handrail(&["sessions"]).run().succeeded().stdout;
    assert_mentions(
        &listed,
        &["7c8b9a01 Claude Code in project on main  4 steps, 1 stop  lost work in 1 step  running"],
    );
    let shown = sandbox.handrail(&["sessions", "7c8b9a01", "--diff"]).run().succeeded().stdout;
    assert_mentions(
        &shown,
        &["created src/cart.py", "| +total = 1", "deleted scratch.txt  uncommitted work", "Tidy <U+001B>"],
    );
    assert_lacks(&shown, "deleted .env", &["sk-live", "theirs.txt"]);
    let detail = sandbox.handrail(&["sessions", &FIRST[..6], "--json"]).run().succeeded().json();
    let check = &detail["steps"][2]["check"];
    assert_eq!(json!([check["id"], check["session"], check["branch"]]), json!([tidied.check, FIRST, "main"]));
    assert_mentions(&sandbox.handrail(&["sessions", "nobody"]).run().stderr, &["no session has the id nobody"]);
}

#[test]
fn a_rewind_onward_undoes_the_rest_of_one_session_and_none_of_another() {
    let sandbox = shop();
    let (session, other) = (Session::new(&sandbox, "one"), Session::new(&sandbox, "two"));
    session.write("kept.txt", "stays");
    let before = tree(&sandbox.project);
    let read = session.run("ls");
    session.write("kept.txt", "changed");
    other.write("theirs.txt", "stays too");
    session.run_opaque("rm -r src/wip; mkdir -p new/deep; echo x > new/deep/x; echo again > kept.txt");
    session.run("mv new newer");
    let done = rewind(&sandbox, &[&read.check, "--onward"]);
    assert_eq!(differing(&tree(&sandbox.project), &before), ["theirs.txt"]);
    assert!(done["files"].as_array().unwrap().iter().all(|file| file["changed_since"] == false), "{done}");
}

#[test]
fn the_log_is_filtered_by_agent_project_and_session() {
    let sandbox = shop();
    Session::new(&sandbox, "one").announce("echo first");
    Session::new(&sandbox, "two").announce("echo second");
    let elsewhere = sandbox.write("site/index.html", "").parent().unwrap().to_owned();
    let payload = json!({"hook_event_name": "BeforeTool", "session_id": "three", "cwd": elsewhere,
        "tool_name": "run_shell_command", "tool_input": {"command": "echo third"}});
    sandbox.handrail(&["hook", "gemini"]).run_with(payload.to_string()).succeeded();
    let sessions = |filter: &[&str]| -> Vec<Value> {
        let checks = sandbox.handrail(&[&["log", "--json"], filter].concat()).run().succeeded().json_lines();
        checks.iter().map(|check| check["session"].clone()).collect()
    };
    assert_eq!(sessions(&["--agent", "gemini"]), ["three"]);
    assert_eq!(sessions(&["--agent", "Claude Code", "-n", "1"]), ["two"]);
    assert_eq!(sessions(&["--project", "src"]), ["one", "two"]);
    assert_eq!(sessions(&["--project", "site"]), ["three"]);
    sandbox.shell("ln -s site ../link");
    let linked = payload.to_string().replace("/site", "/link").replace("three", "four");
    sandbox.handrail(&["hook", "gemini"]).run_with(linked).succeeded();
    assert_eq!(sessions(&["--project", "../site"]), ["three", "four"]);
    assert_eq!(sessions(&["--session", "one"]), ["one"]);
    assert_eq!(sessions(&["--session", "one", "--agent", "gemini"]), [""; 0]);
}
