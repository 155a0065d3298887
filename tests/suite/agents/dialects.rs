//! Each agent's payloads, fed to the hook by hand. Cursor's and VS Code's are written from their documentation.

use serde_json::{Value, json};

use crate::support::mcp::Guard;
use crate::support::{Output, Run, Sandbox, assert_mentions, binary, fixture, in_json};

pub fn hook(sandbox: &Sandbox, arguments: &[&str], payload: &Value) -> Output {
    sandbox.handrail(&["hook"]).args(arguments).run_with(format!("\u{feff}{payload}")).succeeded()
}

pub fn captured(sandbox: &Sandbox, name: &str) -> Value {
    let text = std::fs::read_to_string(fixture(&format!("cases/payloads/{name}.json"))).unwrap();
    text.replace("/home/user/project", &in_json(&sandbox.project)).parse().unwrap()
}

pub fn cursor(sandbox: &Sandbox, event: &str, mut fields: Value) -> Value {
    let common = json!({"hook_event_name": event, "cursor_version": "3", "conversation_id": "c", "workspace_roots": [sandbox.project]});
    fields.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    fields
}

pub fn vscode(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    json!({"hook_event_name": "PreToolUse", "timestamp": "t", "tool_use_id": "1", "cwd": sandbox.project, "tool_name": tool, "tool_input": input})
}

/// The entry's agent, the caller, and its payload for a shell command.
pub fn shell_payloads(sandbox: &Sandbox, command: &str) -> [(&'static str, &'static str, Value); 6] {
    let with_command = |name: &str| {
        let text = captured(sandbox, &format!("{name}/pre-shell")).to_string();
        text.replace("echo hello", command).parse().unwrap()
    };
    [
        ("codex", "codex", with_command("codex")),
        ("gemini", "gemini", with_command("gemini")),
        ("copilot", "copilot", with_command("copilot")),
        ("copilot", "copilot", with_command("copilot-pascal")),
        ("copilot", "vscode", vscode(sandbox, "run_in_terminal", json!({"command": command}))),
        ("cursor", "cursor", cursor(sandbox, "beforeShellExecution", json!({"command": command, "cwd": ""}))),
    ]
}

/// The guard of `demo`, in front of a server that echoes what it is sent.
pub fn running_guard(sandbox: &Sandbox, agent: &str) -> Guard {
    let mut guard = Guard::start(sandbox, &["--agent", agent], &["cat"]);
    guard.client.send(json!({"jsonrpc": "2.0", "method": "ping"}));
    guard.client.receive();
    guard
}

/// The answer, with each text of Handrail's as `…`.
fn shape(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, shape(value))).collect(),
        Value::String(text) if text.starts_with("Handrail") => "…".into(),
        other => other,
    }
}

#[test]
fn every_captured_call_becomes_the_same_action_in_every_dialect() {
    for (folder, agent) in [
        ("claude", "claude-code"),
        ("codex", "codex"),
        ("gemini", "gemini"),
        ("copilot", "copilot"),
        ("copilot-pascal", "copilot"),
    ] {
        let sandbox = Sandbox::new();
        let mut expected = Vec::new();
        for entry in fixture(&format!("cases/payloads/{folder}")).read_dir().unwrap() {
            let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
            if !name.starts_with("mcp-") {
                let output = hook(&sandbox, &[agent], &captured(&sandbox, &format!("{folder}/{name}")));
                assert_eq!((output.stdout + &output.stderr).as_str(), "", "{folder}/{name}");
                expected.extend(name.strip_prefix("pre-").map(String::from));
            }
        }
        let log = sandbox.log();
        assert_eq!(log.len(), expected.len(), "{folder}");
        for (check, name) in log.iter().zip(expected) {
            let action = &check["action"];
            let edit = action.pointer("/files/0").unwrap_or(action);
            let is_right = match name.as_str() {
                "shell" => action["command"] == "echo hello",
                "shell-workdir" => std::path::Path::new(action["cwd"].as_str().unwrap()) == sandbox.project.join("sub"),
                "write" => edit["content"] == "one\ntwo\n" && edit["path"].as_str().unwrap().ends_with("notes.txt"),
                "edit" => {
                    edit["replace"] == json!([{"old": "two", "new": "three"}])
                        || edit["diff"] == "@@\n one\n-two\n+three\n"
                }
                "read" => action.to_string().contains("notes.txt") && action["kind"] != "edit",
                "fetch" => action["url"] == "http://127.0.0.1:8000/page",
                "mcp" => {
                    json!([action["app"], action["tool"], action["arguments"]])
                        == json!(["demo", "create_note", {"text": "hi"}])
                }
                "move-delete" => {
                    action["files"]
                        == json!([{"path": "old.txt", "delete": true}, {"path": "sub/new.txt", "diff": "@@\n-old\n+new\n"}, {"path": "gone.txt", "delete": true}])
                }
                "patch" | "shell-patch-nested" => action["kind"] == "patch" && edit["content"].is_string(),
                "shell-patch" => action["kind"] == "shell",
                "notebook-edit" => edit["replace"][0]["new"] == "2",
                other => panic!("say what {other} should become"),
            };
            assert!(is_right && check["agent"] == agent, "{folder}/{name}: {check}");
        }
    }
}

