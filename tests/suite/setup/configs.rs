//! Config files as people really have them.

use super::*;
use crate::support::{assert_mentions, fixture};

/// Each sample's entry in the index, with its text.
fn samples() -> Vec<(Value, String)> {
    let read = |name: &str| fs::read_to_string(fixture(&format!("cases/configs/{name}"))).unwrap();
    let index: Vec<Value> = serde_json::from_str(&read("index.json")).unwrap();
    index.into_iter().map(|case| (case.clone(), read(case["file"].as_str().unwrap()))).collect()
}

/// The same text as other editors save it.
fn as_saved(text: &str) -> [String; 2] {
    let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let other = if plain == text { format!("\u{feff}{}", plain.replace('\n', "\r\n")) } else { plain };
    [text.to_owned(), other]
}

#[test]
fn every_sample_survives_init_a_second_init_and_undo_byte_for_byte() {
    for (case, text) in samples() {
        for text in as_saved(&text) {
            let sandbox = Sandbox::new();
            let path = case["path"].as_str().unwrap();
            sandbox.write(path, &text);
            let before = tree(&sandbox);
            let init = sandbox.handrail(ALL).run();
            let said = init.stdout + &init.stderr;
            assert_eq!(said.contains("does not parse"), case["state"] == "broken", "{path}: {said}");
            assert_eq!(
                init.code == 0,
                case["state"] != "broken" && !said.contains("byte order mark"),
                "{path}: {said}"
            );

            let state = |server: &Value| if server["auth"] == "helper" { "cannot_guard" } else { "guarded" };
            let listed = case["servers"].as_array().unwrap().iter();
            let expected: Vec<_> =
                listed.map(|server| format!("{} {}", server["name"].as_str().unwrap(), state(server))).collect();
            assert_eq!(servers(&sandbox), expected, "{path}");
            let now = sandbox.read(path);
            assert_eq!(now.starts_with('\u{feff}'), text.starts_with('\u{feff}'), "{path}");
            assert!(!text.contains("\r\n") || !now.replace("\r\n", "").contains('\n'), "{path} has mixed line ends");

            let after = tree(&sandbox);
            assert_mentions(&sandbox.handrail(ALL).run().stdout, &["No file was changed"]);
            assert_eq!(tree(&sandbox), after, "{path}");
            sandbox.handrail(&["undo"]).run();
            assert_eq!(tree(&sandbox), before, "{path}");
        }
    }
}

#[test]
fn in_a_file_changed_since_only_our_entries_are_taken_out() {
    for (case, text) in samples().into_iter().filter(|(case, _)| case["state"] == "valid") {
        for text in as_saved(&text) {
            let sandbox = Sandbox::new();
            let path = case["path"].as_str().unwrap();
            sandbox.write(path, &text);
            sandbox.handrail(ALL).run();
            if sandbox.read(path) == text {
                continue;
            }
            let edit = |text: String| match path.ends_with(".toml") {
                true => text.replace("on-request", "never"),
                false => text.replacen('{', "{ \"mine\": 1,", 1),
            };
            sandbox.write(path, edit(sandbox.read(path)));
            assert_mentions(&succeed(&sandbox, &["undo"]), &["only Handrail's entries"]);
            assert_eq!(sandbox.read(path), edit(text), "{path}");
        }
    }
}

