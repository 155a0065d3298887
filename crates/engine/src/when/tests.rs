use crate::Verdict;
use crate::Verdict::{Allow, Ask, Stop};
use crate::decide::tests::{action, decision_of, load, rule, verdict_of};
use crate::map::{Map, Source};

fn verdict(when: &str, text: &str) -> Verdict {
    verdict_of(
        &[load(&rule("a", "stop", &format!("access = 'any'\nwhen = '''{when} '''")), Source::User)],
        &action(text),
    )
}

#[track_caller]
fn with_arguments(arguments: &str, expected: Verdict, conditions: &[&str]) {
    for when in conditions {
        assert_eq!(verdict(when, &format!("shop refund {arguments}")), expected, "{when} | {arguments}");
    }
}

#[test]
fn numbers_typed_as_text_compare_as_numbers() {
    for amount in ["250", "200.01", "\"250.00\"", "\" 1000 \"", "\"1e3\"", "\"$1,200.50\"", "\"1.234,50\"", "1e21"] {
        with_arguments(
            &format!(r#"{{"n": {amount}}}"#),
            Stop,
            &["record.n > 200", "num(args.n) > 200", "args.n > '200'"],
        );
    }
    for amount in ["200", "\"200.00\"", "\"30\"", "\"-900\""] {
        with_arguments(&format!(r#"{{"n": {amount}}}"#), Allow, &["record.n > 200", "'200' < args.n"]);
    }
    for amount in ["\"1,234\"", "\"a lot\"", "\"\"", "null", "true", "[300]", "1e300"] {
        with_arguments(
            &format!(r#"{{"n": {amount}}}"#),
            Ask,
            &["record.n > 200", "num(args.n) > 200", "args.n * 2 > 1"],
        );
    }
}

#[test]
fn money_is_exact() {
    let conditions = [
        "0.1 + 0.2 == 0.3",
        "args.a + args.b == 0.3",
        "args.count * args.a == 0.3",
        "args.count * 1.2 == 3.6 && args.count + 1 == 4 && 7 / 2 == 3.5 && 7 % 4 == 3",
        "args.b + args.b == 0.4 && -args.b < 0",
        "sum([args.a, args.b]) == max(0.3, args.a) && min([2, 1]) == 1 && abs(-2) == 2",
        "round(2.345, 2) == 2.35 && round(2.5) == 3 && int(2.9) == 2",
    ];
    with_arguments(r#"{"a": 0.1, "b": "0.20", "count": 3}"#, Stop, &conditions);
    with_arguments("{}", Ask, &["1 / 0 > 1", "1e28 * 1e28 > 1"]);
}

#[test]
fn text_stays_text_where_the_rule_says_so() {
    let arguments = r#"{"a": "1.10", "b": "1.1", "zip": "01", "one": "1", "odd": "1,234", "day": "2026-03-01"}"#;
    let conditions = [
        "args.a == args.b && args.a == 1.1 && args.a in [1.1]",
        "args.a != '1.1' && !(args.a in ['1.1']) && args.zip != args.one",
        "args.day > '2026-02-28' && args.day != 5",
        "args.a + '-' + args.b == '1.10-1.1' && string(args.a) + args.b == '1.101.1'",
    ];
    with_arguments(arguments, Stop, &conditions);
    with_arguments(arguments, Ask, &["args.odd == 1234", "args.odd in [1234]", "args.day > '5'"]);
}

#[test]
fn a_missing_field_means_that_the_rule_does_not_apply() {
    let arguments = r#"{"n": 5, "bad": "x", "none": null, "rows": [{"p": 1}, {}]}"#;
    let kept = [
        "args.x > 1",
        "args.x != 1",
        "!(args.x == 1)",
        "args.none.id == 1",
        "args.bad > 1 && args.x > 1",
        "args.rows[7].p == 1",
        "path == 'a'",
        "sum(args.rows.map(r, r.q)) < 1",
    ];
    with_arguments(arguments, Allow, &kept);
    let broken = [
        "args.x > 1 || args.n > 1",
        "!has(args.x)",
        "args.?x.orValue(9) > 1",
        "args.none == null",
        "args.rows.exists(r, r.p == 1)",
        "args.bad > 1 || args.n > 1",
    ];
    with_arguments(arguments, Stop, &broken);
    with_arguments(arguments, Ask, &["args.x > 1 || args.bad > 1", "sum(args.rows.map(r, r.p)) > 0", "args.n"]);
}

#[test]
fn lists_maps_and_text() {
    let conditions = [
        "[1, 2].all(a, a > 0) && ![1, 2].all(a, a > 1) && [1, 2].exists_one(a, a == 2) && ![2, 2].exists_one(a, a == 2)",
        "[1, 2, 3].filter(a, a > 1) == [2, 3] && [1, 2].map(a, a > 1, a * 2) == [4] && [1] + [2] == [1, 2]",
        "[[1], [2]].exists(a, a.exists(a, a == 2)) && [1].exists(a, [2].exists(b, a < b))",
        "{'a': 1}['a'] == 1 && 'name' in args && args.exists(key, key == 'name') && size(args) == 1",
        "args.name.trim().lowerAscii() == 'éa b' && args.name.size() == 5 && args.name.contains('A')",
        "'a,b'.split(',').join('+') == 'a+b' && 'aba'.replace('a', 'c') == 'cbc' && 'éab'.indexOf('b') == 2",
        "'éab'.substring(1, 2) == 'a' && 'ab'.startsWith('a') && 'ab'.endsWith('b') && type(args.name) == string",
        r"args.name.matches(r'^\s.\w\b') && !'é'.matches(r'\w') && 'AB'.matches('(?i)^ab$') && 'a-'.matches(r'^[\w-]{2,64}$')",
        "(kind == 'tool' ? app + '/' + tool : '') == 'shop/refund'",
    ];
    with_arguments(r#"{"name": " éA b"}"#, Stop, &conditions);
}

#[test]
fn a_pattern_is_found_in_a_large_edit() {
    let filler = "é plain line\n".repeat(20_000);
    assert_eq!(verdict(r"added.matches(r'#[0-9a-f]{6}\b')", &format!("edit a {filler}#ff0044;")), Stop);
    assert_eq!(verdict(r"added.matches(r'#[0-9a-f]{6}\b')", &format!("edit a {filler}")), Allow);
}

#[test]
fn each_kind_of_action_has_its_variables() {
    for (when, text) in [
        ("command.contains('-f') && commands.exists(c, c.program == 'git' && 'push' in c.args)", "git push -f"),
        ("path == 'b'", "rm a b"),
        ("path == 'src/a' && added == 'new' && removed == ''", "edit src/a new"),
        ("host == 'a.test' && url.endsWith('/b')", "fetch https://A.test/b"),
        ("record.amount > 0.04 && host == 'a.test'", "pay a.test 0.05"),
    ] {
        assert_eq!(verdict(when, text), Stop, "{when}");
    }
}

const FIELDS: &str = r#"
apps = "shop"
[fields]
order = ["order_number", "ref.id"]
total = []
"lines[].amount" = "value"
"lines[].method" = []
[[mapping]]
tools = "return_*"
[mapping.fields]
"lines[].amount" = "basket.items[].price"
"lines[].method" = "method"
total = { expr = "args.quantity * args.price" }
[[mapping]]
tools = "refund_one"
fields = { "lines[].amount" = { expr = "row.quantity * row.price" }, "lines[].method" = "how" }
"#;

fn refunds() -> Map {
    let line = "each = 'lines'\nwhen = 'row.amount > 200 && row.method == \"cash\"'\nfix = '{amount} of {{ record.order }} {x} { a: b }'";
    load(
        &[FIELDS, &rule("line", "stop", line), &rule("total", "stop", "when = 'record.total > 1000'")].concat(),
        Source::User,
    )
}

#[test]
fn aliases_and_mappings_fill_the_record() {
    for (call, verdict) in [
        (r#"refund {"lines": [{"Value": "250", "method": "cash"}]}"#, Stop),
        (r#"refund {"lines": [{"amount": 1, "value": 250, "method": "cash"}]}"#, Ask),
        (r#"refund {"lines": [{"amount": 20, "value": "20.0", "method": "cash"}]}"#, Allow),
        (r#"refund {"lines": "none"}"#, Ask),
        (r#"return_goods {"method": "cash", "basket": {"items": [{"price": 1}, {"price": 201}]}}"#, Stop),
        (r#"return_goods {"method": "cash", "basket": {"items": []}}"#, Allow),
        (r#"return_goods {"quantity": 3, "price": "333.34", "total": 1}"#, Stop),
        (r#"return_goods {"quantity": 3, "price": "1,234"}"#, Ask),
        (r#"refund_one {"quantity": 3, "price": 70, "how": "cash"}"#, Stop),
    ] {
        assert_eq!(verdict_of(&[refunds()], &action(&format!("shop {call}"))), verdict, "{call}");
    }
}

#[test]
fn a_fix_is_filled_from_the_row_and_the_record() {
    let call = r#"shop refund {"orderNumber": "A\u001b7", "lines": [{}, {"value": 250.5, "method": "cash"}]}"#;
    let finding = decision_of(&[refunds()], &action(call)).findings.remove(0);
    assert_eq!((finding.fix.unwrap().as_str(), finding.rows), ("250.5 of A<U+001B>7 {x} { a: b }", vec![2]));
}

#[test]
fn a_write_in_which_no_field_is_found_is_unmapped() {
    let unmapped = |call| decision_of(&[refunds()], &action(call)).unmapped;
    assert_eq!(unmapped(r#"shop send_money {"sum": 5}"#), ["test"]);
    for call in [r#"shop send_money {"ref": {"id": 5}}"#, "shop get_order {}", "bank send_money {}", "edit a"] {
        assert!(unmapped(call).is_empty(), "{call}");
    }
}

#[test]
fn one_maps_fields_do_not_reach_another() {
    let project = "[fields]\ntotal = []\n[[mapping]]\ntools = '*'\nfields = { total = { expr = '0' } }";
    let maps = [load(project, Source::Project), refunds()];
    assert_eq!(verdict_of(&maps, &action(r#"shop refund {"total": 5000}"#)), Stop);
}
