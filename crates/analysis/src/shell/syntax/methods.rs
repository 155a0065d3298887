//! PowerShell's calls with brackets. A .NET method that matters is read as a command of that name.

use super::{Node, Piece, Pipeline, Stage, Word, plain};

/// In lower case. Each has a row in the table of Windows programs.
const METHODS: [&str; 5] =
    [".downloadstring", ".downloaddata", ".downloadfile", ".getstringasync", "[scriptblock]::create"];

fn method(word: &[Piece]) -> Option<&'static str> {
    let Some(Piece::Bare(text)) = word.last() else { return None };
    let ending = |length| text.get(text.len().checked_sub(length)?..);
    METHODS.into_iter().find(|name| ending(name.len()).is_some_and(|ending| ending.eq_ignore_ascii_case(name)))
}

/// Whether a bracket after this word contains the arguments of a method that is followed.
pub fn is_followed(word: &[Piece]) -> bool {
    method(word).is_some()
}

/// In `iex(…)` the bracket starts the next word.
pub fn is_command_name(word: &Word) -> bool {
    plain(word).is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-'))
}

/// The word that stands for the call's result. A method of an object gets `callee` as its first argument.
pub fn call(callee: Word, arguments: Vec<Word>) -> Word {
    let name = method(&callee).unwrap_or_default();
    let object = name.starts_with('.').then_some(callee);
    let words = [vec![Piece::Bare(name.into())]].into_iter().chain(object).chain(arguments).collect();
    vec![Piece::Output { script: vec![alone(Node::Simple(words))], quoted: true }]
}

fn alone(node: Node) -> Pipeline {
    Pipeline { stages: vec![Stage { node, redirects: Vec::new() }], ..Pipeline::default() }
}

/// A call that stands by itself prints its result, and does not run it.
pub fn statement(mut words: Vec<Word>) -> Node {
    if let Some([Piece::Output { script, .. }, ..]) = words.first_mut().map(Vec::as_mut_slice)
        && let Some(Node::Simple(inner)) = script.first().and_then(|first| Some(&first.stages.first()?.node))
        && inner.first().and_then(plain).is_some_and(|name| METHODS.contains(&name))
    {
        let mut script = std::mem::take(script);
        script.push(alone(Node::Expansions(words)));
        return Node::Group(script);
    }
    Node::Simple(words)
}
