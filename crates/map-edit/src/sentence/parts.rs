//! Leaves the last things out of a list of what is forbidden.

use super::frames::{NEVER, OPENERS, is_about_asking};
use super::tokens::Token;
use super::words::Words;

const MOST_LEFT_OUT: usize = 3;
const LONGEST_THING: usize = 4;
/// With one of these, what is left out might say when or where the whole list applies.
const QUALIFIES: &str = "in on to for from at by with without as of if when while unless until except during before after \
    that which where outside inside under against here there yet now mid-task";
/// "Never commit or share keys" is not about every commit.
const SHARES_AN_OBJECT: &str =
    "commit push force-push merge stage publish release deploy amend rebase stash tag install";

/// The sentence without the last thing, then without the last two, and so on.
pub fn shortened(tokens: &[Token]) -> impl Iterator<Item = String> {
    let whole = Words(tokens).before(";");
    let asking = whole.splits("without unless").find(|(_, tail)| is_about_asking(*tail));
    let mut list = asking.map_or(whole, |(list, _)| list);
    let tail = whole.from(list.len());
    let is_one_clause = list.after(OPENERS).opens_with(NEVER) && !list.has("; ( : ?");
    let shorter = move || {
        let (rest, last) = list.splits(", or nor").next_back()?;
        list = rest.before(",");
        let is_plain =
            last.0.iter().all(|token| token.word.chars().all(|it| it.is_alphabetic() || it == '-') && !token.is_code());
        let has_a_bare_verb = list
            .splits(", or nor")
            .map(|(before, _)| before)
            .chain([list])
            .any(|it| it.before(SHARES_AN_OBJECT).len() < it.len());
        // After a comma alone comes a remark as often as one more thing.
        let is_listed = whole.has("or nor");
        // In "test or production data", the word before "or" is only half of a thing.
        let is_complete =
            list.0.last().is_some_and(|it| it.is_code() || it.word.ends_with('s') || it.word.contains(['/', '.']));
        let says_how = last.0.iter().any(|token| token.word.ends_with("ly"));
        (is_plain
            && is_listed
            && is_complete
            && !says_how
            && (1..=LONGEST_THING).contains(&last.len())
            && !last.has(QUALIFIES)
            && !has_a_bare_verb)
            .then(|| Words(&list.joined(tail)).sentence())
    };
    std::iter::from_fn(shorter).take(if is_one_clause { MOST_LEFT_OUT } else { 0 })
}
