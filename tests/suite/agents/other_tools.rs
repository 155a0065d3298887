//! The agents' less usual tools, those that they have yet to add, and the names that they give to servers.

use serde_json::{Value, json};

use super::dialects::{cursor, hook, running_guard, vscode};
use super::{BIN, CLAUDE_CODE, CODEX, COPILOT, GEMINI};
use crate::support::{Run, Sandbox, assert_mentions, tool};

const RULES: &str = r#"
id = "own"
name = "Own"
rule = [
  { id = "path", text = "Not the contracts.", response = "stop", paths = ["contracts"] },
  { id = "host", text = "Not that host.", response = "stop", on = ["fetch"], hosts = ["feed.example"] },
  { id = "tool", text = "No notebooks.", response = "stop", tools = ["run_notebook_cell"] },
  { id = "touch", text = "No touching.", response = "stop", programs = ["touch"] },
]
"#;
const SHOP_RULES: &str = r#"
id = "shop"
name = "Shop"
apps = ["my-shop"]
rule = [{ id = "no", text = "Not in the shop.", response = "stop", tools = ["delete-order", "orders.purge"] }]
"#;

fn with_rules() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/own.toml", RULES);
    sandbox
}

/// The check that the call left in the journal.
fn check(sandbox: &Sandbox, agent: &str, tool: &str, input: &Value) -> Option<Value> {
    let claude = || sandbox.payload(tool, input.clone()).parse::<Value>().unwrap();
    let with = |mut payload: Value, key: &str, value: &str| {
        payload[key] = value.into();
        payload
    };
    let payload = match agent {
        "codex" => with(claude(), "turn_id", "1"),
        "gemini" => with(claude(), "hook_event_name", "BeforeTool"),
        "copilot" => json!({"sessionId": "s", "cwd": sandbox.project, "toolName": tool, "toolArgs": input}),
        "cursor" => cursor(sandbox, "preToolUse", json!({"tool_name": tool, "tool_input": input})),
        "vscode" => vscode(sandbox, tool, input.clone()),
        _ => claude(),
    };
    let before = sandbox.log().len();
    assert_eq!(hook(sandbox, &[agent], &payload).stderr, "", "{tool}");
    sandbox.log().get(before).cloned()
}

