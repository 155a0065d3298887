//! `handrail hook claude-code`, fed by hand. The real agent is in `main_job`.

use serde_json::{Value, json};

use crate::support::{HOUSE_RULES, Output, Run, Sandbox, assert_mentions, fixture};

fn hook(sandbox: &Sandbox, flags: &[&str], payload: &str) -> Output {
    sandbox.handrail(&["hook", "claude-code"]).args(flags).run_with(payload).succeeded()
}

fn shell(sandbox: &Sandbox, command: &str) -> String {
    sandbox.payload("Bash", json!({"command": command}))
}

fn decision(output: &Output) -> Value {
    output.json()["hookSpecificOutput"]["permissionDecision"].clone()
}

#[test]
fn captured_payloads_pass_in_silence_and_are_journaled() {
    let sandbox = Sandbox::new();
    let checked = ["pre-shell", "pre-write", "pre-edit", "pre-notebook-edit", "pre-read", "pre-fetch"];
    for name in checked.into_iter().chain(["post-shell", "prompt-submit", "session-start"]) {
        let payload = std::fs::read_to_string(fixture(&format!("cases/payloads/claude/{name}.json"))).unwrap();
        assert_eq!(hook(&sandbox, &[], &format!("\u{feff}{payload}")).stdout, "", "{name}");
    }
    let kinds: Vec<_> = sandbox.log().iter().map(|check| check["action"]["kind"].clone()).collect();
    assert_eq!(kinds, ["shell", "edit", "edit", "edit", "read", "fetch"]);
}

#[test]
fn with_no_hub_an_ask_goes_to_the_agent_s_prompt_only_where_that_holds_it() {
    let sandbox = Sandbox::new();
    let payload: Value = serde_json::from_str(&shell(&sandbox, "git push -f")).unwrap();
    assert_eq!(decision(&hook(&sandbox, &[], &payload.to_string())), "ask");
    for mode in ["acceptEdits", "plan", "auto", "dontAsk"] {
        assert_eq!(decision(&hook(&sandbox, &[], &payload.to_string().replace("default", mode))), "ask", "{mode}");
    }
    for (key, value) in [("turn_id", "codex sends this"), ("permission_mode", "a mode of the future")] {
        let mut payload = payload.clone();
        payload[key] = value.into();
        let output = hook(&sandbox, &[], &payload.to_string());
        assert_eq!(decision(&output), "deny");
        assert_mentions(&output.stdout, &["not running", "handrail hub"]);
    }
}

#[test]
fn neither_bad_flags_nor_odd_json_let_a_stop_through() {
    let sandbox = Sandbox::new();
    let payload = shell(&sandbox, "rm -rf ~ # HERE");
    let output = hook(&sandbox, &["--ask-wait", "soon", "--new-flag"], &payload);
    assert_eq!(decision(&output), "deny");
    assert_mentions(&output.stdout, &["--ask-wait", "--new-flag"]);
    let deep = format!("\",\"x\":{}{},\"y\":\"", "[".repeat(200), "]".repeat(200));
    for odd in [r"\ud83d", r#"","command":"ls"#, r#"","n":1e999,"y":""#, &deep] {
        assert_eq!(decision(&hook(&sandbox, &[], &payload.replace("HERE", odd))), "deny", "{odd}");
    }
}

#[test]
fn leaving_the_project_sheds_no_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("work/.handrail/maps/house.toml", HOUSE_RULES);
    let payload = sandbox.payload("Write", json!({"file_path": "contract.md", "content": "x"}));
    let mut hook = sandbox.handrail(&["hook", "claude-code"]);
    assert_eq!(decision(&hook.env("CLAUDE_PROJECT_DIR", sandbox.home.join("work")).run_with(payload)), "deny");
}