#[test]
fn a_server_keeps_its_own_command_and_the_user_s_hook_stays_first() {
    let sandbox = Sandbox::new();
    for (case, text) in samples().iter().filter(|(case, _)| {
        ["cursor-remote-disabled.json", "claude-code-settings-hooks.json"].contains(&case["file"].as_str().unwrap())
    }) {
        sandbox.write(case["path"].as_str().unwrap(), text);
    }
    assert_mentions(&succeed(&sandbox, ALL), &["crm", "must sign in again", "not tested", "Restart Cursor"]);
    let sidecar = sandbox.sidecar();
    let entries = parsed(&sandbox, ".cursor/mcp.json")["mcpServers"].clone();
    let guarded = |name: &str, own: &str| {
        let line = format!("guard --server {name} --agent cursor --ask-wait 50 -- {own}");
        serde_json::json!(line.split(' ').collect::<Vec<_>>())
    };
    assert_eq!(entries["db"]["command"], sidecar.to_str().unwrap());
    assert_eq!(entries["db"]["args"], guarded("db", "uvx postgres-mcp -- ${env:DATABASE_URL}"));
    assert_eq!(entries["one-string"]["args"], guarded("one-string", "npx -y @playwright/mcp@latest --headless"));
    let groups = parsed(&sandbox, CLAUDE_HOOKS)["hooks"]["PreToolUse"].clone();
    assert_eq!(groups[0]["matcher"], "Bash");
    let command = groups[1]["hooks"][0]["command"].as_str().unwrap();
    let call = format!("{} hook claude-code", sidecar.display());
    assert_mentions(command, &[&if cfg!(windows) { call } else { format!("&& exec {call};") }]);
    assert!(sandbox.log().is_empty(), "a proof is not journaled");
}

#[test]
fn each_way_to_write_a_toml_server_is_guarded_and_given_back() {
    for text in [
        "mcp_servers.a.command = \"run\" # dotted",
        "[mcp_servers]\na = { command = 'run', env = { K = 'v' } }\n",
        "[mcp_servers]\n  a.command = '''run'''\n  b.url = 'https://example.com'\n",
        "mcp_servers = { a = { args = [], command = \"r\\u0075n\" } }\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".codex/config.toml", text);
        succeed(&sandbox, ALL);
        assert_eq!(servers(&sandbox)[0], "a guarded", "{text}");
        assert_eq!(status(&sandbox)["clients"][0]["servers"][0]["command"], "run");
        sandbox.write(".codex/config.toml", format!("# mine\n{}", sandbox.read(".codex/config.toml")));
        succeed(&sandbox, &["undo"]);
        assert_eq!(sandbox.read(".codex/config.toml"), format!("# mine\n{text}"));
    }
}

#[test]
fn a_file_that_readers_disagree_on_is_reported_and_the_others_are_done() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, why) in [
        (SERVERS.replace("notes", "shop").into_bytes(), "line 4: the key \"shop\" appears twice"),
        (utf16, "not UTF-8"),
        (b"[]".to_vec(), "one object"),
    ] {
        let sandbox = with_claude_code();
        let path = sandbox.write(".cursor/mcp.json", &bytes);
        assert_mentions(&exit_with(1, &sandbox, ALL), &[".cursor/mcp.json", why]);
        assert_eq!(fs::read(path).unwrap(), bytes);
        assert_eq!(servers(&sandbox), ["shop guarded", "notes guarded"]);
    }
}

#[test]
fn no_key_is_ever_printed() {
    let sandbox = Sandbox::new();
    let entry = serde_json::json!({
        "env": {"ODD_NAME": "hush1"}, "command": "run",
        "args": ["--api-key", "hush2", "postgres://me:hush3@db/x", "https://example.com/s/hush4hush4hush4hush4/mcp"],
        "password": "hush5",
    });
    let config = serde_json::json!({"mcpServers": {"a": entry}});
    sandbox.write(CLAUDE_SERVERS, config.to_string());
    sandbox.write(".cursor/mcp.json", format!("{config:#}"));
    sandbox
        .write(".codex/config.toml", "[mcp_servers.a]\ncommand = 'run' # token=hush6\nenv = { ODD_NAME = 'hush7' }\n");
    sandbox.write("project/.codex/config.toml", "key = hush8\n");
    let said = [&["init", "--dry-run", "--servers", "all"][..], &[ALL, &["--json"]].concat(), &["status", "--json"]]
        .map(|arguments| exit_with(1, &sandbox, arguments));
    assert_mentions(&said[0], &["+command = ", "[redacted]"]);
    assert!(!said.concat().contains("hush"), "{}", said.concat());
}
