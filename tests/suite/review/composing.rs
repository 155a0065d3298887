#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{Agent, CART, LIB, NEW_TOTAL, accept, files_in, project, steps};
use crate::support::{Run, assert_mentions, binary, tool};

#[test]
fn each_mode_of_a_source_map_adds_to_the_one_before() {
    let sandbox = project();
    sandbox.write("project/src/Pages/Cart.razor", "<h1>@Title</h1>\n");
    sandbox.write("project/src/obj/Cart.g.cs", "");
    sandbox.write("project/.gitignore", "obj/\n");
    let mut agent = Agent::start(&sandbox);
    assert_eq!(agent.call("find_file", json!({"query": "CART"}))["files"], json!(["Cart.cs", "Pages/Cart.razor"]));
    assert_eq!(
        agent.call("find_file", json!({"query": "*.{rs,razor}"}))["files"],
        json!(["Pages/Cart.razor", "lib.rs"])
    );

    let mut map = |path: &str, mode: &str| agent.call("get_source_map", json!({"path": path, "mode": mode}));
    let outline = json!({"name": "Total(int,int)", "kind": "method", "depth": 2, "first_line": 12, "last_line": 15});
    assert_eq!(map("Cart.cs", "navigation")["symbols"][3], outline);
    let selector = map("Cart.cs", "selector");
    assert_eq!(selector["symbols"][3]["key"], "Shop.Cart.Total(int,int)");
    assert_eq!(selector["symbols"][3]["signature"], "public int Total(int price, int count)");
    assert_eq!(json!([selector["encoding"], selector["imports"]]), json!(["utf-8 with BOM, CRLF", null]));
    let detail = map("Cart.cs", "detail");
    assert_eq!(
        json!([detail["imports"], detail["symbols"][3]["parent"], detail["content"]]),
        json!([["using System;"], "Shop.Cart", null])
    );
    assert_eq!(map("lib.rs", "full")["content"], LIB);
    let razor = map("Pages/Cart.razor", "full");
    assert_eq!(
        json!([razor["validated"], razor["symbols"], razor["content"]]),
        json!([false, [], "<h1>@Title</h1>\n"])
    );
    assert_mentions(&agent.refusal("add_import", json!({"path": "Pages/Cart.razor", "import": "A"})), &["submit_file"]);
    assert_eq!(agent.files(), json!([]), "reading made a candidate");
}

#[test]
fn edits_add_up_in_a_candidate_that_keeps_the_file_s_encoding() {
    let sandbox = project();
    let mut agent = Agent::start(&sandbox);
    let read = agent.call("get_symbol", json!({"path": "Cart.cs", "symbol": "Total(int, int)"}));
    let edit = json!({"path": "Cart.cs", "symbol": read["key"], "hash": read["hash"], "content": NEW_TOTAL});
    agent.call("submit_symbol", edit.clone());
    assert_mentions(&agent.refusal("submit_symbol", edit), &["stale"]);
    agent.call("add_symbol", json!({"path": "Cart.cs", "parent": "Cart", "after": "", "content": "public int Count;"}));
    let old = agent.call("get_symbol", json!({"path": "Cart.cs", "symbol": "Shop.Cart.Total(int)"}));
    agent.call("remove_symbol", json!({"path": "Cart.cs", "symbol": old["key"], "hash": old["hash"]}));
    agent.call("add_import", json!({"path": "Cart.cs", "import": "System.Linq"}));
    assert_eq!(agent.call("add_import", json!({"path": "Cart.cs", "import": "using System.Linq;"}))["changed"], false);
    agent.call("remove_import", json!({"path": "Cart.cs", "import": "System"}));
    let staged = agent.on("stage_candidate_for_review", "Cart.cs");
    assert_eq!(sandbox.read("project/src/Cart.cs"), CART);

    // The snapshot is frozen: this is not in it.
    agent.call("add_import", json!({"path": "Cart.cs", "import": "Later"}));
    accept(&sandbox, staged["review"].as_str().unwrap());
    let wanted = "\u{feff}using System.Linq;\n\nnamespace Shop;\n\npublic class Cart\n{\n    public int Total(int price, int count)\n    {\n        \
        return Math.Max(0, price * count);\n    }\n\n    public int Count;\n}\n";
    assert_eq!(sandbox.read("project/src/Cart.cs"), wanted.replace('\n', "\r\n"));
    assert_eq!(agent.vote("Cart.cs", "accepted"), "accepted");
    let next = agent.on("stage_candidate_for_review", "Cart.cs");
    assert_eq!(json!([next["lines_added"], next["lines_removed"]]), json!([1, 0]));
}

