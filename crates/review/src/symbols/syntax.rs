//! Parsing, and the syntax errors that a parse shows.

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use handrail_base::text;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::symbols::languages::Language;
use crate::symbols::names::children;
use crate::symbols::{Error, Result, part};

/// Recovering from errors can take far longer than parsing.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// Both counted from 1.
    pub line: usize,
    pub column: usize,
    pub what: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}, column {}: {}", self.line, self.column, self.what)
    }
}

pub fn parse(language: &Language, text: &str) -> Result<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar)()).map_err(|error| Error::Unparsed(error.to_string()))?;
    let started = Instant::now();
    let mut go_on =
        |_: &ParseState| if started.elapsed() < PATIENCE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    // Some grammars miss the end of the last line, which their languages do without.
    let ended = (language.mask)(text) + if text.ends_with('\n') { "" } else { "\n" };
    let mut read = |offset: usize, _| ended.as_bytes().get(offset..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut go_on)));
    tree.ok_or_else(|| Error::Unparsed("it takes too long".to_owned()))
}

/// Every node below `root` that `enters` leads to, in the order of the text. It does not recurse: trees can be deep.
pub fn descendants<'tree>(root: Node<'tree>, enters: impl Fn(Node) -> bool) -> impl Iterator<Item = Node<'tree>> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        if enters(node) {
            waiting.extend(children(node).into_iter().rev());
        }
        Some(node)
    })
}

pub fn errors(language: &Language, tree: &Tree, text: &str) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    for node in descendants(tree.root_node(), |node| node.has_error()) {
        let is_hidden = || node.has_error() && !children(node).iter().any(Node::has_error);
        if node.is_missing() {
            errors.push(error_at(node, format!("`{}` is missing", node.kind())));
        } else if node.is_error() || is_hidden() {
            let start = part(text, node.start_byte()..node.end_byte().min(text.len())).lines().next();
            let start: String = start.unwrap_or_default().chars().take(40).collect();
            errors.push(error_at(node, format!("cannot read `{}`", text::visible(&start))));
        }
    }
    errors.extend((language.more_errors)(tree.root_node(), text));
    errors
}

pub fn error_at(node: Node, what: String) -> SyntaxError {
    let place = node.start_position();
    SyntaxError { line: place.row + 1, column: place.column + 1, what }
}

/// An edit moves the errors below it, so they are matched by what they say and not by where they are.
pub fn added(before: Vec<SyntaxError>, mut after: Vec<SyntaxError>) -> Vec<SyntaxError> {
    let mut known = HashMap::<String, usize>::new();
    before.into_iter().for_each(|error| *known.entry(error.what).or_default() += 1);
    after.retain(|error| known.get_mut(&error.what).filter(|left| **left > 0).map(|left| *left -= 1).is_none());
    after
}
