//! How much text a notification or a menu really shows.
//!
//! No desktop reports where it cut a text, or which font it uses. So each estimate here errs on the wide side: a text
//! that is said to fit does fit, and some that would have fitted are turned down.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rows {
    pub(super) rows: usize,
    /// Of one row, in hundredths of the font's size.
    width: u32,
    is_monospace: bool,
    /// GNOME cuts the last row of any text in which one row is taller than the others.
    needs_even_rows: bool,
}

/// The width of one letter in a monospace font.
const CELL: u32 = 60;

impl Rows {
    /// Measured on GNOME Shell 43: 6 rows of 28.6 em. The banner is sized in em, so it grows with the font.
    pub const GNOME: Self = Self { needs_even_rows: true, ..Self::proportional(6, 2700) };
    /// Its default of 300 by 300 pixels shows 20 rows of 42 letters under the title. This leaves room for a larger font.
    pub const DUNST: Self = Self { rows: 14, width: 30 * CELL, is_monospace: true, needs_even_rows: false };
    /// Measured on xfce4-notifyd 0.7, on a screen 1280 pixels wide: 6 rows of 24 em.
    pub const XFCE: Self = Self::proportional(6, 2200);
    /// Measured on Plasma 5.27, with no icon: 8 rows of 21.5 em, and then it scrolls.
    pub const PLASMA: Self = Self::proportional(7, 2000);
    /// About what the smallest servers show.
    pub const UNKNOWN: Self = Self { rows: 3, ..Self::DUNST };
    /// The subtitle, and the two rows of the body that every version shows.
    pub const MACOS: Self = Self::proportional(3, 1800);
    pub const WINDOWS: Self = Self::proportional(4, 2200);
    /// One item for each row. On a screen 800 pixels high, GNOME shows so many above the answers without scrolling.
    pub const MENU: Self = Self::proportional(7, 4000);
    /// For a server that shows titles only.
    pub const NONE: Self = Self { rows: 0, ..Self::UNKNOWN };

    const fn proportional(rows: usize, width: u32) -> Self {
        Self { rows, width, is_monospace: false, needs_even_rows: false }
    }

    pub(super) fn fits(&self, lines: &[String]) -> bool {
        let letters = || lines.iter().flat_map(|line| line.chars());
        // A letter from a fallback font makes its row taller, and a banner's height is fixed.
        let rows = match letters().all(is_in_every_font) {
            true => self.rows,
            false if self.needs_even_rows => 0,
            false => self.rows * 4 / 5,
        };
        letters().all(|letter| width_of(letter).is_some()) && self.rows_of(lines) <= rows
    }

    pub(super) fn rows_of(&self, lines: &[String]) -> usize {
        lines.iter().map(|line| self.wrap(line).len()).sum()
    }

    /// The rows of one line. Put together, they are the line again.
    pub fn wrap(&self, line: &str) -> Vec<String> {
        let (mut rows, mut row) = (Vec::new(), String::new());
        for word in words(line) {
            let fits_beside = self.measure(&row) + self.measure(word.trim_end()) <= self.width;
            if !fits_beside && !row.is_empty() {
                rows.push(std::mem::take(&mut row));
            }
            // A desktop may break a long word at any punctuation, and leave up to half of each row empty.
            let is_ragged = self.measure(word.trim_end()) > self.width
                && word.trim_matches(is_punctuation).contains(is_punctuation);
            let limit = if is_ragged { self.width / 2 } else { self.width };
            for letter in word.chars() {
                if self.measure(&row) + self.letter_width(letter) > limit + if letter == ' ' { CELL } else { 0 } {
                    rows.push(std::mem::take(&mut row));
                }
                row.push(letter);
            }
        }
        rows.push(row);
        rows
    }

    fn measure(&self, text: &str) -> u32 {
        text.chars().map(|letter| self.letter_width(letter)).sum()
    }

    fn letter_width(&self, letter: char) -> u32 {
        match width_of(letter) {
            _ if self.is_monospace && letter <= '\u{17f}' => CELL,
            Some(width) if self.is_monospace => width.next_multiple_of(CELL),
            width => width.unwrap_or(2 * CELL),
        }
    }
}

