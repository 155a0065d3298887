use serde_json::json;

use super::CLAUDE_CODE;
use crate::policies::{COLOUR, POLICY, designer, import, learning};
use crate::support::model::Scripted;
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn claude_code_s_raw_colour_gets_a_nudge_from_an_imported_design_policy() {
    let (sandbox, judge) = (Sandbox::new(), Scripted::start(designer));
    sandbox.write(".claude.json", "{}");
    judge.set_up(&sandbox);
    sandbox.handrail(&["init", "--yes", "--no-mcp", "--clients", "claude-code"]).run().succeeded();
    sandbox.write("project/design.md", POLICY);
    import(&sandbox, &["design.md"]);
    let _hub = sandbox.start_hub();
    let path = |name: &str| sandbox.project.join(name).display().to_string();

    // While it learns, it is judged afterwards, and only counted.
    let early =
        sandbox.payload("Write", json!({"file_path": path("early.css"), "content": "a { color: rgb(1, 2, 3) }"}));
    assert_eq!(sandbox.handrail(&["hook", "claude-code"]).run_with(early).stdout, "");
    let counted =
        eventually("the judge's verdict", || Some(learning(&sandbox, COLOUR)).filter(|rule| rule["hits"] == 1));
    assert_eq!(counted["cases"][0]["reason"], "It sets a colour by its value.");
    sandbox.typing(&format!("rules promote {COLOUR}"), "y\n").succeeded();

    // A late nudge comes with the edit's result or with the next call, so the agent waits for the verdict in between.
    let wait = "until [ -e judged ]; do sleep 0.1; done";
    let script = [
        (CLAUDE_CODE.write)(&path("raw.css"), "a { color: #ff0044 }"),
        (CLAUDE_CODE.shell)(wait),
        (CLAUDE_CODE.write)(&path("token.css"), "a { color: var(--accent) }"),
    ];
    let agent = CLAUDE_CODE.command(&sandbox, &script).start("");
    eventually("the nudge's record", || sandbox.log().iter().any(|check| check["verdict"] == "nudge").then_some(()));
    sandbox.write("project/judged", "");
    let read = agent.finish().succeeded().stdout;
    assert_mentions(&read, &["From design.md, Colour", "Write var(--danger) in its place."]);
    assert_eq!(read.matches("Never use a raw colour in a style.").count(), 1, "{read}");
    assert_eq!(sandbox.read("project/raw.css"), "a { color: #ff0044 }");
}
