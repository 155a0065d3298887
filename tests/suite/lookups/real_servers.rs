//! Look-ups on the real filesystem, SQLite, memory, everything and git servers.

use serde_json::json;

use super::with_map;
use crate::support::mcp::{Guard, call, stateless, text};
use crate::support::{Run, Sandbox, assert_mentions, tool};

fn start(sandbox: &Sandbox, name: &str, command: &[&str]) -> Guard {
    let mut guard = Guard::named(sandbox, name, &["--timeout", "60000"], command);
    guard.client.initialize();
    guard
}

fn path(installed: &str) -> String {
    tool(installed).to_str().unwrap().to_owned()
}

/// An order is submitted by moving its file. Each item's group is in a database.
const PURCHASING: &str = r#"
apps = ["files"]
[fields]
"lines[].sku" = []
"lines[].group" = []
[[mapping]]
tools = ["move_file"]
record = { tool = "read_text_file", arguments = { path = { expr = "args.source" } } }
[mapping.lookups."lines[].group"]
app = "catalogue"
tool = "read_query"
arguments = { query = { expr = "'SELECT kind, note FROM items WHERE sku = ' + sql(row.sku)" } }
path = "[0].kind"
[[rule]]
id = "no-hardware"
text = "Hardware is ordered by IT."
response = "stop"
fix = "Take {row.sku} out."
tools = ["move_file"]
each = "lines"
when = 'row.group == "hardware"'
"#;

#[test]
fn a_submit_by_id_is_stopped_on_a_value_read_from_a_second_server() {
    let sandbox = with_map(PURCHASING);
    let filesystem = path("agents/node_modules/.bin/mcp-server-filesystem");
    let mut files = start(&sandbox, "files", &[&filesystem, sandbox.project.to_str().unwrap()]);
    let mut submit = |id: &str, skus: &[&str]| {
        let lines: Vec<_> = skus.iter().map(|sku| json!({"sku": sku})).collect();
        let draft = sandbox.write(format!("project/drafts/{id}"), json!({"lines": lines}).to_string());
        let reply = files.client.request(call(
            id,
            "move_file",
            json!({"source": draft, "destination": sandbox.project.join(id)}),
        ));
        (text(&reply), sandbox.project.join(id).exists())
    };
    let (said, was_submitted) = submit("early", &["PEN"]);
    assert_mentions(&said, &["did not run", "`read_query` on `catalogue`", "no guard of that server is running"]);
    assert!(!was_submitted);

    let mut catalogue = start(&sandbox, "catalogue", &[&path("sqlite/bin/mcp-server-sqlite"), "--db-path", "items.db"]);
    let mut sql = |tool: &str, query: &str| text(&catalogue.client.request(call(1, tool, json!({"query": query}))));
    sql("create_table", "CREATE TABLE items (sku TEXT, kind TEXT, note TEXT)");
    sql("write_query", "INSERT INTO items VALUES ('PEN', 'stationery', NULL), ('O''PC', 'hardware', 'it''s \"new\"')");
    assert!(submit("pens", &["PEN"]).1);
    let (said, was_submitted) = submit("mixed", &["PEN", "O'PC"]);
    assert_mentions(&said, &["Hardware is ordered by IT.", "row: 2", "Take O'PC out."]);
    assert!(!was_submitted);
    assert_mentions(&submit("unknown", &["x' OR sku = 'PEN"]).0, &["did not run", "nothing at `[0].kind`"]);

    // The serving guard judges for itself.
    sandbox.write(
        ".handrail/maps/orders.toml",
        PURCHASING.replace("SELECT kind, note", "DELETE").replace("read_query", "write_query"),
    );
    assert_mentions(&submit("deleting", &["PEN"]).0, &["it is not a read"]);
    assert_eq!(sql("read_query", "SELECT count(*) AS n FROM items"), "[{'n': 2}]");
    assert_mentions(&sql("write_query", "DROP TABLE items"), &["did not run"]);
}

