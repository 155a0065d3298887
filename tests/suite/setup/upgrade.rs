//! Hook entries as version 0.2.0 wrote them.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

const CURSOR_HOOKS: &str = ".cursor/hooks.json";

#[test]
fn entries_of_an_earlier_version_say_so_and_init_updates_them() {
    let sandbox = Sandbox::new();
    let files = [CLAUDE_HOOKS, CURSOR_HOOKS].map(|file| sandbox.write(file, "{}"));
    succeed(&sandbox, &["init", "--yes"]);
    let current = [CLAUDE_HOOKS, CURSOR_HOOKS].map(|file| parsed(&sandbox, file));

    let command = |agent| format!("{}/.handrail/bin/handrail hook {agent}", sandbox.home.display());
    let entry = json!({"type": "command", "command": command("claude-code"), "timeout": 3600, "statusMessage": "Handrail is checking this"});
    let matcher = "^(mcp__.*|Bash|PowerShell|Monitor|WebFetch|WebSearch|Read|Grep|Write|Edit|NotebookEdit|apply_patch|view_image)$";
    let after = json!([{"matcher": matcher, "hooks": [entry]}]);
    let claude =
        json!({"hooks": {"PreToolUse": [{"hooks": [entry]}], "PostToolUse": after, "PostToolUseFailure": after}});
    let entry = json!([{"command": command("cursor"), "timeout": 3600}]);
    let mut cursor = json!({"version": 1, "hooks": {"beforeShellExecution": entry, "beforeMCPExecution": entry,
        "preToolUse": entry, "postToolUse": entry, "postToolUseFailure": entry}});
    cursor["hooks"]["preToolUse"][0]["matcher"] = "^(Read|Write|StrReplace|Edit|Delete|Grep|WebFetch)$".into();
    let former = [claude, cursor];
    files.iter().zip(&former).for_each(|(file, text)| drop(sandbox.write(file, text.to_string())));

    let said = exit_with(1, &sandbox, &["status"]);
    assert_eq!(said.matches("on, but its entries are out of date").count(), 2, "{said}");
    assert_mentions(&said, &["`handrail init` to repair"]);
    succeed(&sandbox, &["init", "--yes"]);
    succeed(&sandbox, &["status"]);
    assert_eq!([CLAUDE_HOOKS, CURSOR_HOOKS].map(|file| parsed(&sandbox, file)), current);
    assert_eq!(current[1]["hooks"]["preToolUse"][0]["failClosed"], true);

    // In a file that has changed since, undo puts the entries back one by one.
    files.iter().for_each(|file| drop(sandbox.write(file, sandbox.read(file) + "\n")));
    succeed(&sandbox, &["undo"]);
    assert_eq!([CLAUDE_HOOKS, CURSOR_HOOKS].map(|file| parsed(&sandbox, file)), former);
}

#[test]
fn a_hook_of_the_user_s_keeps_the_matcher_that_it_shared_with_ours() {
    let sandbox = with_claude_code();
    succeed(&sandbox, &["init", "--yes"]);
    let (mut settings, theirs) = (parsed(&sandbox, CLAUDE_HOOKS), json!({"type": "command", "command": "log"}));
    let ours = settings["hooks"]["PostToolUse"][0].clone();
    settings["hooks"]["PostToolUse"] = json!([{"matcher": "mcp__.*", "hooks": [ours["hooks"][0], theirs]}]);
    sandbox.write(CLAUDE_HOOKS, settings.to_string());
    succeed(&sandbox, &["init", "--yes"]);
    let after = &parsed(&sandbox, CLAUDE_HOOKS)["hooks"]["PostToolUse"];
    assert_eq!(*after, json!([{"matcher": "mcp__.*", "hooks": [theirs]}, ours]));
}
