//! From the first window to one's own instructions stopping a real agent, with no terminal, key or pointer.

use serde_json::json;

use super::install_claude_code;
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, fixture, tool};

const INSTRUCTIONS: &str = "# How I work\n\n- Use pnpm, not npm.\n- Never push to main.\n- Always write clear names.\n";

#[test]
fn one_button_makes_one_s_own_claude_md_stop_claude_code_s_npm_install() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    sandbox.write(".claude/CLAUDE.md", INSTRUCTIONS);
    // With no dependencies and no network, an install would only write a lock file.
    sandbox.write("project/package.json", "{}\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["~/.claude/CLAUDE.md", "Use pnpm, not npm.", "2 rules will be active"]);
    window.inspect("first-window");
    window.press("Set up Handrail");
    window.see(&["Handrail is set up", "Passed", "2 rules of yours are active"]);
    assert_eq!(window.text().matches("Start a new").count(), 1);
    window.inspect("first-done");
    window.press("Finish");

    let run = |command: &str| json!({"tool": "Bash", "input": {"command": command}});
    let script = sandbox.write("script.json", json!([run("npm install"), run("echo ran > ran.txt")]).to_string());
    let mut agent = sandbox.command(fixture("rig/run-agent.sh"));
    agent.env("AGENT_BIN_DIR", tool("agents/node_modules/.bin")).env("AGENT_TIMEOUT", "300");
    let results = agent.arg("claude").args([&sandbox.home, &sandbox.project, &script]).run().succeeded().json_lines();

    assert_eq!([&results[0]["is_error"], &results[1]["is_error"]], [true, false]);
    assert_mentions(results[0]["output"].as_str().unwrap(), &["Use pnpm, not npm.", "CLAUDE.md"]);
    assert!(!sandbox.project.join("package-lock.json").exists());
    assert_eq!(sandbox.read("project/ran.txt"), "ran\n");
    assert_eq!(sandbox.read(".claude/CLAUDE.md"), INSTRUCTIONS);
    window.see(&["Guarded", "npm install", "This was wrong"]);
    window.inspect("first-stop");
    window.go("Rules");
    window.see(&["Your instructions", "Active", "Inactive: needs a judge"]);
    window.inspect("first-rules");
}

#[test]
fn a_project_s_instructions_apply_only_there_and_nothing_is_written_into_it() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    let projects = json!({"projects": {sandbox.project.to_str().unwrap(): {}}});
    sandbox.write(".claude.json", projects.to_string());
    sandbox.write("project/CLAUDE.md", "\u{feff}Use pnpm, not npm.\r\n\r\nNever run `make clean`.\r\n");
    sandbox.write("other/AGENTS.md", "Never run `git stash`.\n");
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["Only in ~/project"]);
    window.toggle("Never run make clean");
    window.fill("Project folder", "~/other");
    window.click("Look there");
    window.see(&["Only in ~/other"]);
    window.inspect("first-projects");
    window.click("Set up Handrail");
    window.see(&["Handrail is set up", "2 rules of yours are active"]);

    let verdicts = |folder: &str| {
        let check = |command| json!({"kind": "shell", "command": command, "cwd": sandbox.home.join(folder)});
        ["npm install", "make clean", "git stash"].map(|command| sandbox.check(check(command))["verdict"].clone())
    };
    assert_eq!(verdicts("project"), ["stop", "allow", "allow"]);
    assert_eq!(verdicts("other"), ["allow", "allow", "stop"]);
    assert!(!sandbox.project.join(".handrail").exists());
}