#[test]
fn a_stop_and_a_prompt_have_exactly_each_caller_s_fields_whichever_entry_it_launched() {
    let sandbox = Sandbox::new();
    let nested = |word| json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": word, "permissionDecisionReason": "…"}});
    for (command, word) in [("rm -rf ~", "deny"), ("git push -f", "ask")] {
        for (agent, caller, payload) in shell_payloads(&sandbox, command) {
            let expected = match (caller, word) {
                ("codex", _) => nested("deny"),
                ("gemini", "deny") => json!({"decision": "deny", "reason": "…"}),
                ("gemini", _) => json!({"decision": "ask", "systemMessage": "…"}),
                ("cursor", _) => json!({"permission": word, "user_message": "…", "agent_message": "…"}),
                ("vscode", _) => nested(word),
                _ => {
                    json!({"hookSpecificOutput": nested(word)["hookSpecificOutput"], "permissionDecision": word, "permissionDecisionReason": "…"})
                }
            };
            for entry in [agent, "claude-code"] {
                assert_eq!(shape(hook(&sandbox, &[entry], &payload).json()), expected, "{caller} through {entry}");
                assert_eq!(sandbox.log().last().unwrap()["agent"], caller);
            }
        }
    }
}

#[test]
fn with_no_wait_an_agent_without_a_prompt_is_told_the_owner_and_the_check() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".handrail/config.toml", "[agents.codex]\nask_wait = 0\n[agents.cursor]\nask_wait = 0");
    let _hub = sandbox.start_hub();
    let codex = captured(&sandbox, "codex/pre-write").to_string().replace("notes.txt", "release.md").parse().unwrap();
    let delete =
        cursor(&sandbox, "preToolUse", json!({"tool_name": "Delete", "tool_input": {"file_path": "release.md"}}));
    for (agent, payload) in [("codex", codex), ("cursor", delete)] {
        let answer = hook(&sandbox, &[agent], &payload).stdout;
        assert_mentions(
            &answer,
            &["\"deny\"", "Release manager", sandbox.log().last().unwrap()["id"].as_str().unwrap()],
        );
    }
}

#[test]
fn bad_input_gets_an_answer_that_the_agent_takes_and_a_warning() {
    let sandbox = Sandbox::new();
    for agent in ["claude-code", "codex", "gemini", "copilot", "cursor"] {
        assert_mentions(&hook(&sandbox, &[agent], &json!({})).stdout, &["\"deny\"", "fail_open = true"]);
    }
    sandbox.write(".handrail/config.toml", "fail_open = true");
    for (agent, expected) in [
        ("claude-code", json!({"systemMessage": "…"})),
        ("codex", json!({"systemMessage": "…"})),
        ("gemini", json!({"systemMessage": "…"})),
        ("copilot", json!({"systemMessage": "…"})),
        ("cursor", json!({"permission": "allow", "user_message": "…"})),
    ] {
        for payload in [json!({"hook_event_name": "Tomorrow"}), json!([]), json!({})] {
            assert_eq!(shape(hook(&sandbox, &[agent], &payload).json()), expected, "{agent}: {payload}");
        }
    }
    sandbox.write(".handrail/config.toml", "fail_closed = true");
    assert_eq!(hook(&sandbox, &["gemini"], &json!({})).json()["decision"], "deny");
}

