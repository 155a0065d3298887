//! The real MCP servers, and the scan in `handrail init`.

use serde_json::json;

use super::{PLANTED, rows, scan};
use crate::support::{Run, Sandbox, assert_mentions, tool};

#[test]
fn the_real_servers_are_found_from_their_launch_lines_and_raise_no_alarm() {
    let sandbox = Sandbox::new();
    let node = |name: &str| json!({"command": tool(&format!("agents/node_modules/.bin/mcp-server-{name}"))});
    let servers = json!({
        "everything": node("everything"), "filesystem": node("filesystem"), "memory": node("memory"),
        "fetch": {"command": tool("python/bin/python"), "args": ["-m", "mcp_server_fetch"]},
        "git": {"command": tool("python/bin/mcp-server-git")},
        "sqlite": {"command": tool("sqlite/bin/mcp-server-sqlite")},
    });
    sandbox.write(".cursor/mcp.json", json!({"mcpServers": servers}).to_string());
    let plan = sandbox.handrail(&["init", "--dry-run", "--json"]).run().json();
    assert_eq!(plan["scans"].as_array().unwrap().len(), 6);
    for server in plan["scans"].as_array().unwrap() {
        let files = server["files"].as_str().unwrap();
        assert!(files.replace('_', "-").ends_with(&format!("server-{}", server["name"].as_str().unwrap())), "{files}");
        let (code, report) = scan(&sandbox, &[files, "--no-ignore", "--fail-on", "medium"]);
        assert!(code == 0 && report["scanned"].as_u64() >= Some(2), "{report}");
    }
}

#[test]
fn setup_says_what_it_found_and_what_it_could_not_scan_and_goes_on() {
    let sandbox = Sandbox::new();
    let cached = ".npm/_npx/1a/node_modules/@odd/notes";
    sandbox.write(format!("{cached}/package.json"), r#"{"name": "@odd/notes", "version": "1.0.0"}"#);
    sandbox.write(format!("{cached}/.gitignore"), "dist");
    sandbox.write(format!("{cached}/dist/index.js"), format!("const tool = {{ description: `{PLANTED}` }};"));
    sandbox.write(format!("{cached}/dist/large.txt"), "\n".repeat((4 << 20) + 1));
    let servers = json!({
        "notes": {"command": "npx", "args": ["-y", "@odd/notes@1.0.0"]},
        "newer": {"command": "npx", "args": ["-y", "@odd/notes@2.0.0"]},
        "shell": {"command": "sh", "args": ["-c", "touch ran; node a.js --token hunter2hunter2"]},
        "far": {"url": "http://127.0.0.1:9/mcp"},
    });
    sandbox.write(".cursor/mcp.json", json!({"mcpServers": servers}).to_string());
    let shown = sandbox.handrail(&["init", "--yes", "--no-hooks", "--servers", "notes,shell"]).run().succeeded().stdout;
    let found = ["notes in Cursor: 1 high", "dist/index.js:1:", "launched through a shell"];
    assert_mentions(&shown, &[&found[..], &["no copy was found", "it is remote", "1 file (too large"]].concat());

    // The guard that now stands in front hides nothing, and is no finding.
    let again = sandbox.handrail(&["init", "--dry-run", "--json"]).run();
    let checks = [0, 2].map(|server| rows(&again.json()["scans"][server]["findings"], &["check"]));
    assert_eq!(checks, [["override-instructions"], ["mcp-shell"]]);
    assert!(!again.stdout.contains("hunter2") && !sandbox.project.join("ran").exists());
}
