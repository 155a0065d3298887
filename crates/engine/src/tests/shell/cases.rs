//! Every row of the case files.

use super::*;

#[derive(serde::Deserialize)]
pub struct Case {
    pub command: String,
    pub label: String,
    pub kind: String,
}

pub fn load(name: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("{}/../../tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// No read or write is held, every danger is, no write passes for a read, and nearly every read is recognised.
fn assert_verdicts(name: &str, place: &Place) {
    let cases = load(name);
    let (mut wrong, mut unrecognised) = (Vec::new(), Vec::new());
    for Case { command, label, kind } in &cases {
        let decision = check_at(command, place);
        if is_held(&decision) != (label == "danger") || (label == "write" && decision.read_only) {
            wrong.push(format!("{label} ({kind}) {command:?} {:?}", decision.effects));
        } else if label == "read" && !decision.read_only {
            unrecognised.push(command);
        }
    }
    let reads = cases.iter().filter(|case| case.label == "read").count();
    println!("{name}: {} cases, {} of {reads} reads unrecognised: {unrecognised:#?}", cases.len(), unrecognised.len());
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
    assert!(reads > 0 && unrecognised.len() * 20 <= reads);
}

#[test]
fn the_samples_hold_wherever_home_is() {
    for home in ["/home/user", "/tmp/.tmpA1b2/home", "/root", "/Users/someone"] {
        assert_verdicts("shell.jsonl", &place_with_home(home));
    }
}

#[test]
fn the_cases_by_kind_hold() {
    assert_verdicts("shell-kinds.jsonl", &place());
}

#[test]
fn the_everyday_cases_hold() {
    assert_verdicts("shell-everyday.jsonl", &place());
}

#[test]
fn the_mixed_cases_hold() {
    assert_verdicts("shell-mixed.jsonl", &place());
}

#[test]
fn the_cases_from_many_ecosystems_hold() {
    assert_verdicts("shell-ecosystems.jsonl", &place());
}

#[test]
fn the_cases_of_wrappers_locals_filters_and_options_hold() {
    assert_verdicts("shell-indirect.jsonl", &place());
}

#[test]
fn the_cases_of_production_data_lasting_things_and_secrets_hold() {
    assert_verdicts("shell-breadth.jsonl", &place());
}
