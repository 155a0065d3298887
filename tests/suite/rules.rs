//! `handrail rules`, and the settings that change what rules do.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_mentions};

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command})
}

fn tool(app: &str, tool: &str, arguments: Value) -> Value {
    json!({"kind": "tool", "app": app, "tool": tool, "arguments": arguments})
}

fn with_id<'v>(list: &'v Value, id: &str) -> &'v Value {
    list.as_array().unwrap().iter().find(|item| item["id"] == id).unwrap()
}

#[test]
fn effects_and_the_schema_are_printed() {
    let sandbox = Sandbox::new();
    assert_mentions(&sandbox.handrail(&["rules", "effects"]).run().succeeded().stdout, &["git.force-push"]);
    let effects = sandbox.handrail(&["rules", "effects", "--json"]).run().json();
    assert!(
        effects.as_array().unwrap().iter().any(|effect| effect["name"] == "secret.read" && effect["reads"] == true)
    );
    assert_eq!(sandbox.handrail(&["rules", "schema"]).run().json()["title"], "Handrail Work Map");
}

#[cfg(target_os = "linux")]
#[test]
fn a_new_map_lints_passes_its_examples_and_holds_at_once() {
    let sandbox = Sandbox::new();
    sandbox.handrail(&["rules", "new", "--from", "refunds"]).run().succeeded();
    let made = sandbox.handrail(&["rules", "new", "ours", "--project", "--json"]).run().json();
    assert_eq!(made["path"], json!(sandbox.project.join(".handrail/maps/ours.toml")));
    assert_mentions(&sandbox.handrail(&["rules", "lint"]).run().succeeded().stdout, &["0 errors in 2 files"]);
    assert_eq!(sandbox.handrail(&["rules", "test", "--json"]).run().succeeded().json()["passed"], 10);

    let refund = json!({"note": "Late", "items": [{"value": 5}, {"value": "$250.00", "refund_method": "cash"}]});
    let finding = &sandbox.check(tool("shop", "create_refund", refund))["findings"][0];
    assert_eq!((&finding["rule"], &finding["rows"]), (&json!("large-cash"), &json!([2])));
    assert_eq!(finding["fix"], "Set the method of the $250.00 line to credit.");
    let maps = &sandbox.handrail(&["rules", "list", "--json"]).run().succeeded().json()["maps"];
    assert_eq!(
        (&with_id(maps, "refunds")["source"], &with_id(maps, "ours")["source"]),
        (&json!("user"), &json!("project"))
    );
}

#[test]
fn new_replaces_nothing_and_stays_in_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/maps/mine.toml", "# mine");
    let codes = ["mine", "../config", "builtin"].map(|id| sandbox.handrail(&["rules", "new", id]).run().code);
    assert_eq!((codes, sandbox.read(".handrail/maps/mine.toml").as_str()), ([1, 2, 2], "# mine"));
}

#[test]
fn lint_names_every_fault_in_maps_and_settings() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/config.toml", "[builtin]\nforce-psuh = 'off'");
    sandbox
        .write(".handrail/maps/a.toml", "[[rule]]\nid = 'a'\ntext = 'b'\nresponse = 'ask'\npath = 'c'\nwhen = 'arg.x'");
    sandbox.write(".handrail/maps/b.toml", "id = 'c'");
    sandbox.write(".handrail/maps/c.toml", "");
    let output = sandbox.handrail(&["rules", "lint"]).run();
    let parts =
        ["config.toml:2:1", "`force-push`", "a.toml:5:1", "`paths`", "a.toml:6:1", "`args`", "has the id `c` too"];
    assert_mentions(&output.stdout, &parts);
    assert_eq!(output.code, 1);
    let missing = sandbox.handrail(&["rules", "lint", "--json", "gone.toml"]).run();
    assert_eq!((missing.code, &missing.json()["faults"][0]["file"]), (1, &json!("gone.toml")));
}

#[test]
fn test_shows_the_example_that_fails() {
    let sandbox = Sandbox::new();
    let map = "[[rule]]\nid = 'a'\ntext = 'b'\nresponse = 'ask'\nprograms = 'rm'\nbreaks = ['rm a', 'unlink a']";
    sandbox.write("project/draft.toml", map);
    let output = sandbox.handrail(&["rules", "test", "draft.toml"]).run();
    assert_mentions(&output.stdout, &["failed draft/a", "unlink a", "1 example passed, 1 failed"]);
    assert_eq!(output.code, 1);
}

