//! What a value looks like: random, a password that a person chose, plain words, a path or a command.

use super::names::name_words;
use super::reading::{has, is_one_of, run, runs};

/// For each letter from a to z, the letters that often follow it in English and in the names of programs.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeijlorsuy",
    "abcdehiklmnoprstuy",
    "adefilorstu",
    "abcdefgilmnopqrstvwxy",
    "adefilorstuy",
    "aehilnorstu",
    "aeimortu",
    "abcdefglmnoprstvxz",
    "aeou",
    "aeis",
    "abdefgilopstuy",
    "abdeilmnopstu",
    "acdefgiklnopstuvy",
    "abcdfgiklmnoprstuvwx",
    "acdehikloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "acefghiklmnopqstuwy",
    "acdefhilmoprstuy",
    "abcdefgilmnprst",
    "aei",
    "aehinors",
    "ceipt",
    "elmnpst",
    "ae",
];
/// About 1 in 1,000 long identifiers reach this, and 98 in 100 random texts of 20 letters and digits.
pub const RANDOM: i32 = 18;
/// Enough where something else already points to a secret.
pub const JUMBLED: i32 = 12;
/// The numbers in `base64`, `sha256`, `x509` and the like.
const TECHNICAL_NUMBERS: &str = "1 2 3 4 5 6 8 16 32 64 86 128 256 384 509 512 1024 2048 4096 8601 25519";
pub const PASSWORD_SYMBOLS: [char; 10] = ['!', '@', '#', '$', '%', '^', '&', '*', '?', '+'];

/// Both are letters.
#[expect(clippy::indexing_slicing, reason = "a letter's number is below 32")]
fn often_follows(first: u8, second: u8) -> bool {
    /// [`FOLLOWERS`], with a bit for each letter.
    const BITS: [u32; 32] = {
        let (mut bits, mut row) = ([0; 32], 0);
        while row < FOLLOWERS.len() {
            let mut letters = FOLLOWERS[row].as_bytes();
            while let [letter, rest @ ..] = letters {
                bits[row + 1] |= 1 << (*letter % 32);
                letters = rest;
            }
            row += 1;
        }
        bits
    };
    BITS[usize::from(first % 32)] & (1 << (second % 32)) != 0
}

/// The score of the most random stretch of `text`. Each pair of neighbours adds to it if it is likelier in a random
/// text than in words, and takes from it if not.
pub fn randomness(text: &str) -> i32 {
    let (mut best, mut score) = (0, 0);
    for (first, second) in text.bytes().zip(text.bytes().skip(1)) {
        let either = |usual, unusual| if often_follows(first, second) { usual } else { unusual };
        let step: i32 = match (first, second) {
            (b'a'..=b'z', b'a'..=b'z') => either(-3, 4),
            (b'A'..=b'Z', b'a'..=b'z') => either(-1, 4),
            (b'A'..=b'Z', b'A'..=b'Z') => either(-1, 2),
            (b'a'..=b'z', b'A'..=b'Z' | b'0'..=b'9') | (b'0'..=b'9', b'A'..=b'Z') => 3,
            (b'A'..=b'Z', b'0'..=b'9') => 2,
            (b'0'..=b'9', b'a'..=b'z') => 4,
            (b'0'..=b'9', b'0'..=b'9') => 0,
            _ => -1,
        };
        score = step.saturating_add(score).max(0);
        best = best.max(score);
    }
    best
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_uuid(text: &str) -> bool {
    text.len() == 36 && text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
}

/// Words, with at most such numbers as technical names have: `userToken`, `sha256`, `AWS_S3_KEY`.
pub fn is_identifier(text: &str) -> bool {
    let is_technical = |(at, number): (usize, &str)| {
        // Digits that stand for letters, as in `passw0rd`, have a word's rest after them.
        let goes_on = text.as_bytes().get(at + number.len()).is_some_and(u8::is_ascii_lowercase);
        is_one_of(number, TECHNICAL_NUMBERS) && !goes_on
    };
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
        && runs(text, |byte| byte.is_ascii_digit()).all(is_technical)
        && randomness(text) < JUMBLED + i32::try_from(text.len() / 6).unwrap_or(0).min(RANDOM - JUMBLED)
}

/// A folder's name, as opposed to a piece of base64 between two slashes.
pub fn is_folder_name(name: &str) -> bool {
    let is_lower = !has(name.get(1..).unwrap_or_default(), u8::is_ascii_uppercase);
    name.len() >= 3 && is_lower && is_identifier(name) && randomness(name) < 8
}

pub fn is_path(text: &str) -> bool {
    let text = text.strip_prefix('@').unwrap_or(text);
    let is_on_drive = text.get(1..3) == Some(":\\") && text.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let is_named = |(first, _): (&str, &str)| is_folder_name(first);
    matches!(text, "/" | "~" | "." | ".." | "/*")
        || ["./", "../", "~/", ".\\"].iter().any(|start| text.starts_with(start))
        || is_on_drive
        || text.strip_prefix('/').is_some_and(|rest| is_folder_name(rest) || rest.split_once('/').is_some_and(is_named))
        || (text.split_once('/').is_some_and(is_named) && text.split('/').all(is_identifier))
}

pub fn is_url(text: &str) -> bool {
    let scheme = run(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'+');
    text.get(scheme.len()..).is_some_and(|rest| rest.starts_with("://"))
}

/// Whether `text`, which follows a dot, starts with the ending of a file's or a host's name.
pub fn starts_with_ending(text: &str) -> bool {
    let ending = run(text, |byte| byte.is_ascii_alphanumeric());
    let is_lower =
        !has(ending, u8::is_ascii_uppercase) && ending.starts_with(|letter: char| letter.is_ascii_lowercase());
    is_lower && (ending.len() <= 4 || is_folder_name(ending))
}

/// Several words, with a flag, a path or an operator among them.
pub fn is_command(text: &str) -> bool {
    let is_operand = |word: &str| word.starts_with(['-', '+', '.', '~', '*', '$']) || word.contains('/');
    let is_operator = |word: &str| word.ends_with([';', '|', '&', '>']) || word.starts_with([';', '|', '&', '>']);
    text.trim().contains(char::is_whitespace)
        && (text.split_whitespace().skip(1).any(is_operand) || text.split_whitespace().any(is_operator))
}

/// One word that is no identifier, number, version, file, host or address.
pub fn could_be_a_secret(text: &str) -> bool {
    if text.len() < 6 || text.contains(char::is_whitespace) || is_path(text) || is_url(text) {
        return false;
    }
    if is_uuid(text) || (text.len() >= 16 && is_hex(text)) {
        return true;
    }
    let has_ending = text.rsplit_once('.').is_some_and(|(_, ending)| starts_with_ending(ending));
    let is_time =
        text.get(4..5) == Some("-") && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte));
    if !has(text, u8::is_ascii_alphabetic) || is_time || (has_ending && randomness(text) < 2 * RANDOM) {
        return false;
    }
    if text.contains(PASSWORD_SYMBOLS) {
        return is_chosen_password(text, true) || randomness(text) >= JUMBLED;
    }
    // `PROJ-123`, `us-east-1` and `v1.2.3` have their numbers apart from their words.
    let is_plain = |piece: &str| piece.len() <= 3 || !has(piece, u8::is_ascii_alphabetic) || is_identifier(piece);
    let ends_in_digit = || {
        let word = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        word.len() >= 6 && word.len() + 1 == text.len() && name_words(word).next() == Some(word)
    };
    !text.split(|letter: char| !letter.is_alphanumeric()).all(is_plain) || randomness(text) >= RANDOM || ends_in_digit()
}

