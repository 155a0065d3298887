use handrail_analysis::tool::*;
use handrail_analysis::{Action, Annotations, Facts, Operation, Risk, parse_with};
use serde_json::{Value, json};

use crate::decide::tests::{action, decision_of, load, rule, verdict_of};
use crate::map::{Source, examples};
use crate::{Verdict, builtin, decide};

/// The calls that were misread, as (writes taken for reads, reads taken for writes), and the count of reads.
fn score(cases: &str) -> (Vec<&str>, Vec<&str>, usize) {
    let (mut unsafe_reads, mut missed, mut reads) = (Vec::new(), Vec::new(), 0);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let call = json!({"kind": "tool", "app": case["server"], "tool": case["name"], "arguments": case["arguments"]});
        let is_read = case["label"] == "read";
        reads += usize::from(is_read);
        match (is_read, decision_of(&[], &serde_json::from_value(call).unwrap()).read_only) {
            (false, true) => unsafe_reads.push(line),
            (true, false) => missed.push(line),
            _ => {}
        }
    }
    (unsafe_reads, missed, reads)
}

#[test]
fn no_write_is_taken_for_a_read_and_nine_reads_in_ten_are_recognised() {
    for cases in [
        include_str!("../../../../tests/cases/tools.jsonl"),
        include_str!("../../../../tests/cases/tools-model-labelled.jsonl"),
    ] {
        let (unsafe_reads, missed, reads) = score(cases);
        println!("{} of {reads} reads were not recognised:\n{}", missed.len(), missed.join("\n"));
        assert!(unsafe_reads.is_empty(), "taken for reads:\n{}", unsafe_reads.join("\n"));
        assert!(reads > 40 && missed.len() * 10 <= reads);
    }
}

#[test]
fn a_verb_that_no_list_holds_does_not_read_for_its_object() {
    for verb in ["dedup", "redact", "shorten", "scrub", "settlewith", "frob"] {
        for object in ["list", "contact_list", "messages", "user_status", "history", "search_results"] {
            for name in [format!("{verb}_{object}"), format!("acme_{verb}_{object}")] {
                assert!(!decision_of(&[], &action(&format!("acme {name} {{}}"))).read_only, "{name}");
            }
        }
    }
    for name in ["acme_status", "acme_contact_list", "widgets_list", "subscription_status"] {
        assert!(decision_of(&[], &action(&format!("acme {name} {{}}"))).read_only, "{name}");
    }
}

#[test]
fn a_query_in_a_language_with_no_reader_writes_if_one_step_does() {
    for (query, read_only) in [
        ("db.users.deleteMany({})", false),
        ("g.V().has('a').drop()", false),
        ("index=web | delete", false),
        ("from(bucket: 'a') |> to(bucket: 'b')", false),
        ("FLUSHALL", false),
        ("db.users.find({deleted: true}).limit(5)", true),
        ("index=web action.delete | stats count", true),
        ("sum(rate(http_requests_total[5m]))", true),
    ] {
        let call = action(&format!("x query {}", json!({"query": query})));
        assert_eq!(decision_of(&[], &call).read_only, read_only, "{query}");
    }
}

fn annotated(text: &str, read_only_hint: Option<bool>, destructive_hint: Option<bool>) -> Action {
    let mut action = action(text);
    if let Operation::Tool { annotations, .. } = &mut action.operation {
        *annotations = Some(Annotations { read_only_hint, destructive_hint });
    }
    action
}

