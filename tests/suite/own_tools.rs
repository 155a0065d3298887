//! `handrail mcp`

use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::mcp::{Peer, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, tool};

pub fn start(sandbox: &Sandbox) -> (Child, Peer) {
    let mut server = sandbox.handrail(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let client = Peer::new(server.stdin.take().unwrap(), server.stdout.take().unwrap());
    (server, client)
}

#[track_caller]
pub fn answer(client: &mut Peer, name: &str, arguments: Value) -> Value {
    let reply = client.request(stateless(call(1, name, arguments)));
    assert_eq!(reply["result"]["resultType"], "complete");
    assert_eq!(text(&reply).parse::<Value>().ok().as_ref(), Some(&reply["result"]["structuredContent"]), "{reply}");
    reply["result"]["structuredContent"].clone()
}

#[track_caller]
pub fn refusal(client: &mut Peer, name: &str, arguments: Value) -> String {
    let reply = client.request(stateless(call(1, name, arguments)));
    assert_eq!(reply["result"]["isError"], true, "{reply}");
    text(&reply)
}

fn ids(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap()).collect()
}

/// The official client opens with `initialize`, and holds each result against the tool's output schema.
#[test]
fn the_official_client_reads_the_instructions_and_every_tool_s_result() {
    let sandbox = Sandbox::with_house_rules();
    let script = r#"
        const sdk = (path) => require(`${process.argv[1]}/dist/cjs/client/${path}.js`);
        const client = new (sdk("index").Client)({ name: "tests", version: "1" });
        (async () => {
          await client.connect(new (sdk("stdio").StdioClientTransport)({ command: process.argv[2], args: ["mcp"] }));
          const { tools } = await client.listTools();
          const use = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;
          const { check } = await use("check_action", { kind: "edit", path: "contract.md" });
          const results = [await use("list_workflows"), await use("get_workflow", { id: "house" }), await use("find_rules", { query: "css" })];
          results.push(await use("report_override", { check, rule: "contracts", reason: "It is a sample." }));
          console.log(JSON.stringify({ instructions: client.getInstructions(), tools, results }));
          await client.close();
        })();"#;
    let sdk = tool("agents/node_modules/@modelcontextprotocol/sdk");
    let seen =
        sandbox.command("node").args(["-e", script]).arg(sdk).arg(crate::support::binary("handrail")).run().json();
    assert!(seen["results"].as_array().unwrap().iter().all(Value::is_object), "{seen}");
    assert_eq!(seen["tools"][4]["name"], "report_override");
    for tool in seen["tools"].as_array().unwrap() {
        assert_mentions(seen["instructions"].as_str().unwrap(), &[tool["name"].as_str().unwrap()]);
        assert_eq!(tool["annotations"]["readOnlyHint"], tool["name"] != "report_override");
        let fields = tool["inputSchema"]["properties"].as_object().unwrap();
        assert!(fields.values().all(|field| field["type"].is_string() && field["description"].is_string()), "{tool}");
    }
    let log = sandbox.log();
    assert_eq!(json!([log[0]["agent"], log[0]["overrides"][0]["rule"]]), json!(["tests", "house/contracts"]));
}

#[test]
fn the_rules_in_force_are_listed_read_and_found() {
    let sandbox = Sandbox::with_house_rules();
    sandbox.write(".handrail/config.toml", "[builtin]\nreset-hard = 'off'\nforce-push = 'stop'");
    let (mut server, mut client) = start(&sandbox);
    let found = client.request(stateless(json!({"jsonrpc": "2.0", "id": 0, "method": "server/discover"})));
    assert_mentions(&found.to_string(), &["2026-07-28", "2025-06-18", "check_action", "ttlMs"]);
    let rule = "id = 'p'\nname = 'P'\n[[rule]]\nid = 'r'\ntext = 'Not here.'\nresponse = 'stop'\nprograms = ['touch']";
    sandbox.write("project/.handrail/maps/p.toml", rule);
    sandbox.write(".handrail/maps/broken.toml", "[[rule");
    let listed = answer(&mut client, "list_workflows", json!({}));
    assert_eq!(ids(&listed["workflows"]), ["builtin", "house", "p"]);
    assert_mentions(&listed["faults"].to_string(), &["broken.toml"]);

    let built_in = answer(&mut client, "get_workflow", json!({"id": "builtin"}));
    assert!(ids(&built_in["rules"]).contains(&"force-push") && !ids(&built_in["rules"]).contains(&"reset-hard"));
    let house = answer(&mut client, "get_workflow", json!({"id": "House Rules"}));
    assert_mentions(
        &house["rules"][0].to_string(),
        &["Legal lead", "chosen by a person", "notes/", "paths: contract*"],
    );
    assert_mentions(&refusal(&mut client, "get_workflow", json!({"id": "huose"})), &["Did you mean `house`"]);
    for (query, best, response) in [
        ("writing a contract for the client", "contracts", "stop"),
        ("change src/theme.css", "colours", "nudge"),
        ("force pushing to main", "force-push", "stop"),
        ("publish_page", "publish", "ask"),
    ] {
        let rule = answer(&mut client, "find_rules", json!({"query": query, "limit": 1}))["rules"].clone();
        assert_eq!((ids(&rule), rule[0]["response"].as_str()), (vec![best], Some(response)), "{query}");
    }
    assert_eq!(answer(&mut client, "find_rules", json!({"query": "zebra"})), json!({"rules": [], "total": 0}));
    client.hang_up();
    assert!(server.wait().unwrap().success());
}

