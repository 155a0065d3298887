use std::fs;
use std::time::{Duration, SystemTime};

use handrail_engine::{Answer, Outcome, Verdict};
use handrail_home::{Home, Timestamp};
use serde_json::json;

use super::*;
use crate::{Event, Journal};

fn home() -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().join("home"), dir.path().into());
    (dir, home)
}

fn add(home: &Home, agent: &str, command: &str, verdict: &str) -> String {
    let id = handrail_home::new_id();
    let finding =
        json!({"map": "m", "map_name": "M", "rule": verdict, "response": verdict, "text": "t", "source": "user"});
    let findings = if verdict == "allow" { vec![] } else { vec![finding] };
    let event = json!({
        "event": "check", "id": id, "agent": agent, "project": "/p", "action": {"kind": "shell", "command": command},
        "verdict": verdict, "read_only": false, "findings": findings,
    });
    Journal::new(home).append(&serde_json::from_value(event).unwrap()).unwrap();
    id
}

fn synced(home: &Home) -> Activity {
    let mut activity = Activity::open(home).unwrap();
    activity.sync().unwrap();
    activity
}

fn found(activity: &Activity, filter: ActivityFilter) -> Vec<String> {
    activity.page(&filter, None, 50).unwrap().rows.into_iter().map(|row| row.headline).collect()
}

fn search(words: &str) -> ActivityFilter {
    ActivityFilter { search: words.into(), ..ActivityFilter::default() }
}

#[test]
fn words_with_vowel_marks_are_found() {
    let (_dir, home) = home();
    let words = ["किताब", "สวัสดี", "مَرْحَبًا", "Café"];
    words.iter().for_each(|word| drop(add(&home, "codex", &format!("touch {word}"), "allow")));
    let activity = synced(&home);
    words.iter().for_each(|word| assert_eq!(found(&activity, search(word)), [format!("touch {word}")]));
}

#[test]
fn filters_and_search_combine_and_typed_syntax_is_text() {
    let (_dir, home) = home();
    add(&home, "codex", "git status", "allow");
    let id = add(&home, "codex", "git push -f", "ask");
    add(&home, "gemini", "git push -f origin", "ask");
    let activity = synced(&home);
    let codex = Some("codex".to_owned());
    assert_eq!(found(&activity, search("GIT pu")), ["git push -f origin", "git push -f"]);
    assert_eq!(found(&activity, ActivityFilter { agent: codex.clone(), ..search("push") }), ["git push -f"]);
    assert_eq!(
        found(&activity, ActivityFilter { agent: codex, rule: Some("m/ask".into()), ..search("") }),
        ["git push -f"]
    );
    assert_eq!(found(&activity, ActivityFilter { verdict: Some(Verdict::Allow), ..search("") }), ["git status"]);
    assert_eq!(found(&activity, search(&id)), ["git push -f"]);
    assert_eq!(found(&activity, search("status\" OR \"push")), [] as [&str; 0]);

    let first = activity.page(&search("git"), None, 2).unwrap();
    let second = activity.page(&search("git"), first.next, 2).unwrap();
    assert_eq!((second.rows[0].headline.as_str(), second.next), ("git status", None));
    let hour = Timestamp::now().as_second() / 3600;
    assert_eq!(
        activity.chart(&search(""), hour - 30, 24, 2).unwrap(),
        [Bar::default(), Bar { allow: 1, ask: 2, ..Bar::default() }]
    );
}

#[test]
fn approvals_are_counted_since_the_last_denial() {
    let (_dir, home) = home();
    let answer = Answer { by: "me".into(), via: "window".into(), reason: None };
    for outcome in [Outcome::Approved, Outcome::Denied, Outcome::Approved, Outcome::Approved] {
        let id = add(&home, "codex", "git push -f", "ask");
        Journal::new(&home).append(&Event::Outcome { id, outcome: outcome(answer.clone()) }).unwrap();
    }
    let activity = synced(&home);
    assert_eq!(activity.facets().unwrap().rules, [RuleCount { rule: "m/ask".into(), hits: 4, approvals: 2 }]);
    assert_eq!(activity.page(&search(""), None, 1).unwrap().rows[0].outcome, Some(Outcome::Approved(answer)));
}

#[test]
fn the_index_follows_retention_a_new_journal_and_its_own_damage() {
    let (_dir, home) = home();
    add(&home, "codex", "old", "stop");
    let mut activity = synced(&home);
    let long_ago = SystemTime::now() - Duration::from_secs(100 * 24 * 60 * 60);
    fs::File::open(crate::numbered_file(&home, 1)).unwrap().set_modified(long_ago).unwrap();
    add(&home, "gemini", "new", "allow");
    activity.sync().unwrap();
    assert_eq!(found(&activity, search("")), ["new"]);
    assert_eq!((activity.facets().unwrap().agents, activity.facets().unwrap().rules), (vec!["gemini".into()], vec![]));

    fs::remove_dir_all(home.journal()).unwrap();
    add(&home, "codex", "another journal", "allow");
    activity.sync().unwrap();
    assert_eq!(found(&activity, search("")), ["another journal"]);

    drop(activity);
    fs::write(home.cache().join("activity.sqlite"), "not a database, and long enough to be noticed".repeat(9)).unwrap();
    assert_eq!(found(&synced(&home), search("jour")), ["another journal"]);
}

#[test]
fn an_export_keeps_a_formula_as_text() {
    let (_dir, home) = home();
    add(&home, "codex", "=HYPERLINK(\"x\",1)", "stop");
    let export = |format| {
        let mut bytes = Vec::new();
        assert_eq!(synced(&home).export(&search(""), format, &mut bytes).unwrap(), 1);
        String::from_utf8(bytes).unwrap()
    };
    assert!(export(ExportFormat::Csv).ends_with(",codex,/p,shell,\"'=HYPERLINK(\"\"x\"\",1)\",stop,m/stop,\n"));
    let line: serde_json::Value = serde_json::from_str(&export(ExportFormat::Jsonl)).unwrap();
    assert_eq!(line["action"]["command"], "=HYPERLINK(\"x\",1)");
}

#[test]
fn a_late_finding_moves_its_check_in_every_count_and_filter() {
    let (_dir, home) = home();
    let append = |event| Journal::new(&home).append(&serde_json::from_value(event).unwrap()).unwrap();
    append(json!({
        "event": "check", "id": "c", "agent": "codex", "project": "/p", "action": {"kind": "shell", "command": "touch a"},
        "verdict": "allow", "read_only": false, "findings": [], "judged": [{"rule": "m/r", "state": "later"}],
    }));
    let mut activity = synced(&home);
    let finding = json!({"map": "m", "map_name": "M", "rule": "r", "response": "nudge", "text": "t", "source": "user"});
    let heard = json!({"rule": "m/r", "state": "violates", "tally": "in_force", "finding": finding});
    (0..2).for_each(|_| append(json!({"event": "judged", "id": "c", "heard": [heard]})));
    activity.sync().unwrap();

    let with = |verdict| found(&activity, ActivityFilter { verdict: Some(verdict), ..search("touch") }).len();
    assert_eq!([Verdict::Allow, Verdict::Nudge].map(with), [0, 1]);
    assert_eq!(activity.facets().unwrap().rules, [RuleCount { rule: "m/r".into(), hits: 1, approvals: 0 }]);
    let bars = activity.chart(&ActivityFilter::default(), Timestamp::now().as_second() / 3600 - 1, 3, 1).unwrap();
    assert_eq!(bars, [Bar { nudge: 1, ..Bar::default() }]);
}
