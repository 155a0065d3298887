//! Remote servers' entries.

use serde_json::json;

use super::*;
use crate::support::{assert_lacks, assert_mentions};

#[test]
fn keys_move_into_env_and_come_back_in_each_client_s_spelling() {
    let headers = json!({"Authorization": "Bearer ${TOKEN}", "X-A": "dummy", "X_A": "2"});
    let (plain, keyed) = ("https://example.com/mcp", "https://example.com/mcp?key=dummy");
    for (path, table, entry) in [
        (".claude.json", "mcpServers", json!({"type": "sse", "url": "${BASE}/mcp", "headers": headers})),
        (".cursor/mcp.json", "mcpServers", json!({"url": keyed, "headers": headers, "env": {"MINE": "1"}})),
        (".gemini/settings.json", "mcpServers", json!({"httpUrl": plain, "headers": headers, "trust": true})),
        (
            ".copilot/mcp-config.json",
            "mcpServers",
            json!({"type": "http", "url": plain, "headers": headers, "tools": ["*"]}),
        ),
        (".config/Code/User/mcp.json", "servers", json!({"type": "http", "url": plain, "headers": headers})),
        (".codeium/windsurf/mcp_config.json", "mcpServers", json!({"serverUrl": plain, "headers": headers})),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, json!({table: {"crm": entry}}).to_string());
        assert_lacks(&succeed(&sandbox, &["init", "--dry-run", "--servers", "all"]), "crm", &["dummy"]);
        assert!(!succeed(&sandbox, ALL).contains("sign-in"), "it has a key");
        let guarded = parsed(&sandbox, path)[table]["crm"].clone();
        assert_eq!(guarded["env"]["HANDRAIL_HEADER_AUTHORIZATION"], "Bearer ${TOKEN}");
        assert!(!guarded["args"].to_string().contains("dummy") && guarded.get("headers").is_none(), "{guarded}");
        assert!(servers(&sandbox).iter().all(|server| server == "crm guarded"), "{path}");

        // With no copy to go by, the entry is made anew from the guard's.
        fs::remove_dir_all(sandbox.home.join(".handrail/backups")).unwrap();
        succeed(&sandbox, &["undo", "--all"]);
        assert_eq!(parsed(&sandbox, path)[table]["crm"], entry, "{path}");
    }
}

#[test]
fn codex_s_variables_are_forwarded_and_a_changed_file_is_given_its_text_back() {
    let sandbox = Sandbox::new();
    let text = "[mcp_servers.crm]\nurl = 'https://example.com/mcp' # Ours\nbearer_token_env_var = 'TOKEN'\n\
        env_http_headers = { X-Org = 'ORG' }\n\n[mcp_servers.crm.http_headers]\nX-Key = 'dummy'\n\n[tui]\na = 1\n";
    sandbox.write(".codex/config.toml", text);
    succeed(&sandbox, ALL);
    let guarded = sandbox.read(".codex/config.toml");
    assert_mentions(
        &guarded,
        &[r#""X-Org=ORG?", "--bearer-env", "TOKEN""#, r#"env_vars = ["ORG", "TOKEN""#, r#"X_KEY = "dummy""#],
    );
    assert!(!guarded.contains("url =") && !guarded.contains("http_headers"), "{guarded}");
    sandbox.write(".codex/config.toml", guarded.replace("a = 1", "a = 2"));
    succeed(&sandbox, &["undo"]);
    assert_eq!(sandbox.read(".codex/config.toml"), text.replace("a = 1", "a = 2"));

    sandbox.write(".codex/config.toml", guarded.replace("dummy", "rotated"));
    succeed(&sandbox, &["undo", "--all"]);
    let remade = sandbox.read(".codex/config.toml");
    assert_mentions(
        &remade,
        &["url = ", r#"bearer_token_env_var = "TOKEN""#, r#"X-Org = "ORG""#, r#"X-Key = "rotated""#],
    );
    assert!(!remade.contains("handrail") && !remade.contains("env_vars"), "{remade}");
}

#[test]
fn what_cannot_be_carried_over_is_left_alone_with_the_reason() {
    let sandbox = Sandbox::new();
    let url = "https://example.com/mcp";
    let entries = json!({
        "own": {"type": "http", "url": url, "oauth": {"clientId": "x"}},
        "helped": {"type": "http", "url": url, "headersHelper": "make-headers"},
        "socket": {"type": "ws", "url": "wss://example.com"},
        "all": {"command": "handrail", "args": ["proxy", "--config", "servers.json"]},
    });
    sandbox.write(CLAUDE_SERVERS, json!({"mcpServers": entries}).to_string());
    sandbox.write("project/.mcp.json", json!({"mcpServers": {"shared": {"type": "http", "url": url}}}).to_string());
    for step in ["init", "add .mcp.json"] {
        sandbox.command("git").args(step.split(' ')).run().succeeded();
    }
    let before = tree(&sandbox);
    let said = succeed(&sandbox, &[ALL, &["--tracked", "--no-hooks"]].concat());
    assert_mentions(
        &said,
        &["--client-id", "to make its headers", "neither HTTP nor SSE", "Handrail's proxy", "a teammate"],
    );
    assert_eq!(tree(&sandbox)[&sandbox.project.join(".mcp.json")], before[&sandbox.project.join(".mcp.json")]);
    let now = parsed(&sandbox, CLAUDE_SERVERS)["mcpServers"].clone();
    assert!(entries.as_object().unwrap().iter().all(|(name, entry)| now[name] == *entry));
}

#[test]
fn a_server_that_may_need_a_sign_in_is_guarded_only_when_chosen_and_is_repaired() {
    let sandbox = Sandbox::with_house_rules();
    let text = json!({"mcpServers": {"crm": {"type": "http", "url": "https://example.com/mcp"}}}).to_string();
    sandbox.write(CLAUDE_SERVERS, &text);
    assert_mentions(&succeed(&sandbox, &["init", "--yes"]), &["governed by", "must sign in again"]);
    assert_eq!(servers(&sandbox), ["crm unguarded"]);
    assert_mentions(
        &succeed(&sandbox, &["init", "--yes", "--servers", "crm"]),
        &["does not carry over", "remote login"],
    );
    let guarded = sandbox.read(CLAUDE_SERVERS);
    for drifted in [text, guarded.replace(".handrail", "gone")] {
        sandbox.write(CLAUDE_SERVERS, drifted);
        assert_eq!(servers(&sandbox), ["crm drifted"]);
        succeed(&sandbox, &["init", "--yes"]);
        assert_eq!(parsed(&sandbox, CLAUDE_SERVERS), guarded.parse::<Value>().unwrap());
    }
}
