//! Conditions that pick out one action. Each is false, and never "does not apply", for an action of another kind.

use handrail_analysis::{Action, FileEdit, Operation, lines};
use handrail_base::paths;
use handrail_base::paths::Place;
use serde_json::{Value, json};

use super::steps::Clause;
use crate::offers::example;
use crate::quote;
use crate::quote::{is_whole, quoted};

/// A longer one would not be read, and a `when` is limited to 8 KiB.
const LONGEST: usize = 1200;
const LONGEST_ARGUMENT: usize = 200;

fn clause(source: String, words: impl Into<String>) -> Option<Clause> {
    (source.len() <= LONGEST && is_whole(&source)).then(|| Clause { source, words: words.into() })
}

/// The action itself. An edit or a read is known by its file, unless the rule `compares_text`.
pub fn exact(action: &Action, place: &Place, compares_text: bool) -> Vec<Clause> {
    let one = match &action.operation {
        Operation::Shell { command } => {
            clause(format!("kind == \"shell\" && command == {}", quoted(command)), "this exact command")
        }
        Operation::Fetch { url } => {
            clause(format!("kind == \"fetch\" && url.orValue(\"\") == {}", quoted(url)), "this exact address")
        }
        Operation::Payment { host, amount, .. } => clause(
            format!("kind == \"payment\" && args.host == {} && args.amount == {}", quoted(host), quoted(amount)),
            format!("a payment of {amount} to {host}"),
        ),
        Operation::Tool { app, tool, arguments, .. } => call(app, tool, arguments),
        Operation::Edit(_) | Operation::Patch { .. } if compares_text => {
            return example::edits(action).iter().filter_map(|edit| same_edit(edit, place)).collect();
        }
        Operation::Edit(_) | Operation::Patch { .. } | Operation::Read { .. } => return files(action, place),
    };
    one.into_iter().collect()
}

pub fn files(action: &Action, place: &Place) -> Vec<Clause> {
    match &action.operation {
        Operation::Read { path } => file("read", path, place).into_iter().collect(),
        _ => example::edits(action).iter().filter_map(|edit| file("edit", &edit.path, place)).collect(),
    }
}

/// Outside the project, the value of `path` depends on the repositories on the disk.
fn file(kind: &str, path: &str, place: &Place) -> Option<Clause> {
    let path = paths::resolve(path, place);
    let path = paths::below(&path, &place.project)?;
    clause(format!("kind == \"{kind}\" && path.orValue(\"\") == {}", quoted(path)), format!("every {kind} of {path}"))
}

/// What a whole new text adds depends on the file that it replaced, which is not known.
fn same_edit(edit: &FileEdit, place: &Place) -> Option<Clause> {
    let file = file("edit", &edit.path, place).filter(|_| edit.content.is_none() && !edit.delete)?;
    let changed = lines::changed(edit, None);
    let [added, removed] = [changed.added, changed.removed].map(|lines| quoted(&lines.join("\n")));
    let words = format!("this exact edit of {}", paths::base_name(&edit.path));
    clause(format!("{} && added == {added} && removed == {removed}", file.source), words)
}

pub fn tool(app: &str, tool: &str) -> Option<Clause> {
    clause(format!("tool.orValue(\"\") == {} && app == {}", quoted(tool), quoted(app)), format!("every call of {tool}"))
}

pub fn host(host: &str) -> Option<Clause> {
    clause(format!("host.orValue(\"\") == {}", quoted(host)), format!("the host {host}"))
}

/// Where some arguments were redacted or cut, or cannot stand in an example, the others have to do.
fn call(app: &str, name: &str, arguments: &Value) -> Option<Clause> {
    let (tool, none) = (tool(app, name)?.source, json!({}));
    let arguments = if arguments.is_null() { &none } else { arguments };
    let literal = |value: &Value| Some(quote::cel(value)).filter(|it| is_whole(it) && quote::for_toml(value) == *value);
    let all = literal(arguments).and_then(|all| clause(format!("{tool} && args == {all}"), "this exact call"));
    all.or_else(|| {
        let kept = arguments.as_object()?.iter().filter(|(_, value)| !value.is_null());
        let kept =
            kept.filter_map(|(key, value)| Some((key, literal(value).filter(|it| it.len() <= LONGEST_ARGUMENT)?)));
        let (keys, tests): (Vec<_>, Vec<_>) = kept
            .map(|(key, value)| (key.as_str(), format!("{0} in args && args[{0}] == {value}", quoted(key))))
            .unzip();
        let words = format!("calls of {name} with the same {}, whatever their other arguments", keys.join(", "));
        clause(format!("{tool} && {}", tests.join(" && ")), words).filter(|_| !keys.is_empty())
    })
}
