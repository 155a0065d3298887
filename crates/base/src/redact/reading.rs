//! Ways to look at a part of a text. A position that is out of range gives an empty text.

pub type Span = std::ops::Range<usize>;

/// A look that may come to nothing goes only this far, or a long text would be gone through once for each word.
pub const REACH: usize = 256;

pub fn part(text: &str, span: Span) -> &str {
    text.get(span).unwrap_or_default()
}

pub fn from(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

pub fn ahead(text: &str, start: usize) -> &str {
    part(text, start..text.floor_char_boundary(start + REACH))
}

/// The part of the line that lies within reach before `end`.
pub fn behind(text: &str, end: usize) -> &str {
    let near = part(text, text.ceil_char_boundary(end.saturating_sub(REACH))..end);
    near.rsplit('\n').next().unwrap_or_default()
}

/// Where `inner`, which is a slice of `text`, lies in it.
pub fn span_of(text: &str, inner: &str) -> Span {
    let start = inner.as_ptr().addr().wrapping_sub(text.as_ptr().addr()).min(text.len());
    start..start + inner.len()
}

/// The head of `text`, for as long as its bytes are `wanted`.
pub fn run(text: &str, wanted: impl Fn(u8) -> bool) -> &str {
    part(text, 0..text.bytes().take_while(|byte| wanted(*byte)).count())
}

/// Each longest stretch of `wanted` bytes, with where it starts.
pub fn runs(text: &str, wanted: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(at..)?;
        let gap = rest.iter().position(|byte| wanted(*byte))?;
        let start = at + gap;
        at = start + rest.get(gap..)?.iter().take_while(|byte| wanted(**byte)).count();
        Some((start, part(text, start..at)))
    })
}

/// As [`runs`], but only those of at least `shortest` bytes. Most bytes between them are not even looked at.
pub fn long_runs(
    text: &str,
    shortest: usize,
    wanted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while let Some(gap) = bytes.get(start..start + shortest)?.iter().rposition(|byte| !wanted(*byte)) {
            start += gap + 1;
        }
        let end = start + shortest + bytes.get(start + shortest..)?.iter().take_while(|byte| wanted(**byte)).count();
        let start = std::mem::replace(&mut start, end);
        Some((start, part(text, start..end)))
    })
}

/// Some signs, and all letters and digits. Asking it about a byte takes one look.
pub struct Alphabet([bool; 256]);

#[expect(clippy::indexing_slicing, reason = "a byte is below 256")]
impl Alphabet {
    pub const fn with(mut signs: &[u8]) -> Self {
        let (mut has, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            has[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        while let [sign, rest @ ..] = signs {
            (has[*sign as usize], signs) = (true, rest);
        }
        Self(has)
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    static WORD: Alphabet = Alphabet::with(b"_-.");
    WORD.has(byte)
}

/// Names, flags and tokens.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, is_word_byte)
}

pub fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

pub fn has(text: &str, wanted: fn(&u8) -> bool) -> bool {
    text.as_bytes().iter().any(wanted)
}

/// Whether `word` is in a list that spaces divide, whatever its case.
pub fn is_one_of(word: &str, list: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(first) = word.first() else { return false };
    let is_gap = |at: usize| list.get(at).is_none_or(|byte| *byte == b' ');
    let stands_at = |at: usize| {
        is_gap(at.wrapping_sub(1))
            && is_gap(at + word.len())
            && list
                .get(at..at + word.len())
                .is_some_and(|entry| entry.eq_ignore_ascii_case(word) && !entry.contains(&b' '))
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), list).any(stands_at)
}
