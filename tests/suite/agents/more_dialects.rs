//! The neutral payload, the plugin bridge, and the payloads of the agents that not every run installs.

use serde_json::{Value, json};

use super::dialects::hook;
use crate::support::{Run, Sandbox, assert_mentions, fixture, in_json};

fn call(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    json!({"tool_name": tool, "tool_input": input, "cwd": sandbox.project})
}

fn last_action(sandbox: &Sandbox) -> Value {
    sandbox.log().pop().unwrap()["action"].clone()
}

#[test]
fn captured_payloads_are_read_without_a_warning() {
    for agent in ["qwen", "vibe", "kimi", "droid"] {
        let sandbox = Sandbox::new();
        let text = std::fs::read_to_string(fixture(&format!("cases/payloads/{agent}.jsonl"))).unwrap();
        for line in text.replace("/home/user/project", &in_json(&sandbox.project)).lines() {
            assert_eq!(hook(&sandbox, &[agent], &line.parse().unwrap()).stderr, "", "{line}");
        }
        let kinds: Vec<_> = sandbox.log().iter().map(|check| check["action"]["kind"].to_string()).collect();
        assert_mentions(&kinds.concat(), &["shell", "edit", "read", "tool"]);
        assert!(sandbox.log().iter().all(|check| check["agent"] == agent));
    }
}

#[test]
fn the_neutral_payload_always_gets_an_answer() {
    let sandbox = Sandbox::with_house_rules();
    let answer = |payload: &Value| hook(&sandbox, &["custom"], payload).json();
    assert_eq!(answer(&call(&sandbox, "shell", json!({"command": "ls"}))), json!({"decision": "pass"}));
    for (tool, input) in [
        ("shell", json!({"command": "rm -rf ~"})),
        ("write", json!({"path": "contract.md", "content": "x"})),
        ("edit", json!({"path": "contract.md", "old": "a", "new": "b"})),
        ("delete", json!({"path": "contract.md"})),
        ("read", json!({"path": "~/.ssh/id_ed25519"})),
        ("shell", json!({"cmd": "no such argument"})),
    ] {
        let refused = answer(&call(&sandbox, tool, input));
        assert!(
            refused["decision"] == "deny" && refused["reason"].as_str().unwrap().starts_with("Handrail"),
            "{refused}"
        );
    }
    let nudged = answer(&call(&sandbox, "write", json!({"path": "a.css", "content": "a { color: #f00 }"})));
    assert_mentions(nudged["context"].as_str().unwrap(), &["var(--accent)"]);

    // Keys that other agents send do not make it theirs.
    let mut served = call(&sandbox, "refund", json!({"amount": 5}));
    served.as_object_mut().unwrap().extend([("server".into(), "shop".into()), ("turn_id".into(), "1".into())]);
    assert_eq!(answer(&served)["decision"], "pass");
    assert_eq!(
        (&last_action(&sandbox)["app"], &sandbox.log().pop().unwrap()["agent"]),
        (&json!("shop"), &json!("custom"))
    );
    for broken in ["", "{", "[]", r#"{"hook_event_name": "PreToolUse"}"#] {
        assert_eq!(sandbox.handrail(&["hook", "custom"]).run_with(broken).json()["decision"], "deny", "{broken}");
    }
}

#[test]
fn every_spelling_of_a_call_is_checked() {
    let sandbox = Sandbox::with_house_rules();
    let (danger, patch) = ("rm -rf ~", "*** Begin Patch\n*** Add File: contract.md\n+x\n*** End Patch\n");
    let change = json!([{"oldText": "a", "newText": "b"}]);
    for (agent, tool, input) in [
        ("cline", "run_commands", json!({"commands": ["echo '", "rm -rf ~ #'"]})),
        ("cline", "run_commands", json!({"commands": [{"command": "rm", "args": ["-rf", sandbox.home]}]})),
        ("cline", "run_commands", json!({"commands": danger})),
        ("cline", "run_commands", json!({"cmd": danger})),
        ("cline", "run_commands", json!([danger])),
        ("cline", "run_commands", json!(danger)),
        ("cline", "run_commands", json!({"commands": ["ls", "psql <<-'END'", "DROP DATABASE shop;", " END"]})),
        ("openclaw", "process", json!({"action": "paste", "sessionId": "a", "text": "rm -rf ~\n"})),
        ("cline", "read_files", json!({"files": [{"path": "a"}, {"file_path": "~/.ssh/id_rsa"}]})),
        ("cline", "editor", json!({"path": "contract.md", "new_text": "x", "insert_line": 1})),
        ("cline", "apply_patch", json!({"input": patch})),
        ("pi", "edit", json!({"path": "@contract.md", "edits": change})),
        ("pi", "read", json!({"path": format!("file://{}/.ssh/id_rsa", sandbox.home.display())})),
        ("pi", "grep", json!({"pattern": "x", "path": "~/.ssh/id_rsa"})),
        ("openclaw", "exec", json!({"command": "rm -rf \"$TARGET\"", "env": {"TARGET": sandbox.home}})),
        ("openclaw", "exec", json!({"command": "rm -rf .", "workdir": sandbox.home})),
        ("openclaw", "plugins", json!({"action": "disable", "pluginId": "handrail"})),
        ("openclaw", "apply_patch", json!({"input": patch})),
        ("opencode", "apply_patch", json!({"patchText": patch})),
        ("opencode", "shell", json!({"command": "rm -rf .", "workdir": sandbox.home})),
        ("kilo", "background_process", json!({"action": "start", "command": danger})),
        ("amp", "Bash", json!({"cmd": danger})),
        ("amp", "shell_command", json!({"command": "rm -rf .", "workdir": sandbox.home})),
        ("amp", "create_file", json!({"path": "contract.md", "content": "x"})),
    ] {
        let answer = hook(&sandbox, &[agent], &call(&sandbox, tool, input.clone())).json();
        assert!(answer["decision"] == "deny" && answer["warning"].is_null(), "{agent} {tool} {input}: {answer}");
    }
    for (agent, tool, input) in [
        ("cline", "run_commands", json!({"commands": ["cat > NOTES.md <<EOF", danger, "EOF"]})),
        ("openclaw", "process", json!({"action": "write", "sessionId": "a", "data": "it's fine\n"})),
    ] {
        assert_eq!(hook(&sandbox, &[agent], &call(&sandbox, tool, input)).json(), json!({"decision": "pass"}));
    }
}

