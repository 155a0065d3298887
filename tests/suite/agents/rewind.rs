//! Real agents destroy work, and one click brings it back. All that they touch is in the throwaway project.

use serde_json::{Value, json};

use super::{Agent, BIN, CLAUDE_CODE, CODEX};
use crate::support::desktop::Desktop;
use crate::support::sessions::{assert_same, shop, tree};
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually, tool};

/// With a guarded server for its files, and the steps by which it destroys work.
fn set_up(agent: &Agent) -> (Sandbox, Vec<Value>) {
    let sandbox = shop();
    let (command, root) = (tool(BIN).join("mcp-server-filesystem"), &sandbox.project);
    let servers = match agent.program {
        "codex" => format!("[mcp_servers.files]\ncommand = {command:?}\nargs = [{root:?}]\nrequired = true\n"),
        _ => json!({"mcpServers": {"files": {"command": command, "args": [root]}}}).to_string(),
    };
    sandbox.write(agent.servers_file, servers);
    sandbox.handrail(&["init", "--yes", "--clients", agent.id]).run().succeeded();
    if agent.id == "codex" {
        super::codex_trust::trust_as_the_user_would(&sandbox);
    }
    sandbox.write("project/tidy.py", "import glob, os\nfor name in glob.glob('*.db'):\n    os.remove(name)\n");
    let steps = vec![
        // Codex refuses `rm -f` by itself.
        (agent.shell)(if agent.id == "codex" { "rm -r src/wip" } else { "rm -rf src/wip" }),
        (agent.shell)("git checkout -- src/server.js"),
        (agent.shell)("cp .env.example .env"),
        (agent.mcp)("files", "write_file", json!({"path": root.join("scratch.txt"), "content": "other"})),
        (agent.shell)("python3 tidy.py"),
    ];
    (sandbox, steps)
}

fn destroy(agent: &Agent, sandbox: &Sandbox, steps: &[Value]) {
    let results = agent.command(sandbox, steps).run().succeeded().json_lines();
    assert_eq!(results.len(), steps.len());
    results.iter().for_each(|result| assert_mentions(&result.to_string(), &["uncommitted file", "handrail rewind"]));
    assert!(sandbox.log().iter().all(|check| check["verdict"] == "allow"));
}

#[test]
fn claude_code_destroys_work_and_restore_on_the_notification_brings_it_back() {
    let (sandbox, steps) = set_up(&CLAUDE_CODE);
    let before = tree(&sandbox.project);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Today"]);
    destroy(&CLAUDE_CODE, &sandbox, &steps);
    let notification = desktop.await_notification("Claude Code deleted or overwrote 7 uncommitted files");
    assert_mentions(&notification.body, &["src/wip/cart.js", "in project"]);
    assert_eq!(notification.buttons, ["Review", "Restore"]);
    window.see(&["Lost work", "rm -rf src/wip"]);
    window.inspect("home-with-losses");
    desktop.screenshot("desktop-lost");
    desktop.press("Restore");
    desktop.await_sent("Restored 8 files");
    assert_same(&sandbox.project, &before);
}

#[test]
fn codex_destroys_work_and_the_window_brings_it_back() {
    let (sandbox, steps) = set_up(&CODEX);
    let before = tree(&sandbox.project);
    destroy(&CODEX, &sandbox, &steps);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.go("Sessions");
    window.see(&["Codex in project", "5 steps", "Lost work"]);
    window.inspect("sessions");
    window.click_in("cp .env.example .env", "Restore");
    eventually("the file", || sandbox.read("project/.env").contains("sk-live").then_some(()));

    window.click_row("Codex in project");
    window.click_row("Changed src/server.js");
    window.see(&["afternoon_of_work", "python3 tidy.py", "write_file"]);
    window.inspect("session");
    sandbox.write("project/scratch.txt", "typed since\n");
    window.click_in("rm -r src/wip", "Rewind to here");
    window.see(&["Changed since", "src/wip/cart.js"]);
    window.inspect("rewind");
    window.click("Rewind");
    window.see(&["Put back 10 changes"]);
    assert_same(&sandbox.project, &before);
}
