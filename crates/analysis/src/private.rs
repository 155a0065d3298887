//! Takes mail addresses, phone numbers and keys out of a correction and its action, and limits the size of both.

use handrail_base::{redact, text};
use serde_json::Value;

use crate::Action;

const LONGEST_TEXT: usize = 3000;
const MOST_ITEMS: usize = 20;
const MOST_LEVELS: usize = 8;
const LARGEST_ACTION: usize = 16 << 10;
const NOT_DOMAINS: &str = "png jpg jpeg gif webp svg";

/// Doing it again changes nothing.
pub fn text(source: &str) -> String {
    replaced(&replaced(&redact::typed(source), "[email]", mail_address), "[phone]", phone_number)
}

/// `None` if too little of it could be kept.
pub fn action(action: &Action) -> Option<Action> {
    [LONGEST_TEXT, 300].into_iter().find_map(|limit| {
        let mut value = serde_json::to_value(action).ok()?;
        clean(&mut value, limit, 0);
        redact::json(&mut value);
        (value.to_string().len() <= LARGEST_ACTION).then(|| serde_json::from_value(value).ok())?
    })
}

/// Redacted, and cut between words, so that no secret is left half and unrecognised.
pub fn clipped(source: &str, limit: usize) -> String {
    let Some((end, _)) = source.char_indices().nth(limit) else { return text(source) };
    let kept = source.get(..end).unwrap_or_default().trim_end_matches(|it: char| it.is_ascii_graphic());
    let kept = kept.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ()+-".contains(letter));
    text(&text::clip(source, kept.chars().count()))
}

fn clean(value: &mut Value, limit: usize, level: usize) {
    match value {
        Value::String(string) => *string = clipped(string, limit),
        Value::Array(_) | Value::Object(_) if level == MOST_LEVELS => *value = "… [nested too deep to keep]".into(),
        Value::Array(items) => {
            let cut = items.drain(MOST_ITEMS.min(items.len())..).count();
            // The lists above this depth have types, which a mark would break.
            items.extend((cut > 0 && level > 1).then(|| format!("… [{cut} more items]").into()));
            items.iter_mut().for_each(|item| clean(item, limit, level + 1));
        }
        Value::Object(fields) => {
            for (key, mut field) in std::mem::take(fields) {
                if field.is_number() && ["phone", "mobile"].iter().any(|name| key.to_lowercase().contains(name)) {
                    field = "[phone]".into();
                }
                clean(&mut field, limit, level + 1);
                fields.insert(clipped(&key, limit), field);
            }
        }
        _ => {}
    }
}

/// `find` gives the length of what starts a text, and is tried wherever a word starts.
fn replaced(source: &str, mark: &str, find: fn(&str) -> Option<usize>) -> String {
    let (mut result, mut rest, mut in_word) = (String::with_capacity(source.len()), source, false);
    while let Some(letter) = rest.chars().next() {
        let found = if in_word { None } else { find(rest) };
        if found.is_some() {
            result.push_str(mark)
        } else {
            result.push(letter)
        }
        rest = rest.get(found.unwrap_or(letter.len_utf8())..).unwrap_or_default();
        // Chinese and Japanese put no space before a number.
        in_word = letter.is_ascii_alphanumeric() || matches!(letter, '_' | '#');
    }
    result
}

fn run(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    text.split(|letter| !wanted(letter)).next().unwrap_or_default()
}

fn mail_address(text: &str) -> Option<usize> {
    let name = run(text.get(..text.floor_char_boundary(80))?, |it| it.is_alphanumeric() || "._%+-".contains(it));
    let after = text.get(name.len()..)?.strip_prefix('@').filter(|_| !name.is_empty() && name != "git")?;
    let domain = run(after, |letter| letter.is_alphanumeric() || ".-".contains(letter)).trim_end_matches(['.', '-']);
    let (_, last) = domain.rsplit_once('.')?;
    let is_domain = last.len() > 1 && last.chars().all(char::is_alphabetic) && !text::listed(NOT_DOMAINS, last);
    is_domain.then_some(name.len() + 1 + domain.len())
}

fn phone_number(text: &str) -> Option<usize> {
    let (mut rest, mut groups, mut found) = (text.strip_prefix(['+', '(']).unwrap_or(text), Vec::new(), None);
    while let digits @ 1.. = run(rest, |letter| letter.is_ascii_digit()).len() {
        groups.push(digits);
        rest = rest.get(digits..)?;
        let count: usize = groups.iter().sum();
        let is_phone = match groups.as_slice() {
            _ if text.starts_with('+') => (8..=15).contains(&count),
            [3, 3, 4] | [1, 3, 3, 4] | [10 | 11] | [5, 5] => true,
            [3, 4] => text.get(3..4) == Some("-") && !text.get(..8)?.ends_with("00"),
            // A date has its year first or last.
            [2, 2, 4, ..] => false,
            [2..=5, further @ ..] => {
                text.trim_start_matches('(').starts_with('0') && (9..=13).contains(&count) && !further.contains(&1)
            }
            _ => false,
        };
        let has_extension = rest.trim_start_matches(['e', 'x', 't', '.']).starts_with(|it: char| it.is_ascii_digit());
        if is_phone && (!rest.starts_with(|it: char| it.is_ascii_alphabetic()) || (has_extension && groups.len() > 2)) {
            found = Some(text.len() - rest.len());
        }
        let gap = run(rest, |letter| " -–‑./()\u{a0}\u{202f}".contains(letter));
        rest = rest.get(gap.len()..).filter(|_| gap.chars().count() <= 3 && count < 15).unwrap_or_default();
    }
    found
}
