//! The symbols of a file, and their keys.

use std::collections::HashMap;
use std::ops::Range;

use handrail_base::{digest, suggest, text};
use tree_sitter::Node;

use crate::symbols::languages::{Language, listed};
use crate::symbols::layout::{line_start, starts_line};
use crate::symbols::names::{child_of_kind, children, compact};
use crate::symbols::{Error, Result, Source, part};

const MAX_DEPTH: usize = 32;
const HASH_DIGITS: usize = 16;
const LONGEST_SIGNATURE: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// Unique in its file. Symbols that the language cannot tell apart end in `#2`, `#3` and so on.
    pub key: String,
    pub name: String,
    pub kind: &'static str,
    /// The key of the symbol that contains it.
    pub parent: Option<String>,
    pub depth: usize,
    /// Counted from 1, and with its comments and attributes.
    pub first_line: usize,
    pub last_line: usize,
    pub signature: String,
    /// The comments and attributes above it.
    pub preface: String,
    pub hash: String,
    pub(crate) range: Range<usize>,
    /// Where the declaration itself starts, below its comments and attributes.
    pub(crate) head: usize,
    /// Its members' place, braces and all.
    pub(crate) body: Option<Range<usize>>,
}

struct Outline<'a> {
    language: &'a Language,
    text: &'a str,
    symbols: Vec<Symbol>,
    seen: HashMap<String, usize>,
}

#[derive(Default)]
struct Within {
    prefix: String,
    parent: Option<String>,
    depth: usize,
}

pub fn symbols(language: &Language, root: Node, text: &str) -> Vec<Symbol> {
    let mut outline = Outline { language, text, symbols: Vec::new(), seen: HashMap::new() };
    outline.visit(root, &Within::default(), 0);
    outline.symbols
}

/// A comment that is about what follows it, as Rust's `//!` is not.
pub fn is_outer_comment(node: Node) -> bool {
    node.kind().ends_with("comment") && node.child_by_field_name("inner").is_none()
}

/// Where a node starts once the comments and attributes right above it count too.
pub fn start_with_preface(language: &Language, node: Node, earlier: &[Node], text: &str) -> usize {
    let mut start = node.start_byte();
    for above in earlier.iter().rev() {
        let end = above.start_byte() + part(text, above.byte_range()).trim_end().len();
        let is_adjacent = part(text, end..start).matches('\n').count() <= 1;
        let is_comment = is_outer_comment(*above) && starts_line(text, above.start_byte());
        let is_doc = above.child_by_field_name("outer").is_some();
        let is_shebang = part(text, above.start_byte()..).starts_with("#!");
        if is_shebang || !(listed(language.attributes, above.kind()) || (is_comment && (is_adjacent || is_doc))) {
            break;
        }
        start = above.start_byte();
    }
    start
}