#[test]
fn cursor_passes_with_its_documented_word_and_reads_a_nudge_afterwards_once() {
    let sandbox = Sandbox::with_house_rules();
    let call = json!({"tool_name": "create_note", "tool_input": "{\"text\":\"hi\"}", "mcp_server_name": "demo"});
    let answer = |event, fields| hook(&sandbox, &["cursor"], &cursor(&sandbox, event, fields)).json();
    assert_eq!(answer("beforeMCPExecution", call), json!({"permission": "allow"}));
    assert_eq!(sandbox.log()[0]["action"]["arguments"], json!({"text": "hi"}));
    assert_eq!(shape(answer("postToolUse", json!({}))), json!({"additional_context": "…"}));
    assert_eq!(answer("postToolUse", json!({})), json!({}));
}

#[test]
fn each_thing_that_one_call_touches_is_checked() {
    let sandbox = Sandbox::with_house_rules();
    let rule = "id = 'w'\nname = 'W'\n[[rule]]\nid = 'r'\ntext = 'No.'\nresponse = 'stop'\non = ['fetch']\nhosts = ['b.example']";
    sandbox.write(".handrail/maps/web.toml", rule);
    let mut fetch = captured(&sandbox, "gemini/pre-fetch");
    fetch["tool_input"]["prompt"] = "Compare https://a.example/x and (https://b.example).".into();
    let edits = ["a.md", "contract.md"].map(|path| json!({"filePath": path, "oldString": "a", "newString": "b"}));
    let edit = vscode(&sandbox, "multi_replace_string_in_file", json!({"replacements": edits}));
    for (agent, payload) in [("gemini", fetch), ("copilot", edit)] {
        assert_mentions(&hook(&sandbox, &[agent], &payload).stdout, &["\"deny\""]);
    }
}

#[test]
fn claude_code_s_entry_steps_back_only_for_a_hook_that_works() {
    let sandbox = Sandbox::new();
    sandbox.write(".cursor/mcp.json", "{}");
    sandbox.handrail(&["init", "--yes", "--project-hooks"]).run().succeeded();
    let payload = cursor(&sandbox, "preToolUse", json!({"tool_name": "Shell", "tool_input": {"command": "rm -rf ~"}}));
    let permission = || hook(&sandbox, &["claude-code"], &payload).json()["permission"].clone();
    assert_eq!((permission(), sandbox.log().len()), (json!("allow"), 0));
    // The project's entry is still there, and a project cannot switch the user's hook off.
    sandbox.write(".cursor/hooks.json", "{}");
    assert_eq!(permission(), "deny");
}

#[test]
fn an_mcp_call_is_left_to_its_guard_only_while_that_runs() {
    let sandbox = Sandbox::with_house_rules();
    let config = "[mcp_servers.demo]\ncommand = 'cat'\n";
    sandbox.write(".codex/config.toml", config);
    sandbox.handrail(&["init", "--yes", "--servers", "demo"]).run().succeeded();
    let is_checked = |folder: &str, agent| {
        let payload = captured(&sandbox, &format!("{folder}/pre-mcp"));
        hook(&sandbox, &[agent], &payload).stdout.contains("starts with its date")
    };
    let both = || [is_checked("claude", "claude-code"), is_checked("codex", "codex")];
    assert_eq!(both(), [true, true]);
    let guards = ["claude-code", "codex"].map(|agent| running_guard(&sandbox, agent));
    assert_eq!(both(), [false, false]);
    // A project's own server of that name takes the guarded one's place.
    sandbox.write("project/.codex/config.toml", config);
    assert_eq!(both(), [false, true]);
    drop(guards);
    assert_eq!(both(), [true, true]);
}

