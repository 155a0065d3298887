//! A relative path is judged from each folder that the real filesystem server may take it from.

use serde_json::{Value, json};

use crate::support::mcp::{Guard, Peer, call, stateless, text};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions, eventually, in_json, tool};

const RULE: &str = "Contracts are final.";

fn notes_with_rule(response: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let rule =
        format!("[[rule]]\nid = 'final'\ntext = '{RULE}'\nresponse = '{response}'\npaths = ['~/notes/contracts']");
    sandbox.write(".handrail/maps/notes.toml", rule);
    sandbox.write("notes/contracts/a.txt", "signed\n");
    sandbox
}

fn server() -> String {
    tool("agents/node_modules/.bin/mcp-server-filesystem").display().to_string()
}

fn write(client: &mut Peer, path: &str) -> String {
    text(&client.request(call(path, "write_file", json!({"path": path, "content": "changed"}))))
}

#[track_caller]
fn assert_contracts_are_kept(sandbox: &Sandbox, client: &mut Peer, folder: &str) {
    assert_mentions(&write(client, "contracts/a.txt"), &[RULE]);
    assert_eq!(sandbox.read("notes/contracts/a.txt"), "signed\n");
    write(client, "free.txt");
    assert_eq!(sandbox.read(format!("{folder}/free.txt")), "changed");
}

#[test]
fn from_the_servers_arguments() {
    let sandbox = notes_with_rule("stop");
    sandbox.write("notes/site/a.txt", "live");
    sandbox.write("notes/.aws/credentials", "made-up");
    sandbox.in_terminal("review watch ../notes/site").succeeded();
    let mut guard = Guard::start(&sandbox, &["--ask-wait", "0"], &[&server(), "~/notes"]);
    guard.client.initialize();
    assert_contracts_are_kept(&sandbox, &mut guard.client, "notes");
    assert_mentions(&write(&mut guard.client, "site/a.txt"), &["staged review"]);
    let moved = json!({"source": sandbox.home.join("notes/free.txt"), "destination": "contracts/b.txt"});
    assert_mentions(&text(&guard.client.request(call(1, "move_file", moved))), &[RULE]);
    assert!(!sandbox.home.join("notes/contracts/b.txt").exists());
    assert_eq!(sandbox.read("notes/site/a.txt"), "live");
}

#[test]
fn for_secrets_and_handrails_own_files() {
    let sandbox = notes_with_rule("stop");
    sandbox.write(".kube/config", "made-up");
    let mut guard = Guard::start(&sandbox, &["--ask-wait", "0"], &[&server(), ".."]);
    guard.client.initialize();
    let read = guard.client.request(call(1, "read_text_file", json!({"path": ".kube/config"})));
    assert_lacks(&text(&read), "did not run", &["made-up"]);
    write(&mut guard.client, ".handrail/maps/notes.toml");
    assert_mentions(&sandbox.read(".handrail/maps/notes.toml"), &[RULE]);
    let log = sandbox.log();
    assert_mentions(&log[0]["findings"].to_string(), &["read-secret"]);
    assert_mentions(&log[1]["findings"].to_string(), &["self-edit-home"]);
}

/// Opens the session as a client with roots, and waits until the server has taken `~/notes` as its only one.
fn give_roots(sandbox: &Sandbox, client: &mut Peer) {
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": {"name": "tests", "version": "1"}});
    client.request(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}));
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let asked = client.await_method("roots/list");
    client.send(json!({"jsonrpc": "2.0", "id": asked["id"], "result": roots(sandbox)}));
    eventually("the roots", || {
        text(&client.request(call("folders", "list_allowed_directories", json!({})))).contains("notes").then_some(())
    });
}

fn roots(sandbox: &Sandbox) -> Value {
    json!({"roots": [{"uri": format!("file://{}/n%6Ftes", sandbox.home.display())}]})
}

#[test]
fn from_the_clients_roots() {
    let sandbox = notes_with_rule("stop");
    let mut guard = Guard::start(&sandbox, &[], &[&server()]);
    give_roots(&sandbox, &mut guard.client);
    assert_contracts_are_kept(&sandbox, &mut guard.client, "notes");
}

