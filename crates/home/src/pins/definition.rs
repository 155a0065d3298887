//! One tool as its server describes it, and how two descriptions differ.

use std::time::Duration;

use handrail_analysis::Annotations;
use handrail_base::{digest, text};
use handrail_engine::Evidence;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// These reach no model, and differ between generations of the protocol or from run to run.
const UNPINNED: &[&str] = &["_meta", "icons", "execution"];
/// A larger definition is pinned by its digest, and only its start is kept for showing.
const MOST_KEPT_BYTES: usize = 128 << 10;
const DEEPEST: usize = 100;
const LONGEST_DIFF: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub digest: String,
    pub value: Value,
}

impl Definition {
    pub fn new(mut value: Value) -> Self {
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|name, field| !field.is_null() && !UNPINNED.contains(&name.as_str()));
        }
        value.sort_all_objects();
        let whole = value.to_string();
        if whole.len() > MOST_KEPT_BYTES || depth(&value) > DEEPEST {
            let start = text::clip(&whole, MOST_KEPT_BYTES / 4);
            value = json!({"name": value.get("name"), "too large to keep": start});
        }
        Self { digest: digest::of_bytes(whole.as_bytes()), value }
    }

    pub fn annotations(&self) -> Annotations {
        self.value.get("annotations").and_then(|hints| Annotations::deserialize(hints).ok()).unwrap_or_default()
    }

    pub fn reaches_open_world(&self) -> bool {
        self.value.pointer("/annotations/openWorldHint") == Some(&Value::Bool(true))
    }

    /// How `new` differs from this one.
    pub fn difference(&self, new: &Self) -> Evidence {
        let names = [self, new].into_iter().filter_map(|it| it.value.as_object()).flat_map(|fields| fields.keys());
        let mut fields: Vec<_> =
            names.filter(|name| self.value.get(name) != new.value.get(name)).map(|name| text::clip(name, 40)).collect();
        fields.sort();
        fields.dedup();
        fields.truncate(20);
        let [before, after] = [self, new].map(|it| {
            let mut lines = String::new();
            outline(&it.value, "", &mut lines);
            lines
        });
        let lines = similar::TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&before, &after);
        let mut unified = lines.unified_diff();
        let hunks = unified
            .context_radius(1)
            .iter_hunks()
            .map(|hunk| hunk.iter_changes().map(|line| format!("{}{}", line.tag(), line.value())).collect::<String>());
        let diff = hunks.collect::<Vec<_>>().join("⋯\n");
        let diff =
            if diff.is_empty() { "The difference lies in a part that is too large to keep.\n".into() } else { diff };
        Evidence::Definition { digest: new.digest.clone(), fields, diff: text::clip(&diff, LONGEST_DIFF) }
    }
}

fn depth(value: &Value) -> usize {
    let inner =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|all| all.values()));
    1 + inner.map(depth).max().unwrap_or(0)
}

/// A line for each field, with its whole path, so that a changed line explains itself.
fn outline(value: &Value, path: &str, lines: &mut String) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (name, field) in fields {
                let is_plain = !name.is_empty() && !name.contains(['.', ':', '\n']);
                let name = if is_plain { name.clone() } else { json!(name).to_string() };
                outline(field, &if path.is_empty() { name } else { format!("{path}.{name}") }, lines);
            }
        }
        Value::String(text) if text.contains('\n') => {
            *lines += &format!("{path}: \"{}\"\n", text.replace('\n', "\n    "))
        }
        _ => *lines += &format!("{path}: {value}\n"),
    }
}
