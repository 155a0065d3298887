//! Splits what a person typed into clauses of words, and finds phrases in them.
//!
//! A list of phrases is one text with `|` between them, in lower case and without apostrophes.

pub struct Word<'a> {
    /// As typed, without the quotes and punctuation around it.
    pub typed: &'a str,
    /// In lower case, without apostrophes, so that `Don’t` and `dont` are one word.
    pub plain: String,
    /// Where in the text it starts, with its opening quote.
    pub at: usize,
    pub is_quoted: bool,
}

pub type Words<'w, 'a> = &'w [Word<'a>];

#[derive(Default)]
pub struct Clause<'a> {
    pub words: Vec<Word<'a>>,
    /// Its sentence ends with a question mark.
    pub is_question: bool,
    /// Counted from 0.
    pub sentence: usize,
}

const QUOTES: [char; 7] = ['`', '"', '\'', '“', '”', '‘', '’'];

pub fn clauses(text: &str) -> Vec<Clause<'_>> {
    let (mut clauses, mut open, mut at) = (Vec::<Clause>::new(), Clause::default(), 0);
    let pieces = text.split_inclusive(|letter: char| letter.is_whitespace() || ",—–…".contains(letter));
    for piece in pieces.flat_map(|piece| piece.split_inclusive("...")) {
        let (typed, after) = bare(piece);
        let is_dash = matches!(typed, "-" | "--" | "*");
        if !typed.is_empty() && !is_dash {
            let plain = typed.to_lowercase().replace(['\'', '’'], "");
            open.words.push(Word { typed, plain, at, is_quoted: piece.contains(['`', '"', '“', '”']) });
        }
        at += piece.len();
        let ends_sentence = after.contains(['.', '!', '?', '\n']);
        if ends_sentence || is_dash || after.contains([',', ';', ':', '—', '–', '…']) {
            let sentence = open.sentence;
            let next = Clause { sentence: sentence + usize::from(ends_sentence), ..Clause::default() };
            clauses.push(std::mem::replace(&mut open, next));
            let of_sentence = clauses.iter_mut().rev().take_while(|clause| clause.sentence == sentence);
            of_sentence.for_each(|clause| clause.is_question |= after.contains('?'));
        }
    }
    clauses.push(open);
    clauses.retain(|clause| !clause.words.is_empty());
    clauses
}

/// A word, and the punctuation after it.
fn bare(piece: &str) -> (&str, &str) {
    let opened = piece.trim_start_matches(|letter| QUOTES.contains(&letter) || letter == '(');
    let closes = |letter: char| letter.is_whitespace() || QUOTES.contains(&letter) || ",;:.!?)(—–…".contains(letter);
    let length = match opened.trim_end_matches(closes).len() {
        // As in `git add .`
        0 if opened.starts_with('.') && !opened.starts_with("..") => 1,
        length => length,
    };
    opened.split_at_checked(length).unwrap_or((opened, ""))
}

/// What follows the longest of the phrases with which the words start.
pub fn after<'w, 'a>(words: Words<'w, 'a>, phrases: &str) -> Option<Words<'w, 'a>> {
    let first = words.first()?.plain.as_str();
    let length = |phrase: &str| {
        let mut words = words.iter();
        phrase.split(' ').all(|part| words.next().is_some_and(|it| it.plain == part)).then(|| phrase.split(' ').count())
    };
    words.get(phrases.split('|').filter(|phrase| phrase.starts_with(first)).filter_map(length).max()?..)
}

pub fn starts(words: Words, phrases: &str) -> bool {
    after(words, phrases).is_some()
}

/// The words are one of the phrases, and no more.
pub fn are(words: Words, phrases: &str) -> bool {
    after(words, phrases).is_some_and(<[_]>::is_empty)
}

/// The words before and after the first place where one of the phrases stands.
pub fn around<'w, 'a>(words: Words<'w, 'a>, phrases: &str) -> Option<(Words<'w, 'a>, Words<'w, 'a>)> {
    (0..words.len()).find_map(|at| Some((words.get(..at)?, after(words.get(at..)?, phrases)?)))
}

pub fn has(words: Words, phrases: &str) -> bool {
    around(words, phrases).is_some()
}

/// Without any of the phrases at its start.
pub fn skip<'w, 'a>(mut words: Words<'w, 'a>, phrases: &str) -> Words<'w, 'a> {
    while let Some(rest) = after(words, phrases) {
        words = rest;
    }
    words
}

/// Without any of the phrases at its end.
pub fn drop_last<'w, 'a>(mut words: Words<'w, 'a>, phrases: &str) -> Words<'w, 'a> {
    while let Some(at) = (0..words.len()).find(|at| words.get(*at..).is_some_and(|end| are(end, phrases))) {
        words = words.get(..at).unwrap_or_default();
    }
    words
}

pub fn is_listed(word: &str, list: &str) -> bool {
    list.split('|').any(|listed| listed == word)
}

pub fn typed(words: Words) -> String {
    words.iter().map(|word| word.typed).collect::<Vec<_>>().join(" ")
}
