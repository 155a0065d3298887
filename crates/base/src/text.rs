//! Keeps an agent's text as text wherever a person reads it, and marks what is cut.

/// Characters that could move a cursor, reorder a line or hide between letters.
fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Spells out invisible characters, apart from line ends and tabs.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_invisible(letter) && !matches!(letter, '\n' | '\t') {
            shown += &format!("<U+{:04X}>", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// At most `limit` characters of `text`, followed by a count of what was left out.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.split_at_checked(end)) {
        Some((kept, rest)) => format!("{kept}… [{} more characters]", rest.chars().count()),
        None => text.to_owned(),
    }
}

/// For a menu, a table row or a log line.
pub fn one_line(text: &str, limit: usize) -> String {
    visible(&clip(text, limit)).replace('\n', " ⏎ ").replace('\t', " ")
}

/// Whether `word` is one of the words in `list`, which are separated by spaces.
pub fn listed(list: &str, word: &str) -> bool {
    !word.is_empty() && list.contains(word) && list.split(' ').any(|entry| entry == word)
}

/// Such as "1 rule" or "3 rules".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Such as "640 KiB" or "3.2 GiB".
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => counted(bytes as usize, "byte"),
        1024..0x10_0000 => format!("{} KiB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", (bytes >> 20) as f64 / 1024.0),
    }
}

/// "a", "a and b", or "a, b and 4 more", for the first few of `count` things.
pub fn some_of(first: &[String], count: usize) -> String {
    let more = count.checked_sub(first.len()).filter(|more| *more > 0).map(|more| format!("{more} more"));
    let all: Vec<_> = first.iter().map(|name| one_line(name, 80)).chain(more).collect();
    match all.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => all.concat(),
    }
}

/// Enough of a session's id to tell it from others. Its start may be only the time.
pub fn session_label(id: &str) -> String {
    let letters: Vec<_> = id.chars().filter(char::is_ascii_alphanumeric).collect();
    letters.iter().skip(letters.len().saturating_sub(8)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_reordering_marks_are_spelled_out() {
        assert_eq!(one_line("a\x1b[2K\u{202e}b\nc\r", 80), "a<U+001B>[2K<U+202E>b ⏎ c<U+000D>");
    }

    #[test]
    fn a_cut_is_marked_and_falls_between_characters() {
        assert_eq!(clip("ééééé", 2), "éé… [3 more characters]");
        assert_eq!(clip("éé", 2), "éé");
    }
}
