//! The tray app, in a throwaway desktop.

mod activity;
mod agents;
mod corrections;
mod desktops;
mod documents;
mod drawn;
mod editor;
mod evidence;
mod first_run;
mod gnome;
mod home;
mod inbox;
mod judged;
mod keyboard;
mod main_job;
mod notifications;
mod own_agent;
mod plan;
mod policies;
mod remote;
mod review;
mod rules;
mod scan;
mod services;
mod sessions;
mod settings;
mod spend;
mod tray;

use serde_json::{Value, json};

pub use crate::support::sessions::{assert_passed, refusal};
use crate::support::{Run, Running, Sandbox, eventually, tool};

/// Markup that would show, hide or run something if it were ever taken for markup.
const MARKUP: &str = "<img src=x onerror=document.title=1><b>bold</b>";

/// Claude Code as it is after a first run, with the filesystem server as `files`.
pub fn install_claude_code(sandbox: &Sandbox) {
    let files = json!({"command": tool("agents/node_modules/.bin/mcp-server-filesystem"), "args": [sandbox.project]});
    let tracker = json!({"type": "http", "url": "http://127.0.0.1:9/mcp"});
    let config = json!({"hasCompletedOnboarding": true, "mcpServers": {"files": files}, "projects": {"/elsewhere": {"mcpServers": {"tracker": tracker}}}});
    sandbox.write(".claude.json", format!("{config:#}\n"));
    sandbox.write(".claude/settings.json", "{\n  \"env\": { \"EDITOR\": \"vi\" }\n}\n");
}

fn hook(sandbox: &Sandbox, tool: &str, input: Value) -> Running {
    sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload(tool, input))
}

/// The hook's view of a shell command. Nothing is run.
fn shell(sandbox: &Sandbox, command: &str) -> Running {
    hook(sandbox, "Bash", json!({"command": command}))
}

#[track_caller]
fn await_open_asks(sandbox: &Sandbox, count: usize) {
    eventually(&format!("{count} open asks"), || (sandbox.open_asks().len() == count).then_some(()));
}
