//! A fault in a file that a person typed: where it is, and what to do about it.

use std::fmt;
use std::ops::Range;

use handrail_base::text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapError {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub suggestion: String,
    /// The text of that line.
    pub excerpt: String,
}

impl MapError {
    pub fn at(file: &str, source: &str, span: Option<Range<usize>>, message: String, suggestion: String) -> Self {
        let start = span.map_or(0, |span| source.floor_char_boundary(span.start));
        let before = source.get(..start).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let excerpt = text::one_line(source.lines().nth(line - 1).unwrap_or_default(), 160);
        // A message quotes the file, which may be a stranger's.
        let (message, suggestion) = (text::one_line(&message, 400), text::one_line(&suggestion, 600));
        Self { file: text::visible(file), line, column, message, suggestion, excerpt }
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}: {}. {}", self.file, self.line, self.column, self.message, self.suggestion)
    }
}

impl std::error::Error for MapError {}
