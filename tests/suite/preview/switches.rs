use serde_json::json;

use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, eventually, tool};

const CONFIG: &str = ".handrail/config.toml";

fn hook(sandbox: &Sandbox, tool: &str, input: serde_json::Value) -> String {
    sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload(tool, input)).stdout
}

#[test]
fn a_dry_run_reads_from_a_real_server_and_only_previews_writes() {
    let sandbox = Sandbox::with_house_rules();
    let file = sandbox.write("project/notes.txt", "old");
    let server = tool("agents/node_modules/.bin/mcp-server-filesystem");
    let mut guard =
        Guard::start(&sandbox, &["--dry-run"], &[server.to_str().unwrap(), sandbox.project.to_str().unwrap()]);
    guard.client.initialize();
    let previewed = guard.client.request(call(1, "write_file", json!({"path": file, "content": "new"})));
    assert_eq!((&previewed["result"]["isError"], previewed["result"].get("structuredContent")), (&json!(true), None));
    assert_mentions(
        &text(&previewed),
        &["did not run", "nothing was changed", "notes.txt", "No rule would block it", "under Plan"],
    );
    let stopped = guard.client.request(call(
        2,
        "write_file",
        json!({"path": sandbox.project.join("contract.md"), "content": ""}),
    ));
    assert_mentions(&text(&stopped), &["Dry run", "A rule would stop it"]);
    assert_eq!(text(&guard.client.request(call(3, "read_text_file", json!({"path": file})))), "old");

    let secret = sandbox.write("project/.env", "plain words");
    assert_mentions(&text(&guard.client.request(call(4, "read_text_file", json!({"path": secret})))), &["did not run"]);
    assert_mentions(&sandbox.handrail(&["log"]).run().stdout, &["(dry run: did not run)"]);
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["Dry run is on for demo"]);
}

#[test]
fn each_switch_in_the_settings_holds_from_the_next_call() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    sandbox.write(CONFIG, "[servers.other]\ndry_run = true");
    guard.client.send(call(1, "add_row", json!({})));
    assert_eq!(server.receive()["id"], 1);

    for setting in ["[Servers.DEMO]\nDry_Run = true\nmonitor = true", "[servers.demo]\ndry_run = 'yes'"] {
        sandbox.write(CONFIG, setting);
        let previewed = guard.client.request(stateless(call(2, "add_row", json!({}))));
        assert_mentions(&previewed.to_string(), &["Dry run", "\"resultType\":\"complete\""]);
    }
    let batch = json!([call(3, "add_row", json!({}))]);
    guard.client.send(batch);
    assert!(guard.client.receive()[0]["error"].is_object());
    guard.assert_nothing_reached(&mut server);

    sandbox.write(CONFIG, "[servers.demo]\napprove = true");
    guard.client.send(call(4, "add_row", json!({})));
    let ask = sandbox.await_ask();
    assert_eq!(sandbox.open_asks()[0]["can_be_granted"], false);
    guard.client.send(call(5, "get_row", json!({})));
    assert_eq!(server.receive()["id"], 5);
    sandbox.in_terminal(&format!("approve {ask}")).succeeded();
    assert_eq!(server.receive()["id"], 4);

    sandbox.write(CONFIG, "[servers.demo]\nmonitor = true");
    guard.client.send(call(6, "publish", json!({})));
    assert_eq!(server.receive()["id"], 6);
    assert_mentions(&hook(&sandbox, "Write", json!({"file_path": "contract.md", "content": ""})), &["deny"]);
}

#[test]
fn the_flags_work_without_settings() {
    let sandbox = Sandbox::with_house_rules();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--approve"]);
    assert_mentions(
        &text(&guard.client.request(call(1, "add_row", json!({})))),
        &["Every write to demo needs approval."],
    );
    guard.assert_nothing_reached(&mut server);

    sandbox.write(".handrail/maps/broken.toml", "not a map");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--monitor"]);
    guard.client.send(call(1, "publish", json!({})));
    assert_eq!(server.receive()["id"], 1);
    assert_mentions(&guard.stderr(), &["monitor: would ask"]);
    assert_eq!(
        sandbox.handrail(&["status", "--json"]).run().json()["modes"]["servers"]["demo"]["flags"]["monitor"],
        true
    );
}

#[test]
fn monitoring_everything_holds_nothing_but_self_protection_and_says_so() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(CONFIG, "monitor = true");
    assert_eq!(hook(&sandbox, "Write", json!({"file_path": "contract.md", "content": ""})), "");
    let check = sandbox.log().remove(0);
    assert_eq!((&check["verdict"], &check["monitored"][0]["response"]), (&json!("allow"), &json!("stop")));
    assert_mentions(&sandbox.handrail(&["log", "--broken"]).run().stdout, &["monitor mode: would stop house/"]);
    let why = sandbox.handrail(&["why", check["id"].as_str().unwrap()]).run().stdout;
    assert!(why.contains("monitor mode, would stop") && !why.contains("broke no rule"), "{why}");
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["Monitor mode is on for everything"]);
    assert_mentions(&hook(&sandbox, "Bash", json!({"command": "handrail approve abc"})), &["deny", "self-answer"]);
}

#[test]
fn the_hook_leaves_nothing_to_a_guard_that_was_started_to_try_something_out() {
    let sandbox = Sandbox::with_house_rules();
    let is_checked_by_hook = |flags: &[&str]| {
        let (mut guard, mut server) = Guard::with_both_ends(&sandbox, flags);
        guard.assert_nothing_reached(&mut server);
        !hook(&sandbox, "mcp__demo__publish", json!({})).is_empty()
    };
    let flags: [&[&str]; 4] = [&[], &["--dry-run"], &["--monitor"], &["--dry-run", "--agent", "claude-code"]];
    assert_eq!(flags.map(is_checked_by_hook), [false, true, true, false]);

    // With no guard to preview it, a write must still not run.
    sandbox.write(CONFIG, "[servers.demo]\ndry_run = true");
    assert_mentions(&hook(&sandbox, "mcp__demo__add_row", json!({})), &["deny", "Dry run"]);
    assert_eq!(hook(&sandbox, "mcp__demo__get_row", json!({})), "");
    let sockets = sandbox.home.join(".handrail/run/g");
    eventually("killed guards' sockets to go", || sockets.read_dir().unwrap().next().is_none().then_some(()));
}
