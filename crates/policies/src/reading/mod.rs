//! Finds the rules in a document, with no model.

mod context;
mod exact;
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
pub use reach::Reach;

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
