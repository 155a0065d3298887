//! A file's lines, line ends and indentation.

use super::{Document, Node};

/// The habits of a whole file, which an excerpt of it keeps.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    newline: &'static str,
    unit: String,
    takes_lines: bool,
}

impl Document {
    pub(super) fn layout(&self) -> Layout {
        Layout { newline: self.newline(), unit: self.unit().to_owned(), takes_lines: self.root_takes_lines() }
    }

    /// Whether each of the node's children gets a line of its own.
    pub(super) fn takes_lines(&self, node: &Node) -> bool {
        match node.children.first() {
            Some(first) => self.slice(node.span.start..first.start).contains('\n'),
            None => self.syntax.is_json() && self.root_takes_lines(),
        }
    }

    fn root_takes_lines(&self) -> bool {
        let own = || self.root.children.is_empty() || self.takes_lines(&self.root);
        self.outer.as_ref().map_or_else(own, |outer| outer.takes_lines)
    }

    pub(super) fn newline(&self) -> &'static str {
        let own = || if self.newline_at(self.line_end(0)) == "\r\n" { "\r\n" } else { "\n" };
        self.outer.as_ref().map_or_else(own, |outer| outer.newline)
    }

    pub(super) fn newline_at(&self, at: usize) -> &'static str {
        let rest = self.slice(at..self.text.len());
        ["\r\n", "\n"].into_iter().find(|newline| rest.starts_with(newline)).unwrap_or_default()
    }

    /// One level of indentation.
    pub(super) fn unit(&self) -> &str {
        if let Some(outer) = &self.outer {
            return &outer.unit;
        }
        let first = self.root.children.first().map(|first| self.indent_at(first.start));
        first.filter(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    pub(super) fn indent_at(&self, at: usize) -> &str {
        self.slice(self.line_start(at)..at).split(|letter| !matches!(letter, ' ' | '\t')).next().unwrap_or_default()
    }

    pub(super) fn line_start(&self, at: usize) -> usize {
        self.line_feeds_around(at).0.last().map_or(0, |feed| feed + 1)
    }

    /// Before its CR, if it has one.
    pub(super) fn line_end(&self, at: usize) -> usize {
        let feed = self.line_feeds_around(at).1.first();
        feed.map_or(self.text.len(), |feed| feed - usize::from(self.slice(at..*feed).ends_with('\r')))
    }

    /// From a list, because a file may be one long line.
    fn line_feeds_around(&self, at: usize) -> (&[usize], &[usize]) {
        let feeds = self.line_feeds.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at).collect());
        feeds.split_at(feeds.partition_point(|feed| *feed < at))
    }
}