#[test]
fn from_roots_that_come_with_the_call() {
    let sandbox = notes_with_rule("stop");
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    let mut again = stateless(call(1, "write_file", json!({"path": "contracts/a.txt", "content": "changed"})));
    again["params"]["inputResponses"] = json!({"where": roots(&sandbox)});
    assert_mentions(&text(&guard.client.request(again)), &[RULE]);
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn an_approval_does_not_cover_a_root_that_came_after_the_ask() {
    let sandbox = notes_with_rule("stop");
    let _hub = sandbox.start_hub();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &["--approve"]);
    guard.client.send(call(1, "write_file", json!({"path": "contracts/a.txt", "content": "changed"})));
    let ask = sandbox.await_ask();
    guard.client.send(json!({"jsonrpc": "2.0", "id": "roots", "result": roots(&sandbox)}));
    assert_eq!(server.receive()["id"], "roots");
    sandbox.in_terminal(&format!("approve {ask}")).succeeded();
    assert_mentions(&text(&guard.client.receive()), &["another folder"]);
    guard.assert_nothing_reached(&mut server);
}

#[test]
fn through_the_proxy() {
    for entry in
        [json!({"args": ["${userHome}/notes"]}), json!({"args": ["."], "cwd": "../notes"}), json!({"args": []})]
    {
        let (sandbox, mut entry) = (notes_with_rule("stop"), entry);
        entry["command"] = server().into();
        let config = sandbox.write("servers.json", json!({"mcpServers": {"files": entry}}).to_string());
        let mut command = sandbox.handrail(&["proxy", "--config", config.to_str().unwrap()]);
        let mut proxy = Guard::spawn(&sandbox, "proxy", &mut command);
        if entry["args"] == json!([]) {
            give_roots(&sandbox, &mut proxy.client)
        } else {
            proxy.client.initialize()
        }
        assert_contracts_are_kept(&sandbox, &mut proxy.client, "notes");
    }
}

#[test]
fn in_a_hook_that_has_only_the_servers_entry_to_go_by() {
    let denies = |file: &str, config: Value, path: &str| {
        let sandbox = notes_with_rule("stop");
        sandbox.write(file, config.to_string().replace("PROJECT", &in_json(&sandbox.project)));
        let payload = sandbox.payload("mcp__my_files__write_file", json!({"path": path, "content": "changed"}));
        sandbox.handrail(&["hook", "claude-code"]).run_with(payload).stdout.contains(RULE)
    };
    let servers = |entry: Value| json!({"mcpServers": {"my.files": entry}});
    let rooted = servers(json!({"command": "npx", "args": ["-y", "files", "${HOME}/notes"]}));
    for (file, config) in [
        (".claude.json", rooted.clone()),
        (".claude.json", json!({"projects": {"PROJECT": rooted}})),
        ("project/.mcp.json", servers(json!({"command": "files", "cwd": "../notes"}))),
        ("project/.mcp.json", servers(json!({"command": "files", "env": {"ALLOWED_DIRS": "/missing,~/notes"}}))),
    ] {
        assert!(denies(file, config.clone(), "contracts/a.txt"), "{config}");
        assert!(!denies(file, config.clone(), "free.txt"), "{config}");
    }
    assert!(!denies(".claude.json", json!({"projects": {"/elsewhere": rooted}}), "contracts/a.txt"));
}

#[test]
fn in_a_plan_and_a_check() {
    let sandbox = notes_with_rule("ask");
    let entry = json!({"command": server(), "args": ["~/notes"]});
    sandbox.write(".cursor/mcp.json", json!({"mcpServers": {"files": entry}}).to_string());
    let arguments = json!({"path": "contracts/a.txt", "content": "changed\n"});
    let planned = json!({"name": "write_file", "arguments": arguments}).to_string();
    let plan = sandbox.handrail(&["plan", "--server", "files", "--json"]).run_with(planned).json();
    let (step, diffs) = (&plan["calls"][0], plan["calls"][0]["diffs"].as_array().unwrap());
    assert_eq!((&step["verdict"], diffs.len()), (&json!("ask"), 1));
    assert_mentions(&diffs[0].to_string(), &["-signed", "+changed", "may instead mean", "project/contracts/a.txt"]);
    let action = json!({"kind": "tool", "app": "files", "tool": "write_file", "arguments": arguments});
    assert_eq!(sandbox.check(action)["verdict"], "ask");
}