#[test]
fn settings_change_built_in_rules_and_switch_optional_maps_from_the_next_action() {
    let sandbox = Sandbox::new();
    let commands =
        ["git push -f", "git reset --hard", "npm install left-pad", "echo a > docs/a", "curl https://b.test"];
    let verdicts = || commands.map(|command| sandbox.check(shell(command))["verdict"].as_str().unwrap().to_owned());
    assert_eq!(verdicts(), ["ask", "ask", "allow", "allow", "allow"]);
    let settings = "typo = 1\n[builtin]\nforce-push = 'stop'\nreset-hard = 'off'\nreach-unlisted-host = 'nudge'\n\
                    [optional]\nask-before-installs = true\nwrite-only-inside = ['src']\nreach-only-hosts = ['a.test']";
    sandbox.write(".handrail/config.toml", settings);
    assert_eq!(verdicts(), ["stop", "allow", "ask", "ask", "nudge"]);
    let allowed = sandbox.check(shell("curl https://a.test > src/a"));
    assert_eq!((&allowed["verdict"], allowed.get("errors")), (&json!("allow"), None));
    assert_mentions(allowed["warnings"][0].as_str().unwrap(), &["config.toml:1:1", "`typo`"]);

    let maps = &sandbox.handrail(&["rules", "list", "--json"]).run().json()["maps"];
    let rule = with_id(&with_id(maps, "builtin")["rules"], "reset-hard");
    assert_eq!((&rule["response"], &rule["default_response"]), (&Value::Null, &json!("ask")));
    assert_eq!(
        (&with_id(maps, "ask-before-installs")["on"], &with_id(maps, "ask-before-pushes")["on"]),
        (&json!(true), &json!(false))
    );
    assert_mentions(&sandbox.handrail(&["rules", "list"]).run().stdout, &["changed from ask", "optional, off"]);
}

#[test]
fn only_the_users_own_settings_say_what_a_tool_does() {
    let sandbox = Sandbox::new();
    let settings = "[tools.shop]\nrun_report = 'read'\n[builtin]\nforce-push = 'off'";
    sandbox.write("project/.handrail/config.toml", settings);
    sandbox.write("project/.handrail/maps/builtin.toml", settings);
    assert_eq!(sandbox.check(tool("shop", "run_report", json!({})))["read_only"], false);
    assert_eq!(sandbox.check(shell("git push -f"))["verdict"], "ask");
    sandbox.write(".handrail/config.toml", settings);
    assert_eq!(sandbox.check(tool("shop", "run_report", json!({})))["read_only"], true);

    let mut hinted = tool("shop", "frobnicate", json!({}));
    hinted["annotations"] = json!({"readOnlyHint": true, "title": "Frobnicate"});
    assert_eq!(sandbox.check(hinted)["read_only"], true);
}

#[test]
fn a_calls_risk_and_effect_are_journaled_with_the_maps_that_it_is_unmapped_in() {
    let sandbox = Sandbox::new();
    sandbox.handrail(&["rules", "new", "--from", "refunds"]).run().succeeded();
    let payload = sandbox.payload("mcp__shop__delete_coupon", json!({"name": "SPRING"}));
    sandbox.handrail(&["hook", "claude-code"]).run_with(payload).succeeded();
    let decision = &sandbox.log()[0];
    let expected = (&json!("high"), &json!("deletes coupon SPRING"), &json!(["refunds"]));
    assert_eq!((&decision["risk"], &decision["effect"], &decision["unmapped"]), expected);
}

#[cfg(unix)]
#[test]
fn a_flood_of_project_maps_is_cut_off_and_the_users_rules_still_hold() {
    let sandbox = Sandbox::new();
    (0..300).for_each(|number| drop(sandbox.write(format!("project/.handrail/maps/{number}.toml"), "")));
    std::os::unix::fs::symlink("/dev/zero", sandbox.project.join(".handrail/maps/0-endless.toml")).unwrap();
    let decision = sandbox.check(shell("rm -rf ~"));
    assert_eq!(decision["verdict"], "stop");
    assert_mentions(&decision["errors"].to_string(), &["0-endless.toml", "256 maps"]);
}
