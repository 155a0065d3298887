//! One file's text, and what stands around a place in it. Every look is bounded, since a line can be megabytes long.

use std::ops::Range;

use handrail_base::paths;

use crate::role;
use crate::role::Role;

const REACH: usize = 2000;

pub struct Source<'a> {
    /// In lower case.
    pub name: String,
    /// Empty for a file that is not text.
    pub text: &'a str,
    pub is_binary: bool,
    pub role: Role,
    pub is_sample: bool,
}

impl<'a> Source<'a> {
    pub fn new(path: &str, role: Role, text: Option<&'a str>) -> Self {
        let (path, role) = (path.to_lowercase(), role.with_text(text.unwrap_or_default()));
        // What is loaded by its name is loaded wherever it lies.
        let is_sample = role::is_sample(&path) && !matches!(role, Role::Instructions | Role::Workflow);
        let name = paths::base_name(&path).to_owned();
        Self { name, text: text.unwrap_or_default(), is_binary: text.is_none(), role, is_sample }
    }

    /// Widened to whole characters.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let (start, end) = (self.text.floor_char_boundary(range.start), self.text.ceil_char_boundary(range.end));
        self.text.get(start..end).unwrap_or_default()
    }

    pub fn before(&self, at: usize, bytes: usize) -> &'a str {
        self.slice(at.saturating_sub(bytes)..at)
    }

    pub fn after(&self, at: usize, bytes: usize) -> &'a str {
        self.slice(at..at + bytes)
    }

    pub fn line_before(&self, at: usize) -> &'a str {
        self.before(at, REACH).rsplit('\n').next().unwrap_or_default()
    }

    pub fn line_after(&self, at: usize) -> &'a str {
        self.after(at, REACH).split('\n').next().unwrap_or_default()
    }

    /// The letters from `at` on that are `wanted`.
    pub fn run(&self, at: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        self.after(at, 2 * REACH).split(|letter| !wanted(letter)).next().unwrap_or_default()
    }

    pub fn has_ending(&self, endings: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, ending)| handrail_base::text::listed(endings, ending))
    }

    /// Whether the place is only there for people to read: in a manual, a comment or a docstring.
    pub fn is_remark(&self, at: usize) -> bool {
        let line = self.line_before(at);
        let start = line.trim_start();
        let is_closed = start.contains("*/") || start.contains("-->");
        let is_comment = ["//", "#", "* ", "/*", "<!--", "REM ", ":: "].iter().any(|mark| start.starts_with(mark));
        match self.role {
            Role::Prose => true,
            Role::Instructions => false,
            _ => (is_comment && !is_closed && line.len() < REACH) || self.docstring_start(at).is_some(),
        }
    }

    /// The text before the Python docstring that the place is in.
    pub fn docstring_start(&self, at: usize) -> Option<&'a str> {
        let (outside, _) = self.before(at, 2 * REACH).rsplit_once("\"\"\"").filter(|_| self.has_ending("py pyi"))?;
        let outside = outside.trim_end_matches('r').trim_end();
        (outside.is_empty() || outside.ends_with(':')).then_some(outside)
    }
}
