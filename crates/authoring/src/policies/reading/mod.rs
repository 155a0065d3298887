//! Finds the rules in a document, with no model.

mod code;
mod context;
mod front_matter;
mod inline;
mod outline;
mod passages;
mod reach;
mod sentences;
mod tables;
#[cfg(test)]
mod tests;
mod wording;
mod words;

pub use context::Passage;
pub use front_matter::FrontMatter;
pub use passages::passages;
pub use reach::{Reach, is_about_a_part};
pub use wording::may_mean_the_opposite;

/// The same for two spellings of one sentence.
pub fn gist(sentence: &str) -> String {
    let is_marking = |letter: char| letter.is_whitespace() || "`\"'“”‘’".contains(letter);
    sentence
        .trim_end_matches(['.', ' '])
        .chars()
        .filter(|letter| !is_marking(*letter))
        .collect::<String>()
        .to_lowercase()
}

/// A map is shown to agents, journaled and shared. This goes word by word and spares short values, or else
/// "Keep it secret: never log it" would lose a word.
pub fn without_keys(sentence: &str) -> String {
    const SHORTEST_KEY: usize = 12;
    let shown = |word: &str| {
        let redacted = handrail_base::redact::text(word);
        let is_key = word.len() + "[redacted]".len() >= redacted.len() + SHORTEST_KEY;
        if is_key { redacted.into_owned() } else { word.to_owned() }
    };
    sentence.split_inclusive(char::is_whitespace).map(shown).collect()
}
