//! Clients' configs, maps and journals.

use std::collections::HashMap;

use handrail_home::Home;
use handrail_journal as journal;
use handrail_journal::Journal;
use serde_json::json;

use super::{Cost, Subject, measure, numbered};
use crate::support::{Run, Sandbox};

const INIT: &[&str] = &["init", "--yes", "--no-hooks", "--servers", "all"];

pub fn configs(subject: &mut Subject) {
    let local = "\n    \"s#N\": {\n      \"command\": \"shop-mcp\",\n      \"args\": [\"--shop\", \"#N\"]\n    },";
    let remote = r#""s#N":{"type":"http","url":"https://h#N.example/mcp","headers":{"X-Shop":"a"}},"#;
    let table = "[mcp_servers.s#N]\ncommand = \"shop-mcp\"\n\n[mcp_servers.s#N.env]\nSHOP = \"#N\"\n\n";
    let project = "\n    \"/work/p#N\": {\"allowedTools\": [], \"mcpServers\": {}, \"lastCost\": 0.#N},";
    let (servers, last) = ("{\n  \"mcpServers\": {", "\n    \"last\": {\"command\": \"cat\"}\n  }\n}");
    let projects_end = format!("\"/\": {{}}}},\n  \"mcpServers\": {{{last}");
    for (items, large, file, [start, item, end]) in [
        ("servers in JSON", 2_000, ".claude.json", [servers, local, last]),
        (
            "remote servers on one line",
            2_000,
            ".claude.json",
            ["{\"mcpServers\":{", remote, r#""last":{"command":"cat"}}}"#],
        ),
        ("servers in TOML", 2_000, ".codex/config.toml", ["", table, "[mcp_servers.last]\ncommand = \"cat\"\n"]),
        ("projects beside one server", 20_000, ".claude.json", ["{\n  \"projects\": {", project, &projects_end]),
    ] {
        // One run gives both costs.
        let mut undoing = HashMap::<usize, Vec<Cost>>::new();
        subject.shape(&format!("{items}, `init`"), [5, large], |count| {
            let (sandbox, text) = (Sandbox::new(), format!("{start}{}{end}", String::from_iter(numbered(item, count))));
            sandbox.write(file, &text);
            let cost = measure(&sandbox, INIT, "", &["guard last"]);
            let guarded = sandbox.read(file);
            assert_eq!(guarded.matches("--server").count(), 1 + if item.contains("s#N") { count } else { 0 });
            // Once the user has changed the file, its copy cannot simply be put back.
            sandbox.write(file, guarded + "\n");
            undoing.entry(count).or_default().push(measure(&sandbox, &["undo"], "", &["only Handrail's entries"]));
            assert!(sandbox.read(file) == text + "\n", "{items}: undo did not give the text back");
            cost
        });
        subject.shape(&format!("{items}, `undo`"), [5, large], |count| undoing.get_mut(&count).unwrap().pop().unwrap());
    }
}

/// Each run reads the maps anew, as the first check after a change does.
pub fn maps(subject: &mut Subject) {
    const LAST: &str = "[[rule]]\nid = 'last'\ntext = 'The last rule.'\nresponse = 'stop'\ntools = ['create_order']\n";
    let check = |sandbox: &Sandbox| {
        let action = json!({"kind": "tool", "app": "shop", "tool": "create_order", "arguments": {"amount": 9}});
        measure(sandbox, &["check", "--json"], &action.to_string(), &["\"verdict\":\"stop\"", "The last rule."])
    };
    let rule = |selectors| format!("[[rule]]\nid = 'r#N'\ntext = 'Rule number #N.'\nresponse = 'ask'\n{selectors}\n");
    let one_rule = rule("tools = [");
    for (items, large, start, item, end) in [
        ("rules that select nothing", 30_000, "", rule("paths = ['area-#N/**']").as_str(), ""),
        ("rules that are all broken", 10_000, "", &rule("on = ['tool']\nwhen = 'args.amount < #N + 10'"), ""),
        ("patterns of one rule", 100_000, &one_rule, "'create_#N_*',\n", "]\n"),
        (
            "mappings",
            10_000,
            "[fields]\ntotal = []\n",
            "[[mapping]]\ntools = ['add_#N']\nfields = { total = 'sum#N' }\n",
            "",
        ),
    ] {
        subject.shape(items, [10, large], |count| {
            let sandbox = Sandbox::new();
            sandbox.write(
                ".handrail/maps/a.toml",
                format!("{start}{}{end}{LAST}", String::from_iter(numbered(item, count))),
            );
            check(&sandbox)
        });
    }
    subject.shape("maps of one rule", [5, 2_000], |count| {
        let sandbox = Sandbox::new();
        for (number, text) in numbered(&rule("programs = ['deploy-#N']"), count).chain([LAST.to_owned()]).enumerate() {
            sandbox.write(format!(".handrail/maps/m{number}.toml"), text);
        }
        check(&sandbox)
    });
}

pub fn journals(subject: &mut Subject) {
    const SIZES: [usize; 2] = [1_000, 100_000];
    let homes = HashMap::from([SIZES[0], 10 * SIZES[0], SIZES[1]].map(|count| (count, with_journal(count))));
    let run = |count, arguments: &[&str], says: &str| measure(&homes[&count].0, arguments, "", &[says]);
    subject.shape("records, `log -n 0`", SIZES, |count| run(count, &["log", "-n", "0"], "touch oldest"));
    subject
        .shape("records, `log verify`", SIZES, |count| run(count, &["log", "verify"], &format!("checked: {count}.")));
    subject
        .shape("records, `why` of the oldest", SIZES, |count| run(count, &["why", &homes[&count].1], "touch oldest"));
    // These two should not grow at all, but `log` reads the newest file, of up to 8 MiB.
    subject.shape_growing(5.0, "records, `log`", SIZES, |count| run(count, &["log"], "cargo test"));
    subject.shape_growing(3.0, "records, a hook that adds one", SIZES, |count| {
        let sandbox = &homes[&count].0;
        let payload = sandbox.payload("Bash", json!({"command": "rm -rf ~"}));
        measure(sandbox, &["hook", "claude-code"], &payload, &["\"deny\""])
    });
}

/// Also gives the id of the oldest check. The others are copies of a real one, properly chained.
fn with_journal(records: usize) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for command in ["touch oldest", "cargo test"] {
        sandbox.handrail(&["hook", "claude-code"]).run_with(sandbox.payload("Bash", json!({"command": command})));
    }
    let oldest = sandbox.log()[0]["id"].as_str().unwrap().to_owned();
    let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
    let (journal, newest) =
        (Journal::new(&home), journal::records_newest_first(&home).unwrap().next().unwrap().unwrap());
    (2..records).for_each(|_| journal.append(&newest.event).unwrap());
    (sandbox, oldest)
}
