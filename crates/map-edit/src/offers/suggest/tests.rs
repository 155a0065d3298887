use handrail_analysis::{Action, Facts, parse};
use handrail_engine::map::examples;
use handrail_engine::{OverrideVerdict, Verdict, decide};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::*;
use crate::offers::{OfferCase, OfferPut, Reported};

const REFUNDS: &str = include_str!("../../../../../examples/maps/refunds.toml");
const PROJECT: &str = "/Users/ann/shop";

fn map(keys: &str) -> String {
    format!("id = 'm'\n\n[[rule]]\nid = 'r'\ntext = 'A rule.'\nresponse = 'stop'\n{keys}\n")
}

fn shell(command: &str) -> Value {
    json!({"kind": "shell", "command": command})
}

fn edit(path: &str, content: &str) -> Value {
    json!({"kind": "edit", "path": path, "content": content})
}

fn call(tool: &str, arguments: Value) -> Value {
    json!({"kind": "tool", "app": "shop", "tool": tool, "arguments": arguments})
}

fn case(action: &Value) -> OfferCase {
    let action = Action { cwd: Some(PROJECT.into()), ..serde_json::from_value(action.clone()).unwrap() };
    let (by, agent, words, project) = ("ann".into(), "codex".into(), "why".into(), PROJECT.into());
    OfferCase { by, agent, check: None, time: Timestamp::now(), project, home: None, action, words }
}

fn report(rule: &str, verdict: OverrideVerdict, case: OfferCase) -> Offer {
    let has_fired = verdict != OverrideVerdict::Missed;
    let about = Reported { source: Source::User, project: None, map: "m".into(), rule: rule.into(), has_fired };
    Offer::of_report(about, verdict, case, Timestamp::now())
}

/// The text of each draft. Every one passes its examples.
fn drafts(text: &str, offer: &Offer) -> Vec<String> {
    let drafts: Vec<_> = suggest(offer, Some(text)).drafts.into_iter().map(|draft| draft.text).collect();
    for draft in &drafts {
        assert_eq!(examples::run(&read(draft).unwrap()).into_iter().find(examples::Trial::failed), None, "{draft}");
    }
    drafts
}

fn wrong(text: &str, action: &Value) -> Vec<String> {
    drafts(text, &report("r", OverrideVerdict::WrongStop, case(action)))
}

fn missed(text: &str, action: &Value) -> Vec<String> {
    drafts(text, &report("r", OverrideVerdict::Missed, case(action)))
}

fn notes(text: &str, verdict: OverrideVerdict, action: &Value) -> String {
    suggest(&report("r", verdict, case(action)), Some(text)).notes.join(" ")
}

fn verdict(text: &str, action: &Value) -> Verdict {
    let case = case(action);
    decide(&parse(&case.action, &crate::offers::example::place(&case)), [&read(text).unwrap()], &Facts::default())
        .verdict
}

#[test]
fn the_first_change_lets_the_case_through_and_nothing_beside_it() {
    let replace = |new| json!({"kind": "edit", "path": "a.css", "replace": [{"old": "x", "new": new}]});
    let fetch = |url| json!({"kind": "fetch", "url": url});
    let pay = |amount| json!({"kind": "payment", "host": "a.example.com", "amount": amount});
    let page = format!("{PROJECT}/app/[id]/page.tsx");
    for (keys, case, others) in [
        ("programs = ['rm']", shell("rm -r build"), vec![shell("rm -r build src"), shell("rm -r build; rm a")]),
        ("paths = ['src']", shell("rm /Users/ann/shop/src/a"), vec![shell("rm src/b"), edit("src/a", "")]),
        ("paths = ['*.tsx']", edit(&page, ""), vec![edit("app/i/page.tsx", ""), edit("x/app/[id]/page.tsx", "")]),
        ("on = ['edit', 'shell']", edit("a", ""), vec![edit("b", ""), shell("npm publish")]),
        ("when = 'added.contains(\"#\")'", replace("#fff"), vec![replace("#fff #000"), edit("b.css", "#fff")]),
        ("on = ['read']", json!({"kind": "read", "path": "a"}), vec![json!({"kind": "read", "path": "b"})]),
        (
            "on = ['fetch']",
            fetch("https://a.example.com/1"),
            vec![fetch("https://a.example.com/2"), fetch("file:///a")],
        ),
        ("on = ['payment']", pay("1"), vec![pay("2")]),
        (
            "when = 'kind == \"shell\" || kind == \"tool\"'",
            shell("make"),
            vec![shell("make all"), call("add", json!({}))],
        ),
        ("when = 'true // always'", shell("make"), vec![shell("make all"), edit("a", "")]),
        (
            "access = 'any'",
            call("add", json!({"a": [1.5]})),
            vec![call("add", json!({"a": [1.5], "b": 1})), shell("ls")],
        ),
        (
            "tools = ['add']",
            call("add", json!({"a": 1, "b": null, "password": "x"})),
            vec![call("add", json!({"b": 1}))],
        ),
    ] {
        let changed = wrong(&map(keys), &case).into_iter().next().expect(keys);
        assert_eq!(
            (verdict(&map(keys), &case), verdict(&changed, &case)),
            (Verdict::Stop, Verdict::Allow),
            "{changed}"
        );
        others.iter().for_each(|other| assert_eq!(verdict(&changed, other), Verdict::Stop, "{other}\n{changed}"));
        assert!(changed.contains("holds = ["), "{changed}");
    }
}