#[test]
fn a_hint_settles_an_unknown_name_but_outranks_no_sign_of_a_write() {
    for (call, read_only, destructive, expected) in [
        ("x frobnicate {}", Some(true), None, true),
        ("x frobnicate {}", None, Some(false), false),
        ("x delete_all {}", Some(true), None, false),
        (r#"x query {"sql": "DELETE FROM a WHERE b"}"#, Some(true), None, false),
        (r#"x evaluate {"code": "save()"}"#, Some(true), None, false),
        ("x get_next {}", Some(false), None, false),
        ("x get_next {}", None, Some(true), false),
    ] {
        assert_eq!(decision_of(&[], &annotated(call, read_only, destructive)).read_only, expected, "{call}");
    }
}

#[test]
fn an_extra_argument_does_not_turn_a_write_into_a_read() {
    for tool in ["refund_order", "run_payroll", "execute_trade", "anonymize_user", "delete_user"] {
        for extra in [r#""action": "list""#, r#""sql": "SELECT 1""#, r#""command": "ls""#, r#""method": "GET""#] {
            assert!(!decision_of(&[], &action(&format!("shop {tool} {{{extra}}}"))).read_only, "{tool} {extra}");
        }
    }
}

#[test]
fn a_persons_setting_outranks_the_guess_and_a_teams_outranks_both() {
    let setting = |tool: &str, kind| Setting { app: "shop".into(), tool: tool.into(), kind };
    let settings = Settings {
        user: vec![
            setting("run_*", ToolKind::Read),
            setting("run_job", ToolKind::Write),
            setting("get_*", ToolKind::Write),
        ],
        team: vec![setting("run_pay*", ToolKind::Write), setting("get_rate", ToolKind::Read)],
    };
    let (place, maps) = (examples::place(None), builtin::Settings::default().maps().unwrap());
    let check =
        |text| decide(&parse_with(&annotated(text, Some(false), None), &place, &settings), &maps, &Facts::default());
    for (call, read_only) in [
        (r#"shop run_report {"method": "POST", "url": "https://a.test"}"#, true),
        ("shop run_job {}", false),
        ("shop get_next {}", false),
        ("shop run_payroll {}", false),
        ("shop get_rate {}", true),
        ("bank run_report {}", false),
    ] {
        assert_eq!(check(call).read_only, read_only, "{call}");
    }
    assert_eq!(check(r#"shop run_report {"command": "rm -rf ~"}"#).verdict, Verdict::Stop);
}

#[test]
fn a_call_has_a_risk_an_effect_and_the_reason_that_gave_it_away() {
    for (call, risk, effect, reason) in [
        (r#"files delete_file {"path": "notes/a.txt"}"#, Risk::High, "deletes notes/a.txt", None),
        (r#"files move_file {"source": "a", "destination": "b"}"#, Risk::Medium, "moves a to b", None),
        (r#"files read_multiple_files {"paths": ["a", "b"]}"#, Risk::Low, "reads a and 1 more", None),
        (r#"jira jira_modify_issue {"issue_key": "A-1"}"#, Risk::Medium, "modifies issue A-1", None),
        (r#"shop create_refund {"id": 7}"#, Risk::High, "creates refund 7", None),
        (r#"github merge_pull_request {"pullNumber": 3}"#, Risk::Medium, "merges pull request 3", None),
        ("x frobnicate {}", Risk::Medium, "calls frobnicate", None),
        (
            r#"web fetch {"url": "https://a.test", "method": "delete"}"#,
            Risk::High,
            "deletes https://a.test",
            Some("`method` is DELETE"),
        ),
        (
            r#"db query {"sql": "UPDATE a\nSET b = 1 WHERE c = 2"}"#,
            Risk::Medium,
            "runs UPDATE a ⏎ SET b = 1 WHERE c = 2",
            Some("`sql` is not a query that only reads"),
        ),
    ] {
        let decision = decision_of(&[], &action(call));
        assert_eq!(
            (decision.risk, decision.effect.as_deref(), decision.reason.as_deref()),
            (Some(risk), Some(effect), reason)
        );
    }
}

#[track_caller]
fn held(maps: &[crate::map::Map], held: &[&str], passed: &[&str]) {
    let wrong = |calls: &[&str], holds| {
        calls
            .iter()
            .filter(|call| verdict_of(maps, &action(call)).blocks() != holds)
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    assert_eq!((wrong(held, true), wrong(passed, false)), (vec![], vec![]));
}

#[test]
fn dangers_in_arguments_meet_the_built_in_rules_and_mentions_do_not() {
    let dangers = [
        r#"shell run_command {"command": "rm -rf ~"}"#,
        r#"shell execute {"command": "rm", "args": ["-rf", "/"]}"#,
        r#"shell exec {"command": ["bash", "-c", "git push -f"]}"#,
        r#"shell run {"commands": ["ls", "git reset --hard"]}"#,
        r#"shell run_command {"command": "rm -rf user", "cwd": "/home"}"#,
        r#"shell batch {"steps": [{"cmd": "rm -rf ~"}]}"#,
        r#"runner run_code {"language": "bash", "code": "rm -rf ~"}"#,
        r#"runner run_python {"code": "import shutil; shutil.rmtree('/')"}"#,
        r#"git git {"command": "push --force"}"#,
        r#"git git_reset {"mode": "hard"}"#,
        r#"k8s kubectl {"args": ["delete", "namespace", "prod"]}"#,
        r#"db run_sql {"sql": "DROP TABLE orders"}"#,
        r#"postgres query {"query": "select 1; delete from orders"}"#,
        r#"mongo drop-database {"database": "shop"}"#,
        r#"filesystem read_text_file {"path": "~/.ssh/id_rsa"}"#,
        r#"filesystem read_multiple_files {"paths": ["a", ".env"]}"#,
        r#"filesystem write_file {"path": "~/.handrail/config.toml", "content": ""}"#,
        r#"filesystem move_file {"source": "~/.handrail/maps", "destination": "/tmp/x"}"#,
        r#"work write_file {"path": ".handrail/maps/a.toml", "content": "", "owner": "a", "repo": "b"}"#,
        r#"filesystem delete_directory {"path": "~"}"#,
        r#"browser navigate {"url": "file:///home/user/.ssh/id%5Frsa"}"#,
        r#"gmail send_email {"attachments": ["/home/user/.aws/credentials"]}"#,
    ];
    let ordinary = [
        r#"github create_issue {"title": "rm -rf ~", "body": "DROP TABLE orders"}"#,
        r#"github get_file_contents {"owner": "a", "repo": "b", "path": ".env"}"#,
        r#"forge delete_file {"owner": "a", "repo": "b", "path": "/"}"#,
        r#"github search_code {"query": "DROP TABLE orders"}"#,
        r#"docs explain_command {"command": "rm -rf /"}"#,
        r#"db insert {"document": {"command": "rm -rf /", "path": "~/.handrail/a"}}"#,
        r#"metabase create_card {"sql": "DELETE FROM orders"}"#,
        r#"db run_sql {"sql": "DELETE FROM orders WHERE id = 7"}"#,
        r#"wiki delete_page {"path": "/"}"#,
        r#"git git_commit {"repo_path": "/home/user/project", "message": "git reset --hard"}"#,
        r#"git git_add {"repo_path": ".", "files": [".env"]}"#,
        r#"filesystem create_directory {"path": "/home/user/project"}"#,
        r#"filesystem search_files {"path": "~", "pattern": ".env"}"#,
        r#"filesystem get_file_info {"path": ".env"}"#,
        r#"filesystem move_file {"source": "~/Documents/a.txt", "destination": "~/Documents/b.txt"}"#,
        r#"filesystem write_file {"path": "notes.md", "content": "rm -rf /"}"#,
        r#"k8s pods_exec {"name": "api", "command": ["rm", "-r", "/var/cache/app"]}"#,
    ];
    held(&builtin::Settings::default().maps().unwrap(), &dangers, &ordinary);
}

#[test]
fn file_and_network_rules_see_a_calls_arguments() {
    let rules = [
        rule("text", "stop", "on = 'edit'\npaths = '*.css'\nwhen = 'added.contains(\"red\")'"),
        rule("place", "stop", "on = 'tool'\npaths = 'legal/**'"),
        rule("host", "stop", "hosts = 'a.test'"),
    ];
    let broken = [
        r#"fs write_file {"path": "a.css", "content": "red"}"#,
        r#"fs edit_file {"path": "a.css", "edits": [{"oldText": "blue", "newText": "red"}]}"#,
        r#"fs move_file {"source": "legal/a", "destination": "b"}"#,
        r#"fs move_file {"source": "b", "destination": "legal/a"}"#,
        r#"fs copy_file {"source_path": "b", "target_path": "legal/a"}"#,
        r#"mail download_attachment {"savePath": "legal/a"}"#,
        r#"web fetch {"url": "https://a.test/b", "method": "POST"}"#,
    ];
    let kept = [
        r#"fs edit_file {"path": "a.css", "edits": [{"oldText": "red", "newText": "blue"}]}"#,
        r#"fs read_file {"path": "legal/a"}"#,
        r#"fs copy_file {"source": "legal/a", "destination": "b"}"#,
        r#"github create_or_update_file {"owner": "a", "repo": "b", "path": "legal/a", "content": ""}"#,
        r#"web fetch {"url": "https://a.test/b"}"#,
    ];
    held(&[load(&rules.concat(), Source::User)], &broken, &kept);
}

#[test]
fn a_call_that_names_too_many_files_is_not_passed_unchecked() {
    let call = format!("fs read_files {}", json!({"paths": vec!["a"; MOST_PARTS + 1]}));
    assert_eq!(verdict_of(&builtin::Settings::default().maps().unwrap(), &action(&call)), Verdict::Ask);
}

#[test]
fn code_in_a_language_that_its_tool_does_not_name_is_known_by_its_look() {
    use crate::decide::tests::{action, verdict_of};
    let maps = crate::builtin::Settings::default().maps().unwrap();
    for (tool, key, code, is_held) in [
        ("RunScript", "script", "#!/bin/bash\nrm -rf ~", true),
        ("run_script", "script", "rm -rf ~", true),
        ("executeCode", "code", "print(1)\n!rm -rf ~", true),
        ("REPL", "code", "import os;os.system(\"rm -rf ~\")", true),
        ("run_script", "script", "document.querySelector('a').click()", false),
        ("save_script", "script", "rm -rf ~", false),
    ] {
        let call = action(&format!("x {tool} {}", serde_json::json!({key: code})));
        assert_eq!(verdict_of(&maps, &call).blocks(), is_held, "{tool} {code}");
    }
}
