//! Takes secrets out of what is journaled, sent, or shown outside the window.
//!
//! Each finder names the spans that it takes for secrets, and all of them are hidden. What a command does is never
//! hidden, since a person may have to approve it: a span ends where code, a variable or another command begins.
//!
//! The finders are linear scans. Regular expressions would take longer to compile than a hook has.

mod commands;
mod keys;
mod labelled;
mod looks;
mod names;
mod piped;
mod quoting;
mod reading;
mod secret_files;
mod sentences;
mod structured;
mod unlabelled;
mod values;

use std::borrow::Cow;

pub use keys::{is_token, token_prefixes};
pub use names::names_a_secret;
pub use quoting::Hidden;
use reading::{Span, from, part};
pub use structured::json;
use unlabelled::Setting;

pub const MARK: &str = "[redacted]";

pub fn text(source: &str) -> Cow<'_, str> {
    hide(source, secrets(source, Setting::default()), |_| {})
}

/// For what a person typed. People write secrets more loosely than programs do, and nobody approves a sentence, so
/// this hides more.
pub fn typed(source: &str) -> String {
    let setting = Setting { is_typed: true, ..Setting::default() };
    sentences::without_named_secrets(&hide(source, secrets(source, setting), |_| {}))
}

/// For the text of the file at `path`, or a diff of it.
pub fn file_text<'a>(path: &str, source: &'a str) -> Cow<'a, str> {
    let mut found = secrets(source, Setting::default());
    if secret_files::is_secret_file(path) {
        secret_files::find_values(source, 0..source.len(), false, &mut found);
    }
    hide(source, found, |_| {})
}

fn secrets(source: &str, setting: Setting) -> Vec<Span> {
    let mut found = Vec::new();
    // Most texts in a record are one short word, in which no finder can find anything.
    if source.len() < unlabelled::SHORTEST_PASSWORD && source.bytes().all(reading::is_word_byte) {
        return found;
    }
    keys::find(source, &mut found);
    labelled::find(source, &mut found);
    unlabelled::find(source, setting, &mut found);
    piped::find(source, &mut found);
    secret_files::find_in_patches(source, &mut found);
    found
}

/// Puts one mark in place of the spans that overlap or touch, and gives `note` each text that it takes out.
fn hide(source: &str, mut spans: Vec<Span>, mut note: impl FnMut(&str)) -> Cow<'_, str> {
    spans.retain(|span| !part(source, span.clone()).is_empty());
    if spans.is_empty() {
        return Cow::Borrowed(source);
    }
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    let (mut shown, mut copied) = (String::with_capacity(source.len()), 0);
    for span in spans {
        shown.extend([part(source, copied..span.start), MARK]);
        copied = span.end;
        note(part(source, span));
    }
    Cow::Owned(shown + from(source, copied))
}
