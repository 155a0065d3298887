//! A real server of each generation behind the guard.

use serde_json::json;

use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, tool};

#[test]
fn the_filesystem_server_opens_with_initialize() {
    let sandbox = Sandbox::with_house_rules();
    let server = tool("agents/node_modules/.bin/mcp-server-filesystem");
    let mut guard = Guard::start(&sandbox, &[], &[server.to_str().unwrap(), sandbox.project.to_str().unwrap()]);
    guard.client.initialize();
    guard.client.request(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}));
    let mut write = |name: &str| {
        guard.client.request(call(
            name,
            "write_file",
            json!({"path": sandbox.project.join(name), "content": "a: #fff"}),
        ))
    };
    assert_eq!(write("contract.md")["result"]["isError"], true);
    assert!(!sandbox.project.join("contract.md").exists());

    let nudged = write("a.css");
    assert_eq!(nudged["result"]["content"].as_array().unwrap().len(), 2);
    assert!(nudged["result"]["structuredContent"].is_object());
    assert_mentions(&text(&nudged), &["Successfully wrote", "design tokens"]);

    let read = guard.client.request(call(2, "read_text_file", json!({"path": sandbox.project.join("a.css")})));
    assert_eq!(text(&read), "a: #fff");
    let last = sandbox.log().pop().unwrap();
    assert_eq!((&last["agent"], &last["read_only"]), (&json!("tests"), &json!(true)));
    guard.client.hang_up();
    assert_eq!(guard.exit_code(), Some(0));
}

#[test]
fn the_git_server_opens_with_discovery() {
    let sandbox = Sandbox::new();
    let map = "[[rule]]\nid = 'add'\ntext = 'No staging.'\nresponse = 'stop'\ntools = ['git_add']";
    sandbox.write(".handrail/maps/git.toml", map);
    sandbox.write("project/new.txt", "x");
    sandbox.command("git").arg("init").run().succeeded();
    let mut guard = Guard::start(&sandbox, &[], &[tool("python/bin/mcp-server-git").to_str().unwrap()]);
    let found = guard.client.request(stateless(json!({"jsonrpc": "2.0", "id": "probe", "method": "server/discover"})));
    assert_mentions(&found["result"].to_string(), &["2026-07-28"]);

    let add = call(1, "git_add", json!({"repo_path": sandbox.project, "files": ["new.txt"]}));
    assert_mentions(&text(&guard.client.request(stateless(add))), &["No staging."]);
    let status = guard.client.request(stateless(call(2, "git_status", json!({"repo_path": sandbox.project}))));
    assert_mentions(&text(&status), &["Untracked files", "new.txt"]);
}
