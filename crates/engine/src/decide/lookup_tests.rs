use std::sync::Arc;

use handrail_analysis::lookup::LookupState;
use handrail_analysis::{Facts, parse};
use serde_json::{Value, json};

use super::tests::{action, decision_of, load, rule};
use crate::map::{Map, Source, examples};
use crate::{Decision, Verdict, decide, map};

const FIELDS: &str = "[fields]\ntotal = ['sum']\npay = []\nlimit = []\ntier = []\n'lines[].sku' = []\n'lines[].group' = []\n\
                      [[mapping]]\ntools = '*'\n";
const RECORD: &str = "record = { tool = 'get', arguments = { id = { expr = 'args.id' } }, changes = 'data' }\n";
const GROUP: &str =
    "lookups.'lines[].group' = { tool = 'item', arguments = { k = [{ expr = 'row.sku' }] }, path = 'g' }\n";

fn map(mapping: &str, keys: &str) -> Map {
    load(&format!("{FIELDS}{mapping}{}", rule("r", "stop", keys)), Source::User)
}

/// The last decision, and each read that was made, as `tool arguments`.
fn settle(map: &Map, arguments: Value, server: impl Fn(&str) -> Value) -> (Decision, Vec<String>) {
    let (action, place) = (action(&format!("shop submit {arguments}")), examples::place(None));
    let (mut facts, mut reads) = (Facts::default(), Vec::new());
    loop {
        let mut decision = decide(&parse(&action, &place), [map], &facts);
        let made = reads.len();
        for lookup in decision.lookups.iter().filter(|lookup| lookup.state == LookupState::Needed) {
            let read = format!("{} {}", lookup.tool, lookup.arguments);
            facts.lookups.answers.insert(lookup.key(), Ok(Arc::new(server(&read))));
            reads.push(read);
        }
        if reads.len() == made {
            decision.report_failed_lookups();
            return (decision, reads);
        }
    }
}

#[test]
fn each_item_is_read_once_and_the_call_s_own_claim_does_not_count() {
    let map = map(&format!("{RECORD}{GROUP}"), "each = 'lines'\nwhen = 'row.group == \"x\"'");
    let (decision, reads) = settle(&map, json!({"id": 7}), |read| match read {
        r#"get {"id":7}"# => json!({"lines": [{"sku": "a", "group": "y"}, {"sku": "b"}, {"sku": "a"}, {"group": "x"}]}),
        r#"item {"k":["a"]}"# => json!({"g": "x"}),
        _ => json!({"g": "y"}),
    });
    assert_eq!((decision.verdict, decision.findings[0].rows.as_slice(), reads.len()), (Verdict::Stop, &[1, 3][..], 3));
}

