//! Task runners. A task is looked up in the project's file, and its commands are walked after those that it depends on.

mod just;
mod make;
mod make_text;
mod mise;
mod packages;
mod taskfile;

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;
use serde_json::Value as Json;

use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;

/// Gives what the tasks print, or `None` if no task was found.
type Runner = fn(&mut Walker, &str, &[Value]) -> Option<Value>;

const RUNNERS: &[(&str, Runner)] = &[
    ("npm pnpm yarn bun", packages::by_manager),
    ("npm-run-all run-s run-p turbo lerna node deno", packages::by_other_tool),
    ("composer", packages::by_composer),
    ("make gmake", make::run),
    ("just", just::run),
    ("task go-task", taskfile::run),
    ("mise", mise::run),
];

pub fn is_runner(program: &str) -> bool {
    RUNNERS.iter().any(|(names, _)| listed(names, program))
}

pub fn follow(walker: &mut Walker, program: &str, args: &[Value], input: &Value) -> Option<Value> {
    let (_, run) = RUNNERS.iter().find(|(names, _)| listed(names, program))?;
    let mut printed = None;
    // Each of its commands gets a copy, so only a short answer is handed on.
    let answer = (input.is_exact() && input.text.len() <= 64).then(|| input.clone());
    let outer = std::mem::replace(&mut walker.reading.task_input, answer);
    walker.subshell(|walker| {
        printed = run(walker, program, args);
        Value::default()
    });
    walker.reading.task_input = outer;
    printed.inspect(|_| walker.changes())
}

/// What several tasks print, of which some may not have been found.
fn together(outputs: impl IntoIterator<Item = Option<Value>>) -> Option<Value> {
    outputs.into_iter().flatten().reduce(|one, other| Value::joined([&one, &other], "\n"))
}

/// A file that Handrail cannot read may still be one that its runner can.
fn parsed(walker: &mut Walker, file: &File, parse: impl FnOnce(&str) -> Option<Json>) -> Option<Json> {
    let read = walker.spend(file.text.len() / 8).then(|| parse(&file.text)).flatten();
    if read.is_none() {
        walker.inside(file, "", |walker| {
            walker.give_up("the file that defines its tasks does not parse");
            Value::unknown()
        });
    }
    read
}

/// One text, or each of a list.
fn items(value: Option<&Json>) -> &[Json] {
    match value {
        Some(Json::Array(items)) => items,
        None | Some(Json::Null) => &[],
        Some(one) => std::slice::from_ref(one),
    }
}

/// Puts what `value_of` gives in place of each `{{ … }}`.
fn filled(template: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((inside, after)) = after.split_once("}}")
        && text.len() < 1 << 20
    {
        text.push_str(before);
        text.push_str(value_of(inside.trim_matches(['-', ' '])).as_deref().unwrap_or(UNKNOWN));
        rest = after;
    }
    text + rest
}

/// The words of a task's own arguments, as its shell line gets them.
fn quoted(arguments: &[Value]) -> String {
    arguments.iter().map(|word| format!("'{}'", word.text.replace('\'', r"'\''"))).collect::<Vec<_>>().join(" ")
}

fn export(walker: &mut Walker, name: &str, text: &str) {
    walker.assign_exported(&Value::of(format!("{name}={text}")));
}