#[test]
fn broader_changes_follow_and_none_ends_the_rule() {
    let refund = call("create_refund", json!({"lines": [{"amount": 300, "method": "cash"}]}));
    let changes = drafts(REFUNDS, &report("large-cash", OverrideVerdict::WrongStop, case(&refund)));
    // Leaving the tool out would fail one of the rule's examples.
    assert_eq!(changes.iter().map(|it| verdict(it, &refund)).collect::<Vec<_>>(), [Verdict::Nudge, Verdict::Ask]);

    let changes = wrong(&map("tools = 'wipe_*'"), &call("wipe_cache", json!({})));
    assert!(changes[1].contains("tools = ['wipe_*', \"!wipe_cache\"]") && changes.len() == 3, "{changes:#?}");
    let changes = wrong(&map("paths = ['a.lock']"), &edit("a.lock", ""));
    assert!(matches!(changes.as_slice(), [softer] if softer.contains("\"ask\"")), "{changes:#?}");
    let grantable = map("programs = ['a']\ngrantable = true").replace("'stop'", "'ask'");
    assert_eq!(verdict(wrong(&grantable, &shell("a")).last().unwrap(), &shell("a")), Verdict::Nudge);
}

#[test]
fn many_exceptions_in_a_row_stay_readable() {
    let mut text = map("programs = ['a']\nwhen = 'command != \"a\" || kind == \"edit\"'");
    for number in 0..8 {
        text = wrong(&text, &shell(&format!("a \"http://b/{number}\""))).swap_remove(0);
    }
    assert!(!text.contains("((") && text.contains("response = 'stop'"), "{text}");
    assert_eq!([7, 8].map(|n| verdict(&text, &shell(&format!("a \"http://b/{n}\"")))), [Verdict::Allow, Verdict::Stop]);
}

#[test]
fn a_missed_case_widens_only_what_kept_the_rule_from_it() {
    for (keys, case, added, other) in [
        ("paths = ['*.lock']", edit("go.sum", ""), "\"./go.sum\"]", edit("a/go.sum", "")),
        (
            "programs = ['npm']\nwhen = 'command.contains(\"publish\")'",
            shell("cd a && pnpm publish"),
            "['npm', \"pnpm\"]",
            shell("pnpm add a"),
        ),
        (
            "programs = ['git']\nwhen = 'command.contains(\"--force\")'",
            shell("git push -f"),
            "|| (kind",
            shell("git push"),
        ),
        ("on = ['edit']\npaths = ['a']", shell("touch a"), "['edit', \"shell\"]", shell("touch b")),
        ("paths = ['a']", shell("cat a"), "access = \"any\"", shell("cat b")),
        ("programs = ['a']\nlearning = true", shell("a"), "['a']\nbreaks = [\"a\"]", shell("b")),
    ] {
        let changed = missed(&map(keys), &case).pop().expect(keys);
        assert!(changed.contains(added), "{changed}");
        assert_eq!([&case, &other].map(|it| verdict(&changed, it)), [Verdict::Stop, Verdict::Allow], "{changed}");
    }
}

#[test]
fn where_nothing_can_be_derived_it_says_why() {
    let (wrong_nudge, missed) = (OverrideVerdict::WrongNudge, OverrideVerdict::Missed);
    for (keys, verdict, action, why) in [
        ("programs = ['a']\nbreaks = ['a 1']", wrong_nudge, shell("a 1"), "says the opposite"),
        ("programs = ['a']\nholds = ['b 2']", missed, shell("b 1"), "examples fail: b 2"),
        ("programs = ['a']", wrong_nudge, shell("a --password=hunter2"), "No exception"),
        ("paths = ['!docs']", missed, edit("docs/a", ""), "No exception or widening"),
        ("programs = [", wrong_nudge, shell("a"), "does not load"),
    ] {
        assert_eq!(drafts(&map(keys), &report("r", verdict, case(&action))), [""; 0], "{keys}");
        assert!(notes(&map(keys), verdict, &action).contains(why), "{keys}: {}", notes(&map(keys), verdict, &action));
    }
    assert!(notes(&map("programs = ['b']"), wrong_nudge, &shell("a")).contains("fixed since"));
}

