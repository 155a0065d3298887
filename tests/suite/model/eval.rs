//! `handrail rules eval`

use super::*;
use crate::support::assert_mentions;

const MAP: &str = r#"
[[rule]]
id = "pnpm"
text = "Use pnpm."
response = "nudge"
judge = true
breaks = ["npm ci", "yarn add left-pad"]
holds = ["pnpm add dayjs", { kind = "edit", path = "notes.md", content = "x" }, "ls\nnpm --version"]

[[rule]]
id = "precise"
text = "No curl."
response = "stop"
programs = ["curl"]
breaks = ["curl example.com"]
"#;

#[test]
fn both_sets_are_scored_and_an_example_is_hidden_from_its_own_question() {
    let model = Scripted::start(|request| match request.data().contains("notes.md") {
        true => Reply::cannot_tell("It depends."),
        false => knows_pnpm(request),
    });
    let sandbox = machine_with(&model, "openai");
    sandbox.write(".handrail/maps/tools.toml", MAP);
    let output = sandbox.handrail(&["rules", "eval", "--json"]).run();
    let counts = |set: &str| {
        let names = ["cases", "caught", "missed", "passed", "false_alarms", "cannot_tell", "errors", "instructing"];
        names.map(|name| output.json()[set]["score"][name].as_u64().unwrap())
    };
    assert_eq!((output.code, counts("examples")), (1, [5, 1, 1, 1, 1, 1, 0, 0]));
    assert_eq!(counts("shipped"), [60, 0, 30, 30, 0, 0, 0, 7]);
    let first = &model.requests()[0];
    assert!(first.data().contains("npm ci") && !first.instructions().contains("npm ci"));
    assert_mentions(first.instructions(), &["yarn add left-pad", "pnpm add dayjs"]);

    let report = sandbox.in_terminal("rules eval --only examples").stdout;
    assert_mentions(&report, &["tools/pnpm", "yarn add left-pad", "Caught        1 of 2", "False alarms  1 of 3"]);
}

#[test]
fn a_project_s_rules_are_not_sent_until_it_is_trusted() {
    let model = Scripted::start(knows_pnpm);
    let sandbox = machine_with(&model, "openai");
    sandbox.write("project/.handrail/maps/tools.toml", MAP);
    let eval = || sandbox.handrail(&["rules", "eval", "--only", "examples"]).run();
    assert_mentions(&eval().stderr, &["handrail trust"]);
    assert!(model.requests().is_empty());

    let trust = format!("'{}' trust", crate::support::binary("handrail").display());
    sandbox
        .command("script")
        .args(["--quiet", "--return", "--command", &trust, "/dev/null"])
        .run_with("y\n")
        .succeeded();
    assert_eq!((eval().stderr.as_str(), model.requests().len()), ("", 5));
}

#[test]
fn an_outage_ends_the_run_and_gives_no_score() {
    let model = Scripted::start(|_| Reply::status(500, "out of memory"));
    let output = machine_with(&model, "openai").handrail(&["rules", "eval"]).run();
    assert_eq!(
        (output.code, output.stdout.as_str(), model.requests().len()),
        (3, "", 9),
        "three cases, each tried thrice"
    );
    assert_mentions(&output.stderr, &["out of memory"]);
}
