//! What a word or a stage is, from how it is written and before anything is expanded.

use handrail_base::text::listed;

use super::syntax;
use super::syntax::{Node, Piece, Pipeline, Redirect, Script, Stage, Word};

pub fn is_assignment(word: &Word) -> bool {
    let Some(Piece::Bare(text)) = word.first() else { return false };
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let indexed =
        rest.starts_with('[') && word.iter().any(|piece| matches!(piece, Piece::Bare(text) if text.contains("]=")));
    rest.len() < text.len() && (rest.starts_with('=') || rest.starts_with("+=") || indexed)
}

pub fn runs_one_of(stage: &Stage, programs: &str) -> bool {
    matches!(&stage.node, Node::Simple(words) if words.first().and_then(syntax::plain).is_some_and(|name| listed(programs, name)))
}

/// Whether all that the stage reads goes down the pipe and nowhere else.
pub fn is_filter(stage: &Stage) -> bool {
    let Node::Simple(words) = &stage.node else { return false };
    let is_literal = |word: &Word| word.iter().all(|piece| matches!(piece, Piece::Bare(_) | Piece::Quoted(_)));
    runs_one_of(stage, "cat grep head tail sort")
        && words.iter().all(|word| is_literal(word) && !matches!(syntax::plain(word), Some("-o")))
        && !stage.redirects.iter().any(|redirect| matches!(redirect, Redirect::To { stdout: true, .. }))
}

pub fn takes_password(stage: &Stage) -> bool {
    let Node::Simple(words) = &stage.node else { return false };
    words.iter().filter_map(syntax::plain).any(|word| matches!(word, "login" | "--password-stdin" | "--with-token"))
}

/// `while true` and its like.
pub fn is_endless(condition: &Script, is_until: bool) -> bool {
    let [Pipeline { stages, negated: false, .. }] = condition.as_slice() else { return false };
    let [Stage { node: Node::Simple(words) | Node::Test(words), .. }] = stages.as_slice() else { return false };
    let words: Vec<_> = words.iter().map(|word| syntax::plain(word).unwrap_or("?")).collect();
    match words.as_slice() {
        ["false"] => is_until,
        ["true" | ":" | "1"] | ["[", "1" | "true", "]"] => !is_until,
        _ => false,
    }
}

/// `for ((;;))`, and any other header with no condition.
pub fn is_endless_header(words: &[Word]) -> bool {
    let Some([Piece::Arithmetic(header)]) = words.first().map(Vec::as_slice) else { return false };
    matches!(header.as_slice(), [Piece::Quoted(text)] if text.replace(' ', "").contains(";;"))
}
