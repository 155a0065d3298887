//! Lines and indentation: new text takes on those of the place that it goes to.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::symbols::{Result, Source, part, syntax};

pub fn line_start(text: &str, at: usize) -> usize {
    part(text, ..at).rfind('\n').map_or(0, |newline| newline + 1)
}

/// Before the `\n`.
pub fn line_end(text: &str, at: usize) -> usize {
    part(text, at..).find('\n').map_or(text.len(), |length| at + length)
}

pub fn starts_line(text: &str, at: usize) -> bool {
    part(text, ..at).trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n')
}

fn indent_of(line: &str) -> &str {
    part(line, ..line.len() - line.trim_start_matches([' ', '\t']).len())
}

pub fn indent_at(text: &str, at: usize) -> &str {
    indent_of(part(text, line_start(text, at)..))
}

/// Without the blank lines around it, but with its first line's indentation.
pub fn trimmed(content: &str) -> &str {
    let content = content.trim_end();
    part(content, line_start(content, content.len() - content.trim_start().len())..)
}

/// New text for a range of the file.
pub struct Splice<'a> {
    pub range: Range<usize>,
    /// Ends where the content's first word goes.
    pub before: String,
    pub content: &'a str,
    pub indent: String,
    pub after: String,
}

impl Source {
    /// One level, as the file has it.
    pub(crate) fn indent_step(&self) -> &str {
        let indents = self.text.lines().filter(|line| !line.trim_start().starts_with('*') && !line.trim().is_empty());
        indents.map(indent_of).find(|indent| !indent.is_empty()).unwrap_or(self.language.indent)
    }

    /// Also gives where the content has come to lie.
    pub(crate) fn splice(&self, splice: &Splice) -> Result<(Self, Range<usize>)> {
        let (edited, placed) = self.place(splice, &BTreeSet::new())?;
        // Shifting a line inside a string would change the program.
        let in_strings = edited.lines_in_strings(&placed);
        let (edited, placed) = if in_strings.is_empty() { (edited, placed) } else { self.place(splice, &in_strings)? };
        Ok((self.admit(edited)?, placed))
    }

    fn place(&self, splice: &Splice, left_alone: &BTreeSet<usize>) -> Result<(Self, Range<usize>)> {
        let (content, given) = (splice.content, self.given_indent(splice));
        let lines = content.split('\n').enumerate().map(|(number, line)| match line.strip_prefix(given) {
            _ if number == 0 => line.trim_start().to_owned(),
            Some(rest) if !left_alone.contains(&number) && !rest.is_empty() => format!("{}{rest}", splice.indent),
            _ => line.to_owned(),
        });
        let content = lines.collect::<Vec<_>>().join("\n");
        let head = [part(&self.text, ..splice.range.start), &splice.before].concat();
        let text = [&head, &content, &splice.after, part(&self.text, splice.range.end..)].concat();
        Ok((Self::parse(self.language, text)?, head.len()..head.len() + content.len()))
    }

    /// The indentation that the content came with. Its first line may have lost it, and then the others tell.
    fn given_indent<'a>(&self, splice: &'a Splice) -> &'a str {
        let mut lines = splice.content.lines().filter(|line| !line.trim().is_empty());
        let first = lines.next().unwrap_or_default();
        let Some(least) = lines.map(indent_of).min_by_key(|indent| indent.len()) else { return indent_of(first) };
        let has_body_next = self.language.is_indented && !first.starts_with(['@', '#']);
        let is_in_place = least.starts_with(&splice.indent) && (least.len() > splice.indent.len()) == has_body_next;
        if indent_of(first).is_empty() && is_in_place { &splice.indent } else { indent_of(first) }
    }

    /// Counted from the range's first line. A docstring is prose, and moves with its function.
    fn lines_in_strings(&self, range: &Range<usize>) -> BTreeSet<usize> {
        let first_row = part(&self.text, ..range.start).matches('\n').count();
        let is_string =
            |node: tree_sitter::Node| node.kind().contains("string") || node.kind() == "template_literal_type";
        let overlaps = |node: tree_sitter::Node| node.start_byte() < range.end && range.start < node.end_byte();
        let is_docstring = |node: tree_sitter::Node| {
            node.kind() == "expression_statement" && node.child(0).is_some_and(|it| it.kind() == "string")
        };
        let is_whole = |node: tree_sitter::Node| is_string(node) && node.kind() != "concatenated_string";
        syntax::descendants(self.tree.root_node(), |node| overlaps(node) && !is_whole(node) && !is_docstring(node))
            .filter(|node| overlaps(*node) && is_whole(*node))
            .flat_map(|node| node.start_position().row + 1..=node.end_position().row)
            .filter_map(|row| row.checked_sub(first_row))
            .collect()
    }

    /// The text without a range. If it stood on lines of its own they go, with its comment and one blank line.
    pub(crate) fn without(&self, range: Range<usize>) -> String {
        let text = self.text.as_str();
        let rest = part(text, range.end..line_end(text, range.end)).trim();
        let is_comment = rest.starts_with(if self.language.is_indented { "#" } else { "//" });
        if !starts_line(text, range.start) || !(rest.is_empty() || is_comment) {
            return [part(text, ..range.start), part(text, range.end..).trim_start_matches([' ', '\t'])].concat();
        }
        let above = part(text, ..line_start(text, range.start));
        let below = part(text, line_end(text, range.end) + 1..);
        let blank_lines = |count: usize| count.saturating_sub(1);
        let (kept_above, kept_below) = (above.trim_end_matches('\n'), below.trim_start_matches('\n'));
        let (gap_above, gap_below) = (blank_lines(above.len() - kept_above.len()), below.len() - kept_below.len());
        let gap = match kept_below.trim_start() {
            _ if kept_above.is_empty() => return kept_below.to_owned(),
            "" => 0,
            next if next.starts_with(['}', ')']) => gap_below,
            _ if kept_above.ends_with(['{', '(', ':']) => gap_above,
            _ => gap_above.max(gap_below),
        };
        [kept_above, &"\n".repeat(gap + 1), kept_below].concat()
    }
}
