//! Fills the `{names}` in a rule's `fix`.

use super::record;
use super::run::Machine;
use super::value::Value;

/// The names that a template may take from the action itself. Any other is a field of the row or the record.
pub const VARIABLES: &[&str] = &["app", "tool", "args", "record", "stored", "row", "command", "path", "url", "host"];

/// Braces that name nothing stay as they are, since a fix may quote CSS or JSON.
pub fn fill(template: &str, machine: &Machine) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        filled.push_str(before);
        let (inner, close) = after.strip_prefix('{').map_or((after, "}"), |inner| (inner, "}}"));
        let in_name = |letter: char| letter.is_alphanumeric() || "_.[] ".contains(letter);
        let found = inner.split_at_checked(inner.len() - inner.trim_start_matches(in_name).len());
        let found = found.and_then(|(name, tail)| Some((tail.strip_prefix(close)?, look_up(name.trim(), machine)?)));
        match found {
            Some((tail, value)) if machine.budget.spend(1000 + value.weight()).is_ok() => {
                filled.push_str(&value.shown());
                rest = tail;
            }
            _ => {
                filled.push('{');
                rest = after;
            }
        }
    }
    filled + rest
}

fn look_up(name: &str, machine: &Machine) -> Option<Value> {
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    let within = |variable, path| {
        let found = record::at(machine.get(variable)?, path, machine.budget);
        if let Err(gap) = found.clone().and_then(Value::known) {
            machine.note(&gap);
        }
        found.ok()
    };
    let named = || VARIABLES.contains(&first).then(|| within(first, rest)).flatten();
    (!name.is_empty()).then(|| named().or_else(|| within("row", name)).or_else(|| within("record", name))).flatten()
}
