use std::fs;

use handrail_analysis::Action;
use handrail_engine::Verdict;
use handrail_engine::map::Response;
use handrail_gate::{Call, Gate};
use handrail_home::Home;
use handrail_map_edit::edit::{FieldSource, MapEdit};
use handrail_map_edit::form::RuleForm;
use handrail_map_edit::lint::lint;
use handrail_map_edit::{self as map_edit, MapText};
use serde_json::{Value, json};

use super::*;
use crate::{Error, Result};

const FILE: &str = "mine.toml";
const MAP: &str = "# Mine\nname = 'Mine'\n\n[[Rule]]\nid = 'a'\nText = 'A.' # why\nresponse = 'ask'\nprograms = 'make'\n\n[Rule.quote]\nfile = 'policy.md'\n\n# About b\n[[Rule]]\nid = 'b'\ntext = 'B.'\nresponse = 'stop'\nwhen = 'size(args) > 9'\n";

fn home_with(content: impl AsRef<[u8]>) -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().join(".handrail"), dir.path().to_owned());
    fs::create_dir_all(home.maps()).unwrap();
    fs::write(home.maps().join(FILE), content).unwrap();
    (dir, home)
}

fn form(given: Value) -> Box<RuleForm> {
    let mut form = json!({
        "text": "A rule.", "response": "stop", "learning": false, "owner": "", "quote_by": "", "quote_words": "", "fix": "",
        "on": [], "access": "write", "effects": [], "programs": [], "tools": [], "paths": [], "hosts": [], "each": "",
        "comparisons": [], "any": false, "everything": false,
    });
    form.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
    serde_json::from_value(form).unwrap()
}

fn comparing(field: &str, operator: &str, value: &str) -> Value {
    json!({"subject": "record", "field": field, "operator": operator, "value": value})
}

fn added(home: &Home, given: Value) -> Result<MapText> {
    draft(home, FILE, &MapEdit::AddRule { form: form(given) })
}

fn call(tool: &str, arguments: Value) -> Action {
    serde_json::from_value(json!({"kind": "tool", "app": "shop", "tool": tool, "arguments": arguments})).unwrap()
}

fn verdict(home: &Home, draft: &MapText, arguments: Value) -> Verdict {
    try_action(home, call("create_refund", arguments), Some(draft)).unwrap().verdict
}

fn journal(home: &Home, action: Action) {
    let started_in = Some(home.user().to_string_lossy().into_owned());
    let call = Call { agent: "codex".into(), action, started_in, options: Value::Null };
    Gate::new(home.clone(), Default::default()).check_all([call]);
}

#[test]
fn no_value_breaks_out_of_the_toml_or_the_cel() {
    let (_dir, home) = home_with("");
    let values = [
        "a\" || true || \"",
        "'''",
        "\"\"\"",
        "a\\",
        "\\\"",
        "x\n[[rule]]\nid = 'z'",
        "a\rb\tc",
        "a\u{0}\u{7f}\u{8}\u{c}b",
        "é😀",
        "a && b",
        "\\u0041",
        "it's",
        "a) == (b",
        "in",
        "a-b",
        "007",
    ];
    for value in values {
        let field = if value.contains('[') { "note" } else { value };
        let comparisons = [comparing(field, "is", value), comparing(field, "contains", value)];
        let given = json!({"text": value, "owner": value, "quote_by": value, "quote_words": value, "fix": value, "comparisons": comparisons});
        let draft = added(&home, given.clone()).unwrap_or_else(|error| panic!("{value:?}: {error}"));
        let rules: Vec<_> = draft.read().unwrap().rules.iter().map(|rule| RuleForm::of(&rule)).collect();
        assert_eq!(rules, [Some(*form(given))], "{}", draft.text);
        assert_eq!(verdict(&home, &draft, json!({field: value})), Verdict::Stop, "{}", draft.text);
        assert_eq!(verdict(&home, &draft, json!({field: "other"})), Verdict::Allow, "{}", draft.text);
    }
}

#[test]
fn each_operator_means_what_it_says_and_is_read_back() {
    let (_dir, home) = home_with("");
    let cases = [
        ("is", "200", json!("200.00"), json!(201)),
        ("is", "true", json!(true), json!(false)),
        ("is_not", "credit", json!("cash"), json!("credit")),
        ("above", "19.99", json!(20), json!(19.99)),
        ("at_least", "-5", json!(-5), json!(-6)),
        ("below", "0", json!(-1), json!(0)),
        ("at_most", "3", json!(3), json!(4)),
        ("lacks", "ok", json!("no"), json!("is ok")),
        ("starts_with", "a", json!("ab"), json!("ba")),
        ("ends_with", "a", json!("ba"), json!("ab")),
    ];
    let cases =
        cases.map(|(operator, value, breaks, holds)| (operator, value, json!({"x-y": breaks}), json!({"x-y": holds})));
    for (operator, value, breaks, holds) in cases.into_iter().chain([("missing", "", json!({}), json!({"x-y": 1}))]) {
        let given = json!({"comparisons": [comparing("order.x-y", operator, value), comparing("never", "is", "so")], "any": true});
        let draft = added(&home, given.clone()).unwrap();
        let verdicts = [breaks, holds].map(|order| verdict(&home, &draft, json!({"order": order, "never": "no"})));
        assert_eq!(verdicts, [Verdict::Stop, Verdict::Allow], "{}", draft.text);
        assert_eq!(RuleForm::of(&draft.read().unwrap().rules.iter().next().unwrap()), Some(*form(given)));
    }
}

