//! The entry for `handrail mcp`.

use serde_json::{Value, json};

use super::{CLAUDE_SERVERS, exit_with, parsed, servers, status, succeed, tree, with_claude_code};
use crate::support::{Sandbox, assert_mentions};

fn states(sandbox: &Sandbox) -> Vec<Value> {
    status(sandbox)["clients"].as_array().unwrap().iter().map(|client| client["tools"]["state"].clone()).collect()
}

#[test]
fn every_client_gets_it_without_a_guard_and_undo_takes_it_back() {
    let sandbox = with_claude_code();
    sandbox.write(".codex/config.toml", "mcp_servers = { a = { command = \"run\" } }\r\n");
    sandbox.write(".gemini/other", "");
    let files = ".copilot/mcp-config.json .cursor/mcp.json .config/Code/User/mcp.json \
                 .config/Claude/claude_desktop_config.json .codeium/windsurf/mcp_config.json";
    files.split(' ').for_each(|file| drop(sandbox.write(file, "{}\n")));
    let before = tree(&sandbox);
    assert_mentions(&succeed(&sandbox, &["init", "--yes"]), &["(tools)", "add Handrail's tools"]);
    assert_eq!(states(&sandbox), ["on"; 8]);
    succeed(&sandbox, &["init", "--yes", "--servers", "all"]);
    let entry = json!({"command": sandbox.sidecar(), "args": ["mcp", "--agent", "claude-code"]});
    assert_eq!(parsed(&sandbox, CLAUDE_SERVERS)["mcpServers"]["handrail"], entry);
    assert_eq!(servers(&sandbox), ["shop guarded", "notes guarded", "a guarded"]);
    succeed(&sandbox, &["undo"]);
    succeed(&sandbox, &["undo"]);
    assert!(tree(&sandbox) == before);

    succeed(&sandbox, &["init", "--yes"]);
    std::fs::remove_dir_all(sandbox.home.join(".handrail/backups")).unwrap();
    succeed(&sandbox, &["undo", "--all"]);
    assert_eq!(states(&sandbox), ["absent"; 8]);
    assert_eq!(sandbox.read(".codex/config.toml"), "mcp_servers = { a = { command = \"run\" } }\r\n");
}

#[test]
fn no_mcp_leaves_it_out_and_another_server_of_that_name_is_left_alone() {
    let sandbox = with_claude_code();
    succeed(&sandbox, &["init", "--yes", "--no-mcp", "--servers", "shop", "--clients", "claude-code"]);
    assert_eq!((&states(&sandbox)[0], &servers(&sandbox)[0]), (&json!("absent"), &"shop guarded".to_owned()));
    let theirs = r#"{"mcpServers": {"handrail": {"command": "stairs"}}}"#;
    sandbox.write(CLAUDE_SERVERS, theirs);
    assert_mentions(&succeed(&sandbox, &["init", "--yes"]), &["another server is called handrail"]);
    assert_eq!(sandbox.read(CLAUDE_SERVERS), theirs);
}

#[test]
fn an_older_setup_is_repaired() {
    let sandbox = with_claude_code();
    succeed(&sandbox, &["init", "--yes"]);
    let good = tree(&sandbox);
    sandbox.write(CLAUDE_SERVERS, sandbox.read(CLAUDE_SERVERS).replace(".handrail", "gone"));
    assert_mentions(&exit_with(1, &sandbox, &["status"]), &["does not start this Handrail", "to repair this"]);
    succeed(&sandbox, &["init", "--yes"]);
    assert!(tree(&sandbox) == good);
}
