//! Looks for phrases in a run of tokens.
//!
//! A list is text with spaces between its phrases, and `_` between the words of one. A word also stands for its usual
//! endings, so `force_push` finds "force pushes" and "force pushing".

use super::tokens::Token;

#[derive(Clone, Copy, Debug, Default)]
pub struct Words<'t>(pub &'t [Token]);

fn is_form_of(base: &str, word: &str) -> bool {
    if base.as_bytes().first() != word.as_bytes().first() {
        return false;
    }
    let takes_endings = base.len() > 2 && !matches!(base, "the" | "not" | "let");
    let has_ending = || match word.strip_prefix(base) {
        Some("s" | "es" | "ing" | "ed") => true,
        Some("d") => base.ends_with('e'),
        Some(rest) => base.chars().last().is_some_and(|last| matches!(rest.strip_prefix(last), Some("ing" | "ed"))),
        None => {
            let after = |last: char| word.strip_prefix(base.strip_suffix(last)?);
            after('e') == Some("ing") || matches!(after('y'), Some("ies" | "ied"))
        }
    };
    base == word || (takes_endings && has_ending())
}

impl<'t> Words<'t> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn from(self, start: usize) -> Self {
        Self(self.0.get(start..).unwrap_or_default())
    }

    pub fn until(self, end: usize) -> Self {
        Self(self.0.get(..end).unwrap_or(self.0))
    }

    pub fn take_one(&mut self) -> Option<&'t Token> {
        self.0.split_off_first()
    }

    /// How many words the longest phrase takes from the start.
    pub fn opening(self, list: &str) -> Option<usize> {
        let initial = *self.0.first()?.word.as_bytes().first()?;
        let fits = |phrase: &&str| {
            phrase.as_bytes().first() == Some(&initial)
                && phrase
                    .split('_')
                    .enumerate()
                    .all(|(at, base)| self.0.get(at).is_some_and(|it| is_form_of(base, &it.word)))
        };
        list.split_ascii_whitespace().filter(fits).map(|phrase| phrase.split('_').count()).max()
    }

    pub fn opens_with(self, list: &str) -> bool {
        self.opening(list).is_some()
    }

    pub fn take(&mut self, list: &str) -> bool {
        self.opening(list).inspect(|length| *self = self.from(*length)).is_some()
    }

    /// Takes the longest phrase of any row, and gives that row's value.
    pub fn take_from<T: Copy>(&mut self, table: &[(T, &str)]) -> Option<T> {
        let found = table.iter().filter_map(|(value, list)| Some((*value, self.opening(list)?)));
        let (value, length) = found.rev().max_by_key(|(_, length)| *length)?;
        *self = self.from(length);
        Some(value)
    }

    /// Without as many of these phrases as there are at its start.
    pub fn after(mut self, list: &str) -> Self {
        while self.take(list) {}
        self
    }

    /// The same at its end.
    pub fn before(mut self, list: &str) -> Self {
        let is_last = |words: Self, start: &usize| words.from(*start).opening(list) == Some(words.len() - start);
        while let Some(start) = (self.len().saturating_sub(5)..self.len()).find(|start| is_last(self, start)) {
            self = self.until(start);
        }
        self
    }

    /// What stands before and after each of these phrases.
    pub fn splits(self, list: &str) -> impl DoubleEndedIterator<Item = (Self, Self)> {
        (0..self.len()).filter_map(move |at| Some((self.until(at), self.from(at + self.from(at).opening(list)?))))
    }

    pub fn split(self, list: &str) -> Option<(Self, Self)> {
        self.splits(list).next()
    }

    pub fn has(self, list: &str) -> bool {
        self.split(list).is_some()
    }

    pub fn has_only(self, list: &str) -> bool {
        self.after(list).is_empty()
    }

    pub fn joined(self, other: Words) -> Vec<Token> {
        [self.0, other.0].concat()
    }

    /// As a sentence of its own.
    pub fn sentence(self) -> String {
        let shown = |token: &Token| if token.is_code() { format!("`{}`", token.raw) } else { token.raw.clone() };
        let text = self.0.iter().map(shown).collect::<Vec<_>>().join(" ");
        let text = text.replace(" ,", ",").replace(" :", ":").replace(" ;", ";");
        let mut letters = text.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
    }
}
