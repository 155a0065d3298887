//! Secrets that only the words around them give away: "the password for staging is X", "use X as the token".

use super::MARK;
use crate::text::listed;

const PASSWORDS: &str = "password passphrase passcode passwd pwd pw";
const KEYS: &str = "pin key token secret";
const LINKS: &str = "is was be should to now still actually just = -";
/// What a password can be said to be, besides words that end in "ed" or "ing".
const STATES: &str = "wrong incorrect invalid correct right empty blank optional secret private public sensitive visible \
    hidden shown never always already there different short strong plain plaintext valid false mandatory inside under given written";
/// In "for the staging database", or "the staging database password".
const MOST_WORDS_BETWEEN: usize = 4;
const QUOTES: [char; 5] = ['"', '\'', '“', '”', '`'];

struct Word<'a> {
    /// With its punctuation, and the space after it.
    piece: &'a str,
    bare: &'a str,
}

impl Word<'_> {
    fn is(&self, list: &str) -> bool {
        list.split(' ').any(|entry| entry.eq_ignore_ascii_case(self.bare))
    }

    fn ends_clause(&self) -> bool {
        self.piece.contains('\n') || self.piece.trim_end().ends_with([',', '.', ';', '!', '?'])
    }

    /// Not a flag, a variable, a call or an earlier mark.
    fn is_literal(&self) -> bool {
        !self.bare.is_empty() && !self.bare.starts_with(['-', '$', '[']) && !self.bare.contains('(')
    }

    /// No word of a language.
    fn is_odd(&self) -> bool {
        let count = |wanted: fn(&u8) -> bool| self.bare.bytes().filter(wanted).count();
        let is_jumbled = count(u8::is_ascii_uppercase) >= 8 && count(u8::is_ascii_lowercase) >= 8;
        self.is_literal() && self.bare.len() >= 4 && (count(u8::is_ascii_digit) > 0 || is_jumbled)
    }

    fn could_be_a_password(&self) -> bool {
        let plain = self.bare.trim_end_matches(['!', '?']).to_lowercase();
        let is_state = listed(STATES, &plain) || ["ed", "ing", "ly"].iter().any(|ending| plain.ends_with(ending));
        self.is_literal() && plain.len() >= 5 && !is_state
    }
}

pub fn without_named_secrets(source: &str) -> String {
    let is_around = |letter: char| letter.is_whitespace() || QUOTES.contains(&letter) || ",.;:()".contains(letter);
    let pieces = source.split_inclusive(char::is_whitespace);
    let words: Vec<_> = pieces.map(|piece| Word { piece, bare: piece.trim_matches(is_around) }).collect();
    let mut is_secret = vec![false; words.len()];
    for (at, name) in words.iter().enumerate() {
        let (before, after) = (words.get(..at).unwrap_or_default(), words.get(at + 1..).unwrap_or_default());
        // By itself, "pass" is mostly a verb.
        let is_password = name.is(PASSWORDS) || (name.is("pass") && after.first().is_some_and(|it| it.is("is was")));
        if !is_password && !name.is(KEYS) {
            continue;
        }
        if let Some((start, length)) = value_after(after, is_password) {
            is_secret.iter_mut().skip(at + 1 + start).take(length).for_each(|it| *it = true);
        }
        // In "use argon2 as the password hash" the name goes on.
        let stands_last =
            name.ends_clause() || after.first().is_none_or(|next| next.is("for of on in and not instead"));
        let earlier = stands_last.then(|| value_before(before, is_password)).flatten();
        if let Some(it) = earlier.and_then(|index| is_secret.get_mut(index)) {
            *it = true;
        }
    }
    let shown = |(word, is_secret): (&Word, bool)| match is_secret && !word.bare.is_empty() {
        true => word.piece.replacen(word.bare, MARK, 1),
        false => word.piece.to_owned(),
    };
    words.iter().zip(is_secret).map(shown).collect()
}

/// Where among the words after a name its value starts, and how many words it has.
fn value_after(words: &[Word], is_password: bool) -> Option<(usize, usize)> {
    let owner =
        || words.iter().take(MOST_WORDS_BETWEEN + 1).take_while(|it| !it.ends_clause()).position(|it| it.is("is was"));
    let start = words.first()?.is("for of on").then(owner).flatten().unwrap_or(0);
    let links: Vec<_> = words.get(start..)?.iter().take_while(|it| it.bare.is_empty() || it.is(LINKS)).collect();
    let start = start + links.len();
    let value = words.get(start)?;
    if is_password && value.is_literal() && value.piece.starts_with(['"', '\'', '“']) {
        let closes = |word: &Word| word.piece.trim_start_matches(QUOTES).contains(QUOTES);
        return Some((start, words.get(start..)?.iter().take(8).position(closes).map_or(1, |last| last + 1)));
    }
    let is_stated = is_password && links.iter().any(|link| link.is("is was")) && value.could_be_a_password();
    (value.is_odd() || is_stated).then_some((start, 1))
}

fn value_before(words: &[Word], is_password: bool) -> Option<usize> {
    let mut near = words.iter().rev().take(MOST_WORDS_BETWEEN).take_while(|word| !word.ends_clause());
    let between = near.position(|word| word.is("as is"))?;
    let at = words.len().checked_sub(between + 2)?;
    // "Use uuid4 as the key" names no secret.
    words.get(at).filter(|value| value.is_odd() && (is_password || value.bare.len() >= 12)).map(|_| at)
}
