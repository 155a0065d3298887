//! The real Claude Code as the window's model. Its own model is scripted.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::install_claude_code;
use crate::support::desktop::Desktop;
use crate::support::window::Window;
use crate::support::{Sandbox, assert_mentions, fixture, tool};

/// Puts it on the desktop's PATH, in a network of its own.
fn with_scripted_claude_code(sandbox: &Sandbox) {
    let edit = |content: &str| json!([{"kind": "edit", "target": "a.py", "content": content}]);
    let proposal = json!({
        "number": 1, "is_rule": true, "is_exact": true, "on": [], "programs": [], "paths": ["*.py"], "tools": [], "hosts": [],
        "effects": [], "branches": [], "adds": ["breakpoint("], "messages": [], "changes": [], "violates": "", "complies": "",
        "breaks": edit("breakpoint()"), "holds": edit("pass"),
    });
    sandbox.write("answers.json", json!([["tidy for the debugger", {"rules": [proposal]}]]).to_string());
    sandbox.write("script.json", "[]");
    sandbox.write("requests.jsonl", "");
    let (rig, claude) = (fixture("rig/with-model.sh"), tool("agents/node_modules/.bin/claude"));
    let line = format!("bash '{}' ~/script.json ~/requests.jsonl '{}'", rig.display(), claude.display());
    let program =
        sandbox.write("bin/claude", format!("#!/bin/sh\nFAKE_ANSWERS=$(cat ~/answers.json) exec {line} \"$@\"\n"));
    std::fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn it_proposes_rules_and_becomes_the_judge_only_when_asked() {
    let sandbox = Sandbox::new();
    install_claude_code(&sandbox);
    with_scripted_claude_code(&sandbox);
    sandbox.write(".claude/CLAUDE.md", "- Always keep code tidy for the debugger.\n- Never run `make clean`.\n");
    let requests = || sandbox.read("requests.jsonl").lines().count();
    let desktop = Desktop::start(&sandbox);
    let window = Window::open(&desktop);
    window.see(&["did not understand 1 sentence", "under your account"]);
    window.toggle("Never run make clean");
    window.inspect("own-agent-setup");
    assert_eq!(requests(), 0);
    window.click("Ask Claude Code");
    window.see(&["breakpoint(", "On trial", "0 rules will be active"]);
    window.click("Set up Handrail");
    window.click("Finish");
    window.go("Rules");
    window.see(&["Applies to edits that add breakpoint(", "On trial"]);
    let edit = json!({"kind": "edit", "path": "a.py", "content": "breakpoint()"});
    assert_eq!(sandbox.check(edit)["verdict"], "allow");

    window.click("Import");
    window.fill("Or paste a policy", "Always leave things tidy for the debugger.");
    window.click("Make a draft");
    window.see(&["A model judges each one."]);
    assert_eq!(requests(), 1);
    window.click("Back");
    window.choose("Sentences that Handrail does not understand", "Ask Claude Code to propose rules");
    window.inspect("own-agent-import");
    window.click("Make a draft");
    window.see(&["Applies to edits that add breakpoint("]);

    window.go("Settings");
    window.click("Choose a model…");
    window.see(&["counts against your plan"]);
    window.inspect("own-agent-judge");
    window.click("Use Claude Code");
    window.see(&["Judge: Claude Code", "goes to Claude Code, under your account"]);
    assert_mentions(&sandbox.read(".handrail/config.toml"), &["api = \"claude-code\""]);
    assert_eq!(requests(), 2);
}
