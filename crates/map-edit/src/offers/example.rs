//! Turns a case into an example: redacted, bounded, and free of the machine that it ran on.

use handrail_analysis::{Action, FileEdit, Operation, lines};
use handrail_base::paths::Place;
use handrail_base::{paths, redact, text};
use handrail_engine::map::examples;
use serde_json::{Value, json};

use crate::offers::OfferCase;
use crate::quote;

const LARGEST: usize = 2000;
/// An edit that is larger is tried line by line, for the one that matters.
const SMALL: usize = 400;
const MOST_LINES: usize = 200;
const TOO_LARGE: &str = "… [too large to keep]";

pub fn place(case: &OfferCase) -> Place {
    examples::place_of(&case.action, Some(&case.project), case.home.as_deref())
}

/// The same for two people who do the same in their own copies of a project.
pub fn portable(action: &Action, place: &Place) -> Action {
    let moved = |path: &str, home: &str| {
        let path = paths::resolve(path, place);
        let in_home = || paths::below(&path, &place.home).map(|rest| format!("{home}/{rest}"));
        paths::below(&path, &place.project).map(str::to_owned).or_else(in_home).unwrap_or_else(|| path.clone())
    };
    let (mut operation, mut cwd) = (action.operation.clone(), None);
    match &mut operation {
        Operation::Edit(FileEdit { path, .. }) | Operation::Read { path } => *path = moved(path, "~"),
        Operation::Patch { files } => files.iter_mut().for_each(|file| file.path = moved(&file.path, "~")),
        Operation::Shell { .. } | Operation::Tool { .. } => {
            cwd = Some(moved(".", &examples::place(None).home)).filter(|folder| !folder.is_empty());
        }
        _ => {}
    }
    Action { operation, cwd }
}

/// The forms in which an action can be an example, with the one that says least about its machine first.
pub fn forms(action: &Action, place: &Place) -> Vec<Value> {
    let (portable, there) = (portable(action, place), examples::place(None));
    let mut moved = json!(portable);
    if [&place.project, &place.home].iter().all(|folder| folder.len() > 1) {
        each_text(&mut moved, &|text| {
            let pieces = text.split(&place.project).map(|piece| piece.replace(&place.home, &there.home));
            pieces.collect::<Vec<_>>().join(&there.project)
        });
    }
    let all = serde_json::from_value(moved).into_iter().chain([portable, action.clone()]);
    let mut forms: Vec<_> = all.filter_map(|action| written(&action)).collect();
    forms.dedup();
    forms
}

pub fn is_cut(action: &Action, place: &Place) -> bool {
    forms(action, place).first().is_some_and(|form| form.to_string().contains("… ["))
}

/// Each line that a large edit adds, as an edit by itself.
pub fn single_lines(action: &Action, place: &Place) -> Vec<Value> {
    let portable = portable(action, place);
    let edits = if size(&json!(portable)) > SMALL { edits(&portable) } else { &[] };
    let lines =
        edits.iter().flat_map(|edit| lines::changed(edit, None).added.into_iter().map(|line| (&edit.path, line)));
    let alone = |(path, line): (&String, &str)| {
        let edit = FileEdit { path: path.clone(), content: Some(line.to_owned()), ..FileEdit::default() };
        written(&Action { operation: Operation::Edit(edit), cwd: None })
    };
    lines.filter(|(_, line)| !line.trim().is_empty()).take(MOST_LINES).filter_map(alone).collect()
}

pub fn edits(action: &Action) -> &[FileEdit] {
    match &action.operation {
        Operation::Edit(edit) => std::slice::from_ref(edit),
        Operation::Patch { files } => files,
        _ => &[],
    }
}

fn written(action: &Action) -> Option<Value> {
    Some(quote::for_toml(&json!(bounded(action, LARGEST)))).filter(|example| size(example) <= LARGEST)
}

/// Redacted, and cut to about `limit` bytes of JSON. Each cut is marked.
pub fn bounded(action: &Action, limit: usize) -> Action {
    let mut whole = json!(action);
    redact::json(&mut whole);
    let mut cut = whole.clone();
    for characters in [4096, 1000, 200] {
        if size(&cut) > limit {
            cut.clone_from(&whole);
            each_text(&mut cut, &|text| text::clip(text, characters));
        }
    }
    let is_too_large = size(&cut) > limit;
    let unreadable = |_| Action { operation: Operation::Shell { command: TOO_LARGE.into() }, cwd: None };
    let mut action: Action = serde_json::from_value(cut).unwrap_or_else(unreadable);
    let first_path = edits(&action).first().map(|edit| edit.path.clone());
    match (&mut action.operation, first_path) {
        _ if !is_too_large => {}
        (Operation::Tool { arguments, .. }, _) => *arguments = TOO_LARGE.into(),
        (edit, Some(path)) => {
            *edit = Operation::Edit(FileEdit { path, diff: Some(TOO_LARGE.into()), ..FileEdit::default() });
        }
        _ => {}
    }
    action
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn each_text(value: &mut Value, change: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(members) => members.values_mut().for_each(|member| each_text(member, change)),
        _ => {}
    }
}
