//! Taint: distinctive values in untrusted content, and their use in a later action.
//!
//! [`Origin`] says whose output is untrusted, [`keys_in`] what to remember of it, and [`uses`] what an action takes up.

mod known;
mod scan;
mod sources;
mod uses;

use std::collections::HashSet;
use std::time::Duration;

use scan::Found;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use sources::Origin;
pub use uses::{Recalled, Used, uses};

/// Of each kind, so that a flood of one kind hides no value of another.
pub const MOST_PER_KIND: usize = 4096;
/// Of a longer output only the start and the end are read. No agent shows its model as much.
const SCANNED_AT_EACH_END: usize = 1 << 20;

/// `[taint]`
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub enabled: bool,
    pub keep: Duration,
    /// Patterns for `server` or `server/tool`, whose output is untrusted whatever the guess.
    pub sources: Vec<String>,
    /// The same, for output that is trusted. These outrank `sources`.
    pub trusted_sources: Vec<String>,
    /// Addresses at these hosts never cause an ask.
    pub trusted_hosts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let keep = Duration::from_secs(8 * 3600);
        Self { enabled: false, keep, sources: Vec::new(), trusted_sources: Vec::new(), trusted_hosts: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ValueKind {
    /// A wallet's address or an IBAN.
    Account,
    Mail,
    Host,
    Url,
    Path,
    Token,
}

impl ValueKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Account => "account",
            Self::Mail => "mail address",
            Self::Host => "host",
            Self::Url => "URL",
            Self::Path => "path",
            Self::Token => "token",
        }
    }
}

/// A value in the one spelling under which it is remembered. Stored hashes depend on that spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub kind: ValueKind,
    pub text: String,
}

impl Key {
    pub fn new(kind: ValueKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

/// What to remember of `output`. What the agent itself `sent` in that call is left out. `home` is the user's.
pub fn keys_in(output: &Value, sent: &Value, home: &str) -> Vec<Key> {
    let own: HashSet<_> = collect(sent, home, HashSet::new()).into_iter().collect();
    collect(output, home, own)
}

fn collect(value: &Value, home: &str, mut known: HashSet<Key>) -> Vec<Key> {
    let mut texts = Vec::new();
    each_text(value, "", &mut |_, text| texts.push(text));
    let mut keys = Vec::new();
    let mut counts = [0; 6];
    let (head, tail) = ends(&texts);
    // From both ends, since padding is put either before a planted value or after it.
    for (piece, is_tail) in head.into_iter().map(|text| (text, false)).chain(tail.into_iter().map(|text| (text, true)))
    {
        let piece = scan::unescaped(piece);
        let mut found = Vec::new();
        scan::each(&piece, &mut |value| found.push(value));
        if is_tail {
            found.reverse();
        }
        // An address has two keys.
        known.reserve(2 * found.len().min(MOST_PER_KIND));
        let mut add = |key: Key| {
            let Some(count) = counts.get_mut(key.kind as usize) else { return };
            let limit = if is_tail { MOST_PER_KIND } else { MOST_PER_KIND * 3 / 4 };
            if *count < limit && known.insert(key.clone()) {
                *count += 1;
                keys.push(key);
            }
        };
        found.iter().for_each(|value| keys_of(value, home, &mut add));
    }
    keys
}

/// The first bytes of all the texts, in order, and their last bytes, last first.
fn ends<'a>(texts: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let take = |from_end: bool| {
        move |left: &mut usize, text: &&'a str| {
            let length = text.len().min(*left);
            let part = match from_end {
                true => text.get(text.ceil_char_boundary(text.len() - length)..),
                false => text.get(..text.floor_char_boundary(length)),
            };
            part.filter(|_| std::mem::replace(left, *left - length) > 0)
        }
    };
    // No value is shorter than four bytes, so a short output cannot reach a limit.
    let is_short = texts.iter().map(|text| text.len()).sum::<usize>() < 3 * MOST_PER_KIND;
    let tail = texts.iter().rev().scan(if is_short { 0 } else { SCANNED_AT_EACH_END }, take(true));
    (texts.iter().scan(SCANNED_AT_EACH_END, take(false)).collect(), tail.collect())
}

fn keys_of(found: &Found, home: &str, add: &mut impl FnMut(Key)) {
    let Found::Address(address) = found else { return found.key(home).into_iter().for_each(add) };
    if address.is_familiar() {
        return;
    }
    address.own_keys().for_each(&mut *add);
    scan::tokens(address.path, &mut |token| token.key(home).into_iter().for_each(&mut *add));
}

/// Every text in a value, with the name of the field that contains it. Pictures and sounds are passed over.
fn each_text<'a>(value: &'a Value, name: &'a str, visit: &mut impl FnMut(&'a str, &'a str)) {
    match value {
        Value::String(text) => visit(name, text),
        Value::Array(items) => items.iter().for_each(|item| each_text(item, name, visit)),
        Value::Object(fields) => {
            let is_media = |name: &str| matches!(name, "data" | "blob") && fields.contains_key("mimeType");
            for (name, field) in fields {
                visit("", name);
                if !(is_media(name) && field.as_str().is_some_and(|text| !text.contains(['.', ' ']))) {
                    each_text(field, name, visit);
                }
            }
        }
        _ => {}
    }
}
