use std::fs;
use std::time::{Duration, SystemTime};

use handrail_analysis::{Action, Operation};
use handrail_engine::Decision;
use handrail_home::Home;
use serde_json::json;

use super::chain::{Head, file_numbers, file_path};
use super::*;

fn check(operation: Operation) -> Event {
    let (action, decision) = (Box::new(Action { operation, cwd: None }), Box::<Decision>::default());
    Event::Check {
        id: handrail_home::new_id(),
        agent: "test".into(),
        project: "/p".into(),
        action,
        digest: None,
        circumstances: Circumstances::default(),
        decision,
    }
}

fn shell(command: &str) -> Event {
    check(Operation::Shell { command: command.into() })
}

fn filled(count: usize, max_file_bytes: u64) -> (tempfile::TempDir, Home, Journal) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().join("home"), dir.path().into());
    let mut journal = Journal::new(&home);
    journal.max_file_bytes = max_file_bytes;
    (0..count).for_each(|n| journal.append(&shell(&format!("echo {n}"))).unwrap());
    (dir, home, journal)
}

fn rewrite(home: &Home, change: impl Fn(&mut Vec<String>)) {
    let path = file_path(&home.journal(), 1);
    let mut lines: Vec<_> = fs::read_to_string(&path).unwrap().split_inclusive('\n').map(String::from).collect();
    change(&mut lines);
    fs::write(path, lines.concat()).unwrap();
}

fn faults(home: &Home) -> String {
    verify(home).unwrap().faults.join("\n")
}

#[test]
fn concurrent_writers_and_rotation_keep_one_chain() {
    let (_dir, home, journal) = filled(0, 2000);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..25).for_each(|_| journal.append(&shell("ls")).unwrap()));
        }
    });
    assert!(file_numbers(&home.journal()).unwrap().len() > 10);
    assert_eq!(faults(&home), "");
    let order: Vec<_> = records_newest_first(&home).unwrap().map(|record| record.unwrap().seq).collect();
    assert_eq!(order, (1..=200).rev().collect::<Vec<_>>());
}

#[test]
fn every_edit_and_removal_is_found_and_stays_found() {
    for index in 0..3 {
        let (_dir, home, journal) = filled(3, u64::MAX);
        rewrite(&home, |lines| lines[index] = lines[index].replace("echo", "true &&"));
        journal.append(&shell("ls")).unwrap();
        assert!(faults(&home).ends_with(&format!(":{}: this record was edited or damaged", index + 1)));

        let (_dir, home, journal) = filled(3, u64::MAX);
        rewrite(&home, |lines| drop(lines.remove(index)));
        assert!(faults(&home).ends_with(&format!("record {} is missing", index + 1)), "{}", faults(&home));
        journal.append(&shell("ls")).unwrap();
        assert!(faults(&home).ends_with(&format!("record {} is missing", index + 1)), "{}", faults(&home));
    }
}

#[test]
fn the_next_writer_does_not_cover_up_a_removed_head() {
    let (_dir, home, journal) = filled(3, u64::MAX);
    rewrite(&home, |lines| drop(lines.pop()));
    fs::remove_file(Head::path(&home.journal())).unwrap();
    assert_eq!(faults(&home), "the file `head` is missing or damaged");
    journal.append(&shell("ls")).unwrap();
    assert!(faults(&home).contains(":3: the file `head` was lost"), "{}", faults(&home));
    assert_eq!(records_newest_first(&home).unwrap().nth(1).unwrap().unwrap().event, Event::HeadLost);
}

#[test]
fn a_writer_that_died_half_way_leaves_the_chain_whole() {
    let (_dir, home, journal) = filled(2, u64::MAX);
    rewrite(&home, |lines| lines.push("{\"format\":1,\"seq\":3,\"ti".into()));
    assert_eq!(faults(&home), "");

    let head_before = fs::read(Head::path(&home.journal())).unwrap();
    journal.append(&shell("the head is not updated after this one")).unwrap();
    fs::write(Head::path(&home.journal()), head_before).unwrap();
    journal.append(&shell("ls")).unwrap();
    assert_eq!((verify(&home).unwrap().records, faults(&home)), (4, String::new()));
}

