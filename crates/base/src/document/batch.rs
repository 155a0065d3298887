//! Many edits for the price of one. Each edit reads its document anew, so an entry is cut out and edited by itself.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::json;

use super::edit::dotted;
use super::{Document, Fault, Node, Shape, Syntax};

/// A document that contains one entry of another, under the same path and in the same layout.
pub struct Excerpt {
    pub document: Document,
    /// Where the entry's text came from.
    source: Range<usize>,
    /// The text before and after it, which makes it a document.
    frame: (String, String),
}

impl Document {
    /// `None` unless `path` leads to an object that stands in one piece.
    pub fn excerpt(&self, path: &[String]) -> Option<Excerpt> {
        let (entry, (name, above)) = self.get(path).zip(path.split_last())?;
        let indent = self.indent_at(entry.span.start);
        let (source, frame) = match (&entry.shape, self.syntax) {
            (Shape::Object, Syntax::Json | Syntax::Json5) => {
                let opening: String = above.iter().map(|key| format!("{}:{{", json!(key))).collect();
                (entry.span(), (format!("{{{opening}\n{indent}{}:", json!(name)), "}".repeat(path.len())))
            }
            (Shape::Object, Syntax::Toml) => (entry.span(), (format!("{indent}{} = ", dotted(path)), "\n".to_owned())),
            (Shape::Table, _) if !entry.span.is_empty() => {
                let end = self.line_end(entry.end());
                (self.line_start(entry.span.start)..end + self.newline_at(end).len(), Default::default())
            }
            _ => return None,
        };
        let text = [&frame.0, self.slice(source.clone()), &frame.1].concat();
        let document = Self { outer: Some(self.layout()), ..Self::parse(text.as_bytes(), self.syntax).ok()? };
        let only_child = |node: &'_ Node, key: &String| node.children.len() == 1 && node.get(key).is_some();
        let found =
            path.iter().try_fold(&document.root, |node, key| node.get(key).filter(|_| only_child(node, key)))?;
        (found.value() == entry.value()).then_some(Excerpt { document, source, frame })
    }
}

impl Node {
    /// A TOML table's span is only its header.
    fn end(&self) -> usize {
        self.children.iter().map(Self::end).fold(self.span.end, usize::max)
    }
}

pub struct Batch {
    document: Document,
    /// By where they start.
    waiting: BTreeMap<usize, (Range<usize>, String)>,
}

impl Batch {
    pub fn new(document: Document) -> Self {
        Self { document, waiting: BTreeMap::new() }
    }

    /// With an `entry`, the edit may look at and change nothing outside it.
    pub fn edit<T>(
        &mut self,
        entry: Option<&[String]>,
        edit: impl Fn(&mut Document) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut excerpt = entry.and_then(|path| self.document.excerpt(path));
        if excerpt.as_ref().is_some_and(|excerpt| self.waits_within(&excerpt.source)) {
            self.carry_out()?;
            excerpt = entry.and_then(|path| self.document.excerpt(path));
        }
        if let Some(Excerpt { mut document, source, frame: (opening, closing) }) = excerpt {
            let outcome = edit(&mut document)?;
            if let Some(text) = document.text.strip_prefix(&opening).and_then(|text| text.strip_suffix(&closing)) {
                if text != self.document.slice(source.clone()) {
                    self.waiting.insert(source.start, (source, text.to_owned()));
                }
                return Ok(outcome);
            }
        }
        self.carry_out()?;
        edit(&mut self.document)
    }

    pub fn finish(mut self) -> Result<Document, Fault> {
        self.carry_out().map(|()| self.document)
    }

    fn waits_within(&self, range: &Range<usize>) -> bool {
        self.waiting.range(..range.end).next_back().is_some_and(|(_, (last, _))| last.end > range.start)
    }

    fn carry_out(&mut self) -> Result<(), Fault> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        self.document.apply(std::mem::take(&mut self.waiting).into_values().collect())
    }
}
