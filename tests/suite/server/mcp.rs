//! Handrail's own tools at `/mcp`.

use serde_json::{Value, json};

use super::{SHOP, each, shop_call};
use crate::support::mcp::{call, stateless, text};
use crate::support::server::{Api, Server};
use crate::support::{Run, Sandbox, assert_mentions, tool};

/// One request of the 2026 generation.
fn send(caller: &Api, name: &str, arguments: Value) -> Value {
    let caller =
        caller.with("MCP-Protocol-Version", "2026-07-28").with("Mcp-Method", "tools/call").with("Mcp-Name", name);
    caller.post("/mcp", stateless(call(1, name, arguments))).ok()
}

#[test]
fn the_official_client_checks_an_action_and_reports_a_rule() {
    let server = Server::start();
    server.push_map(SHOP);
    let script = r#"
        const [, folder, url, action] = process.argv;
        const sdk = (path) => require(`${folder}/dist/cjs/client/${path}.js`);
        const client = new (sdk("index").Client)({ name: "tests", version: "1" });
        const requestInit = { headers: { Authorization: `Bearer ${process.env.KEY}` } };
        (async () => {
          await client.connect(new (sdk("streamableHttp").StreamableHTTPClientTransport)(new URL(url), { requestInit }));
          const { tools } = await client.listTools();
          const use = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;
          const checked = await use("check_action", JSON.parse(action));
          const reported = await use("report_override", { check: checked.check, rule: "publish", reason: "It is a draft." });
          console.log(JSON.stringify({ tools: tools.length, checked, reported }));
          await client.close();
        })();"#;
    let sandbox = Sandbox::new();
    let mut node = sandbox.command("node");
    node.args(["-e", script]).arg(tool("agents/node_modules/@modelcontextprotocol/sdk"));
    node.args([format!("{}/mcp", server.url), shop_call("publish", json!({})).to_string()]);
    let seen = node.env("KEY", &server.agent_key().secret).run().json();
    assert_eq!(json!([seen["tools"], seen["checked"]["verdict"]]), json!([5, "ask"]));
    assert_mentions(seen["reported"]["rule"].as_str().unwrap(), &["/publish"]);
    let stored = server.admin.key.get(&format!("/v1/checks/{}", seen["checked"]["check"].as_str().unwrap())).ok();
    assert_eq!(stored["overrides"][0]["reason"], "It is a draft.");
    assert_eq!(server.admin.key.get("/v1/asks").ok()["asks"], json!([]));
}

#[test]
fn a_key_reaches_only_its_own_workspace_s_rules_and_checks() {
    let server = Server::start();
    let map = server.push_map(SHOP)["map"].clone();
    let (ours, theirs) = (server.agent_key(), server.other_workspace("Other").key);
    let ids =
        |caller| each(&send(caller, "list_workflows", json!({}))["result"]["structuredContent"]["workflows"], "id");
    assert_eq!((ids(&ours), ids(&theirs)), (json!(["builtin", map]), json!(["builtin"])));
    assert_mentions(&text(&send(&ours, "find_rules", json!({"query": "publish"}))), &["Release manager"]);

    let check =
        send(&ours, "check_action", shop_call("publish", json!({})))["result"]["structuredContent"]["check"].clone();
    let report = send(&theirs, "report_override", json!({"check": check, "rule": "publish", "reason": "No."}));
    assert_mentions(&text(&report), &["no such check"]);
    server.anonymous().post("/mcp", call(1, "list_workflows", json!({}))).refused(401, "unauthorized");
    assert_eq!(ours.get("/mcp").status, 405);
}
