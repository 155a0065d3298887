//! An action written out for the person who is asked to approve it.

use handrail_base::{redact, text};
use serde_json::{Value, json};

use crate::{FileEdit, Operation};

impl Operation {
    /// Without its secrets.
    pub fn redacted(&self) -> Self {
        let mut fields = json!(self);
        redact::json(&mut fields);
        serde_json::from_value(fields)
            .unwrap_or_else(|_| Self::Shell { command: redact::text(&self.headline()).into() })
    }

    /// Over several lines, cut at `limit` characters. It is redacted, because notifications and terminals keep a history.
    pub fn in_full(&self, limit: usize) -> String {
        let shown = self.redacted();
        let whole = match &shown {
            Self::Edit(edit) => edit_text(edit),
            Self::Patch { files } => files.iter().map(edit_text).collect::<Vec<_>>().join("\n"),
            Self::Tool { app, tool, arguments, .. } => format!("{app}: {tool}{}", argument_lines(arguments)),
            _ => shown.headline(),
        };
        text::visible(text::clip(&whole, limit).trim_end())
    }
}

fn edit_text(edit: &FileEdit) -> String {
    let marked = |sign: char, text: &str| text.lines().map(|line| format!("\n{sign} {line}")).collect::<String>();
    let replaced = edit.replace.iter().map(|change| marked('-', &change.old) + &marked('+', &change.new));
    let written = edit.content.iter().map(|content| marked('+', content));
    let patched = edit.diff.iter().map(|diff| format!("\n{diff}"));
    std::iter::once(edit.headline()).chain(written).chain(replaced).chain(patched).collect()
}

fn argument_lines(arguments: &Value) -> String {
    let line = |(name, value): (&String, &Value)| match value.as_str().filter(|text| !text.trim_end().contains('\n')) {
        Some(text) => format!("\n{name}: {}", text.trim_end()),
        None => format!("\n{name}: {value}"),
    };
    arguments.as_object().into_iter().flatten().map(line).collect()
}
