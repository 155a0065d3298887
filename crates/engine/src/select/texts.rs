//! Finds the texts that `adds` and `messages` name.

use handrail_base::budget::Budget;

use crate::map::ANY_EMOJI;

/// How often `wanted` is in `text`, other than as part of a longer word: `print(` is not in `sprint(`.
pub fn count(text: &str, wanted: &str, budget: &Budget) -> usize {
    if budget.spend(1 + text.len() / 64).is_err() {
        return 0;
    }
    if wanted == ANY_EMOJI {
        return text.chars().filter(|letter| is_emoji(*letter)).count();
    }
    let is_of_a_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone = |(at, _): &(usize, &str)| {
        let (before, after) = (text.get(..*at).unwrap_or_default(), text.get(at + wanted.len()..).unwrap_or_default());
        let is_joined = (wanted.starts_with(is_of_a_word) && before.ends_with(is_of_a_word))
            || (wanted.ends_with(is_of_a_word) && (after.starts_with(is_of_a_word) || is_file_ending(after)));
        !is_joined
    };
    text.match_indices(wanted).filter(stands_alone).count()
}

/// A message that says "Update CLAUDE.md" does not mention Claude.
fn is_file_ending(text: &str) -> bool {
    text.strip_prefix(".md").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Pictures, and the signs that are drawn as pictures. Arrows, plain ticks and lines for boxes are not.
fn is_emoji(letter: char) -> bool {
    matches!(u32::from(letter), 0x1F1E6..=0x1FAFF | 0xFE0F)
        || "⌚⌛⏩⏰⏳☔☕⚠⚡⚪⚫⛔✅✊✋✨❌❎❓❔❕❗❤➕➖⬛⬜⭐⭕".contains(letter)
}
