//! Whether a redacted copy of an action still shows all that the action does.

use handrail_analysis::Operation;
use handrail_base::redact;
use serde_json::Value;

const MARK: &str = "[redacted]";

/// False if redaction would take out more than keys and passwords, as it does in `TOKEN="$(rm -rf ~)"`.
pub fn hides_only_secrets(operation: &Operation) -> bool {
    let Ok(original) = serde_json::to_value(operation) else { return false };
    let mut redacted = original.clone();
    redact::json(&mut redacted);
    lacks_only_secrets(&original, &redacted)
}

/// Whether `copy` is `original`, apart from redacted values that do nothing by themselves.
pub fn lacks_only_secrets(original: &Value, copy: &Value) -> bool {
    match (original, copy) {
        _ if original == copy => true,
        (Value::String(original), Value::String(copy)) => hides_only_plain_words(original, copy),
        (Value::Number(_), Value::String(copy)) => copy == MARK,
        (Value::Array(originals), Value::Array(copies)) => {
            originals.len() == copies.len()
                && originals.iter().zip(copies).all(|(original, copy)| lacks_only_secrets(original, copy))
        }
        (Value::Object(originals), Value::Object(copies)) => originals
            .iter()
            .all(|(name, original)| copies.get(name).is_some_and(|copy| lacks_only_secrets(original, copy))),
        _ => false,
    }
}

fn hides_only_plain_words(original: &str, copy: &str) -> bool {
    let mut kept = Vec::from_iter(copy.split(MARK)).into_iter();
    let (Some(first), Some(last)) = (kept.next(), kept.next_back()) else { return false };
    let middle = original.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let last_hidden = kept.fold(middle, |rest, piece| {
        let (hidden, rest) = rest?.split_once(piece)?;
        is_plain_word(hidden).then_some(rest)
    });
    last_hidden.is_some_and(is_plain_word)
}

/// It cannot start another command, and does not look like a path or a pattern.
fn is_plain_word(hidden: &str) -> bool {
    let word = hidden.trim_matches(['"', '\'']);
    !word.starts_with(['/', '~', '.'])
        && !word.contains(|letter: char| letter.is_whitespace() || ";|&$`()<>*\"'".contains(letter))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_copy_may_lack_keys_and_nothing_else() {
        let cases = [
            ("A=k3y B='k3y' make", "A=[redacted] B=[redacted] make", true),
            ("echo [redacted] k3y", "echo [redacted] [redacted]", true),
            ("A=\"$(reboot)\" make", "A=\"[redacted]\" make", false),
            ("A=k3y;reboot B=k3y make", "A=[redacted] B=[redacted] make", false),
            ("rm -r -- --token /home", "rm -r -- --token [redacted]", false),
            ("BEGIN\nreboot\nEND", "[redacted]", false),
            ("make; reboot", "make… [8 more characters]", false),
            ("A=k3y make; reboot", "A=[redacted] make… [8 more characters]", false),
        ];
        for (original, copy, is_whole) in cases {
            assert_eq!(lacks_only_secrets(&json!({"a": [original]}), &json!({"a": [copy]})), is_whole, "{original}");
        }
        assert!(lacks_only_secrets(&json!({"pin": 1234}), &json!({"pin": MARK})));
        assert!(!lacks_only_secrets(&json!({"token": {"drop": true}}), &json!({"token": MARK})));
        assert!(!lacks_only_secrets(&json!([1, 2]), &json!([1])));
    }
}
