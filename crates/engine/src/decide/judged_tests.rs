use handrail_analysis::{Action, Facts, parse};
use serde_json::json;

use super::tests::{action, decision_of, load, rule};
use crate::judging::{JudgedState, Opinion};
use crate::map::examples::Seen;
use crate::map::{Source, examples};
use crate::{Decision, MOST_TRIALS, Trials, Verdict, decide, decide_sampling, map};

const COLOURS: &str = "paths = '*.css'\ninstant = { violates = 'added.contains(\"#\")', complies = 'added == \"\"' }";

fn judged(response: &str, keys: &str) -> String {
    rule("a", response, &format!("judge = true\n{keys}"))
}

fn decided(map: &str, text: &str) -> Decision {
    decision_of(&[load(map, Source::User)], &action(text))
}

#[test]
fn only_what_is_selected_and_not_clear_is_handed_on() {
    let for_shop = format!("apps = ['shop']\n{}", judged("stop", "when = 'args.n > 1'"));
    for (map, text, verdict, is_pending) in [
        (judged("stop", COLOURS), "edit a.css #fff", Verdict::Stop, false),
        (judged("stop", COLOURS), "edit a.css red", Verdict::Allow, true),
        (judged("stop", COLOURS), "edit a.css", Verdict::Allow, false),
        (judged("stop", COLOURS), "edit a.md #fff", Verdict::Allow, false),
        // A command has no `added`, which settles nothing either way.
        (judged("stop", COLOURS), "touch a.css", Verdict::Allow, true),
        (judged("stop", "instant = { violates = 'true', complies = 'true' }"), "rm a", Verdict::Stop, false),
        (judged("stop", "when = 'false'\ninstant.violates = 'true'"), "rm a", Verdict::Allow, false),
        (judged("stop", ""), "read a", Verdict::Allow, false),
        (judged("stop", "access = 'any'"), "read a", Verdict::Allow, true),
        (for_shop.clone(), r#"shop set_a {"n": 2}"#, Verdict::Allow, true),
        (for_shop.clone(), r#"shop set_a {"n": 1}"#, Verdict::Allow, false),
        (for_shop, r#"bank set_a {"n": 2}"#, Verdict::Allow, false),
    ] {
        let decision = decided(&map, text);
        assert_eq!((decision.verdict, !decision.pending.is_empty()), (verdict, is_pending), "{map} | {text}");
    }
}

#[test]
fn of_a_patch_the_judge_sees_only_the_files_that_are_open() {
    let files =
        [("a.md", "red"), ("b.css", ""), ("c.css", "red")].map(|(path, text)| json!({"path": path, "content": text}));
    let patch: Action = serde_json::from_value(json!({"kind": "patch", "files": files})).unwrap();
    let decision = decision_of(&[load(&judged("nudge", COLOURS), Source::User)], &patch);
    assert_eq!(decision.pending[0].share_of(&patch), action("edit c.css red"));
}

#[test]
fn a_project_s_judged_rule_waits_for_trust_with_its_instant_check() {
    let (map, edit) = (load(&judged("stop", COLOURS), Source::Project), action("edit a.css #fff"));
    let decision = decision_of(std::slice::from_ref(&map), &edit);
    assert_eq!((decision.verdict, decision.judged[0].state), (Verdict::Allow, JudgedState::Untrusted));
    assert!(decision.pending.is_empty());
    let mut facts = Facts::default();
    facts.lookups.trusted.extend(map.fingerprint.clone());
    assert_eq!(decide(&parse(&edit, &examples::place(None)), [&map], &facts).verdict, Verdict::Stop);
}

#[test]
fn each_opinion_does_what_the_promises_say() {
    let violates = Opinion::Violates { reason: "Raw\ncolour.".into(), fix: None };
    let (unsure, failed) = (Opinion::CannotTell { reason: "Cut.".into() }, Opinion::Failed { cause: "slow".into() });
    for (response, keys, opinion, verdict, errors) in [
        ("stop", "", &violates, Verdict::Stop, 0),
        ("stop", "learning = true", &violates, Verdict::Allow, 0),
        ("stop", "", &Opinion::Complies { reason: String::new() }, Verdict::Allow, 0),
        ("stop", "", &unsure, Verdict::Ask, 0),
        ("nudge", "", &unsure, Verdict::Allow, 0),
        ("ask", "", &failed, Verdict::Ask, 1),
        ("stop", "", &failed, Verdict::Ask, 1),
        ("stop", "learning = true", &failed, Verdict::Allow, 0),
        ("nudge", "", &failed, Verdict::Allow, 0),
    ] {
        let mut decision = decided(&judged(response, keys), "rm a");
        let pending = decision.pending.remove(0);
        decision.hear(pending, opinion.clone());
        assert_eq!((decision.verdict, decision.errors.len()), (verdict, errors), "{response} {keys} {opinion:?}");
    }
    let mut decision = decided(&judged("nudge", "fix = 'Keep {path}.'"), "edit a");
    let heard = decision.pending.remove(0).hear(violates);
    [heard.clone(), heard].into_iter().for_each(|heard| decision.add_heard(heard));
    let [finding] = decision.findings.as_slice() else { panic!("{decision:?}") };
    assert_eq!((finding.judge_reason.as_deref(), finding.fix.as_deref()), (Some("Raw ⏎ colour."), Some("Keep a.")));
}

#[test]
fn a_condition_that_cannot_be_evaluated_asks_unless_the_rule_is_inactive_or_the_judge_can_decide() {
    for (keys, has_judge, verdict, is_pending) in [
        ("when = 'args.n > 1'", true, Verdict::Ask, false),
        ("when = 'args.n > 1'", false, Verdict::Allow, false),
        ("instant.violates = 'args.n > 1'", true, Verdict::Allow, true),
        ("instant.violates = 'args.n > 1'", false, Verdict::Ask, false),
    ] {
        let mut decision = decided(&judged("stop", keys), r#"shop set_a {"n": "many"}"#);
        decision.sort_out_pending(has_judge);
        assert_eq!((decision.verdict, decision.awaits_judge()), (verdict, is_pending), "{keys} {has_judge}");
    }
}

#[test]
fn a_pause_keeps_nobody_waiting_but_for_the_team_s_rules() {
    for (source, awaits) in [(Source::User, false), (Source::Team, true)] {
        let mut decision = decision_of(&[load(&judged("stop", ""), source)], &action("rm a"));
        decision.pause();
        assert_eq!(decision.awaits_judge(), awaits);
    }
}

#[test]
fn examples_are_run_as_far_as_no_model_is_needed() {
    let keys = "programs = 'rm'\ninstant.violates = 'command.contains(\"-r\")'\nbreaks = ['rm -r a', 'rm a', 'mv a b']";
    let trials = examples::run(&load(&judged("nudge", keys), Source::User));
    assert_eq!(trials.iter().map(|trial| trial.seen).collect::<Vec<_>>(), [Seen::Breaks, Seen::NotRun, Seen::Passes]);
}

#[test]
fn a_faulty_instant_check_is_named() {
    for (text, fault) in [
        (rule("a", "ask", "instant.violates = 'true'"), "only a judged rule"),
        (judged("ask", "instant = 'true'"), "must be a table"),
        (judged("ask", "instant = {}"), "is empty"),
        (judged("ask", "instant.violate = 'true'"), "unknown key `violate`"),
        (judged("ask", "Instant.Complies = 'added =='"), "`complies`"),
        (judged("ask", "instant.violates = 'row.n > 1'"), "`violates` uses `row`"),
    ] {
        let faults = map::lint("a.toml", &text, Source::User);
        assert!(faults.len() == 1 && faults[0].message.contains(fault), "{text}: {faults:?}");
    }
}

#[test]
fn trials_that_need_a_model_take_turns_and_no_other_rule_is_left_out() {
    let trial = |n| rule(&format!("t{n}"), "stop", "judge = true\nlearning = true");
    let others = rule("active", "stop", "judge = true")
        + &rule("instant", "stop", "judge = true\nlearning = true\ninstant.violates = 'true'");
    let maps = [(0..100).map(trial).collect::<String>() + &others, (100..200).map(trial).collect()];
    let maps = maps.map(|text| load(&text, Source::User));
    let sampled = |text, has_judge, turn| {
        let trials = Trials { has_judge: &|_| has_judge, turn };
        decide_sampling(&parse(&action(text), &Default::default()), &maps, &Facts::default(), Some(trials))
    };
    let mut seen = std::collections::HashSet::new();
    for turn in [0, 50, 100, 150, usize::MAX] {
        let decision = sampled("touch a", true, turn);
        assert_eq!((decision.pending.len(), decision.learning.len()), (MOST_TRIALS + 1, 1));
        assert_eq!(decision.judged.iter().filter(|it| it.rule.ends_with("/*")).count(), 2);
        seen.extend(decision.pending.into_iter().map(|it| it.rule.id));
    }
    assert_eq!(seen.len(), 201);
    assert_eq!(sampled("read a", true, 0).judged, []);

    let with_no_judge = sampled("touch a", false, 0);
    assert_eq!([with_no_judge.judged.len(), with_no_judge.learning.len()], [1, 1]);
    assert_eq!(with_no_judge.pending[0].rule.id, "active");
    assert_eq!(decision_of(&maps, &action("touch a")).pending.len(), 201);
}
