//! Cuts a sentence into words, pieces of code and marks.

use handrail_base::text::listed;

use super::commands;

/// Longer text in quotes is something that is said, and not a name.
const LONGEST_QUOTE: usize = 60;
const CROSSES: [char; 5] = ['❌', '✗', '✘', '🚫', '⛔'];
/// Words that people join with a slash to mean "or". Others that are joined so are a path.
const ALTERNATIVES: &str = "and or main master develop dev staging prod production commit commits push pushes merge \
    rebase amend add remove update upgrade edit modify delete read write create install pr prs tag";

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub raw: String,
    /// In lower case. Empty for a piece of code. Whatever ends a clause is `;`.
    pub word: String,
}

impl Token {
    pub fn of(raw: &str) -> Self {
        Self { raw: raw.to_owned(), word: raw.to_lowercase() }
    }

    pub fn is_code(&self) -> bool {
        self.word.is_empty()
    }
}

pub fn split(sentence: &str) -> Vec<Token> {
    let plain = sentence.replace(['’', '‘'], "'").replace(['“', '”'], "\"").replace("``", "`");
    let mut rest = plain.trim_start().trim_start_matches(['-', '•', '>', '#', ' ']);
    if rest.starts_with(char::is_alphabetic) && plain.trim_start().starts_with("--") && !plain.contains("-- ") {
        rest = plain.trim_start();
    }
    let mut tokens = Vec::new();
    if let Some(after) = rest.strip_prefix(CROSSES) {
        (tokens, rest) = (vec![Token::of("❌")], after);
    }
    let mut is_emphasised = false;
    loop {
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { return tokens };
        if let Some((code, after)) = quoted(rest, first) {
            tokens
                .extend((!code.trim().is_empty()).then(|| Token { raw: code.trim().to_owned(), word: String::new() }));
            rest = after;
        } else if let Some(after) = rest.strip_prefix(['—', '–', '→']) {
            tokens.push(Token::of(";"));
            rest = after;
        } else if let Some(after) = rest.strip_prefix('(') {
            tokens.push(Token::of("("));
            rest = after;
        } else {
            let ends_word =
                |(at, letter): &(usize, char)| *at > 0 && (letter.is_whitespace() || "`—–→".contains(*letter));
            let end = rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at);
            let (word, after) = rest.split_at(end);
            push_word(word, &mut is_emphasised, &mut tokens);
            rest = after;
        }
    }
}

/// The text between backticks or quotes, and what follows it.
fn quoted(text: &str, mark: char) -> Option<(&str, &str)> {
    let (inside, after) = text.strip_prefix(['`', '"', '\''])?.split_once(mark)?;
    let is_a_name = inside.len() <= LONGEST_QUOTE && !after.starts_with(char::is_alphanumeric);
    (mark == '`' || is_a_name).then_some((inside.trim_matches('`'), after))
}

fn push_word(written: &str, is_emphasised: &mut bool, tokens: &mut Vec<Token>) {
    let mut word =
        written.trim_matches(|sign: char| !sign.is_ascii() && !sign.is_alphanumeric() && !"€£¥".contains(sign));
    // Stars and underscores are emphasis, but not in `**/*.ts` and `__init__`.
    let bare = word.trim_start_matches(['*', '_']);
    let is_dunder = word.starts_with("__")
        && (bare.contains("__.") || bare.contains("__/") || listed("init__ tests__ pycache__", bare));
    if bare.len() < word.len()
        && !bare.starts_with(['/', '_'])
        && !is_dunder
        && (word.starts_with("**") || !bare.starts_with('.'))
    {
        (word, *is_emphasised) = (bare, true);
    }
    let follows_command = tokens.last().is_some_and(|last| listed("add checkout restore", &last.word));
    let mut marks = Vec::new();
    while let Some(last) = word.chars().next_back() {
        let is_unopened = last == ')' && word.matches(')').count() > word.matches('(').count();
        match last {
            '.' if word == "." && follows_command => break,
            '.' if listed("e.g. i.e. etc. vs.", &word.to_lowercase()) => {}
            '.' | '!' | ';' => marks.push(";"),
            ',' => marks.push(","),
            ':' => marks.push(":"),
            '?' => marks.push("?"),
            ')' if is_unopened => marks.push(")"),
            '*' | '_' if *is_emphasised => {}
            _ => break,
        }
        word = word.strip_suffix(last).unwrap_or_default();
    }
    *is_emphasised &= !written.trim_end_matches(['.', ',', ':', '!', ';']).ends_with(['*', '_'])
        || written.chars().all(|it| it == '*');
    let lower = word.to_lowercase();
    let is_alternative = |part: &str| listed(ALTERNATIVES, part) || commands::is_program(part);
    match word {
        "" | "`" => {}
        "-" | "--" | "->" | "=>" => tokens.push(Token::of(";")),
        "&" | "+" => tokens.push(Token::of("and")),
        "/" => tokens.push(Token::of("or")),
        _ if word.contains('/') && lower.split('/').all(is_alternative) => {
            tokens.extend(word.split('/').flat_map(|part| ["or", part]).skip(1).map(Token::of));
        }
        _ => tokens.push(Token::of(word)),
    }
    tokens.extend(marks.into_iter().rev().map(Token::of));
}
