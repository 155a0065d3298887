//! Where a value starts and ends. It ends before anything that a shell would run or fill in.

use super::looks::{could_be_a_secret, is_identifier};
use super::names::Label;
use super::reading::{REACH, Span, ahead, behind, from, has, is_one_of, part, run};
use super::{MARK, looks};

const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\\\"", "\"", "'"];
const NO_VALUES: &str = "0 1 true false null none nil undefined yes no";

pub struct Value<'a> {
    pub span: Span,
    pub text: &'a str,
    pub is_quoted: bool,
    /// The text after it, within reach.
    pub rest: &'a str,
}

/// The name of the variable that `text`, which follows a `$`, starts with. Passwords contain that sign too, so in the
/// middle of a value only a name in capitals counts.
pub fn variable_name(text: &str, starts_value: bool) -> Option<&str> {
    let name = run(ahead(text, 0), |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_usual = starts_value || (name.len() >= 3 && !has(name, u8::is_ascii_lowercase));
    let goes_on = from(text, name.len()).starts_with(['!', '#', '%', '^', '*']);
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_');
    (starts_well && is_usual && !goes_on && is_identifier(name)).then_some(name)
}

fn starts_code(text: &str, starts_value: bool) -> bool {
    ["`", "$(", "${", "{{"].iter().any(|code| text.starts_with(code))
        || text.strip_prefix('$').is_some_and(|name| variable_name(name, starts_value).is_some())
}

/// The quote that opens the text at the head of `text`, and the length of that opening, as in `b"`.
pub fn opening(text: &str) -> Option<(&'static str, usize)> {
    let prefix = usize::from(text.starts_with(['b', 'r', 'u', 'f', 'L', 'N', '@', '$']));
    QUOTES.into_iter().find(|quote| from(text, prefix).starts_with(quote)).map(|quote| (quote, prefix + quote.len()))
}

/// Whether what follows an operator is more of a password, as in `Tr0ub4dor&3`, and not a command or a file.
fn is_more_of_password(after: &str, quote: Option<&str>) -> bool {
    let after = after.trim_start_matches([';', '&', '|', '<', '>', '(', ')']);
    let piece = run(after, |byte| byte.is_ascii_graphic() && !b"\"'`;&|<>(),\\".contains(&byte));
    // In an address, the host follows the password.
    let piece = piece.rsplit_once('@').filter(|(_, host)| host.contains(['.', '/'])).map_or(piece, |(piece, _)| piece);
    let is_assignment = piece.split_once('=').is_some_and(|(name, _)| is_identifier(name));
    if !has(piece, u8::is_ascii_alphanumeric)
        || is_assignment
        || piece.starts_with(['-', '.', '~', '{', '/'])
        || starts_code(piece, true)
    {
        return false;
    }
    // Were the quote an opening one, what follows it would become part of the program's name.
    let closing = quote.and_then(|quote| from(after, piece.len()).strip_prefix(quote));
    let ends_text = closing.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\n', ',', ';', ')', '}']));
    let is_named = |text: &str| {
        let is_lower = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
        is_identifier(text) || (is_lower && text.len() < 16)
    };
    let is_file = piece.contains(['.', '/']) && looks::randomness(piece) < looks::RANDOM;
    !is_file && (ends_text || !has(piece, u8::is_ascii_alphabetic) || !is_named(piece))
}

pub fn is_function(name: &str) -> bool {
    name.len() < REACH
        && (is_identifier(name) || (name.contains(['_', '.']) && looks::randomness(name) < looks::JUMBLED))
}

/// The length of the value at the head of `text`.
fn length(text: &str, quote: Option<&str>) -> usize {
    for (at, letter) in text.char_indices() {
        let rest = || ahead(text, at);
        let ends = match (letter, quote) {
            ('\n' | '\r', _) => true,
            ('`' | '$' | '{', _) => starts_code(rest(), at == 0),
            ('(', None) if is_function(part(text, 0..at)) => true,
            (';' | '&' | '|' | '<' | '>', _) | ('(' | ')' | ',', None) => !is_more_of_password(from(rest(), 1), quote),
            ('"' | '\'' | '\\', Some(quote)) => rest().starts_with(quote),
            ('\\', None) => from(rest(), 1).starts_with(['n', '"', '\'', '\n']),
            ('}' | ']', None) => !from(rest(), 1).starts_with(|next: char| next.is_ascii_alphanumeric()),
            ('"' | '\'', None) => true,
            (_, None) => letter.is_whitespace(),
            _ => false,
        };
        if ends {
            return at;
        }
    }
    text.len()
}

impl<'a> Value<'a> {
    pub fn at(source: &'a str, start: usize) -> Self {
        let (quote, skipped) = opening(ahead(source, start)).map_or((None, 0), |(quote, length)| (Some(quote), length));
        let inner = ahead(source, start + skipped);
        let mut text = part(inner, 0..length(inner, quote));
        if let Some(quote) = quote
            && let Some((first, _)) = text.split_once(char::is_whitespace)
        {
            // The quote may as well have closed a text, as in `grep "password=" file && …`.
            let is_closing = behind(source, start).matches(quote).count() % 2 == 1;
            let is_whole = from(inner, text.len()).starts_with(quote) || text.len() == inner.len();
            if is_closing || !is_whole || first.is_empty() || looks::is_command(text) {
                text = if could_be_a_secret(first) { first } else { "" };
            }
        }
        // A sentence may end with it.
        text = if quote.is_none() && text.len() > 2 { text.strip_suffix('.').unwrap_or(text) } else { text };
        let span = start + skipped..start + skipped + text.len();
        Self { rest: ahead(source, span.end), span, text, is_quoted: quote.is_some() }
    }

    /// The same value without its first `count` bytes.
    pub fn skip(self, count: usize) -> Self {
        Self { span: self.span.start + count..self.span.end, text: from(self.text, count), ..self }
    }

    pub fn is_secret(&self, label: Label) -> bool {
        let text = self.text;
        let is_wrapped =
            |open, close| text.strip_prefix(open).is_some_and(|it| is_identifier(it.trim_end_matches(close)));
        let is_number = text.len() <= 12 && text.starts_with("0x");
        let is_placeholder =
            is_wrapped('%', '%') || is_wrapped('{', '}') || MARK.starts_with(text) || text.starts_with(MARK);
        if !text.contains(char::is_alphanumeric)
            || is_placeholder
            || is_number
            || text.contains("(?:")
            || is_one_of(text, NO_VALUES)
        {
            return false;
        }
        match label {
            Label::Strong if !starts_code(self.rest, false) => !looks::is_path(text) && !looks::is_url(text),
            Label::Strong | Label::Weak => could_be_a_secret(text),
            Label::Neutral | Label::Public => false,
        }
    }

    /// Where it lies, if it is a secret. Only then is a long one followed to its end.
    pub fn secret(&self, source: &str, label: Label) -> Option<Span> {
        if !self.is_secret(label) {
            return None;
        }
        let is_cut = self.text.len() + 4 > REACH;
        let further = if is_cut { length(from(source, self.span.end), None) } else { 0 };
        Some(self.span.start..self.span.end + further)
    }
}
