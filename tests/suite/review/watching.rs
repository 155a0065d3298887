//! What hooks and guards do about a watched folder, and what the rules do about the review server.

use serde_json::json;

use super::{Agent, LIB, accept, project, waiting};
use crate::support::mcp::{Guard, call, text};
use crate::support::sessions::refusal;
use crate::support::{HOUSE_RULES, Run, Sandbox, assert_mentions, tool};

#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, verdict: &str, commands: &[&str]) {
    let actions: String = commands.iter().map(|it| format!("{}\n", json!({"kind": "shell", "command": it}))).collect();
    let decisions = sandbox.handrail(&["check", "--json"]).run_with(actions).json_lines();
    let wrong = commands.iter().zip(&decisions).filter(|(_, decision)| decision["verdict"] != verdict);
    assert_eq!((decisions.len(), wrong.collect::<Vec<_>>()), (commands.len(), Vec::new()));
}

#[cfg(unix)]
#[test]
fn direct_writes_are_stopped_until_a_person_stops_the_watch() {
    let sandbox = project();
    std::os::unix::fs::symlink("src", sandbox.project.join("link")).unwrap();
    let writes = [
        "echo x > src/lib.rs",
        "cd src && sed -i s/a/b/ lib.rs",
        "tee link/new.rs",
        "cp /tmp/a src/",
        "mv src old",
        "rm s*/lib.rs",
        "rm -rf ./*",
        "git restore src/lib.rs",
        "gofmt -w src/a.go",
        "sd a b src/lib.rs",
        "find src -name '*.rs' -delete",
        "python3 -c \"open('src/lib.rs', 'w').write('')\"",
    ];
    // It holds after the server has gone, or killing that would be a way round.
    drop(Agent::start(&sandbox));
    assert_verdicts(&sandbox, "stop", &writes);
    let rewrites = [
        "cargo fmt",
        "npx prettier --write .",
        "git stash",
        "git switch main",
        "git apply a.diff",
        "patch -p1 < a.diff",
        "git checkout -B main origin/main",
        "git switch -c next origin/other",
        "git -C . pull",
        "gh pr checkout 3",
        "ruff format --config a.toml",
        "prettier --write '**/*.ts'",
        "find . -name '*.rs' -exec sed -i s/a/b/ {} +",
        "grep -rl a src | xargs sed -i s/a/b/",
        "cp -r /tmp/other/. .",
    ];
    assert_verdicts(&sandbox, "ask", &rewrites);
    let ordinary = [
        "cat src/lib.rs > notes.txt",
        "echo x > src-notes.txt",
        "cp -r src /tmp/copy",
        "cp /tmp/a .",
        "cargo test",
        "cargo fmt --check",
        "git add src && git commit -m 'merge' && git checkout -b next",
        "git stash list",
        "git switch -c next && git reset HEAD~1 && git branch -d clean",
        "prettier --write README.md",
        "find . -name '*.pyc' -delete",
        "log=$(mktemp) && cargo test > $log",
        "mkdir -p . docs",
        "git reset HEAD src/lib.rs",
        "rm -rf target",
        "handrail review list",
    ];
    assert_verdicts(&sandbox, "allow", &ordinary);
    assert_verdicts(
        &sandbox,
        "stop",
        &["handrail review accept 1", "script -c 'handrail review accept 1'", "handrail review $X"],
    );
    assert_verdicts(&sandbox, "ask", &["handrail review unwatch src", "rm ~/.handrail/state/review/watched.json"]);

    let checkout = json!({"kind": "tool", "app": "git", "tool": "git_checkout", "arguments": {"branch_name": "main"}});
    assert_eq!(sandbox.check(checkout)["verdict"], "ask");

    let file = sandbox.project.join("src/lib.rs");
    let write = sandbox.payload("Write", json!({"file_path": file, "content": ""}));
    let told = refusal(sandbox.handrail(&["hook", "claude-code"]).start(write));
    assert_mentions(&told, &["staged review", "submit_symbol", "stage_candidate_for_review"]);
    let server = tool("agents/node_modules/.bin/mcp-server-filesystem");
    let mut guard = Guard::start(&sandbox, &[], &[server.to_str().unwrap(), sandbox.project.to_str().unwrap()]);
    guard.client.initialize();
    let mut write = || guard.client.request(call(1, "write_file", json!({"path": file, "content": "direct"})));
    assert_mentions(&text(&write()), &["staged review", "submit_file"]);
    assert_eq!(sandbox.read(&file), LIB);
    let namesake =
        json!({"kind": "tool", "app": "a", "tool": "submit_file", "arguments": {"path": file, "content": ""}});
    assert_eq!(sandbox.check(namesake)["verdict"], "stop", "no review server runs, so it is another's tool");

    assert_eq!(sandbox.handrail(&["review", "unwatch", "src"]).run().code, 2);
    sandbox.in_terminal("review unwatch link").succeeded();
    write();
    assert_eq!(sandbox.read(&file), "direct");
    assert_verdicts(&sandbox, "allow", &rewrites);
}

#[test]
fn a_list_of_watched_folders_that_cannot_be_read_is_not_an_empty_one() {
    let sandbox = project();
    sandbox.handrail(&["review", "watch", "src"]).run().succeeded();
    sandbox.write(".handrail/state/review/watched.json", r#"{"format": 2}"#);
    assert_mentions(
        &sandbox.check(json!({"kind": "edit", "path": "src/lib.rs"}))["errors"].to_string(),
        &["later version"],
    );
    assert_eq!(sandbox.handrail(&["review", "watch", "."]).run().code, 1);
}

#[test]
fn the_review_server_is_no_way_round_the_rules() {
    let sandbox = project();
    sandbox.write(".handrail/maps/house.toml", HOUSE_RULES);
    sandbox.write("project/src/.env", "TOKEN=hidden\n");
    let mut agent = Agent::start(&sandbox);
    for tool in ["get_source_map", "compare_file"] {
        let why = agent.refusal(tool, json!({"path": ".env", "mode": "full"}));
        assert!(why.contains("read-secret") && !why.contains("hidden"), "{why}");
    }
    agent.call("submit_file", json!({"path": "contract.md", "content": "x"}));
    assert_mentions(&agent.refusal("stage_candidate_for_review", json!({"path": "contract.md"})), &["Legal lead"]);
    agent.call("submit_file", json!({"path": "a.css", "content": "a { color: #f00 }"}));
    assert_mentions(agent.on("stage_candidate_for_review", "a.css")["note"].as_str().unwrap(), &["var(--accent)"]);

    let id = agent.propose("release.md", "x");
    assert_eq!(waiting(&sandbox).len(), 2);
    assert_mentions(&sandbox.handrail(&["review", "show", &id]).run().stdout, &["Release files need a second look."]);
    accept(&sandbox, &id);
    assert_eq!(sandbox.log().pop().unwrap()["outcomes"][0]["outcome"], "approved");
}

#[test]
fn setup_puts_no_guard_in_front_of_the_review_server() {
    let sandbox = project();
    let entry = json!({"command": "handrail", "args": ["review", "mcp", "--root", "src"]});
    sandbox.write(".claude.json", json!({"mcpServers": {"handrail-review": entry}}).to_string());
    sandbox.handrail(&["init", "--yes", "--servers", "all"]).run().succeeded();
    assert_eq!(
        sandbox.read(".claude.json").parse::<serde_json::Value>().unwrap()["mcpServers"]["handrail-review"],
        entry
    );
}