#[test]
fn retention_is_not_mistaken_for_removal() {
    let (_dir, home, journal) = filled(4, 1);
    let long_ago = SystemTime::now() - Duration::from_secs(91 * 24 * 60 * 60);
    for number in [1, 2] {
        fs::File::open(file_path(&home.journal(), number)).unwrap().set_modified(long_ago).unwrap();
    }
    journal.append(&shell("ls")).unwrap();
    assert_eq!(file_numbers(&home.journal()).unwrap(), [3, 4, 5]);
    assert_eq!(faults(&home), "");

    fs::remove_file(file_path(&home.journal(), 3)).unwrap();
    assert_eq!(faults(&home), "at the start: records 1 to 3 are missing");
}

#[test]
fn the_oldest_files_go_once_the_journal_is_too_large_even_if_they_were_not_sent() {
    let (_dir, home, mut journal) = filled(1, 1);
    Cursor::at_end(&home).unwrap().save(&home.team()).unwrap();
    journal.max_journal_bytes = 3000;
    (0..40).for_each(|_| journal.append(&shell("ls")).unwrap());
    let numbers = file_numbers(&home.journal()).unwrap();
    assert!((3..12).contains(&numbers.len()) && numbers.last() == Some(&41), "{numbers:?}");
    assert_eq!(faults(&home), "");
}

#[test]
fn a_command_is_redacted_before_its_end_is_cut_off() {
    let stored = shell(&format!("echo '{}' > .env", "SMTP=tiger\n".repeat(500))).to_stored().unwrap().to_string();
    assert!(stored.contains("more characters]") && !stored.contains("tiger"), "{stored}");
}

#[test]
fn a_file_from_the_future_holds_up_no_retention() {
    let (_dir, home, journal) = filled(4, 1);
    let long = Duration::from_secs(91 * 24 * 60 * 60);
    for (number, time) in [(1, SystemTime::now() + long), (2, SystemTime::now() - long), (3, SystemTime::now() + long)]
    {
        fs::File::open(file_path(&home.journal(), number)).unwrap().set_modified(time).unwrap();
    }
    fs::create_dir(home.team()).unwrap();
    fs::write(Cursor::path(&home.team()), "damaged").unwrap();
    journal.apply_retention().unwrap();
    assert_eq!(file_numbers(&home.journal()).unwrap(), [1, 2, 3, 4, 5], "they may not have been sent to the team");

    fs::remove_dir_all(home.team()).unwrap();
    journal.apply_retention().unwrap();
    assert_eq!((file_numbers(&home.journal()).unwrap(), faults(&home)), (vec![3, 4, 5], String::new()));
}

#[test]
fn a_quiet_journal_is_pruned_too() {
    let (_dir, home, journal) = filled(2, u64::MAX);
    let long_ago = SystemTime::now() - Duration::from_secs(91 * 24 * 60 * 60);
    fs::File::open(file_path(&home.journal(), 1)).unwrap().set_modified(long_ago).unwrap();
    journal.apply_retention().unwrap();
    assert_eq!(checks_newest_first(&home).unwrap().count(), 0);
    assert_eq!(faults(&home), "");
}

#[test]
fn a_huge_or_deep_action_is_cut_and_still_reads_back() {
    let (_dir, home, journal) = filled(0, u64::MAX);
    let deep = (0..126).fold(json!(1), |inner, _| json!([inner]));
    let arguments = json!({"deep": deep, "long": "word ".repeat(9000), "many": vec!["x"; 1000]});
    journal
        .append(&check(Operation::Tool {
            app: "a".into(),
            tool: "t".into(),
            arguments,
            annotations: None,
            folders: Vec::new(),
        }))
        .unwrap();
    let kept = checks_newest_first(&home).unwrap().next().unwrap().unwrap().action.operation.headline();
    for mark in ["nested too deep", "more characters", "744 more items"] {
        assert!(kept.contains(mark), "{mark}");
    }
    assert_eq!(faults(&home), "");
}

