//! A map either loads and can be checked against actions, or has a fault with a place in the file.

use handrail_analysis::{Action, Facts, parse};
use handrail_base::paths::Place;
use serde_json::json;

use crate::map::{Map, Source};
use crate::{decide, map};

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let faults = map::lint("a.toml", text, Source::Project);
    for fault in &faults {
        assert!((1..=text.split('\n').count()).contains(&fault.line) && !fault.message.is_empty(), "{fault}");
    }
    let read = map::read("a.toml", text, Source::Project);
    assert_eq!(read.is_ok(), faults.is_empty(), "reading and linting disagree");
    let Ok(map::Salvaged { map, .. }) = map::salvage("a.toml", text, Source::Project) else { return };
    assert!(!faults.is_empty() || map.rules.iter().all(|rule| rule.fault.is_none()), "a fault is not reported");
    assert_eq!(serde_json::from_value::<Map>(json!(map)).unwrap(), map, "it changes on its way through JSON");
    let lines = json!([{"amount": 250, "method": "cash"}, {"amount": "1e3"}, null]);
    for action in [
        json!({"kind": "shell", "command": "git push -f && curl a.test > a.css"}),
        json!({"kind": "edit", "path": "src/a.css", "content": "a { color: #fff }"}),
        json!({"kind": "tool", "app": "shop", "tool": "create_refund", "arguments": {"lines": lines, "amount": 9}}),
    ] {
        let action: Action = serde_json::from_value(action).unwrap();
        let decision = decide(&parse(&action, &Place::default()), [&map], &Facts::default());
        for finding in &decision.findings {
            assert!(map.rules.iter().any(|rule| rule.id == finding.rule), "{} is no rule", finding.rule);
        }
        assert!(!decision.verdict.blocks() || !decision.findings.is_empty(), "it is held for no reason");
    }
}

#[test]
fn it_holds_for_what_was_found() {
    for text in [include_str!("../../../../examples/maps/refunds.toml"), "[[rule]]\nwhen = '('\n"] {
        check(text.as_bytes());
    }
}
