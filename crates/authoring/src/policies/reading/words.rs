//! A sentence as words in lower case. A piece of code is one word, and so is a mark between clauses.

pub const CODE: &str = "`";

#[derive(Clone, Debug, Default)]
pub struct Words {
    pub all: Vec<String>,
    /// What each [`CODE`] stands for, in order.
    pub code: Vec<String>,
}

/// Whether a list of words, or of phrases with `_` for their spaces, has this one.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// How many words the longest phrase of the list takes from the start of `words`.
pub fn starts_with(words: &[String], list: &str) -> Option<usize> {
    let fits =
        |phrase: &&str| phrase.split('_').enumerate().all(|(at, word)| words.get(at).is_some_and(|it| it == word));
    list.split_ascii_whitespace().filter(fits).map(|phrase| phrase.split('_').count()).max()
}

impl Words {
    pub fn of(sentence: &str) -> Self {
        let mut words = Self::default();
        for (index, piece) in sentence.split('`').enumerate() {
            if index % 2 == 1 {
                words.all.push(CODE.to_owned());
                words.code.push(piece.trim().to_owned());
                continue;
            }
            let prose = piece.to_lowercase().replace('’', "'").replace(['—', '–', '→'], " - ");
            for word in prose.split_whitespace() {
                let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
                let end = word.trim_end_matches([')', '"', '”', '\'']);
                let mark = [",", ";", ":"].into_iter().find(|mark| end.ends_with(mark));
                let mark = mark.or((word == "-" || word == "--").then_some(";"));
                words.all.extend(Some(bare).filter(|bare| !bare.is_empty()).into_iter().chain(mark).map(str::to_owned));
            }
        }
        words
    }

    pub fn from(&self, start: usize) -> &[String] {
        self.all.get(start..).unwrap_or_default()
    }

    pub fn at(&self, index: usize) -> &str {
        self.all.get(index).map_or("", String::as_str)
    }

    /// Where each phrase of the list starts and ends.
    pub fn find(&self, list: &str) -> impl Iterator<Item = (usize, usize)> {
        (0..self.all.len()).filter_map(move |at| Some((at, at + starts_with(self.from(at), list)?)))
    }

    pub fn has(&self, list: &str) -> bool {
        self.find(list).next().is_some()
    }

    pub fn opens_with(&self, list: &str) -> bool {
        starts_with(&self.all, list).is_some()
    }

    /// Without the marks.
    pub fn count(&self) -> usize {
        self.all.iter().filter(|word| !is_in(", ; :", word)).count()
    }

    /// The pieces of code from the word `start` on.
    pub fn code_from(&self, start: usize) -> &[String] {
        let before = self.all.iter().take(start).filter(|word| *word == CODE).count();
        self.code.get(before..).unwrap_or_default()
    }
}
