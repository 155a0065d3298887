//! The variables and functions that `when` sees.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use cel::{Context, Env, ExecutionError, Value};
use serde_json::{Value as Json, json};

use crate::select::{Selection, Subject};
use crate::{Operation, lines};

static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut environment = Env::stdlib().with_optional_support(true);
    // It can fail only on a name that is already taken, and then a rule that needs it is "cannot tell".
    let _ = environment.add_extension(cel::extensions::strings);
    Arc::new(environment)
});

/// Holds only what the expression `uses`, since arguments and edits can be large.
pub fn context<'v>(subject: &Subject, uses: &dyn Fn(&str) -> bool) -> Context<'v, 'v> {
    let mut context = Context::with_env(Arc::clone(&ENVIRONMENT));
    let _ = context.add_function("num", number);
    let mut set = |name: &str, value: &dyn Fn() -> Value| {
        if uses(name) {
            context.add_variable_from_value(name, value());
        }
    };
    let operation = &*subject.part.operation;
    set("kind", &|| operation.kind().name().into());
    if let Some((app, tool)) = subject.call {
        set("app", &|| app.into());
        set("tool", &|| tool.into());
    }
    if let Some(record) = record(operation) {
        set("args", &|| from_json(&record));
        set("record", &|| from_json(&record));
    }
    match operation {
        Operation::Shell { command } => {
            let commands = subject.part.analysis.commands.iter();
            set("command", &|| command.as_str().into());
            set("commands", &|| {
                from_json(&commands.clone().map(|c| json!({"program": c.program, "args": c.args})).collect())
            });
        }
        Operation::Edit(edit) if uses("added") || uses("removed") => {
            let present = subject.part.analysis.paths.first().and_then(|touch| subject.facts.text(&touch.path));
            let changed = lines::changed(edit, present);
            set("added", &|| changed.added.join("\n").into());
            set("removed", &|| changed.removed.join("\n").into());
        }
        _ => {}
    }
    context
}

/// An action may touch several paths and hosts. The expression is tried with each.
pub fn cases(subject: &Subject, found: &Selection, uses: &dyn Fn(&str) -> bool) -> Vec<Vec<(&'static str, Value)>> {
    let mut cases = vec![Vec::new()];
    if uses("path") && !found.paths.is_empty() {
        cases = found.paths.iter().map(|touch| vec![("path", subject.short_path(&touch.path).into())]).collect();
    }
    if (uses("host") || uses("url")) && !found.hosts.is_empty() {
        let with_each_host = |case: &Vec<(&'static str, Value)>| -> Vec<Vec<_>> {
            let variables = found.hosts.iter().map(|touch| {
                let url = touch.url.as_deref().map(|url| ("url", url.into()));
                case.iter().cloned().chain([("host", touch.host.as_str().into())]).chain(url).collect()
            });
            variables.collect()
        };
        cases = cases.iter().flat_map(with_each_host).collect();
    }
    cases
}

/// The rows of the list that `each` names: none if the action has no such list.
pub fn rows(subject: &Subject, list: &str) -> Result<Vec<Value>, String> {
    let Some(record) = record(&subject.part.operation) else { return Ok(Vec::new()) };
    match list.split('.').try_fold(&*record, |value, key| value.get(key)) {
        None | Some(Json::Null) => Ok(Vec::new()),
        Some(Json::Array(rows)) => Ok(rows.iter().map(from_json).collect()),
        Some(_) => Err(format!("`{list}` is not a list")),
    }
}

fn record(operation: &Operation) -> Option<std::borrow::Cow<'_, Json>> {
    use std::borrow::Cow;
    match operation {
        Operation::Tool { arguments: Json::Null, .. } => Some(Cow::Owned(json!({}))),
        Operation::Tool { arguments, .. } => Some(Cow::Borrowed(arguments)),
        Operation::Payment { host, amount } => Some(Cow::Owned(json!({"host": host, "amount": amount}))),
        _ => None,
    }
}

/// Through serde, integers would become unsigned, and `amount + 1` would be an error.
fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().map_or(Value::Null, Value::Float), Value::Int)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            fields.iter().map(|(key, value)| (key.clone(), from_json(value))).collect::<HashMap<_, _>>().into()
        }
    }
}

fn number(value: Value) -> Result<f64, ExecutionError> {
    let number = match &value {
        Value::Int(number) => Some(*number as f64),
        Value::UInt(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        _ => None,
    };
    number.ok_or_else(|| ExecutionError::function_error("num", format!("{value:?} is not a number")))
}