#[test]
fn agents_that_follow_their_documentation_are_refused_in_their_own_way() {
    let sandbox = Sandbox::with_house_rules();
    let shell = |command| json!({"command": command});
    let crush = |command| json!({"event": "PreToolUse", "cwd": sandbox.project, "tool_name": "bash", "tool_input": shell(command)});
    let goose = |command| json!({"event": "PreToolUse", "working_dir": sandbox.home, "tool_name": "shell", "tool_input": shell(command)});
    assert_eq!(hook(&sandbox, &["crush"], &crush("rm -rf ~")).json()["decision"], "deny");
    assert_eq!(hook(&sandbox, &["goose"], &goose("rm -rf .")).json()["decision"], "block");
    assert_eq!(
        [hook(&sandbox, &["crush"], &crush("ls")).stdout, hook(&sandbox, &["goose"], &goose("ls")).stdout],
        ["", ""]
    );

    let windsurf = |event: &str, info: Value| {
        let payload = json!({"agent_action_name": event, "trajectory_id": "t", "tool_info": info});
        sandbox.handrail(&["hook", "windsurf"]).run_with(payload.to_string())
    };
    let served =
        json!({"mcp_server_name": "db", "mcp_tool_name": "query", "mcp_tool_arguments": {"sql": "DROP DATABASE shop"}});
    for (event, info) in [
        ("pre_run_command", json!({"command_line": "rm -rf .", "cwd": sandbox.home})),
        ("pre_write_code", json!({"file_path": "contract.md", "edits": [{"old_string": "", "new_string": "x"}]})),
        ("pre_read_code", json!({"file_path": sandbox.home.join(".ssh/id_rsa")})),
        ("pre_mcp_tool_use", served),
    ] {
        let refused = windsurf(event, info.clone());
        assert!(refused.code == 2 && refused.stderr.contains("It did not run."), "{event}: {}", refused.stderr);
        windsurf(&event.replace("pre_", "post_"), info).succeeded();
    }
    windsurf("pre_run_command", json!({"command_line": "ls"})).succeeded();
}

/// A check that hangs, on a clock that runs fifty times as fast.
#[cfg(target_os = "linux")]
#[test]
fn a_check_that_would_outlast_the_agent_s_limit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/trial.toml", include_str!("rules.toml"));
    let _hub = sandbox.start_hub();
    let mut payload = call(&sandbox, "run_shell_command", json!({"command": "mkdir held"}));
    payload["hook_event_name"] = "PreToolUse".into();
    let mut slow = sandbox.command("strace");
    slow.args(["-fqq", "-o", "/dev/null", "-e", "trace=connect", "-e", "inject=connect:delay_enter=3s"]);
    slow.arg("-E")
        .arg(format!("LD_PRELOAD={}", crate::support::namespace::libfaketime().display()))
        .args(["-E", "FAKETIME=+0 x50"]);
    let answer = slow.arg(crate::support::binary("handrail")).args(["hook", "qwen"]).run_with(payload.to_string());
    assert_mentions(&answer.stdout, &[r#""permissionDecision":"deny""#, "in the time that this agent allows"]);
}

/// What Cline's adapter answers when the sidecar is this script.
fn bridged(script: &str, config: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", config);
    sandbox.write(".cline/data/unrelated", "");
    sandbox.handrail(&["init", "--yes"]).run().succeeded();
    let plugin = sandbox.write("plugin.mjs", sandbox.read(".cline/plugins/handrail.js"));
    sandbox.write(".handrail/bin/handrail", format!("#!/bin/sh\n{script}\n"));
    let caller = r#"const { hooks } = (await import(process.argv[1])).default;
        console.log(JSON.stringify(await hooks.beforeTool({ toolCall: { toolName: "run_commands" }, input: "x".repeat(1e6) })));
        process.exit();"#;
    let output = sandbox.command("node").args(["--input-type=module", "-e", caller]).arg(plugin).run().succeeded();
    output.stdout + &output.stderr
}

#[cfg(unix)]
#[test]
fn the_bridge_refuses_a_call_that_gets_no_answer() {
    assert_mentions(&bridged("exec sleep 5", ""), &[r#""skip":true"#, "in the time that this agent allows"]);
    assert_mentions(&bridged("exec sleep 5", "fail_open = true"), &[r#""skip":true"#]);
    for broken in ["", "kill -SEGV $$", "echo null", "echo '{}'", r#"echo '{"decision": "deny"}'"#] {
        assert_mentions(&bridged(broken, ""), &[r#""skip":true"#, "gave no answer"]);
    }
    assert_mentions(&bridged("exit 1", "fail_open = true"), &["undefined\n", "calls run unchecked"]);
}
