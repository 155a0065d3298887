use serde_json::json;

use super::*;

fn parse(text: &str, syntax: Syntax) -> Document {
    Document::parse(text.as_bytes(), syntax).unwrap()
}

fn text(document: &Document) -> String {
    String::from_utf8(document.bytes()).unwrap()
}

const LAYOUTS: &[(Syntax, &str)] = &[
    (Syntax::Json, r#"{"a":{"list":["x"]}}"#),
    (Syntax::Json, r#"{ "a": { "list": [] } }"#),
    (Syntax::Json, "{\n\t\"a\": {\n\t\t\"list\": [\n\t\t\t\"x\" // why, it is\n\t\t] /* , */\n\t}\n}"),
    (Syntax::Json, "\u{feff}{\r\n  \"a\": {\r\n    \"list\": [\r\n      \"x\",\r\n    ], // last\r\n  },\r\n}\r\n"),
    (Syntax::Json, "{\n  \"a\": {\n    \"list\": []\n  },\n  \"cut\": \"\\ud83d \\\\ud83d \\ud83d\\ude00\"\n}\n"),
    (Syntax::Toml, "\u{feff}[a]\r\nlist = [\r\n  # first\r\n  'x',\r\n] # end\r\n\r\n[a.more]\r\nk = 1\r\n"),
    (Syntax::Toml, "a = { list = ['x'] } # inline\n"),
    (Syntax::Json, "{\"a\": {\"list\": [\"x\" /* one */,] // two\n,}}"),
    (Syntax::Toml, "  a.list = []\n[b]\n"),
];

#[test]
fn removing_what_was_added_gives_every_byte_back() {
    for (syntax, original) in LAYOUTS {
        let mut document = parse(original, *syntax);
        let (list, member) = (steps(&["a", "list"]), steps(&["a", "new"]));
        let mut expected = document.root().value();
        let items = expected["a"]["list"].as_array_mut().unwrap();
        items.splice(0..0, [json!("it's"), json!("C:\\ \"b\"")]);
        items.push(json!(7));
        let last = items.len() - 1;
        expected["a"]["new"] = json!(true);

        document.prepend(&list, &[document.quote("it's"), document.quote("C:\\ \"b\"")]).unwrap();
        document.push(&list, &json!(7)).unwrap();
        document.set(&member, &json!(true)).unwrap();
        assert_eq!(document.root().value(), expected, "{original}");
        assert_eq!(text(&document).replace("\r\n", "").contains('\n'), original.replace("\r\n", "").contains('\n'));

        document.remove(&member).unwrap();
        document.remove(&below(&list, last)).unwrap();
        document.remove_items(&list, 0..2).unwrap();
        assert_eq!(text(&document), *original);
    }
}

#[test]
fn a_new_value_follows_the_files_indentation() {
    let mut document = parse("{\r\n\t\"a\": 1 // one\r\n}", Syntax::Json);
    document.push(&steps(&["b", "c"]), &json!(2)).unwrap();
    assert_eq!(
        text(&document),
        "{\r\n\t\"a\": 1, // one\r\n\t\"b\": {\r\n\t\t\"c\": [\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}"
    );
}

#[test]
fn a_file_of_comments_gets_its_object_below_them() {
    let mut document = parse("// nothing yet", Syntax::Json);
    document.set(&steps(&["a"]), &json!(1)).unwrap();
    assert_eq!(text(&document), "// nothing yet\n{\n  \"a\": 1\n}\n");
}

#[test]
fn toml_keys_land_in_their_own_table() {
    let mut document = parse("[journal]\nkeep_days = 1 # short", Syntax::Toml);
    document.set(&steps(&["ask_wait"]), &json!(5)).unwrap();
    document.set(&steps(&["agents", "a b", "ask_wait"]), &json!(0)).unwrap();
    document.set(&steps(&["journal", "keep_days"]), &json!(2)).unwrap();
    // The file still has no line end at its end, so taking the table out again gives every byte back.
    assert_eq!(text(&document), "ask_wait = 5\n[journal]\nkeep_days = 2 # short\n\n[agents.\"a b\"]\nask_wait = 0");
}

#[test]
fn what_readers_disagree_on_is_refused_with_its_line() {
    let fault = |text: &str| Document::parse(text.as_bytes(), Syntax::Json).unwrap_err().to_string();
    assert_eq!(fault("{\"a\": 1,\n\"\\u0061\": 2}"), "it does not parse (line 2: the key \"a\" appears twice)");
    for loose in ["{a: 1}", "{'a': 1}", "{\"a\": 1 \"b\": 2}", "[]", "{} {}"] {
        assert!(fault(loose).contains("line 1"), "{loose}");
    }
}

#[test]
fn a_comment_between_an_item_and_its_comma_outlives_the_item() {
    let mut document = parse("{\"a\": [1 // mine\n, 2]}", Syntax::Json);
    document.remove(&steps(&["a", "0"])).unwrap();
    assert_eq!(text(&document), "{\"a\": [ // mine\n 2]}");
}
