//! A client's config file, as a tree that knows where each value stands in the text.
//!
//! An edit is a splice, so every other byte stays: comments, key order, line ends, escapes and long numbers.

mod batch;
mod edit;
mod json;
mod layout;
#[cfg(test)]
mod tests;
mod toml;

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

pub use batch::{Batch, Excerpt};
use serde_json::Value;

use crate::encoding::{BOM, NotText};

/// Up to this many members are simply gone through.
const FEW_MEMBERS: usize = 16;
const BY_NAME: &str = "name=";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    /// JSON whose keys need no quotes, among other liberties.
    Json5,
    Toml,
    /// A plugin's code. It has no members, and is only ever replaced whole.
    Script,
}

impl Syntax {
    pub fn of(path: &Path) -> Self {
        match path.extension().and_then(|end| end.to_str()) {
            Some("toml") => Self::Toml,
            Some("json5") => Self::Json5,
            Some("js" | "ts") => Self::Script,
            _ if path.ends_with("openclaw.json") => Self::Json5,
            _ => Self::Json,
        }
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::Json5)
    }
}

/// Why a file cannot be read or edited. It never quotes a value, which could be a secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

impl Fault {
    fn at(text: &str, offset: usize, what: impl std::fmt::Display) -> Self {
        let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        Self(format!("it does not parse (line {line}: {what})"))
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    syntax: Syntax,
    root: Node,
    pub has_bom: bool,
    /// It has comments or trailing commas, which a strict JSON reader refuses.
    pub is_loose: bool,
    /// Set for an excerpt.
    outer: Option<layout::Layout>,
    line_feeds: OnceLock<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// Set for a member of an object.
    pub key: String,
    /// Where the key starts, or the value if there is no key.
    start: usize,
    span: Range<usize>,
    shape: Shape,
    pub children: Vec<Node>,
    /// The positions of the children, in the order of their keys.
    sorted: OnceLock<Box<[usize]>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Scalar(Value),
    List,
    /// Between braces.
    Object,
    /// A TOML table, whose members are lines.
    Table,
    /// A TOML array of tables.
    Tables,
}

impl Document {
    /// A file with nothing in it but space and comments reads as an empty object.
    pub fn parse(bytes: &[u8], syntax: Syntax) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes).map_err(|_| Fault(NotText.to_string()))?;
        let (has_bom, text) = text.strip_prefix(BOM).map_or((false, text), |rest| (true, rest));
        // The TOML reader would pass over it, and an edit would drop it.
        if text.starts_with(BOM) {
            return Err(Fault::at(text, 0, "it starts with two byte order marks"));
        }
        let (root, is_loose) = match syntax {
            Syntax::Json | Syntax::Json5 => json::parse(text, syntax)?,
            Syntax::Script => (Self::empty(syntax).root, false),
            Syntax::Toml => (toml::parse(text)?, false),
        };
        Ok(Self { text: text.to_owned(), syntax, root, has_bom, is_loose, outer: None, line_feeds: OnceLock::new() })
    }

    pub fn empty(syntax: Syntax) -> Self {
        let root = Node::new(0..0, if syntax == Syntax::Toml { Shape::Table } else { Shape::Object }, Vec::new());
        let (text, line_feeds) = Default::default();
        Self { text, syntax, root, has_bom: false, is_loose: false, outer: None, line_feeds }
    }

    pub fn bytes(&self) -> Vec<u8> {
        [if self.has_bom { BOM } else { "" }, &self.text].concat().into_bytes()
    }

    /// Without its byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// A step of `path` is a key, a position in a list, or an [`item_named`].
    pub fn get(&self, path: &[impl AsRef<str>]) -> Option<&Node> {
        path.iter().try_fold(&self.root, |node, step| node.get(step.as_ref()))
    }

    /// For Handrail's own files, whose keys are read in any letter case: the one to change is the one that is there.
    pub fn as_spelled(&self, path: &[&str]) -> Vec<String> {
        let mut parent = Some(&self.root);
        let step = |key: &&str| {
            let children = parent.into_iter().flat_map(|parent| &parent.children);
            let alike = children.map(|child| child.key.as_str()).filter(|found| found.eq_ignore_ascii_case(key));
            let spelled = alike.min_by_key(|found| found != key).unwrap_or(key).to_owned();
            parent = parent.and_then(|parent| parent.get(&spelled));
            spelled
        };
        path.iter().map(step).collect()
    }

    /// A value as the file spells it.
    pub fn spelling(&self, node: &Node) -> &str {
        self.slice(node.span.clone())
    }

    /// The text with some of its values replaced. `replacements` are in any order, and do not overlap.
    pub fn text_with(&self, replacements: Vec<(&Node, String)>) -> String {
        self.spliced(replacements.into_iter().map(|(node, text)| (node.span.clone(), text)).collect())
    }

    fn spliced(&self, mut splices: Vec<(Range<usize>, String)>) -> String {
        splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, new) in splices {
            text.push_str(self.slice(copied..range.start));
            text.push_str(&new);
            copied = range.end;
        }
        text + self.slice(copied..self.text.len())
    }

    fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }
}

impl Node {
    fn new(span: Range<usize>, shape: Shape, children: Vec<Self>) -> Self {
        Self { key: String::new(), start: span.start, span, shape, children, sorted: OnceLock::new() }
    }

    pub fn get(&self, step: &str) -> Option<&Self> {
        match self.shape {
            Shape::List | Shape::Tables => match step.strip_prefix(BY_NAME) {
                Some(name) => self.children.iter().find(|item| item.get("name").and_then(Self::text) == Some(name)),
                None => self.children.get(step.parse::<usize>().ok()?),
            },
            _ if self.children.len() <= FEW_MEMBERS => self.children.iter().find(|child| child.key == step),
            _ => self.search(step),
        }
    }

    fn search(&self, wanted: &str) -> Option<&Self> {
        let key = |position: &usize| self.children.get(*position).map(|child| child.key.as_str());
        let sorted = self.sorted.get_or_init(|| {
            let mut positions: Box<[usize]> = (0..self.children.len()).collect();
            positions.sort_by_key(key);
            positions
        });
        self.children.get(*sorted.get(sorted.binary_search_by_key(&Some(wanted), key).ok()?)?)
    }

    /// Where its value stands in the text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn is_list(&self) -> bool {
        self.shape == Shape::List
    }

    /// A list, or a TOML array of tables.
    pub fn has_items(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Tables)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.shape, Shape::Object | Shape::Table)
    }

    pub fn is_table(&self) -> bool {
        self.shape == Shape::Table
    }

    pub fn scalar(&self) -> Option<&Value> {
        if let Shape::Scalar(value) = &self.shape { Some(value) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    pub fn flag(&self) -> Option<bool> {
        self.scalar()?.as_bool()
    }

    pub fn lists(&self, text: &str) -> bool {
        self.children.iter().any(|item| item.text() == Some(text))
    }

    pub fn value(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::List | Shape::Tables => self.children.iter().map(Self::value).collect(),
            Shape::Object | Shape::Table => {
                self.children.iter().map(|child| (child.key.clone(), child.value())).collect()
            }
        }
    }
}

/// `path` with one more step.
pub fn below(path: &[String], step: impl ToString) -> Vec<String> {
    path.iter().cloned().chain([step.to_string()]).collect()
}

pub fn steps(path: &[&str]) -> Vec<String> {
    path.iter().map(ToString::to_string).collect()
}

/// The step to the item of a list that has this `name`. Unlike a position, it still leads there once others have moved.
pub fn item_named(name: &str) -> String {
    [BY_NAME, name].concat()
}
