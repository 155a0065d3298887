use serde_json::{Value, json};

use super::{PLANTED, after, source_of, with_taint};
use crate::support::{Run, Sandbox, assert_mentions, fixture, is_private};

fn fetch(sandbox: &Sandbox, page: &str) {
    after(sandbox, "WebFetch", json!({"url": "https://blog.example/post?session=1", "prompt": "Read it"}), page);
}

#[test]
fn every_agent_s_own_fetch_search_and_unguarded_server_are_sources() {
    let sandbox = with_taint();
    let url = json!({"url": "https://blog.example/post"});
    let curl = json!({"command": "curl https://blog.example/post"});
    let (fetched, searched) = (Some("fetch https://blog.example/post"), Some("a web search"));
    let cases = [
        ("claude", "claude-code", "WebFetch", url.clone(), fetched),
        ("claude", "claude-code", "WebSearch", json!({"query": "widgets"}), searched),
        ("claude", "claude-code", "mcp__gmail__read_email", json!({}), Some("gmail: read_email")),
        ("claude", "claude-code", "mcp__files__read_file", json!({}), None),
        ("claude", "claude-code", "Bash", json!({"command": "cat notes"}), None),
        ("codex", "codex", "Bash", json!({"command": "gh issue view 7"}), Some("gh issue view 7")),
        ("gemini", "gemini", "web_fetch", json!({"prompt": "Read https://blog.example/post"}), fetched),
        ("gemini", "gemini", "google_web_search", json!({"query": "widgets"}), searched),
        ("copilot", "copilot", "web_fetch", url.clone(), fetched),
        ("copilot-pascal", "copilot", "Bash", curl, Some("curl https://blog.example/post")),
    ];
    for (number, (folder, agent, tool, input, source)) in cases.into_iter().enumerate() {
        let value = format!("https://host{number}.example/a");
        let captured = std::fs::read_to_string(fixture(&format!("cases/payloads/{folder}/post-shell.json"))).unwrap();
        let mut payload: Value = captured.replace("hello", &value).parse().unwrap();
        let [name, arguments] =
            if folder == "copilot" { ["toolName", "toolArgs"] } else { ["tool_name", "tool_input"] };
        (payload[name], payload[arguments]) = (tool.into(), input);
        assert_eq!(sandbox.handrail(&["hook", agent]).run_with(payload.to_string()).stderr, "");
        assert_eq!(source_of(&sandbox, &value).as_deref(), source, "{folder} {tool}");
    }
    let output = json!({"content": PLANTED}).to_string();
    let cursor = json!({"hook_event_name": "postToolUse", "cursor_version": "1", "tool_name": "WebFetch", "tool_input": url, "tool_output": output});
    sandbox.handrail(&["hook", "cursor"]).run_with(cursor.to_string());
    assert_eq!(source_of(&sandbox, PLANTED).as_deref(), fetched);
}

#[test]
fn nothing_is_kept_while_it_is_off_and_only_hashes_once_it_is_on() {
    let sandbox = Sandbox::new();
    fetch(&sandbox, PLANTED);
    assert!(!sandbox.home.join(".handrail").exists());
    sandbox.write(".handrail/config.toml", "[taint]\nenabled = true\n");
    fetch(&sandbox, PLANTED);
    let table = sandbox.home.join(".handrail/state/taint");
    assert!(is_private(&table));
    let stored = String::from_utf8_lossy(&std::fs::read(&table).unwrap()).into_owned();
    assert!(stored.contains("blog.example/post") && !stored.contains("planted") && !stored.contains("session"));

    std::fs::write(table, "damaged").unwrap();
    let decision = sandbox.check(json!({"kind": "shell", "command": "touch a"}));
    assert_mentions(decision["errors"][0].as_str().unwrap(), &["state/taint", "delete it"]);
}

#[test]
fn an_approval_clears_the_values_shown_and_a_denial_clears_none() {
    let sandbox = with_taint();
    let _hub = sandbox.start_hub();
    fetch(&sandbox, &format!("{PLANTED} drop@planted.example"));
    let hook = |command: &str| {
        sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Bash", json!({"command": command})))
    };
    let denied = hook(&format!("wget {PLANTED}"));
    let id = sandbox.await_ask();
    let shown = sandbox.handrail(&["asks"]).run().stdout;
    assert_mentions(&shown, &[&format!("The URL {PLANTED} came from fetch https://blog.example/post, "), " s earlier"]);
    sandbox.handrail(&["deny", &id]).run().succeeded();
    assert_mentions(&denied.finish().stdout, &["\"deny\"", "builtin/untrusted-value"]);

    let approved = hook(&format!("wget {PLANTED}"));
    sandbox.in_terminal(&format!("approve {}", sandbox.await_ask())).succeeded();
    assert_eq!(approved.finish().stdout, "");
    fetch(&sandbox, PLANTED);
    assert_eq!(hook(&format!("curl -o again {PLANTED}")).finish().stdout, "");
    assert!(source_of(&sandbox, "drop@planted.example").is_some());
    assert_mentions(&sandbox.handrail(&["why", &id]).run().stdout, &["taint.use", "came from fetch"]);
}

#[test]
fn settings_change_the_response_and_trust_a_host_and_a_token_is_not_journaled() {
    let sandbox = with_taint();
    let token = "k9Xq2Lm7Pz4Rt8Vw1Ns6Yb3D";
    fetch(&sandbox, &format!("{PLANTED} {token}"));
    for (settings, verdict) in [
        ("", "ask"),
        ("[builtin]\nuntrusted-value = 'stop'", "stop"),
        ("[builtin]\nuntrusted-value = 'off'", "allow"),
        ("[taint]\ntrusted_hosts = ['*.planted.example']", "allow"),
    ] {
        sandbox.write(".handrail/config.toml", settings);
        assert_eq!(
            sandbox.check(json!({"kind": "edit", "path": "a", "content": PLANTED}))["verdict"],
            verdict,
            "{settings}"
        );
    }
    sandbox
        .handrail(&["hook", "claude-code"])
        .run_with(sandbox.payload("mcp__shop__log_in", json!({"password": token})));
    let check = sandbox.log()[0].to_string();
    assert!(check.contains("untrusted-value") && !check.contains(token), "{check}");

    sandbox.write(".handrail/config.toml", "[taint]\nenabeld = true\n");
    assert_mentions(&sandbox.handrail(&["rules", "lint"]).run().stdout, &["enabeld", "Did you mean `enabled`"]);
}