/// Such as `Tr0ub4dor&3`. Code, patterns and formats have symbols too, so without a hint it takes every kind of
/// character, and a symbol that is no operator.
pub fn is_chosen_password(text: &str, is_hinted: bool) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    if !(8..=64).contains(&text.len()) || letters < 4 || !text.contains(PASSWORD_SYMBOLS) || is_other_notation(text) {
        return false;
    }
    let has_both_cases = has(text, u8::is_ascii_uppercase) && has(text, u8::is_ascii_lowercase);
    let has_digit = has(text, u8::is_ascii_digit);
    let inner = text.trim_start_matches(PASSWORD_SYMBOLS);
    let is_jumbled = randomness(text) >= JUMBLED;
    if is_hinted {
        let has_inner_symbol = inner.trim_end_matches(PASSWORD_SYMBOLS).contains(['!', '@', '#', '$', '%', '&', '^']);
        return (has_digit && inner.contains(PASSWORD_SYMBOLS)) || is_jumbled || (has_both_cases && has_inner_symbol);
    }
    let symbols = text.matches(PASSWORD_SYMBOLS).count();
    let is_marked = inner.contains(['!', '@', '#', '$', '&', '%']) || (is_jumbled && inner.contains(PASSWORD_SYMBOLS));
    has_both_cases && is_marked && (has_digit || (symbols >= 2 && is_jumbled))
}

/// Such as `M0nk3y-C0ffee`.
pub fn has_digits_for_letters(text: &str) -> bool {
    let stands_for_letter = |(at, number): &(usize, &str)| {
        let is_letter =
            |at: Option<usize>| text.as_bytes().get(at.unwrap_or(usize::MAX)).is_some_and(u8::is_ascii_alphabetic);
        matches!(*number, "0" | "1" | "3" | "33" | "00")
            && is_letter(at.checked_sub(1))
            && text.as_bytes().get(at + number.len()).is_some_and(u8::is_ascii_lowercase)
    };
    !text.contains('.')
        && runs(text, |byte| byte.is_ascii_digit()).any(|number| stands_for_letter(&number))
        && text.len() <= 24
}

/// A variable, a format, a pattern, an address, a package's version or an issue's number.
fn is_other_notation(text: &str) -> bool {
    let after = |symbol| text.split(symbol).skip(1);
    let is_version = |rest: &str| rest.trim_start_matches(['v', '^', '~']).starts_with(|it: char| it.is_ascii_digit());
    let is_address =
        |rest: &str| rest.split_once('.').is_some_and(|(_, end)| is_version(rest) || starts_with_ending(end));
    let is_escape =
        |rest: &str| rest.get(..2).is_some_and(|code| is_hex(code) && code.starts_with(['0', '2', '3', '5', '7']));
    let is_format = |rest: &str| run(rest, |byte| byte.is_ascii_alphabetic()).len() <= 2;
    let only_percent = text.matches(PASSWORD_SYMBOLS).all(|symbol| symbol == "%" || symbol == "+");
    after('@').any(is_address)
        || after('$').any(|rest| super::values::variable_name(rest, false).is_some())
        || text.strip_prefix('$').is_some_and(is_identifier)
        || (text.starts_with(|it: char| it.is_ascii_lowercase()) && text.strip_suffix("$1").is_some_and(is_identifier))
        || (only_percent
            && text.contains('%')
            && (after('%').all(is_escape) || (after('%').count() > 1 && after('%').all(is_format))))
        || [".*", ".+", "&&", "++"].iter().any(|operator| text.contains(operator))
        || text.split_once('#').is_some_and(|(word, _)| is_one_of(word, "issue pr bug pkcs"))
}
