use serde_json::json;

use super::{import, names, routes};
use crate::support::{Run, Sandbox, assert_mentions, binary, tool};

const SERVICES: &str = "services:
  - {name: dear, url: 'https://dear.example', category: forecast, price: 0.2}
  - {name: second, url: 'https://second.example', category: Weather, price: 0.05}
  - {name: first, url: 'https://first.example', category: [weather, Tide Tables], price: 0.01}
  - {name: denied, url: 'https://denied.example', category: weather, price: 0.001}
  - {name: vague, url: 'https://vague.example', category: weather}
";

#[test]
fn an_import_needs_a_terminal_and_takes_all_or_nothing() {
    let sandbox = Sandbox::new();
    let imported = || names(&routes(&sandbox, "list --origin imported --json").json()).len();
    sandbox.write("project/a.yaml", SERVICES);
    let scripted = routes(&sandbox, "import a.yaml");
    assert_mentions(&scripted.stderr, &["needs a terminal"]);
    assert_eq!(
        (scripted.code, names(&routes(&sandbox, "import a.yaml --dry-run --json").json()).len(), imported()),
        (2, 5, 0)
    );

    sandbox.write("project/b.yaml", format!("{SERVICES}  - url: https://late.example\n    price: cheap\n"));
    let faulty = sandbox.in_terminal("routes import b.yaml");
    assert_mentions(&faulty.stdout, &["nothing was imported", "b.yaml:8:5: `cheap` is not a price"]);
    assert_eq!((faulty.code, imported()), (2, 0));

    assert_mentions(&sandbox.in_terminal("routes import a.yaml").stdout, &["5 services added"]);
    sandbox.write("project/c.json", r#"[{"url": "https://first.example", "price": 0.02}]"#);
    let report = sandbox.in_terminal("routes import c.json --replace --json").json();
    assert_eq!((report, imported()), (json!({"added": 0, "updated": 1, "unchanged": 0, "removed": 4}), 1));

    sandbox.write(".handrail/state/routes/imported.json", r#"{"format": 2}"#);
    assert_mentions(&sandbox.in_terminal("routes import a.yaml").stdout, &["a later version"]);
}

#[test]
fn a_route_has_a_choice_fallbacks_and_the_spend_decision() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "[spend]\ndenied = ['denied.example']");
    import(&sandbox, SERVICES);
    let route = routes(&sandbox, "route --category Forecasts --max-price 0.10 --json").succeeded().json();
    assert_eq!(json!([route["choice"]["service"]["name"], route["choice"]["decision"]]), json!(["first", "allow"]));
    assert_eq!((names(&route["fallbacks"]), &route["fallbacks"][0]["decision"]), (vec!["second"], &json!("ask")));
    assert_eq!(
        (names(&route["stopped"]), &route["too_dear"], &route["unpriced"]),
        (vec!["denied"], &json!(1), &json!(1))
    );
    let terms =
        ["origin", "success rate", "schema match", "latency", "price against quote", "recent failures", "sample count"];
    assert_mentions(&routes(&sandbox, "route --category weather").stdout, &terms);

    for (failing, next) in
        [("", "first"), (" --simulate-fail", "second"), (" --simulate-fail --simulate-fail second", "dear")]
    {
        let route = routes(&sandbox, &format!("fallback --json --category weather{failing}")).succeeded().json();
        assert_eq!(route["choice"]["service"]["name"], next);
    }
    assert_eq!(routes(&sandbox, "fallback --category tide_tables --simulate-fail").code, 1);
    assert_mentions(&routes(&sandbox, "route --category wether").stderr, &["Did you mean `weather`?"]);
    assert_eq!(routes(&sandbox, "route --category weather --max-price 1,5").code, 2);
    assert_eq!(
        names(&routes(&sandbox, "recommend --category web-search --json").json()),
        ["Exa search", "Linkup search"]
    );
    let categories = routes(&sandbox, "categories --json").json();
    assert!(categories.as_array().unwrap().contains(&json!({"name": "tide-tables", "aliases": [], "services": 1})));
}

#[test]
fn an_agent_reads_the_catalogue_freely_and_is_held_where_it_could_move_a_score() {
    let sandbox = Sandbox::new();
    let reads = ["routes list", "routes --json route --category x", "telemetry status", "routes telemetry events -n 3"];
    let passes = ["routes sync", "routes search rain", "routes probe first"];
    let held = [
        "routes import a.yaml",
        "routes sync --facilitator=$X",
        "routes sync $MORE",
        "routes $VERB",
        "telemetry enable",
        "routes telemetry disable",
    ];
    for (commands, verdict, is_read) in [(&reads[..], "allow", true), (&passes, "allow", false), (&held, "ask", false)]
    {
        for command in commands {
            let decision = sandbox.check(json!({"kind": "shell", "command": format!("handrail {command}")}));
            assert_eq!(json!([decision["verdict"], decision["read_only"]]), json!([verdict, is_read]), "{command}");
        }
    }
    let played = r#"echo '{"params": {"_meta": {"x402/payment": {}}}}' | handrail guard --server shop -- cat"#;
    assert_eq!(sandbox.check(json!({"kind": "shell", "command": played}))["verdict"], "stop");
}

/// The official client holds each result against the tool's output schema.
#[test]
fn the_official_client_routes_through_handrail_mcp() {
    let sandbox = Sandbox::new();
    import(&sandbox, SERVICES);
    let script = r#"
        const [sdk, command] = process.argv.slice(1);
        const { Client } = require(`${sdk}/dist/cjs/client/index.js`);
        const { StdioClientTransport } = require(`${sdk}/dist/cjs/client/stdio.js`);
        const client = new Client({ name: "tests", version: "1" });
        const calls = [["categories"], ["recommend", { query: "vague" }], ["route", { category: "forecast", max_price: 0.01 }],
          ["route", { category: "video" }], ["score", { service: "first.example" }], ["score", { service: "frist" }]];
        client.connect(new StdioClientTransport({ command, args: ["mcp"] })).then(() => client.listTools())
          .then(() => Promise.all(calls.map(([name, given]) => client.callTool({ name, arguments: given }))))
          .then((results) => console.log(JSON.stringify(results.map((it) => it.structuredContent ?? it.content[0].text))))
          .finally(() => client.close());"#;
    let sdk = tool("agents/node_modules/@modelcontextprotocol/sdk");
    let seen = sandbox.command("node").args(["-e", script]).arg(sdk).arg(binary("handrail")).run().json();
    assert!(names(&seen[0]["categories"]).contains(&"tide-tables"));
    assert_eq!(seen[1]["services"][0]["untrusted_text"]["name"], "vague");
    assert_eq!(
        json!([seen[2]["choice"]["service"]["price"], seen[2]["choice"]["decision"], seen[2]["too_dear"]]),
        json!(["0.001", "allow", 2])
    );
    assert_eq!(json!([seen[3]["choice"], seen[4]["score"], seen[4]["tier"]]), json!([null, 66, "untried"]));
    assert_mentions(seen[5].as_str().unwrap(), &["Did you mean `first`?"]);
}