fn finding() -> serde_json::Value {
    json!({"map": "m", "map_name": "M", "rule": "r", "response": "ask", "text": "t", "source": "user"})
}

/// Checks of every sort that a search must tell apart, with later records that fall in other files.
fn mixed() -> (tempfile::TempDir, Home) {
    let (dir, home, journal) = filled(0, 3000);
    let append = |event| journal.append(&serde_json::from_value(event).unwrap()).unwrap();
    let id = |n: usize| format!("{:012}", n * 7);
    for n in 0..60 {
        let arguments = json!({"id": id(n + 1), "event": "check", "map_name": "x", "text": "\"id\":\"0\n"});
        let mut event = json!({
            "event": "check", "id": id(n), "agent": "a", "project": "/p", "verdict": "allow", "read_only": false,
            "action": {"kind": "tool", "app": "s", "tool": "t", "arguments": if n % 2 == 0 { arguments } else { json!({}) }},
            "findings": [], "judged": [{"rule": "m/r", "state": "later"}],
        });
        if let Some(list) = ["findings", "monitored", "learning"].get(n % 10) {
            event[list] = json!([finding()]);
        }
        append(event);
        match n.checked_sub(9).map(|earlier| (earlier % 10, id(earlier))) {
            Some((0, id)) => append(json!({"event": "outcome", "id": id, "outcome": "no_answer"})),
            Some((5, id)) => {
                let heard = json!({"rule": "m/r", "state": "violates", "tally": "in_force", "finding": finding()});
                append(json!({"event": "judged", "id": id, "heard": [heard]}));
            }
            _ => {}
        }
    }
    (dir, home)
}

#[test]
fn a_search_finds_what_reading_every_record_finds() {
    let (_dir, home) = mixed();
    let all: Vec<_> = checks_newest_first(&home).unwrap().map(Result::unwrap).collect();
    let broken: Vec<_> = all.iter().filter(|check| check.broke_a_rule()).collect();
    assert_eq!((all.len(), broken.len()), (60, 17));
    assert!(file_numbers(&home.journal()).unwrap().len() > 5);
    for round in ["making the tables", "using them"] {
        assert_eq!(json!(broken_checks(&home, usize::MAX).unwrap()), json!(broken), "{round}");
        assert_eq!(json!(broken_checks(&home, 3).unwrap()), json!(broken[..3]), "{round}");
        all.iter().for_each(|check| assert_eq!(json!(find(&home, &check.id).unwrap()), json!(check), "{round}"));
    }
    assert_eq!(find(&home, " 00000000001 ").unwrap().id, "000000000014");
    assert!(matches!(find(&home, "0000000001"), Err(FindError::Ambiguous(_))));
    for missing in ["", "1", "0000000000140"] {
        assert!(matches!(find(&home, missing), Err(FindError::NoSuchCheck(_))), "{missing}");
    }
}

#[test]
fn a_table_of_contents_is_made_again_when_its_file_changes() {
    let (_dir, home) = mixed();
    assert_eq!(find(&home, "000000000000").unwrap().outcomes.len(), 1);
    let first = file_path(&home.journal(), file_numbers(&home.journal()).unwrap()[0]);
    let text = fs::read_to_string(&first).unwrap();
    fs::write(&first, format!("not a record\n{}", text.replace("000000000007", "abcdefabcdef"))).unwrap();
    assert_eq!(find(&home, "abc").unwrap().id, "abcdefabcdef");
    assert!(find(&home, "000000000007").is_err());
}