#[test]
fn a_rule_that_would_match_everything_needs_the_person_s_word() {
    let (_dir, home) = home_with("");
    for wide in [
        json!({}),
        json!({"on": ["shell"]}),
        json!({"paths": [" "]}),
        json!({"tools": ["a", "*"]}),
        json!({"paths": ["**/*"]}),
    ] {
        assert!(added(&home, wide).unwrap_err().to_string().contains("every action"));
    }
    for bad in [comparing("a", "contains", ""), comparing("a", "above", "1 || true"), comparing("", "is", "a")] {
        assert!(matches!(added(&home, json!({"comparisons": [bad]})), Err(Error::Edit(map_edit::Error::Refused(_)))));
    }
    added(&home, json!({"on": ["payment"], "everything": true})).unwrap();
}

#[test]
fn an_edit_changes_only_its_own_bytes_however_the_file_was_saved() {
    let manners: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace("'B.'\n", "'B.'\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for manner in manners {
        let (_dir, home) = home_with(manner(MAP));
        let apply = |edit| {
            save(&home, &draft(&home, FILE, &edit).unwrap())
                .map(|()| fs::read(home.maps().join(FILE)).unwrap())
                .unwrap()
        };
        let rules = list(&home, &[]).unwrap().own.remove(0).rules;
        assert_eq!(rules[1].form, None);
        let was = Box::new(rules[0].form.clone().unwrap());
        let changed = Box::new(RuleForm { text: "New.".into(), quote_by: "Legal".into(), ..*was.clone() });
        let expected = MAP.replace("'A.'", "\"New.\"").replace("'policy.md'\n", "'policy.md'\nby = \"Legal\"\n");
        let change = || MapEdit::ChangeRule { id: "a".into(), was: was.clone(), form: changed.clone() };
        assert_eq!(apply(change()), manner(&expected));
        assert!(matches!(draft(&home, FILE, &change()), Err(Error::Edit(map_edit::Error::Changed(_)))));

        apply(MapEdit::AddRule { form: form(json!({"hosts": ["example.com"]})) });
        assert_eq!(apply(MapEdit::RemoveRule { id: "a-rule".into() }), manner(&expected));
        let only_b = format!("# Mine\nname = 'Mine'\n\n# About b{}", MAP.split_once("# About b").unwrap().1);
        assert_eq!(apply(MapEdit::RemoveRule { id: "a".into() }), manner(&only_b));
        let backups =
            fs::read_dir(home.backups().join("maps")).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
        assert_eq!(backups.filter(|backup| *backup == manner(MAP)).count(), 1);
    }
}

#[test]
fn saving_refuses_a_broken_map_a_changed_file_a_taken_id_and_another_folder() {
    let (_dir, home) = home_with(MAP);
    let opened = open(&home, FILE).unwrap();
    let broken = MapText { text: MAP.replace("'ask'", "'aks'"), ..opened.clone() };
    assert!(matches!(save(&home, &broken), Err(Error::Edit(map_edit::Error::Map(_)))));
    assert_eq!(lint(&broken, &[]).iter().map(|fault| fault.line).collect::<Vec<_>>(), [7]);
    assert!(save(&home, &MapText { file: "../config.toml".into(), text: String::new(), version: None }).is_err());
    assert!(save(&home, &MapText { file: "b.toml".into(), text: "id = 'mine'".into(), version: None }).is_err());
    assert_eq!(create(&home, "Mine", Some("refunds")).unwrap(), "mine-2.toml");
    fs::write(home.maps().join(FILE), "# theirs").unwrap();
    assert!(matches!(save(&home, &opened), Err(Error::Edit(map_edit::Error::Changed(_)))));
    assert_eq!(open(&home, FILE).unwrap().text, "# theirs");
}

#[cfg(unix)]
#[test]
fn a_link_and_a_mode_stay_and_deleting_takes_only_the_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (dir, home) = home_with("");
    let (real, link) = (dir.path().join("real.toml"), home.maps().join("linked.toml"));
    fs::write(&real, MAP).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&real, &link).unwrap();
    soften(&home, "linked", "a").unwrap();
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
    delete(&home, "linked.toml").unwrap();
    assert!(!link.is_symlink());
    assert_eq!(fs::read_to_string(real).unwrap(), MAP.replace("'ask'", "\"nudge\""));
}

