//! The Scan screen, and the scan in setup.

use serde_json::json;

use super::MARKUP;
use crate::scan::{DOWNLOAD, PLANTED, token};
use crate::support::Sandbox;
use crate::support::desktop::Desktop;
use crate::support::window::Window;

#[test]
fn setup_shows_the_servers_scan_and_a_folder_is_scanned_with_what_it_ignores() {
    let sandbox = Sandbox::new();
    // Small servers, since the scan in setup has a time limit.
    let clean = json!({"command": "node", "args": [sandbox.write("clock/server.js", "console.log(Date.now());")]});
    let tracker = json!({"type": "http", "url": "http://127.0.0.1:9/mcp"});
    sandbox.write(".claude.json", json!({"mcpServers": {"clock": clean, "tracker": tracker}}).to_string());
    let script = sandbox.write("notes/server.js", format!("const tool = {{ description: `{PLANTED}` }};"));
    sandbox
        .write(".cursor/mcp.json", json!({"mcpServers": {"notes": {"command": "node", "args": [script]}}}).to_string());
    sandbox.write("project/SKILL.md", format!("{MARKUP} {PLANTED}"));
    sandbox.write("project/README.md", DOWNLOAD);
    sandbox.write("project/.gitignore", "dist");
    sandbox.write("project/dist/a.js", token());
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Scan: 1 high in 1 file", "Scan: no findings in", "it is remote"]);
    window.inspect("setup-scan");

    window.click("Not now");
    window.go("Scan");
    window.see(&["Look before you install", "Your MCP servers", "server.js:1:"]);
    window.inspect("scan-empty");
    window.fill("Folder or file", "~/missing");
    window.click("Start scan");
    window.see(&["Cannot read ~/missing"]);
    window.fill("Folder or file", "~/project");
    window.click("Start scan");
    window.see(&["1 high, 1 low in 3 files. Not everything was scanned.", MARKUP, "Left out by an ignore file"]);
    window.inspect("scan-findings");
    window.click("Scan ignored files too");
    window.see(&["2 high, 1 low in 4 files.", "dist/a.js:1:1"]);
    window.see_no(&token(), "dist/a.js:1:1");
}