#[test]
fn only_what_a_rule_lacks_is_read_and_one_look_up_may_feed_the_next() {
    let chain = "lookups.tier = { tool = 'tier' }\n\
                 lookups.limit = { tool = 'limit', arguments = { of = { expr = 'record.tier' } } }\n";
    let map = map(&format!("{chain}{GROUP}"), "when = 'args.n > 1 && args.n > record.limit'");
    let server = |read: &str| if read == "tier {}" { json!("gold") } else { json!(5) };
    assert_eq!(settle(&map, json!({"n": 1, "lines": [{"sku": "a"}]}), server).1, [""; 0]);
    let (decision, reads) = settle(&map, json!({"n": 6, "lines": [{"sku": "a"}]}), server);
    assert_eq!((decision.verdict, reads), (Verdict::Stop, vec!["tier {}".into(), r#"limit {"of":"gold"}"#.into()]));
}

#[test]
fn a_partial_update_is_laid_over_the_stored_record() {
    let map = map(RECORD, "when = 'record.total > 200 && record.pay.method == \"cash\"'");
    let stored = |_: &str| json!({"Total": 100, "pay": {"method": "cash", "to": "a"}});
    for (data, verdict) in [
        (json!({}), Verdict::Allow),
        (json!({"total": 300}), Verdict::Stop),
        (json!({"sum": 300}), Verdict::Stop),
        (json!({"total": 300, "pay": {"to": "b"}}), Verdict::Stop),
        (json!({"total": 300, "pay": {"method": "card"}}), Verdict::Allow),
        (json!({"total": 300, "pay": {"method": null}}), Verdict::Ask),
        (json!("{\"total\": 300}"), Verdict::Ask),
    ] {
        assert_eq!(settle(&map, json!({"id": 1, "data": data}), stored).0.verdict, verdict, "{data}");
    }
}

#[test]
fn an_answer_that_is_not_what_was_wanted_is_an_error_and_never_a_pass() {
    let map = map(RECORD, "when = 'record.total > 200'");
    for (answer, cause) in [(json!([]), "in place of one record"), (json!({"error": "gone"}), "none of the map's")] {
        let decision = settle(&map, json!({"id": 1}), |_| answer.clone()).0;
        assert!(decision.errors[0].contains(cause), "{decision:?}");
    }
    assert!(settle(&map, json!({"ID": 1}), |_| json!({})).0.findings[0].cannot_tell.is_some());
    let verdict = |more: &str| {
        let map =
            self::map(&format!("lookups.tier = {{ tool = 't', path = '[0].a'{more} }}\n"), "when = 'record.tier == 1'");
        let decision = settle(&map, json!({}), |_| json!([])).0;
        (decision.verdict, decision.errors.len())
    };
    assert_eq!([verdict(""), verdict(", default = 1")], [(Verdict::Ask, 1), (Verdict::Stop, 0)]);
}

#[test]
fn without_a_guard_or_without_trust_the_rule_cannot_tell() {
    let text = format!("{FIELDS}{RECORD}{}", rule("r", "stop", "when = 'record.total > 200'"));
    for (source, why, needed) in [(Source::User, "running guard", 1), (Source::Project, "handrail trust", 0)] {
        let decision = decision_of(&[load(&text, source)], &action(r#"shop submit {"id":1}"#));
        assert!(decision.findings[0].cannot_tell.as_ref().unwrap().contains(why), "{decision:?}");
        assert_eq!((decision.verdict, decision.lookups.len()), (Verdict::Ask, needed));
    }
    let fingerprint = |text: &str| load(text, Source::Project).fingerprint.unwrap();
    assert_eq!(fingerprint(&text), fingerprint(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_ne!(fingerprint(&text), fingerprint(&text.replace("'get'", "'get_all'")));
}

#[test]
fn a_value_cannot_break_out_of_a_query() {
    let map =
        map("record = { tool = 'q', arguments = { q = { expr = 'sql(args.id)' } } }\n", "when = 'record.total > 1'");
    let reads = |id: Value| settle(&map, json!({"id": id}), |_| json!({"total": 0})).1.concat();
    assert_eq!(reads(json!("a' OR '1")), r#"q {"q":"'a'' OR ''1'"}"#);
    assert_eq!([reads(json!(-7)), reads(json!("a\\"))], [r#"q {"q":"(-7)"}"#, ""]);
}

#[test]
fn faults_in_look_ups() {
    for (mapping, message) in [
        ("record = { path = 'a' }", "`tool` is missing"),
        ("record = { tool = 'get_*' }", "one exact name"),
        ("record = { tool = 'a', server = 'b' }", "unknown key"),
        ("record = { tool = 'a', changes = 5 }", "true or a path"),
        ("record = { tool = 'a', path = 'a..b' }", "not a path"),
        ("record = { tool = 'a', arguments = { id = '{args.id}' } }", "this very text"),
        ("record = { tool = 'a', arguments = { id = [{ expr = 'record.id' }] } }", "that it is to look up"),
        ("lookups.tier = { tool = 'a', arguments = { id = { expr = 'row.id' } } }", "uses `row`"),
        ("lookups.teir = { tool = 'a' }", "not one of the map's fields"),
        ("lookups.tier = { tool = 'a' }\nfields.tier = 'b'", "in both"),
    ] {
        let fault = map::read("a.toml", &format!("{FIELDS}{mapping}"), Source::User).unwrap_err();
        assert!(fault.line == 10 && fault.message.contains(message), "{fault}");
    }
}