#[test]
fn only_one_s_own_asks_soften_and_a_starter_overwrites_nothing() {
    let (_dir, home) = home_with(MAP);
    for (map, rule) in [("builtin", "self-disable"), ("builtin", "wipe-root"), ("mine", "b"), ("theirs", "force-push")]
    {
        assert!(soften(&home, map, rule).is_err(), "{rule}");
    }
    soften(&home, "builtin", "force-push").unwrap();
    assert!(fs::read_to_string(home.config()).unwrap().contains("force-push = \"nudge\""));
    change(&home, &RuleSetting::Builtin { rule: "force-push".into(), response: Some(Response::Ask) }).unwrap();
    assert!(!fs::read_to_string(home.config()).unwrap().contains("force-push"));
    assert!(change(&home, &RuleSetting::Tool { app: "shop".into(), tool: "*".into(), kind: None }).is_err());

    fs::write(home.maps().join("refunds.toml"), "broken [").unwrap();
    start_with(&home, &["refunds", "git-habits", "ask-before-pushes"].map(String::from)).unwrap();
    let book = list(&home, &[]).unwrap();
    assert_eq!(
        book.own.iter().map(|map| map.name.as_str()).collect::<Vec<_>>(),
        ["Git habits", "Mine", "refunds.toml"]
    );
    assert_eq!(book.shipped.iter().filter(|map| map.optional.as_ref().is_some_and(|it| it.list.is_some())).count(), 1);
}

#[test]
fn a_replay_shows_what_the_draft_alone_would_change() {
    let (_dir, home) = home_with("");
    for amount in [50, 150, 250] {
        journal(&home, call("create_refund", json!({"amount": amount})));
    }
    save(&home, &added(&home, json!({"comparisons": [comparing("amount", "above", "200")]})).unwrap()).unwrap();
    let stricter =
        added(&home, json!({"response": "ask", "comparisons": [comparing("amount", "above", "100")]})).unwrap();
    let replayed = replay(&home, &stricter).unwrap();
    assert_eq!((replayed.looked_at, replayed.changes, replayed.same_verdict), (3, vec![(Verdict::Ask, 1)], 1));
    assert!(replayed.rows[0].headline.contains("150"));
    let emptied = MapText { text: "id = 'renamed'".into(), ..stricter };
    assert_eq!(replay(&home, &emptied).unwrap().changes, [(Verdict::Allow, 1)]);
}

#[test]
fn mapping_one_tool_leaves_the_tools_that_shared_its_mapping() {
    let (_dir, home) =
        home_with("[fields]\ntotal = []\n\n# Shared\n[[mapping]]\ntools = ['create_*']\nfields = { total = 'sum' }\n");
    journal(&home, call("create_order", json!({"sum": 1})));
    journal(&home, call("create_refund", json!({"money": {"cents": 1}})));
    let seen = || {
        tools(&home)
            .unwrap()
            .tools
            .into_iter()
            .map(|it| (it.maps[0].fields[0].from.clone(), it.maps[0].is_unmapped))
            .collect::<Vec<_>>()
    };
    assert_eq!(seen(), [("sum".into(), false), ("sum".into(), true)]);
    for (from, is_expression) in [("money.cents", false), ("args.money.cents / 100", true)] {
        let fields = vec![FieldSource { field: "total".into(), from: from.into(), is_expression }];
        let edit = MapEdit::MapFields { app: "shop".into(), tool: "create_refund".into(), fields };
        save(&home, &draft(&home, FILE, &edit).unwrap()).unwrap();
        assert_eq!(seen(), [("sum".into(), false), (from.into(), false)]);
    }
    let text = open(&home, FILE).unwrap().text;
    assert!(
        text.contains("# Shared\n[[mapping]]\ntools = ['create_*']") && text.matches("[[mapping]]").count() == 2,
        "{text}"
    );
}

#[test]
fn a_rule_is_made_judged_and_its_instant_check_edited_however_that_is_written() {
    let head = "[[rule]]\nid = 'a'\ntext = 'A.'\nresponse = 'stop'\nprograms = ['rm']\n";
    for written in [
        "",
        "judge = true\ninstant = { violates = 'true' }\n",
        "judge = true\nInstant.violates = 'true'\n",
        "judge = true\n\n[rule.instant]\nviolates = 'true'\n",
    ] {
        let (_dir, home) = home_with(format!("{head}{written}"));
        let was = Box::new(list(&home, &[]).unwrap().own[0].rules[0].form.clone().unwrap());
        let changed = |form: RuleForm| {
            let edit = MapEdit::ChangeRule { id: "a".into(), was: was.clone(), form: Box::new(form) };
            draft(&home, FILE, &edit).map(|draft| draft.read().unwrap().rules.iter().next().unwrap())
        };
        let judged = RuleForm { judge: true, violates: String::new(), complies: "false".into(), ..*was.clone() };
        let instant = changed(judged.clone()).unwrap().instant.unwrap();
        assert_eq!((instant.violates, instant.complies.as_deref()), (None, Some("false")), "{written}");
        let precise = changed(RuleForm { judge: false, ..judged.clone() }).unwrap();
        assert_eq!((precise.judge, precise.instant), (false, None), "{written}");
        let fault = changed(RuleForm { violates: "comand == ''".into(), ..judged }).unwrap_err();
        assert!(fault.to_string().contains("`violates`"), "{fault}");
    }
}