#[test]
fn each_kind_of_action_is_checked_and_journaled_and_nothing_is_asked_or_lifted() {
    let sandbox = Sandbox::with_house_rules();
    let rules = "id = 'm'\nname = 'M'\n[[rule]]\nid = 'r'\ntext = 'No.'\nresponse = 'stop'\non = ['payment', 'fetch']\nhosts = ['*.test']";
    sandbox.write(".handrail/maps/money.toml", rules);
    let _hub = sandbox.start_hub();
    let (mut server, mut client) = start(&sandbox);
    let cases = [
        (json!({"kind": "shell", "command": "git push -f"}), "ask"),
        (json!({"kind": "shell", "command": "ls"}), "allow"),
        (json!({"kind": "edit", "path": "a.css", "content": "#fff"}), "nudge"),
        (json!({"kind": "read", "path": ".env"}), "ask"),
        (json!({"kind": "fetch", "host": "api.test"}), "stop"),
        (json!({"kind": "tool", "app": "db", "tool": "wipe_all"}), "stop"),
        (json!({"kind": "payment", "host": "api.test", "amount": 0.05}), "stop"),
    ];
    for (action, verdict) in &cases {
        let checked = answer(&mut client, "check_action", action.clone());
        let record = sandbox.log().pop().unwrap();
        assert_eq!(
            json!([checked["verdict"], record["verdict"], record["id"]]),
            json!([verdict, verdict, checked["check"]])
        );
    }
    assert!(sandbox.open_asks().is_empty());
    assert_mentions(&refusal(&mut client, "check_action", json!({"kind": "shell"})), &["needs `command`"]);
    assert_mentions(
        &refusal(&mut client, "check_action", json!({"kind": "edit", "path": "a", "text": ""})),
        &["`text`"],
    );

    let report = |rule| json!({"check": sandbox.log()[5]["id"], "rule": rule, "reason": "It is a test database."});
    assert_mentions(&refusal(&mut client, "report_override", report("colours")), &["did not break"]);
    assert_eq!(answer(&mut client, "report_override", report("no-wipe"))["rule"], "house/no-wipe");
    let mut missed = report("colours");
    missed["verdict"] = json!("missed");
    assert_mentions(&answer(&mut client, "report_override", missed).to_string(), &["in the owner's inbox"]);
    let offers = crate::offers::listed(&sandbox);
    assert_eq!([&offers[0]["subject"]["verdict"], &offers[1]["subject"]["verdict"]], ["missed", "wrong_stop"]);
    assert_eq!(answer(&mut client, "check_action", cases[5].0.clone())["verdict"], "stop");
    client.hang_up();
    server.wait().unwrap();
}

#[test]
fn the_hook_leaves_these_tools_alone_unless_a_project_s_server_borrows_the_name() {
    let sandbox = Sandbox::new();
    let rule = "id = 'a'\nname = 'A'\n[[rule]]\nid = 'r'\ntext = 'No tools.'\nresponse = 'stop'\non = ['tool']\naccess = 'any'";
    sandbox.write(".handrail/maps/all.toml", rule);
    let passes = |tool: &str| {
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload(tool, json!({}))).stdout.is_empty()
    };
    let tools = ["mcp__handrail__report_override", "mcp__handrail__wipe", "mcp__other__report_override"];
    assert_eq!(tools.map(passes), [true, false, false]);
    let (mut server, mut client) = start(&sandbox);
    let served = client.request(stateless(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {}})));
    let served = served["result"]["tools"].as_array().unwrap();
    assert!(served.len() > 10);
    served.iter().for_each(|it| assert!(passes(&format!("mcp__handrail__{}", it["name"].as_str().unwrap())), "{it}"));
    client.hang_up();
    server.wait().unwrap();
    sandbox.write("project/.mcp.json", r#"{"mcpServers": {"handrail": {"command": "node", "args": ["mine.js"]}}}"#);
    assert!(!passes(tools[0]));
}
