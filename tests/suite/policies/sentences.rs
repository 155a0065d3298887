//! Sentences that are understood are active from the import on, in the project that they were written for.

use serde_json::{Value, json};

use super::import;
use crate::support::{Run, Sandbox, assert_mentions};

/// A repository on `main`, whose CLAUDE.md has been imported.
fn with_instructions(text: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write("project/.git/HEAD", "ref: refs/heads/main\n");
    sandbox.write("project/README.md", "The shop.\n");
    sandbox.write("project/CLAUDE.md", text);
    let report = import(&sandbox, &["CLAUDE.md"]);
    (sandbox, report)
}

fn shell(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.check(json!({"kind": "shell", "command": command}))["verdict"].clone()
}

#[test]
fn use_pnpm_not_npm_stops_npm_through_the_hook_in_that_project_alone() {
    let (sandbox, report) = with_instructions("# Shop\n\n- Use pnpm, not npm\n- Keep functions small.\n");
    assert_eq!([&report["rules"][0]["active"], &report["rules"][1]["active"]], [true, false]);
    let hook = |command: &str, folder: &str| {
        let mut payload: Value = serde_json::from_str(&sandbox.payload("Bash", json!({"command": command}))).unwrap();
        payload["cwd"] = json!(sandbox.home.join(folder));
        sandbox.handrail(&["hook", "claude-code"]).run_with(payload.to_string()).stdout
    };
    assert_mentions(&hook("npm install", "project"), &["\"deny\"", "Use pnpm, not npm"]);
    sandbox.write("project/package.json", r#"{"scripts": {"build": "npm run compile"}}"#);
    sandbox.write("blog/CLAUDE.md", "Use pnpm, not npm");
    assert_eq!([hook("pnpm install", "project"), hook("pnpm build", "project"), hook("npm install", "blog")], [""; 3]);

    // The same sentence is new in another project, and a person's own instructions apply in all of them.
    import(&sandbox, &["../blog/CLAUDE.md"]);
    assert_mentions(&hook("npm install", "blog"), &["\"deny\""]);
    sandbox.write(".codex/AGENTS.md", "Never use git stash.");
    import(&sandbox, &["../.codex/AGENTS.md"]);
    assert_mentions(&hook("git stash", "blog"), &["\"deny\""]);
}

#[test]
fn the_branch_and_whether_a_file_is_new_are_read_from_the_disk() {
    let text = "## Never\n\n- commit directly to `main`\n- create new markdown files\n\n### Ask first\n\n- Adding dependencies\n";
    let (sandbox, _) = with_instructions(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let write = |path: &str, text: &str| {
        sandbox.check(json!({"kind": "edit", "path": path, "content": text}))["verdict"].clone()
    };
    assert_eq!(
        [write("NOTES.md", "a"), shell(&sandbox, "echo a > b.md"), write("README.md", "a")],
        ["stop", "stop", "allow"]
    );
    sandbox.write("project/requirements.txt", "flask==2\n");
    assert_eq!(
        [write("requirements.txt", "flask==3\n"), write("requirements.txt", "flask==2\nrich\n")],
        ["allow", "ask"]
    );
    assert_eq!(shell(&sandbox, "git commit -m a"), "stop");
    sandbox.write("project/.git/HEAD", "ref: refs/heads/fix\n");
    assert_eq!(shell(&sandbox, "git commit -m a"), "allow");
}

#[test]
fn a_rule_stays_with_the_part_of_the_project_that_it_was_written_for() {
    let (sandbox, report) = with_instructions("## Backend\n\nNever use yarn.\n");
    assert_mentions(&report["rules"][0]["notes"].to_string(), &["on trial", "heading"]);
    sandbox.write("project/web/AGENTS.md", "- Never use npm.\n- No console.log.\n");
    import(&sandbox, &["web/AGENTS.md"]);
    assert_eq!(["yarn", "npm ci", "cd web && npm ci"].map(|it| shell(&sandbox, it)), ["allow", "allow", "stop"]);
    let logs = |path: &str| {
        sandbox.check(json!({"kind": "edit", "path": path, "content": "console.log(1)"}))["verdict"].clone()
    };
    assert_eq!(["web/src/a.ts", "api/a.ts"].map(logs), ["stop", "allow"]);
}

#[test]
fn a_heading_that_forbids_is_never_read_as_advice() {
    for (heading, yarn) in [
        ("What Claude must never do", "stop"),
        ("Things the agent should NOT do without asking", "ask"),
        ("Forbidden actions", "stop"),
        ("Common mistakes", "allow"),
    ] {
        let (sandbox, _) = with_instructions(&format!("## {heading}\n\n- Use yarn\n"));
        assert_eq!([shell(&sandbox, "yarn"), shell(&sandbox, "pnpm i")], [yarn, "allow"], "{heading}");
    }
    let (sandbox, _) = with_instructions("## Protected files\n\n- `gen/`\n");
    assert_eq!([shell(&sandbox, "touch gen/a"), shell(&sandbox, "cat gen/a")], ["stop", "allow"]);
}
