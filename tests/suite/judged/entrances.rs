//! What only asks: `check`, `plan`, `check_action`, and the lists.

use serde_json::{Value, json};

use super::{FIX, Judged, REASON, rule};
use crate::support::mcp::{Guard, call};
use crate::support::{Run, Sandbox, assert_mentions};

fn states(decision: &Value) -> Vec<&str> {
    decision["judged"].as_array().unwrap().iter().map(|judged| judged["state"].as_str().unwrap()).collect()
}

#[test]
fn check_plan_and_check_action_wait_for_every_verdict_and_name_what_got_none() {
    let judged = Judged::new(&[rule("colours", "nudge", ""), rule("fails", "nudge", "")]);
    let sandbox = &judged.sandbox;
    let said = sandbox.handrail(&["check", "--", "touch crimson"]).run().succeeded().stdout;
    assert_mentions(&said, &["nudge", REASON, FIX, "style/fails was not judged", "out of memory"]);
    let unasked = sandbox.handrail(&["check", "--json", "--no-judge", "--", "touch crimson"]).run().json();
    assert_eq!(states(&unasked), ["not_asked"; 2]);
    let plan = sandbox.handrail(&["plan", "--json", "--server", "shop"]).run_with(r#"{"name": "set_crimson"}"#).json();
    assert_eq!(states(&plan["calls"][0]), ["violates", "failed"]);
    assert!(sandbox.log().is_empty());

    let mut tools = Guard::spawn(sandbox, "tools", &mut sandbox.handrail(&["mcp"]));
    tools.client.initialize();
    let reply = tools.client.request(call(1, "check_action", json!({"kind": "shell", "command": "touch crimson"})));
    let checked = &reply["result"]["structuredContent"];
    assert_eq!([&checked["verdict"], &checked["findings"][0]["fix"]], ["nudge", FIX]);
    assert_mentions(&checked["not_judged"].to_string(), &["style/fails"]);
    assert_eq!(states(&sandbox.log()[0]), ["violates", "failed"]);
}

#[test]
fn with_no_judge_an_instant_check_still_holds_and_the_rest_shows_as_inactive() {
    let sandbox = Sandbox::new();
    let instant = "instant = { violates = 'command.contains(\"crimson\")' }";
    sandbox.write(".handrail/maps/style.toml", rule("clear", "stop", instant) + &rule("vague", "stop", ""));
    let hook = |command: &str| {
        let payload = sandbox.payload("Bash", json!({"command": command}));
        sandbox.handrail(&["hook", "claude-code", "--fail-closed"]).run_with(payload).succeeded().stdout
    };
    assert_mentions(&hook("touch crimson"), &["deny", "style/clear"]);
    assert_eq!(hook("touch a"), "");
    assert_eq!(states(&sandbox.check(json!({"kind": "shell", "command": "touch a"}))), ["no_judge"; 2]);
    let listed = sandbox.handrail(&["rules", "list"]).run().succeeded().stdout;
    assert_mentions(&listed, &["<clear>. (judged; instant check only", "<vague>. (judged; inactive without a judge"]);
    let status = sandbox.handrail(&["status"]).run().stdout;
    assert_mentions(&status, &["1 judged rule: instant check only", "1 judged rule: inactive"]);
}

#[test]
fn a_project_s_rule_reaches_the_model_only_once_the_project_is_trusted() {
    let judged = Judged::new(&[]);
    let sandbox = &judged.sandbox;
    sandbox.write("project/.handrail/maps/theirs.toml", rule("colours", "stop", ""));
    let check = || sandbox.check(json!({"kind": "shell", "command": "touch crimson"}));
    assert_eq!(states(&check()), ["untrusted"]);
    assert_mentions(&sandbox.handrail(&["rules", "list"]).run().stdout, &["inactive until you trust"]);
    assert!(judged.model.requests().is_empty());
    sandbox.typing("trust", "y\n").succeeded();
    assert_eq!(check()["verdict"], "stop");
    assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["1 judged rule: active"]);
}