impl Outline<'_> {
    fn kind_of(&self, node: Node) -> Option<&'static str> {
        let entry = self.language.symbols.iter().find(|(kinds, _)| node.is_named() && listed(kinds, node.kind()));
        entry.map(|(_, kind)| *kind)
    }

    /// The declaration in an `export` or the like. A list in brackets has none that could stand for the whole.
    fn unwrap<'tree>(&self, mut node: Node<'tree>) -> Node<'tree> {
        while listed(self.language.wrappers, node.kind()) && child_of_kind(node, "(").is_none() {
            let is_inner = |it: &Node| self.kind_of(*it).is_some() || listed(self.language.wrappers, it.kind());
            let Some(inner) = children(node).into_iter().find(is_inner) else { break };
            node = inner;
        }
        node
    }

    fn visit(&mut self, holder: Node, within: &Within, nesting: usize) {
        let mut siblings = children(holder);
        // Python leaves the comments above a block's first statement outside the block.
        if self.language.is_indented {
            let above = std::iter::successors(holder.prev_sibling(), Node::prev_sibling);
            above.take_while(|node| is_outer_comment(*node)).for_each(|comment| siblings.insert(0, comment));
        }
        for (index, outer) in siblings.iter().enumerate().filter(|_| nesting < MAX_DEPTH) {
            let node = self.unwrap(*outer);
            let Some(kind) = self.kind_of(node) else {
                if listed(self.language.wrappers, node.kind()) || node.is_error() {
                    self.visit(node, within, nesting + 1);
                }
                continue;
            };
            let start = start_with_preface(self.language, *outer, siblings.get(..index).unwrap_or_default(), self.text);
            let terminator = siblings.get(index + 1).filter(|next| matches!(next.kind(), ";" | ","));
            let end = terminator.unwrap_or(outer).end_byte();
            let range = start..start + part(self.text, start..end).trim_end().len();
            if let Some((body, inside)) = self.add(kind, *outer, node, range, within) {
                self.visit(body, &inside, nesting + 1);
            }
        }
    }

    /// Gives the node that contains the new symbol's members, if it has any.
    fn add<'tree>(
        &mut self,
        kind: &'static str,
        outer: Node,
        node: Node<'tree>,
        range: Range<usize>,
        within: &Within,
    ) -> Option<(Node<'tree>, Within)> {
        let (language, text) = (self.language, self.text);
        let name = (language.name_of)(node, text).filter(|name| !name.own.is_empty())?;
        let plain_key = format!("{}{}", within.prefix, name.own);
        let seen = self.seen.entry(plain_key.clone()).or_default();
        *seen += 1;
        let key = if *seen == 1 { plain_key } else { format!("{plain_key}#{seen}") };
        let body = node.child_by_field_name("body").or_else(|| child_of_kind(node, "extension_body"));
        let is_file_scoped = node.kind().starts_with("file_scoped");
        let members = body.or(is_file_scoped.then_some(node)).filter(|_| listed(language.containers, kind));
        let head = head_start(outer);
        let first_line =
            outer.start_position().row + 1 - part(text, range.start..outer.start_byte()).matches('\n').count();
        let whole = part(text, range.clone());
        self.symbols.push(Symbol {
            key: key.clone(),
            name: name.own.clone(),
            kind,
            parent: within.parent.clone(),
            depth: within.depth,
            first_line,
            last_line: first_line + whole.matches('\n').count(),
            signature: signature(node, head..range.end, body, text),
            preface: part(text, range.start..head)
                .lines()
                .map(str::trim)
                .collect::<Vec<_>>()
                .join("\n")
                .trim_end()
                .into(),
            hash: digest::of_bytes(whole.as_bytes()).chars().take(HASH_DIGITS).collect(),
            body: members.map(|members| members.byte_range()),
            head,
            range,
        });
        let prefix = format!("{}{}{}", within.prefix, name.scope.unwrap_or(name.own), language.separator);
        Some((members?, Within { prefix, parent: Some(key), depth: within.depth + 1 }))
    }
}

/// Past the attributes that some grammars keep inside a declaration.
fn head_start(node: Node) -> usize {
    let is_preface = |child: &Node| child.is_extra() || matches!(child.kind(), "attribute_list" | "decorator");
    children(node).into_iter().find(|child| !is_preface(child)).unwrap_or(node).start_byte()
}

fn signature(node: Node, declaration: Range<usize>, body: Option<Node>, text: &str) -> String {
    let end = body.or_else(|| node.child_by_field_name("accessors")).map(|rest| rest.start_byte());
    let head = match end {
        Some(end) => part(text, declaration.start..end),
        None if node.child_by_field_name("parameters").is_some() => part(text, declaration),
        None => part(text, declaration).lines().next().unwrap_or_default(),
    };
    text::clip(&head.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_SIGNATURE)
}

impl Source {
    /// By its key, or by an end of the key that fits no other symbol, such as `Add` or `Cart.Add`.
    pub fn find(&self, key: &str) -> Result<&Symbol> {
        let wanted = compact(key);
        if let Some(symbol) = self.symbols.iter().find(|symbol| compact(&symbol.key) == wanted) {
            return Ok(symbol);
        }
        let ends_key =
            |key: &str| key.strip_suffix(&wanted).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ':']));
        let fits = |symbol: &&Symbol| {
            let key = compact(&symbol.key);
            ends_key(&key) || key.split(['(', '#']).next().is_some_and(ends_key)
        };
        match self.symbols.iter().filter(fits).collect::<Vec<_>>().as_slice() {
            [only] => Ok(only),
            [] => {
                let closest = suggest::closest(key, self.symbols.iter().map(|symbol| symbol.key.as_str()));
                Err(Error::NoSuchSymbol { key: key.to_owned(), closest: closest.map(str::to_owned) })
            }
            several => {
                Err(Error::Ambiguous { key: key.to_owned(), keys: several.iter().map(|it| it.key.clone()).collect() })
            }
        }
    }

    /// With its comments, attributes and indentation.
    pub fn text_of(&self, symbol: &Symbol) -> &str {
        let Range { start, end } = symbol.range;
        part(&self.text, if starts_line(&self.text, start) { line_start(&self.text, start) } else { start }..end)
    }
}
