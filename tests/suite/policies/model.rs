use serde_json::json;

use super::{COLOUR, MAP, POLICY, call_a_shop, designer, import, learning, with_policy};
use crate::support::model::{Reply, Scripted};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions};

#[test]
fn a_proposed_check_counts_only_once_a_person_accepts_it() {
    let (sandbox, model) = (with_policy(), Scripted::start(designer));
    model.set_up(&sandbox);
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    sandbox.write("project/design.md", format!("{POLICY}\nThe token is {token} for now.\n"));
    sandbox.handrail(&["rules", "import", "--no-model", "--dry-run", "design.md"]).run().succeeded();
    assert_eq!(model.requests().len(), 0);

    let rule = import(&sandbox, &["design.md"])["rules"][0].clone();
    assert_eq!((&rule["selectors"]["paths"], &rule["proposed"]["complies"]), (&json!(["*.css"]), &json!(null)));
    assert_mentions(&rule["notes"].to_string(), &["Dropped the model's instant check"]);
    let requests = model.requests();
    assert!(requests.iter().any(|it| it.data().contains("The token is")));
    assert!(requests.iter().all(|it| !it.instructions().contains("raw colour") && !it.data().contains(&token)));

    sandbox.write(".handrail/config.toml", "");
    let raw =
        || sandbox.check(json!({"kind": "edit", "path": "b.css", "content": "b { color: #abc }"}))["verdict"].clone();
    sandbox.typing(&format!("rules promote {COLOUR}"), "y\n").succeeded();
    assert_eq!(sandbox.handrail(&["rules", "accept-check", "design"]).run_with("y\n").code, 2);
    assert_eq!(sandbox.typing("rules accept-check design", "n\n").code, 1);
    assert_eq!((raw(), &learning(&sandbox, COLOUR)["proposed"]), (json!("allow"), &rule["proposed"]));
    assert_mentions(&sandbox.typing("rules accept-check design", "y\n").succeeded().stdout, &["added.matches("]);
    assert_eq!(raw(), "nudge");
    sandbox.handrail(&["rules", "test"]).run().succeeded();
}

#[test]
fn a_failing_model_leaves_the_map_as_it_is_without_one() {
    let plain = with_policy();
    import(&plain, &["design.md"]);
    for reply in [Reply::status(500, "it broke"), Reply::Refusal, Reply::Text("Sure!".into())] {
        let (sandbox, model) = (with_policy(), Scripted::start(move |_| reply.clone()));
        model.set_up(&sandbox);
        assert_mentions(&import(&sandbox, &["design.md"])["notes"].to_string(), &["The model gave no answer"]);
        assert_eq!(sandbox.read(MAP), plain.read(MAP));
    }
}

#[test]
fn a_tool_s_kind_and_mapping_are_saved_only_as_far_as_a_person_confirms_them() {
    let (sandbox, model) = (Sandbox::new(), Scripted::start(designer));
    call_a_shop(&sandbox);
    assert_eq!(sandbox.handrail(&["tools", "propose", "shop", "tally"]).run().code, 2);
    model.set_up(&sandbox);
    assert_mentions(&sandbox.handrail(&["tools", "propose", "shop", "x"]).run().stderr, &["has seen no tool `x`"]);
    let saved = || (sandbox.read(".handrail/config.toml"), sandbox.read(".handrail/maps/shop.toml"));
    let before = saved();
    let piped = sandbox.handrail(&["tools", "propose", "shop", "tally"]).run_with("y\ny\n").succeeded();
    assert_mentions(&(piped.stdout + &piped.stderr), &["only reads", "amount = money.sum", "has no argument `why`"]);
    assert_eq!(saved(), before);
    assert_lacks(model.requests()[0].data(), "tally", &["98765"]);

    sandbox.typing("tools propose shop tally", "n\ny\n").succeeded();
    let mapping = "\n[[mapping]]\napps = [\"shop\"]\ntools = [\"tally\"]\n\n[mapping.fields]\namount = \"money.sum\"\n";
    assert_eq!(saved(), (before.0, before.1 + mapping));
    sandbox.typing("tools propose shop tally", "y\nn\n").succeeded();
    assert_eq!(sandbox.check(json!({"kind": "tool", "app": "shop", "tool": "tally"}))["read_only"], true);
}
