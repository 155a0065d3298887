//! A decision quotes its action: in a fix, in why a rule cannot tell, in what a call does. There a value stands
//! without the name that gave it away, perhaps cut or in another case, so it is known by its words.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::reading::{Span, from, runs, span_of};
use super::{hide, structured};

/// A shorter word is hidden only beside a longer one, or if it is a whole secret.
const SHORTEST_WORD: usize = 3;

/// What redaction takes out of one action. It is worked out when it is first needed, and most checks never need it.
pub struct Hidden<'a, A> {
    action: &'a A,
    longest_text: usize,
    words: OnceCell<Words>,
}

/// In lower case.
#[derive(Default)]
struct Words {
    all: BTreeSet<String>,
    whole: BTreeSet<String>,
}

fn words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, |byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

fn each_text(value: &mut Value, change: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| each_text(field, change)),
        _ => {}
    }
}

impl<'a, A: Serialize> Hidden<'a, A> {
    pub fn of(action: &'a A) -> Self {
        Self::of_start(action, usize::MAX)
    }

    /// Reads only the first `longest_text` bytes of each of the action's texts.
    pub fn of_start(action: &'a A, longest_text: usize) -> Self {
        Self { action, longest_text, words: OnceCell::new() }
    }

    pub fn remove_from_json(&self, value: &mut Value) {
        each_text(value, &mut |text| self.remove_from(text, ""));
    }

    fn words(&self) -> &Words {
        self.words.get_or_init(|| {
            let (mut action, mut words) = (json!(self.action), Words::default());
            each_text(&mut action, &mut |text| text.truncate(text.floor_char_boundary(self.longest_text)));
            structured::noting(&mut action, &mut |secret| {
                let secret = secret.to_lowercase();
                words.all.extend(words_of(&secret).map(|(_, word)| word.to_owned()));
                words.whole.insert(secret);
            });
            // What the action shows anyway must stay, or a path could be hidden by giving it as a password too.
            if !words.all.is_empty() {
                each_text(&mut action, &mut |shown| {
                    words_of(&shown.to_lowercase()).for_each(|(_, word)| _ = words.all.remove(word));
                });
            }
            words
        })
    }

    /// `own` is the text that the quotes were put into, whose words stay.
    pub fn remove_from(&self, text: &mut String, own: &str) {
        let Words { all, whole } = self.words();
        if all.is_empty() {
            return;
        }
        let own: BTreeSet<_> = words_of(own).map(|(_, word)| word).collect();
        let is_hidden = |word: &&str| match word.to_lowercase().split_once('…') {
            Some((cut, _)) => {
                all.range(cut.to_owned()..).next().is_some_and(|it| !cut.is_empty() && it.starts_with(cut))
            }
            None => !own.contains(word) && all.contains(&word.to_lowercase()),
        };
        let mut found: Vec<Span> = Vec::new();
        for chunk in text.split_whitespace() {
            let hidden: Vec<_> = words_of(chunk).map(|(_, word)| word).filter(is_hidden).collect();
            let is_telling = |word: &&str| word.len() >= SHORTEST_WORD || whole.contains(&word.to_lowercase());
            if let (Some(first), Some(last)) = (hidden.first(), hidden.last())
                && (hidden.len() > 2 || hidden.iter().any(is_telling))
            {
                let kept = from(last, last.find('…').unwrap_or(last.len())).len();
                found.push(span_of(text, first).start..span_of(text, last).end - kept);
            }
        }
        *text = hide(text, found, |_| {}).into_owned();
    }
}