/// Latin, Greek and Cyrillic, with dashes, quotes and the ellipsis.
fn is_in_every_font(letter: char) -> bool {
    matches!(letter, ' '..='\u{17f}' | '\u{386}'..='\u{3ce}' | '\u{400}'..='\u{45f}' | '–' | '—' | '‘'..='„' | '…' | '€')
}

fn is_punctuation(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// At least the width in DejaVu Sans, the widest of the usual interface fonts. `None` for a letter of unknown width,
/// for marks that pile up, and for scripts that run from right to left and so reorder a command.
fn width_of(letter: char) -> Option<u32> {
    Some(match letter {
        ' ' | '\'' | 'i' | 'j' | 'l' | 'I' | ',' | '.' | '/' | ':' | ';' | '\\' | '|' => 34,
        'f' | 'r' | 't' | 'J' | '-' | '(' | ')' | '[' | ']' | '!' => 42,
        's' | 'z' | 'c' | '"' | '*' | '_' | '`' | '?' => 55,
        'm' | 'W' | '%' | '@' => 100,
        'w' | 'M' | '#' | '+' | '<' | '=' | '>' | '^' | '~' => 86,
        'A'..='Z' | '&' => 79,
        '!'..='~' | '¶' => 64,
        '\u{a1}'..='\u{17f}' | '\u{370}'..='\u{45f}' | '\u{2010}'..='\u{2027}' => 110,
        // Chinese, Japanese and Korean.
        '\u{3001}'..='\u{3029}' | '\u{3041}'..='\u{3096}' | '\u{30a0}'..='\u{30ff}' => 110,
        '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff5e}' => 110,
        // More Latin and Cyrillic, currencies, arrows, symbols and emoji.
        '\u{180}'..='\u{2ff}' | '\u{490}'..='\u{52f}' | '\u{1e00}'..='\u{1eff}' | '\u{20a0}'..='\u{20bf}' => 150,
        '\u{2100}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' => 150,
        // The scripts of India and South-East Asia.
        '\u{900}'..='\u{eff}' => 200,
        _ => return None,
    })
}

/// Splits where every desktop is willing to break a row. Each piece keeps the spaces after it.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut start) = (Vec::new(), 0);
    for (place, letter) in line.char_indices().skip(1) {
        let before = line.get(start..place).unwrap_or_default();
        let stem = before.trim_end_matches(' ');
        let may_break = if stem.len() < before.len() {
            // Unicode keeps a closing mark with the word before it, and an opening one with the word after it.
            let opens = |text: &str| text.ends_with(['(', '[', '{']);
            let is_quoted_bracket = stem.ends_with(['"', '\'']) && "([{".contains(letter);
            !" )]}!,;./:?".contains(letter) && !opens(stem) && !is_quoted_bracket
        } else {
            let ends_a_part = before.strip_suffix(['/', '-']).is_some_and(|part| part.ends_with(char::is_alphanumeric));
            ends_a_part && letter.is_ascii_alphabetic()
        };
        if may_break {
            words.push(before);
            start = place;
        }
    }
    words.extend(line.get(start..));
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_counts_wide_letters_as_wide() {
        let spaces = format!("a{}b", " ".repeat(400));
        for line in
            ["", "git push -f origin main", &"a/b-c ".repeat(40), &"?x=1&".repeat(40), &"語".repeat(90), &spaces]
        {
            for room in [Rows::GNOME, Rows::DUNST, Rows::MACOS, Rows::MENU] {
                let rows = room.wrap(line);
                assert_eq!(rows.concat(), line);
                assert!(rows.iter().all(|row| room.measure(row) <= room.width + CELL), "{rows:?}");
            }
        }
        let fits = |letter: &str, count| Rows::GNOME.fits(&[letter.repeat(count)]);
        assert_eq!([fits("i", 400), fits("W", 150), fits("W", 180), fits("語", 1)], [true, true, false, false]);
        assert_eq!([fits("\u{fdfd}", 1), fits("a\u{301}\u{301}", 1), fits("א", 1)], [false; 3]);
    }
}