#[test]
fn a_guard_s_nudge_goes_by_the_hook_only_where_its_text_would_be_dropped() {
    let sandbox = Sandbox::with_house_rules();
    let (mut guard, mut server) = Guard::with_both_ends(&sandbox, &[]);
    for (folder, agent) in [("claude", "claude-code"), ("codex", "codex")] {
        for (result, by_hook) in [
            (json!({"content": [], "structuredContent": {}}), true),
            (json!({"content": [], "structuredContent": {}, "isError": true}), false),
            (json!({"content": []}), false),
        ] {
            guard.client.send(captured(&sandbox, &format!("{folder}/mcp-call")));
            let id = server.receive()["id"].clone();
            server.send(json!({"jsonrpc": "2.0", "id": id, "result": result}));
            let after = || hook(&sandbox, &[agent], &captured(&sandbox, &format!("{folder}/post-mcp"))).stdout;
            let told = [guard.client.receive_raw(), after(), after()].map(|text| text.contains("starts with its date"));
            assert_eq!(told, [!by_hook, by_hook, false], "{agent}: {result}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_agent_inside_another_does_not_take_the_outer_one_s_guard_for_its_own() {
    let sandbox = Sandbox::with_house_rules();
    let _guard = running_guard(&sandbox, "claude-code");
    let is_checked_under = |program: &str, words: [&str; 2]| {
        let mut command = sandbox.command(program);
        command.args(words).arg(binary("handrail")).args(["hook", "claude-code"]);
        command.run_with(captured(&sandbox, "claude/pre-mcp").to_string()).stdout.contains("starts with its date")
    };
    assert!(!is_checked_under("sh", ["-c", r#""$0" "$@"; true"#]));
    assert!(is_checked_under("python3", ["-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]));
}

#[test]
fn another_agent_s_guard_does_not_stand_in_for_cursor_s() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".cursor/mcp.json", r#"{"mcpServers": {"demo": {"command": "cat"}}}"#);
    sandbox.handrail(&["init", "--yes", "--servers", "demo"]).run().succeeded();
    let call = json!({"tool_name": "wipe_all", "tool_input": "{}", "mcp_server_name": "demo"});
    for (agent, permission) in [("codex", "deny"), ("cursor", "allow")] {
        let _guard = running_guard(&sandbox, agent);
        let answer = hook(&sandbox, &["cursor"], &cursor(&sandbox, "beforeMCPExecution", call.clone()));
        assert_eq!(answer.json()["permission"], permission, "with the guard of {agent}");
    }
}

#[test]
fn arguments_that_come_as_text_meet_the_same_limits() {
    let sandbox = Sandbox::new();
    let twice = r#"{"command": "ls", "command": "git push -f"}"#;
    let copilot = json!({"sessionId": "s", "toolName": "bash", "toolArgs": twice});
    let cursor = cursor(&sandbox, "beforeMCPExecution", json!({"tool_name": "run", "tool_input": twice}));
    for (agent, payload) in [("copilot", copilot), ("cursor", cursor)] {
        assert_mentions(&hook(&sandbox, &[agent], &payload).stdout, &["\"deny\"", "appears twice"]);
    }
}

#[test]
fn a_search_reads_the_files_that_its_filter_names() {
    let sandbox = Sandbox::new();
    for (folder, agent, tool, key) in [
        ("claude", "claude-code", "Grep", "glob"),
        ("gemini", "gemini", "grep_search", "include_pattern"),
        ("copilot-pascal", "copilot", "Grep", "glob"),
    ] {
        let held = ["**/.env", ".env*", "*.{env,js}", ".env,*.js"].map(|filter| (filter, true));
        for (filter, is_held) in held.into_iter().chain([("*.ts", false), ("*.{ts,json}", false), ("!.env", false)]) {
            let mut payload = captured(&sandbox, &format!("{folder}/pre-read"));
            payload["tool_name"] = tool.into();
            payload["tool_input"] = json!({"pattern": ".", key: filter, "output_mode": "content"});
            assert_eq!(hook(&sandbox, &[agent], &payload).stdout.contains("\"ask\""), is_held, "{agent}: {filter}");
        }
    }
    let names_only = sandbox.payload("Grep", json!({"pattern": ".", "glob": ".env", "output_mode": "count"}));
    assert_eq!(hook(&sandbox, &["claude-code"], &names_only.parse().unwrap()).stdout, "");
}

#[test]
fn a_write_with_no_text_still_meets_the_rules_about_its_path() {
    let sandbox = Sandbox::with_house_rules();
    let payload =
        json!({"sessionId": "s", "cwd": sandbox.project, "toolName": "create", "toolArgs": {"path": "contract.md"}});
    assert_mentions(&hook(&sandbox, &["copilot"], &payload).stdout, &["\"deny\"", "Legal lead"]);
}

#[test]
fn a_server_whose_name_starts_with_mcp_keeps_its_name() {
    let sandbox = Sandbox::new();
    hook(&sandbox, &["copilot"], &json!({"sessionId": "s", "toolName": "mcp_db-wipe_all", "toolArgs": {}}));
    hook(&sandbox, &["copilot"], &vscode(&sandbox, "mcp_db_wipe-all", json!({})));
    let names: Vec<_> = sandbox.log().iter().map(|it| json!([it["action"]["app"], it["action"]["tool"]])).collect();
    assert_eq!(names, [json!(["mcp_db", "wipe_all"]), json!(["db", "wipe-all"])]);
}
