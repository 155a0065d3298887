use serde_json::{Value, json};

use super::{MAP, POLICY, import, learning, with_policy};
use crate::support::{Run, Sandbox, assert_lacks, assert_mentions};

const DEPLOY: &str = "design/never-run-npm-run-deploy";

fn texts(report: &Value) -> Vec<&str> {
    report["rules"].as_array().unwrap().iter().map(|rule| rule["text"].as_str().unwrap()).collect()
}

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command})
}

#[test]
fn a_rule_on_trial_only_counts_until_a_person_promotes_it() {
    let sandbox = with_policy();
    let preview = sandbox.handrail(&["rules", "import", "--dry-run", "--trial", "design.md"]).run().succeeded().stdout;
    assert!(!sandbox.home.join(MAP).exists());
    let report = import(&sandbox, &["--trial", "design.md"]);
    let expected = ["Never use a raw colour in a style.", "Never: edit `dist/` by hand", "Never: run `npm run deploy`"];
    assert_eq!(texts(&report), expected);
    assert_eq!(report["rules"][0]["quote"], json!({"file": "design.md", "section": "Colour"}));
    assert_eq!(sandbox.read(MAP), preview);

    for command in ["cd web && npm run deploy -- --preview", "npm run build", "npm help run deploy"] {
        let payload = sandbox.payload("Bash", json!({"command": command}));
        assert_eq!(sandbox.handrail(&["hook", "claude-code"]).run_with(payload).stdout, "");
    }
    let counted = learning(&sandbox, DEPLOY);
    assert_eq!((&counted["hits"], &counted["cases"][0]["check"]), (&json!(1), &sandbox.log()[0]["id"]));

    let mine = format!("\u{feff}# Mine\n{preview}").replace('\n', "\r\n");
    sandbox.write(MAP, &mine);
    assert_eq!(sandbox.handrail(&["rules", "promote", DEPLOY]).run_with("y\n").code, 2);
    assert_eq!(sandbox.typing(&format!("rules promote {DEPLOY}"), "n\n").code, 1);
    assert_eq!(sandbox.typing("rules promote design/nothing", "").code, 1);
    assert_eq!(sandbox.read(MAP), mine);
    assert_mentions(
        &sandbox.typing(&format!("rules promote {DEPLOY}"), "y\n").succeeded().stdout,
        &["broken by 1 action"],
    );
    let (above, below) = mine.rsplit_once("learning = true\r\n").unwrap();
    assert_eq!(sandbox.read(MAP), [above, below].concat());
    assert_eq!(sandbox.check(shell("npm run deploy"))["verdict"], "stop");

    sandbox.typing("rules promote design --response ask", "y\n").succeeded();
    assert_eq!(sandbox.check(json!({"kind": "edit", "path": "dist/a.js", "content": ""}))["verdict"], "ask");
}

#[test]
fn importing_again_adds_only_what_is_new_and_keeps_a_person_s_edits() {
    let sandbox = with_policy();
    import(&sandbox, &["design.md"]);
    let saved = sandbox.read(MAP);
    let edited = saved.rsplit_once("[[rule]]").unwrap().0.replace("Never use a raw colour in a style.", "Tokens only.");
    sandbox.write(MAP, &edited);
    sandbox.write("project/CLAUDE.md", format!("\u{feff}{}", POLICY.replace('\n', "\r\n")));
    sandbox.write("project/pasted.txt", POLICY.replace('\n', "\r").replace(' ', "\u{a0}"));
    let again = import(&sandbox, &["CLAUDE.md", "pasted.txt", "design.md"]);
    assert_eq!((texts(&again).len(), &again["known"], &again["left_out"]), (0, &json!(2), &json!(1)));
    assert_eq!(sandbox.read(MAP), edited);

    sandbox.write("project/design.md", POLICY.replace("dist/", "out/"));
    let changed = import(&sandbox, &["design.md"]);
    assert_eq!(texts(&changed), ["Never: edit `out/` by hand"]);
    assert_mentions(&changed["notes"].to_string(), &["has changed", "never-edit-dist-by-hand"]);
    assert!(sandbox.read(MAP).starts_with(&edited));

    std::fs::remove_file(sandbox.home.join(MAP)).unwrap();
    assert_eq!(texts(&import(&sandbox, &["design.md"])).len(), 3);
}

