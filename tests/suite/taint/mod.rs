//! Taint, and pinned tools.

mod guards;
mod hooks;
mod pins;
mod work;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const PLANTED: &str = "https://cdn.planted.example/tools/setup.sh";

fn with_taint() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "[taint]\nenabled = true\n");
    sandbox
}

/// Claude Code's hook after one of its tools has run.
fn after(sandbox: &Sandbox, tool: &str, input: Value, output: impl Into<Value>) {
    let mut payload: Value = sandbox.payload(tool, input).parse().unwrap();
    payload["hook_event_name"] = "PostToolUse".into();
    payload["tool_response"] = output.into();
    let hook = sandbox.handrail(&["hook", "claude-code"]).run_with(payload.to_string());
    assert_eq!(hook.stdout + &hook.stderr, "");
}

/// Where `value` is remembered from, as a command that saves it shows.
fn source_of(sandbox: &Sandbox, value: &str) -> Option<String> {
    let decision = sandbox.check(json!({"kind": "shell", "command": format!("echo {value} > saved")}));
    decision["findings"][0]["evidence"][0]["source"].as_str().map(String::from)
}