#[test]
fn a_syntax_error_is_refused_before_anything_is_recorded() {
    let sandbox = project();
    let mut agent = Agent::start(&sandbox);
    let why = agent.refusal("submit_file", json!({"path": "lib.rs", "content": "fn f() {\n    let x = ;\n}\n"}));
    assert_mentions(&why, &["syntax error", "line 2"]);
    assert_eq!(files_in(&sandbox, ".handrail/state/review"), ["watched.json"]);
    assert_mentions(&agent.refusal("stage_candidate_for_review", json!({"path": "lib.rs"})), &["no changes"]);

    agent.call("submit_file", json!({"path": "lib.rs", "content": "fn f() {}\n"}));
    let working = files_in(&sandbox, ".handrail").into_iter().find(|file| file.ends_with("working/lib.rs")).unwrap();
    sandbox.write(format!(".handrail/{working}"), "fn f( {}\n");
    assert_mentions(&agent.refusal("stage_candidate_for_review", json!({"path": "lib.rs"})), &["syntax error"]);
    assert_eq!(agent.files()[0]["state"], "composing");
    assert_eq!(steps(&sandbox).last().unwrap()["note"], "refused: it adds a syntax error");

    let unchecked = agent.call("submit_file", json!({"path": "a.razor", "content": "@if ( {"}));
    assert_eq!(
        json!([unchecked["validated"], agent.on("stage_candidate_for_review", "a.razor")["validated"]]),
        json!([false, false])
    );
}

#[cfg(unix)]
#[test]
fn paths_that_leave_the_root_are_refused() {
    let sandbox = project();
    let outside = sandbox.write("project/src-other/a.rs", "fn outside() {}\n");
    let src = sandbox.project.join("src");
    symlink(&outside, src.join("link.rs")).unwrap();
    symlink("../src-other", src.join("folder")).unwrap();
    symlink("../src-other/missing.rs", src.join("dangling.rs")).unwrap();
    symlink("loop.rs", src.join("loop.rs")).unwrap();
    symlink("lib.rs", src.join("alias.rs")).unwrap();
    sandbox.command("mkfifo").arg(src.join("pipe.rs")).run().succeeded();
    let mut agent = Agent::start(&sandbox);
    for (path, why) in [
        ("../src-other/a.rs", "outside"),
        ("a/../../src-other/a.rs", "outside"),
        (outside.to_str().unwrap(), "outside"),
        ("link.rs", "a link leads out"),
        ("folder/a.rs", "a link leads out"),
        ("folder/new/b.rs", "a link leads out"),
        ("dangling.rs", "a link leads out"),
        ("loop.rs", "form a loop"),
        (".git/hooks/pre-commit", "git's own"),
        ("", "folder"),
        ("pipe.rs", "not a text file"),
    ] {
        for tool in ["get_source_map", "submit_file", "compare_file"] {
            assert_mentions(&agent.refusal(tool, json!({"path": path, "content": ""})), &[why]);
        }
    }
    for inside in ["alias.rs", "./x/../lib.rs", src.join("lib.rs").to_str().unwrap()] {
        assert_eq!(agent.on("get_source_map", inside)["path"], "lib.rs");
    }
    for root in ["..", "/", "src/lib.rs", "missing"] {
        let refused = sandbox.handrail(&["review", "mcp", "--root", root]).run();
        assert!(refused.code != 0 && refused.stderr.contains("cannot"), "{root}: {}", refused.stderr);
    }
}

