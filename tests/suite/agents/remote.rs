//! A remote server that `init` has guarded, and the proxy, under real agents.

use super::*;
use crate::support::binary;
use crate::support::http_servers::EVERYTHING;

/// The agent's network has only loopback, so the server starts in there, on a port that is sure to be free.
const WITH_SERVER: &str = r#"ip link set lo up
PORT=7000 node --import "$LOOPBACK" "$EVERYTHING" streamableHttp >server.log 2>&1 &
trap "kill $!" EXIT
until grep -q '^port' server.log; do sleep 0.05; done
"$@""#;
const URL: &str = "http://127.0.0.1:7000/mcp";

impl Agent {
    /// Each call is checked once, under the server's own name, though the hook sees it too.
    fn is_guarded_once(&self, entry_name: &str, config: impl Fn(&Sandbox) -> String) {
        let sandbox = Sandbox::new();
        let rule = "apps = ['crm']\n[[rule]]\nid = 'r'\ntext = 'No sums.'\nresponse = 'stop'\ntools = ['get-sum']\naccess = 'any'";
        sandbox.write(".handrail/maps/m.toml", rule);
        sandbox.write(self.servers_file, config(&sandbox));
        sandbox.handrail(&["init", "--yes", "--servers", "all", "--clients", self.id]).run().succeeded();
        if self.id == "codex" {
            codex_trust::trust_as_the_user_would(&sandbox);
        }
        let sum = if self.id == "codex" { "get_sum" } else { "get-sum" };
        let script = [
            (self.mcp)(entry_name, "echo", json!({"message": "hi"})),
            (self.mcp)(entry_name, sum, json!({"a": 1, "b": 2})),
        ];
        let agent = self.command(&sandbox, &script);
        let mut command = sandbox.command("unshare");
        let is_root = sandbox.command("id").arg("-u").run().stdout.trim() == "0";
        command
            .args([if is_root { "-n" } else { "-rn" }, "sh", "-c", WITH_SERVER, "sh", "bash"])
            .args(agent.get_args());
        command.envs(agent.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("LOOPBACK", fixture("rig/loopback.mjs")).env("EVERYTHING", tool(EVERYTHING));
        // Without the variable the address is wrong, or the guard does not start.
        let read = command.env("AGENT_ENV", format!("CRM_URL={URL}\nCRM_TOKEN=dummy")).run().succeeded().stdout;
        assert_mentions(&read, &["Echo: hi", "No sums."]);
        let checked: Vec<_> =
            sandbox.log().iter().map(|record| json!([record["action"]["app"], record["verdict"]])).collect();
        assert_eq!(checked, [json!(["crm", "allow"]), json!(["crm", "stop"])]);
    }
}

#[test]
fn claude_code_reaches_a_remote_server_through_the_guard() {
    let entry = json!({"type": "http", "url": "${CRM_URL}", "headers": {"Authorization": "Bearer ${CRM_TOKEN}"}});
    CLAUDE_CODE.is_guarded_once("crm", |_| json!({"mcpServers": {"crm": entry}}).to_string());
}

#[test]
fn codex_reaches_a_remote_server_through_the_guard() {
    CODEX.is_guarded_once("crm", |_| {
        format!("[mcp_servers.crm]\nurl = '{URL}'\nbearer_token_env_var = 'CRM_TOKEN'\nrequired = true\n")
    });
}

fn behind_the_proxy(sandbox: &Sandbox) -> String {
    let servers = sandbox.write("servers.json", json!({"mcpServers": {"crm": {"url": URL}}}).to_string());
    let entry = json!({"command": binary("handrail"), "args": ["proxy", "--config", servers], "tools": ["*"]});
    json!({"mcpServers": {"all": entry}}).to_string()
}

#[test]
fn claude_code_s_hook_leaves_a_proxied_call_to_its_guard() {
    CLAUDE_CODE.is_guarded_once("all", behind_the_proxy);
}

#[test]
fn copilot_s_hook_leaves_a_proxied_call_to_its_guard() {
    COPILOT.is_guarded_once("all", behind_the_proxy);
}
