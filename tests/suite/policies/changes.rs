use serde_json::json;

use super::import;
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions};

#[test]
fn a_changed_document_is_offered_as_a_difference() {
    for flags in [&["CLAUDE.md"][..], &["CLAUDE.md", "--project"]] {
        let sandbox = Sandbox::new();
        let rewrite = |rules: &str| sandbox.write("project/CLAUDE.md", format!("- Never force push.\n{rules}"));
        let changes = || sandbox.handrail(&["rules", "changes"]).run();
        let verdicts =
            || ["npm i", "yarn"].map(|it| sandbox.check(json!({"kind": "shell", "command": it}))["verdict"].clone());
        rewrite("- Never use npm.\n");
        import(&sandbox, flags);
        changes().succeeded();

        rewrite("- Never use yarn.\n");
        let listed = changes().stdout;
        assert_mentions(&listed, &["- Never use npm.", "+ Never use yarn.", "active"]);
        assert_lacks(&listed, "CLAUDE.md", &["force push"]);
        assert_mentions(&sandbox.handrail(&["status"]).run().stdout, &["CLAUDE.md has changed since it was imported"]);
        assert_eq!(sandbox.handrail(&["rules", "update"]).run_with("y\n").code, 2);
        assert_eq!((sandbox.typing("rules update", "n\n").code, verdicts()), (1, [json!("stop"), json!("allow")]));
        sandbox.typing("rules update", "y\n").succeeded();
        assert_eq!((changes().code, verdicts()), (0, [json!("allow"), json!("stop")]));

        // A sentence that comes back is offered again, and what is declined is not.
        rewrite("- Never use npm.\n");
        assert_mentions(
            &sandbox.typing("rules update --decline", "").succeeded().stdout,
            &["Never use npm.", "Never use yarn."],
        );
        assert_eq!((changes().code, verdicts()), (0, [json!("allow"), json!("stop")]));
        std::fs::remove_file(sandbox.project.join("CLAUDE.md")).unwrap();
        changes().succeeded();
    }
}

#[test]
fn a_new_sentence_applies_as_widely_as_those_before_it() {
    for (flags, is_kept_to_project) in [(&["CLAUDE.md"][..], true), (&["CLAUDE.md", "--everywhere"], false)] {
        let sandbox = Sandbox::new();
        sandbox.write("project/CLAUDE.md", "- Never use npm.\n");
        import(&sandbox, flags);
        sandbox.write("project/CLAUDE.md", "- Never use npm.\n- Never use yarn.\n");
        let listed = sandbox.handrail(&["rules", "changes"]).run().stdout;
        assert_mentions(&listed, &["+ Never use yarn."]);
        assert_eq!(listed.contains("in the project"), is_kept_to_project, "{listed}");
    }
}
