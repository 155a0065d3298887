//! An edit of a config file gives a file that parses, contains the edit, and keeps every other value.
//!
//! `cargo xtask fuzz config` searches for a file that breaks this, and the test here keeps its finds.

use serde_json::{Value, json};

use crate::document::{Batch, Document, Fault, Node, Syntax, below};

const NEW_KEY: &str = "new key";
const NEW_TEXT: &str = "it's \"new\"";

pub fn check(input: &[u8]) {
    let mut readings =
        [Syntax::Json, Syntax::Toml, Syntax::Json5].into_iter().filter_map(|it| Document::parse(input, it).ok());
    let Some(document) = readings.next() else { return };
    let mut paths = vec![Vec::new()];
    collect_paths(document.root(), &[], &mut paths);
    // Each edit reads the file again, so a large one gets only a few.
    let step = 1 + paths.len() / 8;
    for path in paths.iter().skip(input.len() % step).step_by(step) {
        check_edits(&document, path);
    }
}

fn collect_paths(node: &Node, path: &[String], paths: &mut Vec<Vec<String>>) {
    let is_keyed = node.is_object();
    for (position, child) in node.children.iter().enumerate() {
        let path = if is_keyed { below(path, &child.key) } else { below(path, position) };
        collect_paths(child, &path, paths);
        paths.push(path);
    }
}

fn check_edits(document: &Document, path: &[String]) {
    let node = document.get(path).unwrap();
    if let Some((last, above)) = path.split_last() {
        edited(document, |it| it.set(path, &json!(NEW_TEXT)), path, |value| *value = json!(NEW_TEXT));
        let remove = |parent: &mut Value| match parent {
            Value::Array(items) => drop(items.remove(last.parse().unwrap())),
            _ => drop(parent.as_object_mut().unwrap().remove(last)),
        };
        edited(document, |it| it.remove(path), above, remove);
    }
    if node.is_list() {
        let items = |list: &mut Value, change: fn(&mut Vec<Value>)| change(list.as_array_mut().unwrap());
        added(document, |it| it.push(path, &json!([7])), path, |list| items(list, |it| it.push(json!([7]))));
        let prepend = |it: &mut Document| it.prepend(path, &[it.quote(NEW_TEXT)]);
        added(document, prepend, path, |list| items(list, |it| it.insert(0, json!(NEW_TEXT))));
        if node.children.len() > 1 {
            edited(document, |it| it.remove_items(path, 0..2), path, |list| items(list, |it| drop(it.drain(0..2))));
        }
    }
    if node.is_object() && node.get(NEW_KEY).is_none() {
        let member = below(path, NEW_KEY);
        let nested = |it: &mut Document| it.set(&below(&member, "a"), &json!(true));
        added(document, nested, path, |object| object[NEW_KEY] = json!({"a": true}));
        let add = |it: &mut Document| it.set(&member, &json!([NEW_TEXT]));
        let Some(with_member) = added(document, add, path, |object| object[NEW_KEY] = json!([NEW_TEXT])) else {
            return;
        };
        let remove = |it: &mut Document| it.remove(&member);
        edited(&with_member, remove, path, |object| drop(object.as_object_mut().unwrap().remove(NEW_KEY)));

        let mut batch = Batch::new(document.clone());
        batch.edit(Some(path), add).unwrap();
        assert_eq!(text(&batch.finish().unwrap()), text(&with_member), "a batch edits differently");
    }
}

/// An addition also keeps every comment and spelling.
fn added(
    before: &Document,
    edit: impl Fn(&mut Document) -> Result<(), Fault>,
    at: &[String],
    change: impl FnOnce(&mut Value),
) -> Option<Document> {
    let after = edited(before, edit, at, change)?;
    let (old, new) = (text(before), text(&after));
    let mut rest = new.chars();
    assert!(old.chars().all(|letter| letter.is_whitespace() || rest.any(|it| it == letter)), "text is lost: {new:?}");
    Some(after)
}

/// `change` does to the value `at` a path what `edit` should do to the file. Only TOML has layouts that may be refused.
fn edited(
    before: &Document,
    edit: impl Fn(&mut Document) -> Result<(), Fault>,
    at: &[String],
    change: impl FnOnce(&mut Value),
) -> Option<Document> {
    let (mut after, mut expected) = (before.clone(), before.root().value());
    if let Err(fault) = edit(&mut after) {
        assert!(before.syntax() == Syntax::Toml, "at {at:?}: {fault}");
        return None;
    }
    change(at.iter().fold(&mut expected, |value, step| match value {
        Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        _ => &mut value[step],
    }));
    let read_back = Document::parse(&after.bytes(), before.syntax()).unwrap();
    let [found, expected] = [read_back.root().value(), expected].map(|value| match before.syntax() {
        Syntax::Toml => without_empty_tables(value),
        _ => value,
    });
    assert_eq!(found, expected, "at {at:?}: {:?}", text(&after));
    assert!(read_back.has_bom == before.has_bom && (before.is_loose || !read_back.is_loose), "{:?}", text(&after));
    Some(after)
}

/// A table without a header of its own, or a list of tables, goes with its last member.
fn without_empty_tables(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_empty_tables).collect(),
        Value::Object(members) => (members.into_iter().map(|(key, value)| (key, without_empty_tables(value))))
            .filter(|(_, value)| *value != json!({}) && *value != json!([]))
            .collect(),
        scalar => scalar,
    }
}

fn text(document: &Document) -> String {
    String::from_utf8(document.bytes()).unwrap()
}

#[test]
fn it_holds_for_what_was_found() {
    for file in [
        "{\"a\": {\"b\": [1, 2,], /* c */ \"d\": {}}}",
        "a = 1\n\n[[b]]\nc = 1\n\n[[b]]\nc = 2\n",
        "[a]\nb = 1\n[c]\nd = 2\n[a.e]\nf = 3",
        "[a.b]\nc = 1\n",
        "\u{feff}\u{feff}\n",
        "a.b = 1\nc = { d.e = 1, f = 2 }\n",
    ] {
        check(file.as_bytes());
    }
}
