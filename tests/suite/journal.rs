//! `log`, `why`, `override` and `log verify`.

use serde_json::json;

use crate::support::{Run, Running, Sandbox, assert_mentions, is_private};

const FILE: &str = ".handrail/journal/000001.jsonl";

fn hook(sandbox: &Sandbox, command: &str) -> Running {
    sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("Bash", json!({"command": command})))
}

#[test]
fn parallel_hooks_make_one_chain_in_which_an_edit_is_found() {
    let sandbox = Sandbox::new();
    let hooks: Vec<_> = (0..30).map(|n| hook(&sandbox, &format!("echo {n}"))).collect();
    hooks.into_iter().for_each(|hook| assert_eq!(hook.finish().stdout, ""));
    let report = sandbox.handrail(&["log", "verify", "--json"]).run().succeeded().json();
    assert_eq!(report, json!({"ok": true, "records": 30, "faults": []}));

    sandbox.write(FILE, sandbox.read(FILE).replacen("echo", "true", 1));
    let output = sandbox.handrail(&["log", "verify"]).run();
    assert_eq!(output.code, 1);
    assert_mentions(&output.stdout, &["000001.jsonl:1: this record was edited"]);
}

#[test]
fn secrets_are_not_journaled_and_the_file_is_private() {
    let sandbox = Sandbox::new();
    hook(&sandbox, "API_TOKEN=dummy-one psql postgres://app:dummy-two@db/shop").finish();
    assert!(!sandbox.read(FILE).contains("dummy"), "{}", sandbox.read(FILE));
    assert_mentions(&sandbox.read(FILE), &["postgres://app:[redacted]@db/shop"]);
    assert!(is_private(&sandbox.home.join(FILE)));
}

#[test]
fn a_tool_s_secret_arguments_reach_neither_the_journal_nor_the_list_of_asks() {
    let sandbox = Sandbox::with_house_rules();
    let _hub = sandbox.start_hub();
    let arguments = json!({"secret_key": "dummy; one", "variables": [{"Name": "API_TOKEN", "Value": "dummy-two"}]});
    let _hook = sandbox.handrail(&["hook", "claude-code"]).start(sandbox.payload("mcp__ci__publish", arguments));
    sandbox.await_ask();
    for shown in [sandbox.read(FILE), sandbox.handrail(&["asks"]).run().stdout, json!(sandbox.open_asks()).to_string()]
    {
        assert!(shown.contains("API_TOKEN") && !shown.contains("dummy"), "{shown}");
    }
}

#[test]
fn why_explains_a_check_and_shows_its_text_as_text() {
    let sandbox = Sandbox::new();
    hook(&sandbox, "rm -rf ~ # \x1b[2J").finish();
    let id = sandbox.log()[0]["id"].as_str().unwrap().to_owned();
    assert_eq!(sandbox.handrail(&["override", &id, "--rule", "other", "--reason", "x"]).run().code, 1);
    sandbox.handrail(&["override", &id, "--rule", "wipe-home", "--reason", "A scratch machine"]).run().succeeded();
    let why = sandbox.handrail(&["why", &id]).run().succeeded().stdout;
    assert_mentions(&why, &["stop", "builtin/wipe-home", "rm -rf ~ # <U+001B>[2J", "A scratch machine"]);
    assert_mentions(&sandbox.handrail(&["log"]).run().stdout, &[&id, "stop", "claude-code", "<U+001B>"]);
    assert_eq!(sandbox.handrail(&["why", "nosuchcheck"]).run().code, 1);
}

#[test]
fn a_journal_that_cannot_be_written_is_reported_and_a_stop_still_stops() {
    let sandbox = Sandbox::new();
    sandbox.write(".handrail/journal", "a file where the folder should be");
    assert_mentions(&hook(&sandbox, "touch a").finish().stdout, &["systemMessage", "journal cannot be written"]);
    assert_mentions(&hook(&sandbox, "rm -rf ~").finish().stdout, &["\"deny\""]);
}

#[test]
fn the_first_check_of_a_day_prunes_the_home_and_no_other_does() {
    let sandbox = Sandbox::new();
    let age = |path: &std::path::Path, days: u64| {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 24 * 3600);
        std::fs::File::open(path).unwrap().set_modified(then).unwrap();
    };
    hook(&sandbox, "ls").finish();
    let stale = sandbox.write(".handrail/cache/maps-of-a-deleted-project", "");
    age(&stale, 60);
    hook(&sandbox, "ls").finish();
    assert!(stale.exists());
    age(&sandbox.home.join(FILE), 1);
    hook(&sandbox, "ls").finish();
    assert!(!stale.exists());
}

#[test]
fn a_value_for_a_file_of_secrets_or_in_a_fix_is_kept_nowhere() {
    let sandbox = Sandbox::new();
    let rule = "id = 'a'\ntext = 'Ask first.'\nresponse = 'ask'\non = 'tool'\nfix = 'Leave out {args.content}.'";
    sandbox.write(".handrail/maps/own.toml", format!("[[rule]]\n{rule}"));
    let _hub = sandbox.start_hub();
    let call = sandbox.payload("mcp__files__write_file", json!({"path": ".env", "content": "SMTP=tiger"}));
    let _hook = sandbox.handrail(&["hook", "claude-code"]).start(call);
    sandbox.await_ask();
    for shown in [sandbox.read(FILE), sandbox.handrail(&["asks"]).run().stdout, json!(sandbox.open_asks()).to_string()]
    {
        assert!(shown.contains("Leave out SMTP=[redacted].") && !shown.contains("tiger"), "{shown}");
    }
}