#[test]
fn a_look_up_does_not_read_what_the_agent_may_not() {
    let sandbox = with_map(PURCHASING);
    let secret = sandbox.write("project/.env", "TOKEN=hunter2");
    let filesystem = path("agents/node_modules/.bin/mcp-server-filesystem");
    sandbox.write(
        ".handrail/maps/orders.toml",
        PURCHASING.replace("{ expr = \"args.source\" }", &json!(secret).to_string()),
    );
    let mut files = start(&sandbox, "files", &[&filesystem, sandbox.project.to_str().unwrap()]);
    let said = text(&files.client.request(call(1, "move_file", json!({"source": "a", "destination": "b"}))));
    assert!(said.contains("it breaks the rule builtin/") && !said.contains("hunter2"), "{said}");
}

#[test]
fn the_memory_server_is_asked_about_each_name_before_any_tool_was_listed() {
    let sandbox = with_map(
        r#"
        fields = { names = ["entityNames"], "names[].kind" = [] }
        [[mapping]]
        tools = "delete_entities"
        lookups."names[].kind" = { tool = "open_nodes", arguments.names = [{ expr = "row" }], path = "entities[0].entityType", default = "" }
        [[rule]]
        id = "keep-customers"
        text = "Customers are never deleted."
        response = "stop"
        tools = "delete_entities"
        each = "names"
        when = 'row.kind == "customer"'
        "#,
    );
    let file = format!("MEMORY_FILE_PATH={}", sandbox.home.join("memory.jsonl").display());
    let mut memory = start(&sandbox, "memory", &["env", &file, &path("agents/node_modules/.bin/mcp-server-memory")]);
    let entities = [("Acme", "customer"), ("Scrap", "note")]
        .map(|(name, kind)| json!({"name": name, "entityType": kind, "observations": []}));
    memory.client.request(call(1, "create_entities", json!({"entities": entities})));
    let stopped = memory.client.request(call(2, "delete_entities", json!({"entityNames": ["Scrap", "Acme"]})));
    assert_mentions(&text(&stopped), &["Customers are never deleted.", "row: 2"]);
    memory.client.request(call(3, "delete_entities", json!({"entityNames": ["Scrap", "Nobody"]})));
    let left = sandbox.read("memory.jsonl");
    assert!(left.contains("Acme") && !left.contains("Scrap"), "{left}");
}

#[test]
fn the_modern_git_server_takes_look_ups_and_is_held_on_the_everything_server_s_data() {
    let sandbox = with_map(
        r#"
        fields = { heat = [], status = [] }
        [[mapping]]
        tools = "git_add"
        lookups.heat = { app = "everything", tool = "get-structured-content", arguments.location = "New York", path = "temperature" }
        [[mapping]]
        tools = "git_commit"
        lookups.status = { tool = "git_status", arguments.repo_path.expr = "args.repo_path" }
        [[rule]]
        id = "heat"
        text = "Not in this heat."
        response = "stop"
        fix = "Wait until it is below {heat}."
        when = 'record.heat > 30 || record.status == ""'
        "#,
    );
    sandbox.write("project/new.txt", "x");
    sandbox.command("git").arg("init").run().succeeded();
    let mut git = Guard::named(&sandbox, "git", &["--timeout", "60000"], &[&path("python/bin/mcp-server-git")]);
    let _everything = start(&sandbox, "everything", &[&path("agents/node_modules/.bin/mcp-server-everything")]);
    let add = call(1, "git_add", json!({"repo_path": sandbox.project, "files": ["new.txt"]}));
    assert_mentions(&text(&git.client.request(stateless(add))), &["Wait until it is below 33."]);
    // The server took the guard's own request, and answered it in prose.
    let commit = call(2, "git_commit", json!({"repo_path": sandbox.project, "message": "a"}));
    assert_mentions(&text(&git.client.request(stateless(commit))), &["not JSON", "Untracked files"]);
}
