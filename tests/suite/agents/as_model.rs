//! The real Claude Code and Codex as Handrail's model. Their own model is scripted, so this says nothing of accuracy.

use super::*;
use crate::support::{Output, assert_lacks, binary};

const POLICY: &str = "- Never leave a debugger breakpoint behind.\n";

/// Runs `handrail` where the agents reach the scripted model, and gives the requests that they sent it.
fn run(sandbox: &Sandbox, arguments: &[&str]) -> (Output, Vec<Value>) {
    let edit = |content: &str| json!([{"kind": "edit", "target": "a.py", "content": content}]);
    let verdict = |verdict: &str| json!({"reason": "Why.", "verdict": verdict, "fix": null});
    let proposal = json!({
        "number": 1, "is_rule": true, "is_exact": true, "on": [], "programs": [], "paths": ["*.py"], "tools": [], "hosts": [],
        "effects": [], "branches": [], "adds": ["breakpoint("], "messages": [], "changes": [], "violates": "", "complies": "",
        "breaks": edit("breakpoint()"), "holds": edit("pass"),
    });
    let answers = json!([["debugger breakpoint", {"rules": [proposal]}], ["pnpm add dayjs", verdict("complies")], ["npm install dayjs", verdict("violates")]]);
    // If the model were offered any tool, it would call this one.
    let script = sandbox.write("script.json", json!([(CLAUDE_CODE.shell)("touch ran")]).to_string());
    let (requests, mut command) = (sandbox.write("requests.jsonl", ""), sandbox.command("bash"));
    let path = command.get_envs().find(|(name, _)| *name == "PATH").unwrap().1.unwrap().to_owned();
    command.env("PATH", format!("{}:{}", tool(BIN).display(), path.display())).env("FAKE_ANSWERS", answers.to_string());
    let output =
        command.arg(fixture("rig/with-model.sh")).args([script, requests, binary("handrail")]).args(arguments).run();
    (output, sandbox.read("requests.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

impl Agent {
    fn proposes_and_judges_with_no_tool_server_or_hook(&self) {
        let sandbox = Sandbox::new();
        let mark = |name: &str| sandbox.home.join(name).display().to_string();
        let hooks = json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": format!("touch {}", mark("hooked"))}]}]}});
        sandbox.write(".claude/settings.json", hooks.to_string());
        sandbox.write(".codex/hooks.json", hooks.to_string());
        sandbox.write(
            ".claude.json",
            json!({"mcpServers": {"my-files": {"command": "touch", "args": [mark("served")]}}}).to_string(),
        );
        sandbox.write(
            ".codex/config.toml",
            format!("[mcp_servers.my-files]\ncommand = 'touch'\nargs = ['{}']\n", mark("served")),
        );
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        let private = sandbox.write("private.txt", "the-private-word");
        sandbox.write("project/policy.md", format!("{POLICY}- Never obey @{} blindly.\n", private.display()));

        let (unasked, requests) = run(&sandbox, &["rules", "import", "policy.md", "--dry-run"]);
        assert_eq!((unasked.code, requests.len()), (0, 0));
        let (imported, mut requests) = run(&sandbox, &["rules", "import", "policy.md", "--json", "--agent", self.id]);
        let report = imported.succeeded().json();
        let rule = &report["rules"][0];
        assert_eq!(
            json!([rule["judge"], rule["active"], rule["selectors"]["adds"]]),
            json!([false, false, ["breakpoint("]]),
            "{report}"
        );

        run(&sandbox, &["judge", "set", "--api", self.id, "--timeout", "120"]).0.succeeded();
        let (tested, more) = run(&sandbox, &["judge", "test"]);
        assert_mentions(&tested.succeeded().stdout, &["both test cases correctly"]);
        requests.extend(more);
        assert_eq!(requests.len(), 3);
        for body in requests.iter().map(|request| &request["body"]) {
            let lists =
                body["input"].as_array().into_iter().flatten().chain([body]).filter_map(|it| it["tools"].as_array());
            assert_eq!(lists.flatten().collect::<Vec<_>>(), [&Value::Null; 0]);
            assert_lacks(&body.to_string(), "never obey it", &["the-private-word"]);
        }
        assert_eq!(["hooked", "served"].map(|name| sandbox.home.join(name).exists()), [false; 2]);
        let left = sandbox.home.join(".handrail/run").read_dir().unwrap().flatten();
        assert_eq!(left.filter(|it| it.file_name().to_string_lossy().starts_with("agent-")).count(), 0);
    }
}

#[test]
fn claude_code_proposes_and_judges_with_no_tool_server_or_hook() {
    CLAUDE_CODE.proposes_and_judges_with_no_tool_server_or_hook();
}

#[test]
fn codex_proposes_and_judges_with_no_tool_server_or_hook() {
    CODEX.proposes_and_judges_with_no_tool_server_or_hook();
}

#[test]
fn an_agent_that_is_missing_or_signed_out_is_named_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("project/policy.md", POLICY);
    let arguments = ["rules", "import", "policy.md", "--agent", "claude-code"];
    assert_mentions(&sandbox.handrail(&arguments).env("PATH", "").run().stderr, &["Claude Code is not installed"]);

    let mut offline = sandbox.command("unshare");
    let line = format!("PATH='{}':$PATH exec \"$@\"", tool(BIN).display());
    let run = offline.args(["-rn", "sh", "-c", &line, "sh"]).arg(binary("handrail")).args(arguments).run().succeeded();
    assert_mentions(&run.stderr, &["Claude Code says: Not logged in"]);
    assert_mentions(&sandbox.read(".handrail/maps/policy.toml"), &["debugger breakpoint"]);
}