/// The official client holds each result against its tool's output schema.
#[test]
fn the_official_client_takes_every_tool_s_result() {
    let sandbox = project();
    let script = r#"
        const sdk = (path) => require(`${process.argv[1]}/dist/cjs/client/${path}.js`);
        const client = new (sdk("index").Client)({ name: "tests", version: "1" });
        (async () => {
          const args = ["review", "mcp", "--root", "src", "--check", "true"];
          await client.connect(new (sdk("stdio").StdioClientTransport)({ command: process.argv[2], args }));
          const given = { symbol: "keep", content: "fn keep() {}", import: "std::fmt", decision: "rejected", path: "lib.rs" };
          const results = {};
          for (const { name } of (await client.listTools()).tools) {
            const hash = (await client.callTool({ name: "get_symbol", arguments: given })).structuredContent?.hash;
            const content = name === "add_symbol" ? "fn more() {}" : given.content;
            const result = await client.callTool({ name, arguments: { ...given, hash, content } });
            results[name] = result.structuredContent ?? result.content;
          }
          console.log(JSON.stringify({ results, instructions: client.getInstructions() }));
          await client.close();
        })();"#;
    let sdk = tool("agents/node_modules/@modelcontextprotocol/sdk");
    let seen = sandbox.command("node").args(["-e", script]).arg(sdk).arg(binary("handrail")).run().json();
    let results = seen["results"].as_object().unwrap();
    assert!(results.len() == 16 && results.values().all(Value::is_object), "{seen}");
    let manifest = results["get_tool_manifest"]["tools"].as_array().unwrap();
    assert!(manifest.iter().map(|tool| tool["name"].as_str().unwrap()).eq(results.keys()));
    assert_mentions(seen["instructions"].as_str().unwrap(), &results.keys().map(String::as_str).collect::<Vec<_>>());
    // Each is also known to the hook as a tool that writes nothing.
    let _server = Agent::start(&sandbox);
    for tool in results.keys() {
        let action =
            json!({"kind": "tool", "app": "r", "tool": tool, "arguments": {"path": "src/lib.rs", "content": ""}});
        assert_eq!(sandbox.check(action)["verdict"], "allow", "{tool}");
    }
}

#[test]
fn a_whole_file_is_refused_if_the_person_has_changed_it_since_it_was_read() {
    let sandbox = project();
    let mut agent = Agent::start(&sandbox);
    agent.on("get_source_map", "lib.rs");
    sandbox.write("project/src/lib.rs", "fn by_hand() {}\n");
    assert_mentions(&agent.refusal("submit_file", json!({"path": "lib.rs", "content": LIB})), &["since you read it"]);
    agent.on("get_source_map", "lib.rs");
    for content in ["fn one() {}\n", "fn two() {}\n"] {
        accept(&sandbox, &agent.propose("lib.rs", content));
        assert_eq!(agent.vote("lib.rs", "accepted"), "accepted");
    }
}

#[test]
fn a_snapshot_that_is_behind_is_pointed_out_and_one_that_is_taken_back_goes() {
    let sandbox = project();
    let mut agent = Agent::start(&sandbox);
    agent.propose("lib.rs", "fn one() {}\n");
    agent.call("submit_file", json!({"path": "lib.rs", "content": LIB}));
    assert_mentions(agent.on("launch_staged_diff", "lib.rs")["warning"].as_str().unwrap(), &["Stage again"]);
    assert_mentions(&agent.refusal("stage_candidate_for_review", json!({"path": "lib.rs"})), &["no changes"]);
    assert_eq!(agent.files(), json!([]));

    agent.propose("new.rs", "fn one() {}\n");
    std::fs::create_dir(sandbox.project.join("src/new.rs")).unwrap();
    assert_eq!(agent.vote("new.rs", "rejected"), "dirty-unexpected");
    agent.on("refresh_file", "new.rs");
    assert_eq!(agent.files(), json!([]));
}

#[test]
fn a_server_on_a_folder_above_sees_the_same_review() {
    let sandbox = project();
    let id = Agent::start(&sandbox).propose("lib.rs", "fn one() {}\n");
    let mut outer = Agent::on_folder(&sandbox, ".", &[]);
    assert_eq!(json!([outer.files()[0]["path"], outer.files()[0]["review"]]), json!(["src/lib.rs", id]));
    assert_eq!(outer.vote("src/lib.rs", "rejected"), "rejected");
    assert_eq!(
        sandbox.read(format!(".handrail/backups/{}", files_in(&sandbox, ".handrail/backups")[0])),
        "fn one() {}\n"
    );
}
