use serde_json::json;

use super::{MARKUP, assert_passed, hook, refusal, shell};
use crate::policies::{COLOUR, POLICY, call_a_shop, designer, import, with_policy};
use crate::support::desktop::Desktop;
use crate::support::model::Scripted;
use crate::support::window::Window;
use crate::support::{Run, Sandbox, assert_mentions, eventually};

#[test]
fn a_policy_is_imported_counted_promoted_and_exported_in_the_window() {
    let (sandbox, model) = (Sandbox::new(), Scripted::start(designer));
    model.set_up(&sandbox);
    sandbox.write("project/AGENTS.md", POLICY);
    let picked = sandbox.write("picked.txt", "\u{feff}Never run `make clean`.\r\n");
    call_a_shop(&sandbox);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");

    window.click("Import");
    window.toggle("AGENTS.md");
    window.act("//input[@type = 'file']", "value", json!({"text": picked}));
    window.see(&["picked.txt"]);
    window.fill("Or paste a policy", &format!("Never write `{MARKUP}`."));
    window.choose("Where the rules apply", "Only in ~/project");
    window.inspect("import-documents");
    window.click("Make a draft");
    window.see(&[
        "5 rules for the map “Project instructions”",
        "AGENTS.md, Colour",
        "Dropped the model's instant check",
        MARKUP,
    ]);
    window.toggle("Never write");
    window.inspect("import-review");
    window.act(
        "//div[div/label[contains(., 'npm run deploy')]]//label[contains(., 'on trial')]/input",
        "click",
        json!({}),
    );
    window.click("Add 4 rules");
    window.see(&["Added 4 rules: 2 active now, and 2 on trial."]);
    assert_mentions(&refusal(shell(&sandbox, "make clean")), &["picked.txt"]);
    window.toggle("On trial");
    window.see(&["No action has broken it yet."]);
    let map = || sandbox.read("project/.handrail/maps/project-instructions.toml");
    assert!(map().contains("file = \"picked.txt\"") && !map().contains("onerror") && !map().contains("instant"));

    assert_passed(shell(&sandbox, "npm run deploy"));
    assert_passed(hook(
        &sandbox,
        "Write",
        json!({"file_path": sandbox.project.join("a.css"), "content": "a { color: #fff }"}),
    ));
    window.see(&["Would have stopped 1 action", "Would have nudged 1 action"]);
    window.act("//summary[contains(., 'nudged')]", "click", json!({}));
    window.see(&["It sets a colour by its value."]);
    window.inspect("import-learning");
    window.click("Promote: Never: run `npm run deploy`");
    window.see_no("Would have stopped", "Would have nudged");
    assert_mentions(&refusal(shell(&sandbox, "npm run deploy")), &["From AGENTS.md, Generated files"]);
    window.click("Accept the check");
    window.see_no("Proposed: broken if", "Would have nudged");
    assert_mentions(&map(), &["instant = { violates = "]);

    window.toggle("Your maps");
    window.click("Export: Project instructions");
    window.toggle("DESIGN.md");
    window.see(&["# Design", "### Generated files"]);
    window.inspect("export");
    window.click("Write");
    window.see(&["Wrote 4 rules into ~/project/DESIGN.md"]);
    assert_mentions(&sandbox.read("project/DESIGN.md"), &["- Never: run `npm run deploy`"]);

    window.toggle("Tools");
    window.click("Map fields");
    window.click("Ask the model");
    window.see(&["The model filled in amount.", "has no argument why"]);
    window.inspect("tools-proposed-mapping");
    assert!(!sandbox.read(".handrail/maps/shop.toml").contains("money.sum"));
    window.click("Save");
    window.see_no("Unmapped", "tally");
    window.click("Ask the model about tally");
    window.see(&["The model says that it reads."]);
    window.inspect("tools-proposed-kind");
    window.click("Treat it as a read");
    window.see_no("The model says", "tally");
    assert_mentions(&sandbox.read(".handrail/config.toml"), &["tally = \"read\""]);
}

#[test]
fn with_no_judge_a_judged_rule_is_shown_as_inactive_before_and_after_its_promotion() {
    let sandbox = with_policy();
    import(&sandbox, &["--trial", "design.md"]);
    let listed = sandbox.handrail(&["rules", "learning", COLOUR]).run().succeeded().stdout;
    assert_mentions(&listed, &["(inactive: needs a judge)"]);
    let desktop = Desktop::start(&sandbox);
    let window = Window::open_at(&desktop, "Rules");
    window.toggle("On trial");
    window.see(&["Inactive: needs a judge", "It is not evaluated until a judge is set up."]);
    window.inspect("learning-no-judge");
    window.click("Promote all");
    // The action makes the list load again behind the dialog.
    super::assert_passed(super::shell(&sandbox, "npm run deploy"));
    window.see(&["1 rule will stay inactive until a judge is set up."]);
    let unbroken = "return document.body.innerText.split('No action has broken it yet').length - 1";
    crate::support::eventually("the new count", || (window.script(unbroken) == 1).then_some(()));
    window.see(&["1 rule will stay inactive until a judge is set up."]);
    window.click("Promote");
    window.see(&["2 rules are active from the next action. 1 rule is inactive until a judge is set up."]);

    window.click("Settings");
    window.choose("When a check cannot be made", "Let it run unchecked");
    let config = sandbox.home.join(".handrail/config.toml");
    let is_set = |line| std::fs::read_to_string(&config).is_ok_and(|text| text.contains(line)).then_some(());
    eventually("the setting", || is_set("fail_open = true"));
    window.inspect("settings-fail-open");
    window.choose("When a check cannot be made", "Refuse it");
    eventually("the other setting", || is_set("fail_closed = true").and(is_set("fail_open = false")));
}
