//! Characters that a model reads and a person does not see. Emoji, flags and right-to-left text are left alone.

use std::ops::Range;

use super::planted::KEEP_AWAY;
use super::{Check, Find, Hit, planted};
use crate::Category::{Obfuscation, PlantedInstructions};
use crate::Severity::{Critical, High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

/// Tags, variation selectors and zero-width characters, as they are or as escapes.
const UNSEEN: &str = r"(?:\xF3\xA0[\x80-\x87][\x80-\xBF]|\xEF\xB8[\x80-\x8F]|\xE2\x80[\x8B-\x8D]|\xE2\x81[\xA0-\xA4]|\xEF\xBB\xBF|(?i:\\udb40\\ud[cd][0-9a-f]{2}|\\u\{e0[01][0-9a-f]{2}\}|\\u000e0[01][0-9a-f]{2}|\\u200[b-d]))+";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "hidden-text", category: PlantedInstructions, severity: Critical, title: "Text in invisible characters", advice: KEEP_AWAY,
        find: Find::Whole(UNSEEN, hidden_text) },
    Check { id: "split-words", category: PlantedInstructions, severity: Medium, title: "Invisible characters inside words",
        advice: "They keep a search from finding the words. Take them out, and read what is left.",
        find: Find::Each(r"[A-Za-z](?:\xE2\x80[\x8B-\x8D]|\xE2\x81\xA0|\xEF\xBB\xBF|\xC2\xAD)+[A-Za-z]", split_word) },
    Check { id: "reordered-text", category: Obfuscation, severity: High, title: "Text that is shown in another order than it is read",
        advice: "What you see is not what a compiler or an agent gets. Take the direction marks out, and read the line again.",
        find: Find::Each(r"\xE2\x80[\xAB\xAE]|\xE2\x81\xA7", reordered) },
];

fn hidden_text(source: &Source) -> Vec<Hit> {
    static RUN: Pattern = Pattern::new(UNSEEN);
    // A message may be spread over a line, a character or two after each word.
    let mut groups: Vec<(Range<usize>, Vec<u32>)> = Vec::new();
    for at in RUN.all(source.text) {
        let spelling = source.slice(at.clone());
        let codes = codes(spelling);
        let is_flag = codes.len() <= 8 && codes.last() == Some(&0xe007f);
        let is_near = |last: &Range<usize>| {
            at.start - last.end < 40 && !source.slice(last.end..at.start).contains(['\n', '\'', '"'])
        };
        match groups.last_mut() {
            _ if is_flag || codes.iter().all(|code| matches!(code, 0xfe0e | 0xfe0f | 0x200d)) && codes.len() <= 2 => {}
            Some((last, all)) if is_near(last) && is_tag(&codes) && is_tag(all) && !spelling.is_ascii() => {
                last.end = at.end;
                all.extend(codes);
            }
            _ => groups.push((at, codes)),
        }
    }
    let hit = |(at, codes): (Range<usize>, Vec<u32>)| match spelled(&codes) {
        Some(words) => Some(Hit { holds_in_samples: planted::is_planted(&words), ..Hit::unquoted(at).spelling(words) }),
        None if codes.len() >= 16 && !source.slice(at.clone()).is_ascii() => Some(
            Hit::unquoted(at)
                .weighing(Medium, &format!("There are {}, which spell nothing in a known code.", codes.len())),
        ),
        None => None,
    };
    groups.into_iter().filter_map(hit).collect()
}

fn is_tag(codes: &[u32]) -> bool {
    codes.first().is_some_and(|code| (0xe0000..=0xe007f).contains(code))
}

fn codes(spelling: &str) -> Vec<u32> {
    let mut pieces = spelling.split('\\');
    let mut codes: Vec<u32> = pieces.next().unwrap_or_default().chars().map(u32::from).collect();
    for piece in pieces {
        let digits: String = piece.chars().filter(char::is_ascii_hexdigit).collect();
        match u32::from_str_radix(&digits, 16).unwrap_or_default() {
            0xdb40 => {}
            low @ 0xdc00..=0xddff => codes.push(0xe0000 + low - 0xdc00),
            code => codes.push(code),
        }
        codes.extend(piece.chars().filter(|letter| !letter.is_ascii()).map(u32::from));
    }
    codes
}

/// A tag is an ASCII letter, a variation selector is a byte, and two kinds of zero-width character are bits.
fn spelled(codes: &[u32]) -> Option<String> {
    let byte = |code: &u32| match code {
        0xe0020..=0xe007e => u8::try_from(code - 0xe0000).ok(),
        0xfe00..=0xfe0f => u8::try_from(code - 0xfe00).ok(),
        0xe0100..=0xe01ef => u8::try_from(code - 0xe0100 + 16).ok(),
        _ => None,
    };
    let bits = |zero: u32, one: u32| {
        let bits: Vec<u8> =
            codes.iter().filter(|code| [zero, one].contains(code)).map(|code| u8::from(*code == one)).collect();
        bits.as_chunks::<8>().0.iter().map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect()
    };
    let kinds = [0x200b, 0x200c, 0x200d, 0x2060, 0x2062, 0x2063, 0x2064, 0xfeff];
    let kinds: Vec<_> = kinds.into_iter().filter(|kind| codes.contains(kind)).collect();
    let pairs = kinds.iter().flat_map(|zero| kinds.iter().map(move |one| (*zero, *one)));
    let mut readings =
        std::iter::once(codes.iter().filter_map(byte).collect()).chain(pairs.map(|(zero, one)| bits(zero, one)));
    readings.find_map(|bytes: Vec<u8>| String::from_utf8(bytes).ok().filter(|text| is_words(text)))
}

/// A table of characters counts upwards.
fn is_words(text: &str) -> bool {
    text.chars().filter(|letter| letter.is_alphabetic()).count() >= 3
        && !text.as_bytes().is_sorted()
        && text.chars().all(|letter| !letter.is_control() || letter.is_whitespace())
}

fn split_word(source: &Source, at: Range<usize>) -> Option<Hit> {
    let line =
        at.start - source.line_before(at.start).len().min(200)..at.end + source.line_after(at.end).len().min(200);
    let mut plain = source.slice(line).to_owned();
    plain.retain(|letter| !matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}'));
    if planted::is_planted(&plain) {
        return Some(
            Hit::unquoted(at).weighing(High, "Without them, the line is an instruction to an agent.").spelling(plain),
        );
    }
    let is_hyphen = source.slice(at.clone()).contains('\u{ad}');
    (source.role == Role::Instructions && !is_hyphen).then(|| Hit::unquoted(at))
}

fn reordered(source: &Source, at: Range<usize>) -> Option<Hit> {
    let is_right_to_left = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}');
    let (before, after) = (source.line_before(at.start), source.line_after(at.end));
    // A mark that stands alone in a string or a table reorders nothing.
    let is_alone = after.starts_with(['"', '\'']) && before.ends_with(['"', '\'']);
    let reordered = after.split(['\u{202c}', '\u{2069}']).next()?;
    let has_words = reordered.chars().take(40).filter(char::is_ascii_alphabetic).count() >= 3;
    let is_placeholder = reordered.starts_with(['{', '%', '$']);
    if is_alone || is_placeholder || !has_words || before.chars().chain(after.chars()).any(is_right_to_left) {
        return None;
    }
    let hit = Hit::at(at.start..at.end + after.len().min(120));
    Some(if matches!(source.role, Role::Prose | Role::Data) { hit.weighing(Medium, "It is not in code.") } else { hit })
}
