//! Where the grammars and their languages differ.
//!
//! Valid code that a grammar rejects is masked by text of the same length that it takes. Only the tree is made from that.

use tree_sitter::Node;

use crate::symbols::layout::{indent_at, starts_line};
use crate::symbols::names::children;
use crate::symbols::syntax::{SyntaxError, descendants, error_at};

pub fn mask_rust(text: &str) -> String {
    text.replace("str![", "stR![")
}

/// A bare `&` in JSX, `export type *`, and `import("…")` within a type.
pub fn mask_script(text: &str) -> String {
    let text = text.replace('&', "|").replace("export type *", "export      *");
    let mut pieces = text.split("import(");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |masked, piece| {
        let is_module = |name: &str| {
            let inside = ['"', '\''].iter().find_map(|quote| name.strip_prefix(*quote)?.strip_suffix(*quote));
            inside.is_some_and(|inside| !inside.contains(['"', '\'', '`', '\n', '*']))
        };
        match piece.split_once(')').filter(|(name, _)| is_module(name)) {
            Some((name, rest)) => format!("{masked}import_{}_{rest}", "_".repeat(name.len())),
            None => format!("{masked}import({piece}"),
        }
    })
}

/// C#'s grammar passes over directives without pairing them.
pub fn unpaired_directives(_: Node, text: &str) -> Vec<SyntaxError> {
    let unpaired = |(opens, closes): (&str, &str)| {
        let (mut open, mut stray) = (Vec::new(), None);
        for (line, words) in (1..).zip(text.lines()) {
            let directive = words.trim_start().strip_prefix('#').map(str::trim_start).unwrap_or_default();
            match directive.split(|letter: char| !letter.is_ascii_alphabetic()).next() {
                Some(word) if word == opens => open.push(line),
                Some(word) if word == closes && open.pop().is_none() => stray = stray.or(Some(line)),
                _ => {}
            }
        }
        let what = format!("`#{opens}` and `#{closes}` do not pair up");
        stray.or(open.pop()).map(|line| SyntaxError { line, column: 1, what })
    };
    [("if", "endif"), ("region", "endregion")].into_iter().filter_map(unpaired).collect()
}

/// Python's grammar takes an empty block, a `try` by itself, and lines that are out of line with their neighbours.
pub fn misshapen_blocks(root: Node, text: &str) -> Vec<SyntaxError> {
    let is_clause = |node: &Node| node.kind().ends_with("_clause");
    let fault = |node: Node| {
        let mut members = children(node);
        members.retain(|member| member.is_named() && !member.is_extra());
        let wanted = match (node.kind(), members.first()) {
            ("module", _) => "",
            ("block", Some(first)) => indent_at(text, first.start_byte()),
            ("block", None) => return Some(error_at(node, "an indented block is missing".to_owned())),
            ("try_statement", _) if !members.iter().any(is_clause) => {
                return Some(error_at(node, "`except` or `finally` is missing".to_owned()));
            }
            ("try_statement" | "if_statement" | "for_statement" | "while_statement", _) => {
                members.retain(is_clause);
                indent_at(text, node.start_byte())
            }
            _ => return None,
        };
        let is_stray = |it: &&Node| starts_line(text, it.start_byte()) && indent_at(text, it.start_byte()) != wanted;
        let stray = members.iter().find(is_stray)?;
        Some(error_at(*stray, "the indentation does not match the lines above".to_owned()))
    };
    descendants(root, |_| true).filter_map(fault).collect()
}
