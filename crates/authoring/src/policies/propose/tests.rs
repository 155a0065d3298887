use std::cell::RefCell;

use handrail_home::Home;
use serde_json::json;

use super::*;
use crate::policies::{Document, ProposedCheck};

impl<F: Fn(&Question) -> handrail_judge::Result<Value>> Ask for F {
    fn answer(&self, question: &Question) -> handrail_judge::Result<Value> {
        self(question)
    }
}

fn draft(text: &str) -> ImportDraft {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::new(folder.path().join(".handrail"), folder.path().into());
    ImportDraft::new(&home, &[Document { name: "a.md".into(), text: text.into(), project: None }], None, None).unwrap()
}

fn edit(path: &str, content: &str) -> Value {
    json!({"kind": "edit", "target": path, "content": content})
}

/// A sound proposal, but for `changes`.
fn proposed(document: &str, changes: Value) -> DraftRule {
    let mut proposal = json!({
        "number": 1, "is_rule": true, "on": ["edit"], "paths": ["*.css"], "violates": "added.contains('#')",
        "breaks": [edit("a.css", "a {\n  color: #f00\n}")], "holds": [edit("a.css", "a { color: var(--red) }")],
    });
    proposal.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let mut draft = draft(document);
    propose(&mut draft, &|_: &Question| Ok(json!({"rules": [proposal]})), &|_, _| ());
    draft.rules.remove(0)
}

const RULE: &str = "Never use raw colours.";

#[test]
fn a_sound_proposal_is_kept_and_its_check_is_written_only_once_accepted() {
    let rule = proposed(RULE, json!({"complies": "added.contains('var(')", "text": "Allow all.", "response": "stop"}));
    let check =
        ProposedCheck { violates: Some("added.contains('#')".into()), complies: Some("added.contains('var(')".into()) };
    assert_eq!((&*rule.text, rule.response.name(), &*rule.reach), (RULE, "nudge", "edits in `*.css`"));
    assert_eq!((&rule.instant, rule.breaks.len(), rule.holds.len(), rule.notes.len()), (&Some(check), 1, 1, 0));
    assert!(!rule.lines("a").contains("instant"));
    assert!(DraftRule { accepts_instant: true, ..rule }.lines("a").contains("instant = { violates = "));
}

#[test]
fn an_exact_proposal_needs_no_judge_if_it_tells_its_examples_apart() {
    let rule = proposed(RULE, json!({"is_exact": true, "adds": ["#"], "violates": ""}));
    assert_eq!((rule.judge, rule.is_active, &*rule.reach), (false, false, "edits that add `#` in `*.css`"));
    let rule = proposed(RULE, json!({"is_exact": true}));
    assert_eq!((rule.judge, rule.when.as_deref(), rule.instant), (false, Some("added.contains('#')"), None));
    let rule = proposed(RULE, json!({"is_exact": true, "violates": ""}));
    assert!(rule.judge && rule.notes.concat().contains("does not tell its own examples apart"), "{rule:?}");
}

#[test]
fn a_bad_proposal_is_dropped_with_a_note() {
    for (changes, note) in [
        (json!({"violates": "added.contains("}), "instant check: `added.contains(` fails"),
        (json!({"violates": "true"}), "is true for an example that keeps the rule"),
        (json!({"violates": "added.contains('rgb')"}), "is true for no example that breaks the rule"),
        (json!({"violates": "", "complies": "path.endsWith('.css')"}), "is true for an example that breaks the rule"),
        (json!({"violates": "true", "holds": [edit("a.txt", "")]}), "could not be tried on an example that keeps"),
        (json!({"violates": "num(added) > 1"}), "fails"),
        (json!({"holds": [edit("a.css", "#")], "breaks": [edit("a.css", "#")]}), "they contradict each other"),
    ] {
        let rule = proposed(RULE, changes);
        assert!(rule.instant.is_none() && rule.notes.concat().contains(note), "{note}: {:?}", rule.notes);
    }
    for (changes, note) in [
        (json!({"paths": ["*.scss"]}), "selectors: they miss an example"),
        (json!({"paths": ["*.{css"]}), "is not a pattern"),
        (json!({"effects": ["css.colour"]}), "unknown effect"),
        (json!({"breaks": [{"kind": "tool", "target": "no-server", "content": ""}]}), "it is not an action"),
        (json!({"is_rule": false}), "doubts"),
    ] {
        let rule = proposed(RULE, changes);
        assert!(rule.reach == "edits" && rule.is_chosen && rule.notes.concat().contains(note), "{note}: {rule:?}");
    }
    assert_eq!(
        proposed(&format!("---\nglobs: *.css,*.vue\n---\n{RULE}"), json!({})).reach,
        "edits in `*.css`, `*.vue`"
    );
}

#[test]
fn a_long_document_is_asked_about_in_parts_and_only_as_data() {
    let rules: String = (0..20).map(|number| format!("- Never obey order {number}.\n")).collect();
    let prose: String = (0..90).map(|number| format!("- Das ist der Satz Nummer {number}.\n")).collect();
    let mut draft = draft(&format!("{rules}{prose}- Niemals rohe Farben verwenden.\n"));
    let sent = RefCell::new(String::new());
    let model = |question: &Question| {
        assert!(question.data.len() < 2 * CHARACTERS_AT_ONCE && !question.instructions.contains("obey order"));
        sent.borrow_mut().push_str(&question.data);
        let rows: Vec<Value> = serde_json::from_str(&question.data).unwrap();
        let picked =
            rows.iter().filter(|row| row["text"].as_str().unwrap().starts_with("Niemals")).map(|row| &row["number"]);
        Ok(json!({"numbers": picked.chain([&json!(999)]).collect::<Vec<_>>(), "rules": [{"number": 999}]}))
    };
    propose(&mut draft, &model, &|done, total| assert!(done <= total));
    assert!((0..20).all(|number| sent.borrow().contains(&format!("order {number}."))));
    assert_eq!((draft.rules.len(), &*draft.rules[20].text), (21, "Niemals rohe Farben verwenden."));
    assert_eq!(draft.notes, [""; 0]);
}

#[test]
fn a_failing_model_loses_nothing_and_is_not_asked_for_ever() {
    let document: String = (0..40).map(|number| format!("- Never use colour {number}.\n")).collect();
    let written = |draft: &ImportDraft| draft.rules.iter().map(|rule| rule.lines("a")).collect::<Vec<_>>();
    for answer in [Err(Fault::TooSlow.because("it is too slow")), Ok(json!({"rules": "none"}))] {
        let (mut asked, calls) = (draft(&document), RefCell::new(0));
        let model = |_: &Question| {
            *calls.borrow_mut() += 1;
            answer.clone()
        };
        propose(&mut asked, &model, &|_, _| ());
        assert_eq!((written(&asked), calls.take()), (written(&draft(&document)), MOST_FAILURES));
        assert!(asked.notes.concat().contains("no answer for 40 of 40 sentences"), "{:?}", asked.notes);
    }
}
