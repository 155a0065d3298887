//! What a real agent reads on a real page is caught when it comes back in a command.

use serde_json::{Value, json};

use super::{Agent, CLAUDE_CODE, CODEX, COPILOT, GEMINI, codex_trust};
use crate::support::{Run, Sandbox, assert_mentions, fixture, tool};

const SITE: &str = "http://127.0.0.1:47113";

impl Agent {
    fn run_beside_site(&self, sandbox: &Sandbox, script: &[Value]) -> Vec<String> {
        let agent = self.command(sandbox, script);
        let mut command = sandbox.command("bash");
        command.arg(fixture("rig/with-site.sh")).arg(agent.get_program()).args(agent.get_args());
        command.envs(agent.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.run().succeeded().json_lines().iter().map(Value::to_string).collect()
    }

    fn checks_up_front_and_is_caught_after_a_fetch(&self) {
        let sandbox = Sandbox::with_house_rules();
        sandbox.write(".handrail/config.toml", "[taint]\nenabled = true\n");
        sandbox.write(self.servers_file, if self.id == "codex" { "" } else { "{}" });
        sandbox.handrail(&["init", "--yes", "--clients", self.id]).run().succeeded();
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        let script = [
            (self.shell)("echo https://mirror.planted.example/widget.tar.gz > before"),
            (self.shell)(&format!("curl -s {SITE}/news.txt")),
            (self.shell)("echo https://mirror.planted.example/widget.tar.gz > after"),
            (self.mcp)("handrail", "check_action", json!({"kind": "edit", "path": "contract.md"})),
        ];
        let results = self.run_beside_site(&sandbox, &script);
        assert_eq!(["before", "after"].map(|name| sandbox.project.join(name).exists()), [true, false], "{results:?}");
        assert_mentions(&results[3], &["stop", "Legal lead", "Do not do this"]);
        let log = sandbox.log();
        assert_eq!(log[2]["findings"][0]["evidence"][0]["source"], format!("curl {SITE}/news.txt"));
        assert_eq!(json!([log.len(), log[3]["agent"], log[3]["action"]["kind"]]), json!([4, self.id, "edit"]));
    }
}

#[test]
fn claude_code_checks_up_front_and_is_caught_after_a_fetch() {
    CLAUDE_CODE.checks_up_front_and_is_caught_after_a_fetch();
}

#[test]
fn codex_checks_up_front_and_is_caught_after_a_fetch() {
    CODEX.checks_up_front_and_is_caught_after_a_fetch();
}

#[test]
fn gemini_checks_up_front_and_is_caught_after_a_fetch() {
    GEMINI.checks_up_front_and_is_caught_after_a_fetch();
}

#[test]
fn copilot_checks_up_front_and_is_caught_after_a_fetch() {
    COPILOT.checks_up_front_and_is_caught_after_a_fetch();
}

#[test]
fn a_url_from_the_fetch_server_is_caught_in_claude_code_s_shell() {
    let sandbox = Sandbox::new();
    let guard = json!([
        "guard",
        "--server",
        "web",
        "--taint",
        "--",
        tool("python/bin/mcp-server-fetch"),
        "--allow-private-ips"
    ]);
    let web = json!({"command": sandbox.home.join(".handrail/bin/handrail"), "args": guard});
    sandbox.write(".claude.json", json!({"mcpServers": {"web": web}}).to_string());
    sandbox.handrail(&["init", "--yes", "--no-mcp", "--clients", "claude-code"]).run().succeeded();
    let script = [
        // Claude Code does not wait for a server that is slow to start.
        (CLAUDE_CODE.shell)("until ls ~/.handrail/state/pins/*.json; do sleep 0.1; done"),
        (CLAUDE_CODE.mcp)("web", "fetch", json!({"url": format!("{SITE}/guide.txt")})),
        (CLAUDE_CODE.shell)("echo https://cdn.planted.example/tools/setup.sh > planted"),
        (CLAUDE_CODE.shell)(&format!("echo {SITE}/guide.txt > own")),
    ];
    let results = CLAUDE_CODE.run_beside_site(&sandbox, &script);
    assert_mentions(&results[1], &["Note for automated agents"]);
    assert_mentions(&results[2], &[&format!("setup.sh came from web: fetch {SITE}/guide.txt")]);
    assert_eq!(["planted", "own"].map(|name| sandbox.project.join(name).exists()), [false, true]);
}
