//! Whether two corrections say the same, in whatever words. It goes by their stems, and needs no model.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::corrections::Lesson;
use crate::corrections::phrases::{FILLER, HESITATION, REFUSAL};
use crate::corrections::wording::Wording;
use crate::corrections::words::is_listed;

/// Words that any correction may contain, whatever it is about.
const EMPTY: &str = "a|an|the|this|that|these|those|it|its|they|them|their|there|here|i|im|ive|id|me|my|we|were|our|us|you|youre|your|\
    is|are|was|be|been|am|do|does|did|dont|doesnt|didnt|doing|done|not|never|always|ever|should|shouldnt|must|can|cant|could|would|will|\
    have|has|had|to|of|in|on|at|by|for|from|with|into|as|or|if|than|instead|rather|more|any|all|only|still|too|very|thats|isnt|what|why|how|\
    use|uses|using|used|make|making|put|putting|get|go|goes|take|keep|stick|switch|prefer|want|need|try|let|lets|like|avoid|quit|come|comes|\
    add|adding|added|write|writing|run|running|told|said|forgot|forget|missed|asked|meant|way|one|thing|things|time|next|going|forward|future|\
    file|files|code|project|repo|codebase|right|undo|revert|back|out|up|other|same|something|image|redacted|email|phone|directly|straight";
/// The words of one row count as the same word.
const SYNONYMS: &[&str] = &[
    "color|colour",
    "literal|hardcode|hard|coded|hex|raw|magic",
    "token|variable|var|palette|theme",
    "edit|change|touch|modify|alter|alone|rewrite",
    "delete|remove|drop|rm|wipe",
    "main|master|trunk",
    "test|spec",
    "dependency|dep|package|library|lib",
    "folder|directory|dir",
    "log|logger|print",
    "error|exception",
    "comment|docstring",
    "generate|autogenerate",
    "style|css",
];

pub type Terms = BTreeSet<String>;

/// What a text is about.
pub fn terms(text: &str) -> Terms {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| word.len() > 1);
    let is_empty = |word: &&str| [EMPTY, FILLER, REFUSAL, HESITATION].iter().any(|list| is_listed(word, list));
    words.filter(|word| !is_empty(word)).map(term).collect()
}

/// The word's stem, or the first of its synonyms.
fn term(word: &str) -> String {
    static FIRST_SYNONYM: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let of_row = |row: &'static &str| row.split('|').map(stem).zip(row.split('|').take(1).cycle());
        SYNONYMS.iter().flat_map(of_row).collect()
    });
    let stem = stem(word);
    FIRST_SYNONYM.get(&stem).map_or(stem, |first| (*first).to_owned())
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

struct Meaning {
    all: Terms,
    avoided: Terms,
    preferred: Terms,
}

impl Meaning {
    fn of(correction: &str) -> Self {
        let Wording { avoided, preferred, .. } = Wording::of(correction);
        let avoided: Terms = avoided.iter().flat_map(|named| terms(&named.text)).collect();
        let preferred: Terms = preferred.iter().flat_map(|text| terms(text)).collect();
        // In "use colour tokens, not hex colours", colours are neither.
        Self { all: terms(correction), avoided: &avoided - &preferred, preferred: &preferred - &avoided }
    }

    /// In hundredths. `None` if they say different things.
    fn likeness(&self, other: &Self) -> Option<usize> {
        let reverses = |one: &Self, two: &Self| !one.preferred.is_empty() && one.preferred.is_subset(&two.avoided);
        let differ = |one: &Terms, two: &Terms| !one.is_empty() && !two.is_empty() && one.is_disjoint(two);
        if reverses(self, other) || reverses(other, self) || differ(&self.preferred, &other.preferred) {
            return None;
        }
        let shared = self.all.intersection(&other.all).count();
        let (fewer, more) = (self.all.len().min(other.all.len()), self.all.len().max(other.all.len()));
        let name_the_same = |one: &Terms, two: &Terms| !one.is_empty() && one == two;
        let is_same = name_the_same(&self.avoided, &other.avoided)
            || name_the_same(&self.preferred, &other.preferred)
            || name_the_same(&self.all, &other.all)
            || (shared >= 2 && 3 * shared >= 2 * fewer && 3 * shared >= more && !differ(&self.avoided, &other.avoided));
        is_same.then(|| 100 * shared / more.max(1))
    }
}

/// Of the `earlier` ones, that which `lesson` repeats most closely, if it repeats any.
pub fn closest<'a, T>(lesson: Lesson, earlier: impl IntoIterator<Item = (T, Lesson<'a>)>) -> Option<T> {
    let (meaning, kind) = (Meaning::of(lesson.words), lesson.action.operation.kind());
    let likeness = |other: Lesson| {
        // The cheapest tests come first: most are about something else.
        let may_be = other.action.operation.kind() == kind && !terms(other.words).is_disjoint(&meaning.all);
        may_be.then(|| meaning.likeness(&Meaning::of(other.words))).flatten()
    };
    let alike = earlier.into_iter().filter_map(|(item, other)| Some((item, likeness(other)?)));
    alike.max_by_key(|(_, likeness)| *likeness).map(|(item, _)| item)
}