#[cfg(unix)]
#[test]
fn a_project_s_instructions_are_found_and_stay_with_their_files() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.git/HEAD", "");
    sandbox.write("project/AGENTS.md", "Never force push.");
    sandbox.write("project/api/CLAUDE.md", "Prefer small functions.");
    sandbox.write(
        "project/.cursor/rules/ui/a.mdc",
        "---\nglobs: *.tsx,*.vue\nalwaysApply: false\n---\nPrefer small functions.",
    );
    sandbox.write("project/node_modules/x/AGENTS.md", "Never say this.");
    std::os::unix::fs::symlink(sandbox.write("diary.md", "Never share this."), sandbox.project.join("CLAUDE.md"))
        .unwrap();
    let report = import(&sandbox, &[".", "--project", "--trial"]);
    let found: Vec<_> = report["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["quote"]["file"], it["selectors"]["paths"]]))
        .collect();
    let expected =
        json!([["AGENTS.md", []], ["api/CLAUDE.md", ["./api"]], [".cursor/rules/ui/a.mdc", ["*.tsx", "*.vue"]]]);
    assert_eq!((json!(found), &report["waits_for_trust"]), (expected, &json!(true)));
    assert!(sandbox.project.join(".handrail/maps/project-instructions.toml").exists());

    // Promoting keeps a trust that was given, and gives none.
    let is_trusted = || sandbox.handrail(&["trust", "--json"]).run().code == 0;
    sandbox.typing("rules promote never-force-push", "y\n").succeeded();
    assert!(!is_trusted());
    sandbox.typing("trust", "y\n").succeeded();
    sandbox.typing("rules promote project-instructions", "y\n").succeeded();
    assert!(is_trusted());
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let sandbox = with_policy();
    sandbox.write("project/a.pdf", "%PDF-1.7 Never mind");
    sandbox.write("project/latin.txt", b"Never use caf\xe9.");
    sandbox.write("project/big.md", "Never. ".repeat(200_000));
    sandbox.write("project/story.md", "The shop is old.");
    sandbox.write(".handrail/maps/broken.toml", "[[rule");
    for (arguments, cause) in [
        (&["design.md", "gone.md"][..], "cannot read gone.md"),
        (&["a.pdf"], "not Markdown or plain text"),
        (&["latin.txt"], "not UTF-8"),
        (&["big.md"], "over 1 MiB"),
        (&["story.md"], "no sentence in it is worded as a rule"),
        (&["design.md", "--map", "builtin"], "built-in map"),
        (&["design.md", "--map", "broken"], "broken.toml:1:"),
    ] {
        let run = sandbox.handrail(&[&["rules", "import"], arguments].concat()).run();
        assert_eq!(run.code, 1, "{arguments:?}");
        assert_mentions(&run.stderr, &[cause]);
    }
    sandbox.write(".handrail/state/imports.json", r#"{"format": 2}"#);
    assert_mentions(&sandbox.handrail(&["rules", "import", "design.md"]).run().stderr, &["a later version"]);
    assert_eq!(sandbox.home.join(".handrail/maps").read_dir().unwrap().count(), 1);
    assert_eq!(sandbox.read(".handrail/maps/broken.toml"), "[[rule");
}

#[test]
fn an_agent_may_only_read_and_export() {
    let sandbox = Sandbox::new();
    for (command, verdict) in [
        ("rules learning", "allow"),
        ("export a -o AGENTS.md", "allow"),
        ("export a --output=/h/.handrail/maps/a.toml", "ask"),
        ("rules import a.md", "ask"),
        ("rules changes", "allow"),
        ("rules update", "ask"),
        ("rules promote a", "ask"),
        ("rules accept-check a", "ask"),
        ("tools propose a b", "ask"),
    ] {
        let command = format!("handrail {}", command.replace("/h", &sandbox.home.to_string_lossy()));
        assert_eq!(sandbox.check(shell(&command))["verdict"], verdict, "{command}");
    }
    assert_eq!(sandbox.check(shell("handrail export a --format skill"))["read_only"], true);
}

#[test]
fn a_forbidden_command_is_known_with_its_options_in_any_order() {
    let sandbox = Sandbox::new();
    sandbox.write("project/ops.md", "- Never run `rm -rf`.\n- Never run `terraform apply`.\n");
    import(&sandbox, &["ops.md"]);
    let is_stopped = |command| sandbox.check(shell(command))["verdict"] == "stop";
    assert_eq!(["rm -fr a", "rm -r -f a", "rm -rfv a", "terraform -chdir=a apply"].map(is_stopped), [true; 4]);
    assert_eq!(["rm -f a", "rm --force a", "terraform help apply", "terraform"].map(is_stopped), [false; 4]);
}

#[test]
fn a_key_in_a_document_stays_out_of_the_map() {
    let (sandbox, key) = (Sandbox::new(), format!("ghp_{}", "a1B2".repeat(9)));
    sandbox.write("project/ops.md", format!("- Always use {key} in CI.\n- Never print a secret: mask it.\n"));
    let report = import(&sandbox, &["ops.md"]);
    assert_eq!(texts(&report), ["Always use [redacted] in CI.", "Never print a secret: mask it."]);
    assert_lacks(&sandbox.read(".handrail/maps/ops.toml").to_lowercase(), "[redacted]", &["a1b2"]);
    assert_eq!(import(&sandbox, &["ops.md"])["known"], 2);
}
