//! Just enough of a lexer to tell code from strings and comments.

use super::Language;
use crate::shell::syntax::unescape;

#[derive(Debug, PartialEq)]
pub enum Token<'t> {
    Name(&'t str),
    Text(String),
    /// Backticks, in a language where they run a command.
    Command(String),
    Sign(char),
}

/// The tokens, and where each starts.
pub fn read(mut code: &str, language: Language) -> (Vec<Token<'_>>, Vec<usize>) {
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let comment = if language == Language::JavaScript { "//" } else { "#" };
    let (mut tokens, mut starts, length) = (Vec::new(), Vec::new(), code.len());
    while let Some(letter) = code.chars().next() {
        let start = length - code.len();
        if code.starts_with(comment) {
            code = code.trim_start_matches(|letter| letter != '\n');
        } else if let Some(inside) = code.strip_prefix("/*").filter(|_| language == Language::JavaScript) {
            code = inside.split_once("*/").map_or("", |(_, rest)| rest);
        } else if is_name(letter) {
            let (name, rest) =
                code.split_at_checked(code.find(|letter| !is_name(letter)).unwrap_or(code.len())).unwrap_or_default();
            code = rest;
            let closer = rest.chars().next().and_then(|open| {
                [("(", ")"), ("{", "}"), ("/", "/")].into_iter().find(|(known, _)| known.starts_with(open))
            });
            match closer.filter(|_| name == "qx") {
                Some((open, close)) => tokens.push(Token::Command(quoted(&mut code, open, close))),
                None => tokens.push(Token::Name(name)),
            }
        } else if let Some(quote) = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| code.starts_with(quote))
        {
            let text = quoted(&mut code, quote, quote);
            tokens.push(if quote == "`" && language == Language::Backticks {
                Token::Command(text)
            } else {
                Token::Text(text)
            });
        } else {
            code = code.strip_prefix(letter).unwrap_or_default();
            tokens.extend((letter == '\n' || !letter.is_whitespace()).then_some(Token::Sign(letter)));
        }
        starts.resize(tokens.len(), start);
    }
    (tokens, starts)
}

/// A plain string ends with its line at the latest, so that a stray quote in a regex hides little.
fn quoted(code: &mut &str, open: &str, close: &str) -> String {
    let inside = code.strip_prefix(open).unwrap_or_default();
    let mut letters = inside.chars();
    loop {
        let rest = letters.as_str();
        if rest.is_empty() || rest.starts_with(close) || (rest.starts_with('\n') && matches!(close, "'" | "\"")) {
            *code = rest.strip_prefix(close).unwrap_or(rest);
            let text = inside.strip_suffix(rest).unwrap_or_default();
            let is_windows_path = matches!(text.as_bytes(), [_, b':', b'\\', ..]);
            return if is_windows_path { text.replace('\\', "/") } else { unescape(text) };
        }
        if letters.next() == Some('\\') {
            letters.next();
        }
    }
}