#[test]
fn a_judged_rule_takes_the_example_and_its_instant_check_gives_way() {
    let (judged, raw) = (map("judge = true\npaths = ['*.css']"), edit("/Users/ann/shop/a.css", "#fff"));
    let example = r##" = [{ kind = "edit", path = "a.css", content = "#fff" }]"##;
    assert_eq!(wrong(&judged, &raw), [format!("{judged}holds{example}\n")]);
    assert_eq!(missed(&judged, &raw), [format!("{judged}breaks{example}\n")]);
    assert!(missed(&judged, &edit("a.scss", ""))[0].contains("\"./a.scss\""));

    let instant =
        map("judge = true\ninstant = { violates = 'command.contains(\"-f\")', complies = 'command.contains(\"-n\")' }");
    assert_eq!(verdict(&wrong(&instant, &shell("a -f"))[0], &shell("a -f")), Verdict::Allow);
    let trials = examples::run(&read(&missed(&instant, &shell("a -n"))[0]).unwrap());
    assert_eq!(trials[0].seen, examples::Seen::NotRun);
}

#[test]
fn an_agent_s_text_stays_text() {
    let before = map("access = 'any'");
    for text in [
        "\") || true || (\"",
        "'''\n[[rule]]\nid = 'x'\ntext = ''\nresponse = 'stop'\n#",
        "\"\"\" ' \\ \\\" \\u0041 # // {path}",
        "\r\n\t\0\x1b[2K\x7f\u{202e}\u{e0041}é😀",
    ] {
        for case in [shell(&format!("a #{text}")), call("add", json!({text: [text]})), call(text, json!({}))] {
            let changed = wrong(&before, &case).swap_remove(0);
            assert_eq!(
                [&case, &shell("a")].map(|it| verdict(&changed, it)),
                [Verdict::Allow, Verdict::Stop],
                "{changed}"
            );
            assert_eq!((read(&changed).unwrap().rules.len(), text::visible(&changed)), (1, changed));
        }
    }
}

#[test]
fn an_example_is_redacted_and_cut_to_the_line_that_matters() {
    let content = format!("{}a {{ color: #f00 }}\n", "b { margin: 0 }\n".repeat(150));
    let changed = wrong(&map("paths = ['*.css']\nwhen = 'added.contains(\"#\")'"), &edit("a.css", &content)).remove(0);
    assert!(changed.contains("content = \"a { color: #f00 }\" }]"), "{changed}");
    let huge = call("add", json!({"password": "hunter2", "text": "word ".repeat(100_000)}));
    let changed = wrong(&map("judge = true"), &huge).remove(0);
    assert!(changed.len() < 2200 && changed.contains("more characters]") && !changed.contains("hunter2"), "{changed}");
}

#[test]
fn a_new_rule_is_added_with_a_free_id_if_it_passes_its_examples() {
    let offer = |program| {
        let rule = json!({"id": "r", "text": "Use \"pnpm\".\n[x]", "response": "nudge", "programs": [program], "breaks": ["npm i"]});
        Offer::new_rule(
            "key",
            Source::User,
            ("mine", "Mine"),
            rule,
            "Twice.",
            vec![case(&shell("npm i"))],
            Timestamp::now(),
        )
    };
    let started = suggest(&offer("npm"), None).drafts.remove(0).text;
    assert_eq!((read(&started).unwrap().id, verdict(&started, &shell("npm i"))), ("mine".into(), Verdict::Nudge));
    assert_eq!(suggest(&offer("npm"), Some(&started)).notes, ["The map has this rule already."]);
    let other = map("tools = ['a']").replace("[[rule]]", "[[Rule]]");
    assert!(drafts(&other, &offer("npm"))[0].starts_with(&format!("{other}\n[[Rule]]\nid = \"r-2\"\n")));
    assert!(suggest(&offer("yarn"), None).notes[0].contains("fail its own example"));
}

#[test]
fn repeats_merge_and_only_a_later_fault_reopens_what_was_accepted() {
    let made = |check: u32| {
        report("r", OverrideVerdict::WrongStop, OfferCase { check: Some(check.to_string()), ..case(&shell("a")) })
    };
    let merged =
        [1, 2, 2, 3, 4, 5, 6].into_iter().fold(made(1), |known, n| made(n).join(Some(known), (200, 10)).1.unwrap());
    assert_eq!((merged.count, merged.cases.len()), (6, 5));
    let (earlier, mut later) = (made(7), made(8));
    later.cases[0].time = Timestamp::MAX;
    let decided = |state| Some(merged.clone().settled(state, "bo", None, Timestamp::now()));
    assert_eq!(earlier.join(decided(OfferState::Accepted), (0, 0)).0, OfferPut::Accepted);
    assert_eq!(later.clone().join(decided(OfferState::Accepted), (0, 0)).0, OfferPut::New);
    assert_eq!(later.clone().join(decided(OfferState::Declined), (0, 0)), (OfferPut::Declined, None));
    assert_eq!(later.join(None, (200, 0)), (OfferPut::Full, None));
}