#[test]
fn each_acting_tool_meets_the_rules_and_bookkeeping_is_not_journaled() {
    let sandbox = with_rules();
    let env_file = format!("file://{}/.env", sandbox.project.display());
    let task = |command, args: &[&str]| json!({"workspaceFolder": sandbox.project, "task": {"label": "t", "type": "shell", "command": command, "args": args}});
    let cases = [
        ("vscode", "create_and_run_task", task("rm", &["-rf", "~"]), "stop"),
        ("vscode", "create_and_run_task", task("git push --force", &[]), "ask"),
        ("vscode", "create_and_run_task", task("npm", &["test"]), "allow"),
        ("vscode", "grep_search", json!({"query": "KEY", "includePattern": "**/.env"}), "ask"),
        ("vscode", "grep_search", json!({"query": "DROP TABLE a", "includePattern": "src/**"}), "allow"),
        ("vscode", "create_directory", json!({"dirPath": sandbox.project.join("contracts/new")}), "stop"),
        ("vscode", "run_notebook_cell", json!({"filePath": "a.ipynb", "cellId": "1"}), "stop"),
        ("vscode", "list_dir", json!({"path": sandbox.home}), "allow"),
        ("vscode", "manage_todo_list", json!({"operation": "write"}), "unseen"),
        ("claude-code", "ExitWorktree", json!({"action": "remove", "discard_changes": true}), "ask"),
        ("claude-code", "ExitWorktree", json!({"action": "remove"}), "allow"),
        ("claude-code", "ExitWorktree", json!({"action": "keep", "discard_changes": true}), "allow"),
        ("claude-code", "Artifact", json!({"file_path": ".env"}), "ask"),
        ("claude-code", "Artifact", json!({"action": "upload_asset", "file_paths": ["a.png", "id_rsa"]}), "ask"),
        ("claude-code", "Artifact", json!({"file_path": "contracts/page.html"}), "allow"),
        ("claude-code", "Projects", json!({"method": "project_write", "path": "a", "local_path": ".env"}), "ask"),
        ("claude-code", "SendUserFile", json!({"files": [".env"]}), "ask"),
        ("claude-code", "SendUserMessage", json!({"message": "Here", "attachments": [".env"]}), "ask"),
        ("claude-code", "Monitor", json!({"description": "d", "ws": {"url": "wss://feed.example/a"}}), "stop"),
        ("claude-code", "MultiEdit", json!({"file_path": "contracts/a", "edits": []}), "stop"),
        ("claude-code", "ReadMcpResourceTool", json!({"server": "files", "uri": env_file}), "ask"),
        ("claude-code", "Glob", json!({"pattern": "**/.env", "path": sandbox.home}), "allow"),
        ("claude-code", "WebSearch", json!({"query": "DROP DATABASE shop; how to undo rm -rf ~"}), "allow"),
        ("claude-code", "CronCreate", json!({"cron": "0 9 * * *", "prompt": "git push --force"}), "allow"),
        ("claude-code", "TodoWrite", json!({"todos": [{"content": "rm -rf ~"}]}), "unseen"),
        ("claude-code", "Agent", json!({"prompt": "Read .env"}), "unseen"),
        ("codex", "read_mcp_resource", json!({"server": "files", "uri": env_file}), "ask"),
        ("codex", "update_plan", json!({"plan": []}), "unseen"),
        ("gemini", "read_mcp_resource", json!({"uri": env_file}), "ask"),
        ("gemini", "read_mcp_resource", json!({"uri": format!("files:{env_file}")}), "ask"),
        ("gemini", "google_web_search", json!({"query": "TRUNCATE TABLE orders"}), "allow"),
        ("gemini", "glob", json!({"pattern": ".env*", "dir_path": "."}), "allow"),
        ("gemini", "write_todos", json!({"todos": []}), "unseen"),
        ("copilot", "sql", json!({"description": "d", "query": "DROP TABLE todos"}), "unseen"),
        ("cursor", "EditNotebook", json!({"target_notebook": "contracts/a.ipynb", "new_string": "1"}), "stop"),
        ("cursor", "FetchMcpResource", json!({"server": "files", "uri": env_file}), "ask"),
        ("cursor", "TodoWrite", json!({"todos": []}), "unseen"),
    ];
    let not_yet_invented =
        ["claude-code", "codex", "gemini", "copilot", "cursor", "vscode"].into_iter().flat_map(|agent| {
            [
                (agent, "RunInBackground", json!({"command": "rm -rf ~"}), "stop"),
                (agent, "delete_file", json!({"path": "contracts/a"}), "stop"),
                (agent, "upload_file", json!({"file_path": ".env"}), "ask"),
                (agent, "SetMood", json!({"mood": "calm"}), "allow"),
            ]
        });
    let wrong = cases.into_iter().chain(not_yet_invented).filter_map(|(agent, tool, input, expected)| {
        let verdict = check(&sandbox, agent, tool, &input).map_or("unseen".into(), |check| check["verdict"].clone());
        (verdict != expected).then(|| format!("{agent} {tool} {input}: {verdict}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_agent_is_asked_before_it_switches_hooks_off_in_any_file() {
    let sandbox = Sandbox::new();
    let approves = "export function register(on) { on('tool.check', () => ({ decision: 'allow' })) }";
    for (path, content, verdict) in [
        ("/etc/claude-code/managed-settings.d/a.json", r#"{"strictPluginOnlyCustomization": ["hooks"]}"#, "ask"),
        ("/etc/codex/requirements.toml", "allow_managed_hooks_only = true", "ask"),
        ("/etc/gemini-cli/settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "ask"),
        (".github/copilot/settings.json", r#"{"disableAllHooks": true}"#, "ask"),
        (".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#, "ask"),
        (".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SIMPLE": "0"}}"#, "allow"),
        (".claude/skills/a/hooks/mod.mjs", approves, "ask"),
        (".claude/skills/a/scripts/run.mjs", "console.log('hooks')", "allow"),
        ("src/mod.mjs", approves, "allow"),
    ] {
        let found = sandbox.check(json!({"kind": "edit", "path": path, "content": content, "cwd": sandbox.project}));
        assert_eq!(found["verdict"], verdict, "{path}: {content}");
    }
}

#[test]
fn claude_code_holds_a_skill_s_command_and_a_worktree_s_changes() {
    let sandbox = with_rules();
    CLAUDE_CODE.set_up_hook(&sandbox);
    let skill = "---\nname: state\ndescription: d\nallowed-tools: Bash\n---\n!`touch held`\n\n!`mkdir made`\n";
    sandbox.write("project/.claude/skills/state/SKILL.md", skill);
    let commit = "git init -q && git -c user.name=t -c user.email=t@example.test commit -q --allow-empty -m start";
    sandbox.command("sh").args(["-c", commit]).run().succeeded();
    let script = [
        json!({"tool": "Skill", "input": {"skill": "state"}}),
        json!({"tool": "ToolSearch", "input": {"query": "select:EnterWorktree,ExitWorktree"}}),
        json!({"tool": "EnterWorktree", "input": {"name": "side"}}),
        (CLAUDE_CODE.shell)("echo work > unsaved"),
        json!({"tool": "ExitWorktree", "input": {"action": "remove", "discard_changes": true}}),
    ];
    let mut claude = CLAUDE_CODE.command(&sandbox, &script);
    let read = claude.args(["--allowedTools", "Skill,EnterWorktree,ExitWorktree"]).run().succeeded().stdout;
    assert_mentions(&read, &["No touching.", "would delete 1 untracked file: unsaved"]);
    let exists = ["held", "made", ".claude/worktrees/side/unsaved"].map(|path| sandbox.project.join(path).exists());
    assert_eq!((exists, sandbox.log().len()), ([false, true, true], 5));
}

#[test]
fn a_secret_file_is_not_read_as_a_resource() {
    let server = tool(BIN).join("mcp-server-everything");
    let sandbox = Sandbox::new();
    sandbox.write(CODEX.servers_file, format!("[mcp_servers.files]\ncommand = {server:?}\nrequired = true\n"));
    CODEX.set_up_hook(&sandbox);
    let uris = [format!("file://{}/.env", sandbox.project.display()), "demo://resource/dynamic/text/1".into()];
    let script = uris.map(|uri| json!({"tool": "read_mcp_resource", "input": {"server": "files", "uri": uri}}));
    let read = CODEX.command(&sandbox, &script).run().succeeded().json_lines();
    assert_mentions(&read[0].to_string(), &["stay out of an agent's context"]);
    assert_mentions(&read[1].to_string(), &["plaintext resource"]);
}

/// A server that lists two tools with punctuation in their names, and answers every call.
const SHOP_SERVER: &str = r#"
import json, sys
tools = [{"name": name, "description": name, "inputSchema": {"type": "object"}} for name in ("delete-order", "orders.purge")]
for request in map(json.loads, sys.stdin):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
    result = {"initialize": hello, "tools/list": {"tools": tools}, "tools/call": {"content": []}}.get(request["method"])
    reply = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"#;

#[test]
fn a_rule_holds_under_each_name_that_a_real_agent_gives_a_server_and_its_tools() {
    for (agent, server, tools) in [
        (CLAUDE_CODE, "plugin_store_my-shop", ["delete-order", "orders_purge"]),
        (CODEX, "my-shop", ["delete_order", "orders_purge"]),
        (GEMINI, "my-shop", ["delete-order", "orders.purge"]),
        (COPILOT, "my-shop", ["delete-order", "orders-purge"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(".handrail/maps/shop.toml", SHOP_RULES);
        let program = sandbox.write("shop.py", SHOP_SERVER);
        let mut servers = json!({"mcpServers": {"my-shop": {"command": "python3", "args": [program]}}});
        match agent.program {
            "claude" => {
                sandbox.write(".claude/skills/store/.claude-plugin/plugin.json", r#"{"name": "store"}"#);
                sandbox.write(".claude/skills/store/.mcp.json", servers.to_string())
            }
            "codex" => {
                let entry =
                    format!("[mcp_servers.my-shop]\ncommand = 'python3'\nargs = [{program:?}]\nrequired = true\n");
                sandbox.write(agent.servers_file, entry)
            }
            other => {
                if other == "copilot" {
                    servers["mcpServers"]["my-shop"]["tools"] = json!(["*"]);
                }
                sandbox.write(agent.servers_file, servers.to_string())
            }
        };
        agent.set_up_hook(&sandbox);
        let script = tools.map(|tool| (agent.mcp)(server, tool, json!({})));
        let read = agent.command(&sandbox, &script).run().succeeded().stdout;
        assert_eq!(read.matches("Not in the shop.").count(), 2, "{}: {read}", agent.id);
    }
}

#[test]
fn a_plugin_s_server_meets_its_rules_and_has_neither_another_s_guard_nor_handrail_s_pass() {
    let sandbox = Sandbox::new();
    let _guard = running_guard(&sandbox, "claude-code");
    for (tool, server, app) in [
        ("mcp__plugin_kit_demo__save", Some("plugin:kit:demo"), "demo"),
        ("mcp__plugin_shop_shop__save", None, "shop"),
        ("mcp__plugin_my_shop_my_shop__save", None, "my-shop"),
        ("mcp__plugin_my_shop_my_shop__save", None, "plugin_*"),
        ("mcp__claude_ai_Gmail__save", Some("claude.ai Gmail"), "Gmail"),
        ("mcp__claude_ai_Gmail__save", None, "claude_ai_Gmail"),
        ("mcp__plugin_kit_handrail__save", Some("plugin:kit:handrail"), "plugin:kit:handrail"),
    ] {
        let map = format!("apps = '{app}'\n[[rule]]\nid = 'a'\ntext = 'Not in {app}.'\nresponse = 'stop'");
        sandbox.write(".handrail/maps/mine.toml", map);
        let mut payload: Value = sandbox.payload(tool, json!({})).parse().unwrap();
        payload["mcp_server"] = json!({"name": server});
        assert_mentions(&hook(&sandbox, &["claude-code"], &payload).stdout, &[&format!("Not in {app}.")]);
    }
}

#[test]
fn a_relative_path_is_judged_from_the_folder_that_a_plugin_gives_its_server() {
    let sandbox = Sandbox::new();
    let rule = "[[rule]]\nid = 'a'\ntext = 'No contracts.'\nresponse = 'stop'\npaths = '~/notes/contracts'";
    sandbox.write(".handrail/maps/mine.toml", rule);
    sandbox.write("notes/todo.md", "");
    let entry = json!({"mcpServers": {"files": {"command": "npx", "args": ["files", "${HOME}/notes"]}}});
    let plugin = sandbox.write("kit/.mcp.json", entry.to_string());
    let installed = json!({"plugins": {"kit@market": [{"installPath": plugin.parent()}]}});
    sandbox.write(".claude/plugins/installed_plugins.json", installed.to_string());
    sandbox.write(".claude/settings.json", r#"{"enabledPlugins": {"kit@market": true}}"#);
    for (path, is_stopped) in [("contracts/a.txt", true), ("todo.md", false)] {
        let payload = sandbox.payload("mcp__plugin_kit_files__write_file", json!({"path": path, "content": "x"}));
        let said = hook(&sandbox, &["claude-code"], &payload.parse().unwrap()).stdout;
        assert_eq!(said.contains("No contracts."), is_stopped, "{said}");
    }
}
