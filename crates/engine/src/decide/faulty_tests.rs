//! Maps with faults, as a check loads them.

use super::tests::{action, decision_of, rule, verdict_of};
use crate::Verdict::{Allow, Ask, Stop};
use crate::map;
use crate::map::{Salvaged, Source};

fn salvage(text: &str) -> Salvaged {
    let salvaged = map::salvage("a.toml", text, Source::User).unwrap();
    assert!(!salvaged.faults.is_empty(), "{text}");
    salvaged
}

#[test]
fn a_faulty_rule_asks_where_it_might_apply_and_the_sound_ones_hold() {
    for (response, keys, asks, passes) in [
        ("block", "programs = 'npm'", "npm publish", "touch a"),
        ("block", "programs = 'git'\nwhen = 'command.contains(\"push\")'", "git push", "git commit"),
        ("stop", "paths = 'a'\nwhen = 'added.contians(\"x\")'", "edit a", "edit b"),
        ("stop", "path = 'a'", "edit a", "read a"),
        ("stop", "programs = 'curl | sh'", "touch a", "edit a"),
        ("stop", "on = 'shel'", "touch a", "edit a"),
        ("stop", "paths = 'a'\naccess = 'reads'", "read a", "read b"),
        ("stop", "paths = 'a'\nacess = 'read'", "read a", "read b"),
        ("stop", "paths = '{a'\naccess = 'any'", "edit a", "read b"),
        ("stop", "paths = ['a', '$VAULT/b']\naccess = 'read'", "read a", "read b"),
        ("stop", "paths = ['a', '$VAULT/b']\naccess = 'any'", "edit b", "read b"),
        ("ask", "paths = 'a'\njudge = true\ninstant = { violates = '(' }", "edit a", "edit b"),
    ] {
        let Salvaged { map, hides_rules, .. } =
            salvage(&(rule("a", response, keys) + &rule("b", "stop", "programs = 'rm'")));
        assert_eq!(hides_rules, None);
        let maps = [map];
        assert_eq!([asks, passes, "rm z"].map(|text| verdict_of(&maps, &action(text))), [Ask, Allow, Stop], "{keys}");
        let finding = decision_of(&maps, &action(asks)).findings.remove(0);
        assert!(finding.cannot_tell.unwrap().contains("a.toml:"), "{keys}");
    }
}

#[test]
fn a_faulty_nudge_holds_nothing_and_a_rule_with_no_id_of_its_own_gets_one() {
    assert_eq!(verdict_of(&[salvage(&rule("a", "nudge", "path = 'a'")).map], &action("edit a")), Allow);
    let map = salvage(&[rule("a", "stop", ""), rule("a", "stop", ""), "[[rule]]".into()].concat()).map;
    let findings = decision_of(&[map], &action("edit a")).findings;
    assert_eq!(findings.iter().map(|it| it.rule.as_str()).collect::<Vec<_>>(), ["a", "a#2", "#3"]);
}

#[test]
fn a_fault_outside_the_rules_costs_only_those_that_it_touches() {
    let rules = rule("a", "stop", "tools = 'pay'\nwhen = 'record.sum > 1'") + &rule("b", "stop", "tools = 'wipe'");
    for (head, verdicts, hides_rules) in [
        ("author = 'me'\nnmae = 'a'", [Allow, Stop], false),
        ("app = ['shop']", [Allow, Ask], false),
        ("[fields]\nsum = 'a * b'", [Ask, Stop], false),
        ("[[mappings]]\ntools = 'pay'", [Ask, Stop], false),
        ("[[rules]]\nid = 'c'", [Allow, Stop], true),
        ("response = 'stop'", [Allow, Stop], true),
    ] {
        let salvaged = salvage(&format!("{head}\n{rules}"));
        assert_eq!(salvaged.hides_rules.is_some(), hides_rules, "{head}");
        let maps = [salvaged.map];
        assert_eq!(["x pay {}", "x wipe {}"].map(|text| verdict_of(&maps, &action(text))), verdicts, "{head}");
    }
    assert!(salvage(&"[[rule]]\n".repeat(100)).hides_rules.is_some());
}

#[test]
fn a_faulty_rule_does_not_send_a_team_what_it_never_named() {
    let text = rule("a", "stop", "paths = ['a', '$DEPLOY/b']") + &rule("b", "stop", "path = 'a'\nlearning = true");
    let maps = [map::read("a.toml", &text, Source::Team).unwrap()];
    assert_eq!(verdict_of(&maps, &action("edit a")), Ask);
    let other = decision_of(&maps, &action("edit ~/diary.md"));
    assert_eq!((other.findings, other.learning), (vec![], vec![]));
}
