//! What a correction asks for: its sentence without the "no", what to avoid, and what to use.

use crate::corrections::classify::gist;
use crate::corrections::phrases::*;
use crate::corrections::words::{
    Clause, Word, Words, after, are, around, clauses, drop_last, has, skip, starts, typed,
};

const ARTICLES: &str = "the|a|an|our|your|any more|those|these|plain|ever";
const TRAILERS: &str = "here|there|please|pls|again|instead|anymore|any more|ever|anywhere|everywhere|at all|directly|by hand|manually|always|thanks|\
    in this project|in this repo|in this codebase|in our code|in here|for this|for that|from now on|going forward|next time";
const CONDITIONS: &str = "unless|except|without|if|when|whenever|until|before|after|while|yet|for now|this time|today";
const REMINDERS: &str = "i told you|i told you to|i already told you|i said|like i said|as i said|again|once more|thats wrong|that is wrong|\
    this is wrong|thats not right";

/// Something that the wording names.
#[derive(Debug, PartialEq)]
pub struct Named {
    pub text: String,
    /// It is named as a thing to use, or not to: in "don't use var", and not in "don't repeat yourself".
    pub is_thing: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Wording {
    pub avoided: Vec<Named>,
    pub preferred: Vec<String>,
    /// It applies only in some cases, which takes a judge to tell.
    pub is_conditional: bool,
}

impl Wording {
    pub fn of(correction: &str) -> Self {
        let mut wording = Self::default();
        for clause in clauses(correction) {
            wording.is_conditional |= has(&clause.words, CONDITIONS);
            wording.read(instruction(&clause));
        }
        wording
    }

    fn read(&mut self, words: Words) {
        if let Some((first, second)) = around(words, "and|but").filter(|(_, rest)| is_instruction(rest)) {
            self.read(first);
            return self.read(second);
        }
        if let Some(rest) = after(words, PROHIBITION).filter(|_| !starts(words, IDIOM)) {
            let is_thing = starts(rest, USING) || starts(words, "avoid|no more");
            return self.avoid(after(rest, USING).unwrap_or(rest), is_thing);
        }
        if let Some(rest) = after(words, "no").or(after(words, CONTRAST)).filter(|_| !starts(words, IDIOM)) {
            return self.avoid(after(rest, USING).unwrap_or(rest), true);
        }
        let ranked = || around(words, "over").filter(|_| has(words, "prefer"));
        let (wanted, unwanted) = around(words, CONTRAST).or_else(ranked).unwrap_or((words, &[]));
        let wanted = skip(wanted, HABIT);
        let named = after(wanted, HOUSE_WAY).or(after(wanted, USING)).or(after(wanted, "it should be|should be|its"));
        // "pnpm, not npm" has no verb.
        if let Some(named) = named.or((wanted.len() <= 1 + usize::from(!unwanted.is_empty())).then_some(wanted)) {
            self.preferred.extend(phrase(named));
            self.avoid(after(unwanted, USING).unwrap_or(unwanted), true);
        }
    }

    fn avoid(&mut self, words: Words, is_thing: bool) {
        let (first, rest) = around(words, "or").unwrap_or((words, &[]));
        self.avoided.extend(phrase(first).map(|text| Named { text, is_thing }));
        if !rest.is_empty() {
            self.avoid(rest, is_thing);
        }
    }
}

fn is_instruction(words: Words) -> bool {
    [PROHIBITION, HABIT, "use"].iter().any(|phrases| starts(words, phrases))
}

fn instruction<'w, 'a>(clause: &'w Clause<'a>) -> Words<'w, 'a> {
    skip(skip(skip(gist(clause).0, REMINDERS), FROM_NOW_ON), FILLER)
}

fn phrase(words: Words) -> Option<String> {
    let words = drop_last(skip(words, ARTICLES), TRAILERS);
    (!words.is_empty() && !are(words, "it|that|this|them|that one|this one")).then(|| typed(words))
}

/// The correction as a rule would say it.
pub fn statement(correction: &str) -> String {
    let clauses = clauses(correction);
    let start = clauses.iter().find_map(|clause| instruction(clause).first()).map_or(0, |word| word.at);
    let text = correction.get(start..).unwrap_or(correction).split_whitespace().collect::<Vec<_>>().join(" ");
    let first = clauses.iter().map(instruction).find(|words| !words.is_empty()).unwrap_or_default();
    // A name keeps its case, as in "pnpm, not npm".
    let is_name = |(word, rest): (&Word, Words)| {
        word.is_quoted || !word.plain.chars().all(char::is_alphabetic) || rest.is_empty() || starts(rest, CONTRAST)
    };
    let keeps_case = first.split_first().is_some_and(is_name) && !starts(first, PROHIBITION);
    let mut letters = text.chars();
    let capital = if keeps_case { None } else { letters.next() };
    let text: String = capital.into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let text = text.trim_end_matches('!');
    if text.ends_with(['.', '?']) { text.to_owned() } else { format!("{text}.") }
}
