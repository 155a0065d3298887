//! Names and notes that callers give, made fit to store and show.

use std::collections::BTreeMap;

use handrail_base::{redact, text};
use serde_json::Value;

use crate::error::{Error, Result};

const LONGEST_NAME: usize = 100;
const LONGEST_NOTE: usize = 2000;
const LONGEST_LABEL: usize = 200;
const LONGEST_EMAIL: usize = 254;

/// A name that a person typed, who can be told to fix it.
pub fn name(what: &str, typed: &str) -> Result<String> {
    let name = typed.trim();
    // Joiners are part of Persian names and of emoji.
    let unjoined = name.replace(['\u{200c}', '\u{200d}'], "");
    if unjoined.is_empty() {
        Err(Error::invalid(format!("Give {what}.")))
    } else if name.chars().count() > LONGEST_NAME {
        Err(Error::invalid(format!("Give {what} of at most {LONGEST_NAME} characters.")))
    } else if text::one_line(&unjoined, LONGEST_NAME) != unjoined {
        Err(Error::invalid(format!("Give {what} on one line, with no invisible characters.")))
    } else {
        Ok(name.to_owned())
    }
}

/// A name that a program sent. It is shown as well as it can be, since nobody is there to fix it.
pub fn label(sent: &str) -> String {
    text::clip(&text::one_line(sent.trim(), LONGEST_LABEL), LONGEST_LABEL + 40)
}

/// A reason or a remark.
pub fn note(typed: Option<&str>) -> Option<String> {
    let note = typed.map(str::trim).filter(|note| !note.is_empty())?;
    Some(text::clip(&redact::text(note), LONGEST_NOTE))
}

pub fn email(typed: &str) -> Result<String> {
    let email = folded(typed);
    let has_both_parts = email.split_once('@').is_some_and(|(local, host)| !local.is_empty() && !host.is_empty());
    let is_plain = !email.contains(char::is_whitespace) && text::visible(&email) == email;
    if has_both_parts && is_plain && email.len() <= LONGEST_EMAIL {
        return Ok(email);
    }
    Err(Error::invalid("Give a mail address, such as name@example.com."))
}

/// For comparing addresses, titles and owners.
pub fn folded(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The id of a check, which a machine chooses.
pub fn check_id(id: &str) -> Result<&str> {
    if (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
        return Ok(id);
    }
    Err(Error::invalid("An id has 1 to 64 letters, digits, - and _."))
}

/// Refuses a change that was made to values which someone else has changed since.
pub fn still_as_seen(was: &BTreeMap<String, Value>, now: &Value) -> Result<()> {
    match was.iter().find(|(field, seen)| now.get(field).is_some_and(|now| now != *seen)) {
        Some((field, _)) => Err(Error::conflict(format!(
            "Someone has changed the {} since you opened this form, so nothing was saved. Open it again.",
            field.replace('_', " ")
        ))),
        None => Ok(()),
    }
}

/// Whether a value still fits in a reply that JSON readers accept, which many do only to 128 levels.
pub fn is_shallow(value: &Value) -> bool {
    fn within(value: &Value, levels: usize) -> bool {
        let fits = |inner| levels > 0 && within(inner, levels - 1);
        value.as_array().into_iter().flatten().all(fits)
            && value.as_object().into_iter().flat_map(|it| it.values()).all(fits)
    }
    within(value, 100)
}
