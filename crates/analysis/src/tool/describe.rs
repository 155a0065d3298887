//! A call's risk, and what it does in one line.

use handrail_base::{redact, text};
use serde_json::Value;

use super::arguments::Signs;
use super::words::{Words, is_in};
use super::{ToolCall, name, words};
use crate::Risk;

/// The arguments that say what is acted on, best first.
const OBJECTS: [&str; 3] = [
    "path paths filepath file source url uri",
    "name title subject table tablename collection key to channel",
    "query pattern database",
];

pub fn risk(call: &ToolCall, signs: &Signs, read_only: bool, is_destructive: bool) -> Risk {
    let verb = signs.action.as_ref().unwrap_or(&call.name);
    let statement = Words::of(signs.statement.as_deref().unwrap_or_default());
    let runs_code = call.runs_commands() || (verb.has(words::RUNS) && verb.has("code script python javascript"));
    if read_only {
        Risk::Low
    } else if is_destructive
        || runs_code
        || verb.has(words::DESTROYS)
        || verb.has(words::MOVES_MONEY)
        || statement.has(words::DESTROYS)
    {
        Risk::High
    } else {
        Risk::Medium
    }
}

pub fn effect(call: &ToolCall, signs: &Signs, read_only: bool) -> String {
    let line = match &signs.statement {
        Some(statement) if !read_only => format!("runs {statement}"),
        _ => sentence(call, signs, read_only),
    };
    text::one_line(&redact::text(&line), 200)
}

fn sentence(call: &ToolCall, signs: &Signs, read_only: bool) -> String {
    let action = signs.action.iter().flat_map(Words::iter);
    let own = call
        .name
        .iter()
        .enumerate()
        .filter(|(index, word)| *index > 0 || !call.app.has(word) || call.name.0.len() == 1);
    let words: Vec<_> = action.chain(own.map(|(_, word)| word)).map(str::to_owned).collect();
    let verb = name::verb(&words, read_only);
    let object = object(call);
    let is_path = object.as_ref().is_some_and(|(rank, _)| *rank == 0);
    let is_implied =
        |word: &str| word == "write" || (is_path && is_in("file files text multiple url fetch request", word));
    let mut line = vec![verb.map_or_else(|| if read_only { "reads" } else { "calls" }.to_owned(), third_person)];
    line.extend(words.iter().filter(|word| Some(word.as_str()) != verb && !is_implied(word)).cloned());
    line.extend(object.map(|(_, object)| object));
    let target = call.arguments.iter().find(|argument| is_path && argument.key.is("destination dest newpath"));
    line.extend(target.and_then(|target| target.texts().next()).map(|target| format!("to {}", text::clip(target, 80))));
    line.join(" ")
}

fn object(call: &ToolCall) -> Option<(usize, String)> {
    let ranked = call.arguments.iter().take(64).filter(|it| !redact::names_a_secret(it.name)).filter_map(|argument| {
        let is_id = argument.key.ends_with("id ids key number") && !argument.key.starts_with("cloud project org api");
        let rank = OBJECTS.iter().position(|keys| argument.key.is(keys)).or(is_id.then_some(OBJECTS.len()))?;
        let shown = match (argument.value, argument.texts().next()) {
            (Value::Number(number), _) => number.to_string(),
            (Value::Array(items), Some(first)) if items.len() > 1 => format!("{first} and {} more", items.len() - 1),
            (_, first) => first?.to_owned(),
        };
        Some((rank, text::clip(&shown, 400)))
    });
    ranked.min_by_key(|(rank, _)| *rank)
}

fn third_person(verb: &str) -> String {
    match verb.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "sh", "ch", "x", "o"].iter().any(|ending| verb.ends_with(ending)) => format!("{verb}es"),
        _ => format!("{verb}s"),
    }
}
