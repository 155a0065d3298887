//! With no wait, Claude Code's own prompt takes the ask of a guarded MCP call.

use serde_json::{Value, json};

use super::CLAUDE_CODE;
use crate::support::mcp::{Guard, call};
use crate::support::{HOUSE_RULES, Run, Sandbox, assert_mentions, fixture};

const NO_WAIT: &str = "[agents.claude-code]\nask_wait = 0";

#[test]
fn the_real_agent_runs_the_call_only_if_its_prompt_is_accepted() {
    let sandbox = CLAUDE_CODE.set_up();
    sandbox.write(".handrail/config.toml", NO_WAIT);
    let made = sandbox.project.join("made");
    let script = [(CLAUDE_CODE.mcp)("my-files", "create_directory", json!({"path": made}))];
    // Headless, a prompt is refused.
    assert_mentions(&CLAUDE_CODE.command(&sandbox, &script).run().succeeded().stdout, &["Handrail asks"]);
    assert!(!made.exists());

    let person = json!({"command": "python3", "args": [fixture("suite/agents/says-yes.py")]});
    let servers = json!({"mcpServers": {"person": person}}).to_string();
    let flags = ["--permission-prompt-tool", "mcp__person__answer", "--mcp-config", &servers];
    let read = CLAUDE_CODE.command(&sandbox, &script).args(flags).run().succeeded().stdout;
    assert!(made.exists(), "{read}");
    let outcomes: Vec<_> = sandbox.log().iter().map(|check| check["outcomes"][0]["outcome"].clone()).collect();
    assert_eq!(outcomes, ["handed_to_agent", "handed_to_agent", "retry"]);
}

#[test]
fn the_guard_forwards_only_the_call_that_the_prompt_showed_and_only_once() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".handrail/config.toml", NO_WAIT);
    let mut guard = Guard::start(&sandbox, &["--agent", "claude-code"], &["cat"]);
    let mut is_forwarded = |id: &str, page: u8| {
        let mut request = call(1, "publish", json!({"page": page}));
        request["params"]["_meta"] = json!({"claudecode/toolUseId": id});
        guard.client.send(request.clone());
        guard.client.receive() == request
    };
    let prompts = |tool: &str, mode: &str| {
        let mut payload: Value = sandbox.payload(&format!("mcp__demo__{tool}"), json!({"page": 1})).parse().unwrap();
        (payload["tool_use_id"], payload["permission_mode"]) = ("a".into(), mode.into());
        sandbox.handrail(&["hook", "claude-code"]).run_with(payload.to_string()).stdout.contains("\"ask\"")
    };
    assert!(!is_forwarded("a", 1));
    assert!(!prompts("add_row", "default") && !prompts("wipe_all", "default"));
    assert_eq!(sandbox.log().len(), 1, "what needs no answer is the guard's alone");

    assert!(prompts("publish", "default"));
    assert_eq!(
        [("b", 1), ("a", 2), ("a", 1), ("a", 1)].map(|(id, n)| is_forwarded(id, n)),
        [false, false, true, false]
    );

    assert!(prompts("publish", "default") && !prompts("publish", "bypassPermissions"));
    assert!(!is_forwarded("a", 1), "a declined prompt is of no use to a later call");

    assert!(prompts("publish", "default"));
    sandbox.write(".handrail/maps/more.toml", HOUSE_RULES.replace("\"house\"", "\"more\""));
    assert!(!is_forwarded("a", 1), "the prompt did not name the new rule");

    sandbox.write(".handrail/config.toml", "");
    assert!(!prompts("publish", "default"));
}
