//! Cuts a paragraph into sentences.

use super::wording;
use super::wording::Force;
use super::words::{Words, is_in};

const ABBREVIATIONS: &str = "e.g i.e eg ie vs etc cf approx incl no mr mrs ms dr inc ltd";
/// No sentence ends in one of these.
const JOINERS: &str = "a an the and or but of to in on at by for from with as is are be that which than into use not \
                       never always must should you we";
/// Prose that is wrapped has no line this short.
const SHORT_LINE: usize = 45;

/// Without the number of a clause, and without signs that only decorate it. A tick or a cross stays.
fn bare(line: &str) -> &str {
    let is_number = |word: &str| {
        word.contains('.') && word.split('.').all(|part| part.len() < 3 && part.bytes().all(|it| it.is_ascii_digit()))
    };
    let line = line.trim_start_matches(|sign: char| {
        !sign.is_ascii() && !sign.is_alphanumeric() && !"✅✓✔❌✗✘🚫⛔“‘«¿¡".contains(sign)
    });
    let line = line.trim_start_matches("[!IMPORTANT]").trim_start_matches("[!WARNING]").trim();
    match line.split_once(' ') {
        Some((number, rest)) if is_number(number) && rest.starts_with(char::is_uppercase) => rest,
        _ => line,
    }
}

fn has_label(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(label, _)| label.split(' ').count() < 4)
}

/// In plain text a line is often a sentence with no full stop.
pub fn lines(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut above = "";
    for written in paragraph.lines() {
        let line = bare(written);
        let last_word = above.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let is_open = above.ends_with([',', '(']) || is_in(JOINERS, &last_word);
        let starts_anew = line
            .starts_with(|first: char| first.is_uppercase() || !first.is_ascii() && !first.is_lowercase())
            && (above.chars().count() < SHORT_LINE
                || (has_label(line) && has_label(above))
                || line.len() != written.trim().len()
                || !line.starts_with(char::is_alphanumeric)
                || wording::opens_as_an_order(&Words::of(line))
                || (!paragraph.contains(". ") && wording::force(line) == Force::Marked));
        match lines.last_mut() {
            Some(last) if is_open || !starts_anew => *last = format!("{last} {}", written.trim()),
            _ => lines.push(line.to_owned()),
        }
        above = line;
    }
    lines.retain(|line| !line.is_empty());
    lines
}

pub fn split(line: &str) -> Vec<String> {
    let (mut sentences, mut sentence) = (Vec::new(), String::new());
    let (mut in_code, mut brackets) = (false, 0);
    let mut words = line.split_whitespace().peekable();
    while let Some(word) = words.next() {
        sentence = if sentence.is_empty() { word.to_owned() } else { sentence + " " + word };
        for letter in word.chars() {
            in_code ^= letter == '`';
            brackets = (brackets + i32::from(!in_code && letter == '(') - i32::from(!in_code && letter == ')')).max(0);
        }
        let end = word.trim_end_matches([')', '"', '”']);
        let stem = end.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
        let goes_on = words.peek().is_some_and(|next| next.starts_with(char::is_lowercase));
        let ends =
            end.ends_with(['.', '?']) || end.strip_suffix('!').is_some_and(|it| it.ends_with(char::is_alphabetic));
        if ends && !in_code && brackets == 0 && !goes_on && !is_in(ABBREVIATIONS, &stem) && !end.ends_with("..") {
            sentences.push(std::mem::take(&mut sentence));
        }
    }
    sentences.extend(Some(sentence).filter(|rest| !rest.is_empty()));
    sentences
}
