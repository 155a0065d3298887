//! An action written out for the person who is asked to approve it.

use serde_json::Value;

use crate::{FileEdit, Operation, redact, text};

impl Operation {
    /// Over several lines, cut at `limit` characters. It is redacted, because notifications and terminals keep a history.
    pub fn in_full(&self, limit: usize) -> String {
        let whole = match self {
            Self::Edit(edit) => edit_text(edit),
            Self::Patch { files } => files.iter().map(edit_text).collect::<Vec<_>>().join("\n"),
            Self::Tool { app, tool, arguments, .. } => format!("{app}: {tool}{}", argument_lines(arguments)),
            _ => self.headline(),
        };
        text::visible(redact::text(&text::clip(&whole, limit)).trim_end())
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
    let mut arguments = arguments.clone();
    redact::json(&mut arguments);
    let line = |(name, value): (&String, &Value)| match value.as_str().filter(|text| !text.trim_end().contains('\n')) {
        Some(text) => format!("\n{name}: {}", text.trim_end()),
        None => format!("\n{name}: {value}"),
    };
    arguments.as_object().into_iter().flatten().map(line).collect()
}
