//! Tells a correction from every other prompt, by its English wording alone. In doubt, a prompt is not one.

use handrail_base::encoding;

use crate::corrections::phrases::*;
use crate::corrections::words::{Clause, Words, after, are, around, clauses, has, skip, starts};

/// A longer prompt sets a task, whatever else it does.
const LONGEST: usize = 600;
const LONGEST_AFTER_REJECTION: usize = 20;
const GO_AHEAD: &str = "yes|yep|yup|y|sure|go|go on|proceed|resume|retry|try again|try it again|try that again|run it again|do it|\
    approved|allow|you can|you may|misclick|misclicked|accident|accidentally|by mistake|great|good|perfect|nice|cool";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// About the action at hand.
    Once,
    /// Meant for every later action too.
    General,
}

/// `None` for a prompt that corrects nothing. The caller knows that an action came before it.
pub fn classify(prompt: &str, follows_rejection: bool) -> Option<Reach> {
    let prompt = encoding::without_bom(prompt.trim()).trim();
    // The agent's own commands, its shell mode, and what a program has put in.
    if prompt.starts_with(['/', '!', '<', '{']) || prompt.chars().nth(LONGEST).is_some() {
        return None;
    }
    let mut clauses = clauses(prompt);
    clauses.retain(|clause| !said(clause).is_empty());
    let is_correction = corrects(&clauses) || (follows_rejection && is_short_instruction(&clauses));
    is_correction.then(|| if clauses.iter().any(is_general) { Reach::General } else { Reach::Once })
}

fn said<'w, 'a>(clause: &'w Clause<'a>) -> Words<'w, 'a> {
    skip(&clause.words, FILLER)
}

/// What a clause says after any "no" and "wait", and whether there was a "no".
pub fn gist<'w, 'a>(clause: &'w Clause<'a>) -> (Words<'w, 'a>, bool) {
    let (mut words, mut refuses) = (said(clause), false);
    while !starts(words, IDIOM) {
        let goes_on = |rest: &Words| {
            let next =
                [REFUSAL, HESITATION, FILLER, PROHIBITION, HABIT, STEERING, QUESTION, "i|we|you|thats|that|the|not"];
            rest.is_empty() || next.iter().any(|phrases| starts(rest, phrases))
        };
        let hesitation = after(words, HESITATION).filter(|rest| !starts(words, "stop|close") || !starts(rest, "the"));
        match (after(words, REFUSAL).filter(goes_on), hesitation.filter(goes_on)) {
            (Some(rest), _) => (words, refuses) = (skip(rest, FILLER), true),
            (None, Some(rest)) => words = skip(rest, FILLER),
            (None, None) => break,
        }
    }
    (words, refuses)
}

fn corrects(clauses: &[Clause]) -> bool {
    let is_contented = clauses.iter().any(|clause| has(&clause.words, CONTENTED));
    let (mut has_refused, mut in_task) = (false, false);
    for (position, clause) in clauses.iter().enumerate() {
        let (words, refuses) = gist(clause);
        let turns_back = starts(said(clause), "actually") && starts(words, "use|keep|put|leave|make it|call it");
        has_refused |= (refuses || turns_back) && position < 2;
        if words.is_empty() || starts(words, IDIOM) {
            continue;
        }
        if (starts(words, REPORT) && !starts(words, REPROACH)) || starts(words, "i said i|i said id") {
            (in_task, has_refused) = (true, false);
            continue;
        }
        let asks = starts(words, QUESTION) || (clause.is_question && !starts(words, STEERING));
        let complains = starts(words, REPROACH)
            || around(words, "but").is_some_and(|(_, rest)| starts(rest, REPROACH))
            || (starts(words, PROHIBITION) && starts(words, "can|could|would"));
        if complains || (!asks && is_general(clause) && (!in_task || has(&clause.words, FROM_NOW_ON))) {
            return true;
        }
        if !asks && !in_task && ((has_refused && !is_contented) || objects(words, position == 0)) {
            return true;
        }
        in_task |= asks || starts(words, TASK);
    }
    false
}

fn objects(words: Words, is_first: bool) -> bool {
    let is_task = starts(words, TASK) && !starts(words, STEERING);
    let swaps = has(words, "instead|rather than") || around(words, CONTRAST).is_some_and(|(_, rest)| !rest.is_empty());
    // "No semicolons", but not "no tests are failing".
    let bans = after(words, "no")
        .is_some_and(|rest| rest.len() < 7 && !has(rest, "is|are|was|were|have|has|now|found|yet|so far|this time"));
    prohibits(words)
        || starts(words, TAKING_BACK)
        || starts(words, HOUSE_WAY)
        || starts(words, "instead of")
        || (starts(words, "wrong") && !has(words, "button|key|window|chat"))
        || (is_first && bans)
        || are(words, "undo|revert")
        || (!is_task
            && (has(words, FAULT)
                || (words.len() <= 8 && has(words, "should be") && !has(words, "fine|ok|good|able|enough|done"))))
        || (has(words, "the wrong") && starts(words, "you|youre|that|thats|this|it|its|those"))
        || (swaps && (starts(words, STEERING) || has(words, "should|belongs|goes")))
        || words.last().is_some_and(|last| last.plain == "instead")
        || (starts(words, "not") && !has(words, "working|loading|showing|found|done|finished|sure"))
        || (starts(words, "leave") && has(words, "alone"))
}

fn prohibits(words: Words) -> bool {
    let Some(rest) = after(words, PROHIBITION).filter(|_| !starts(words, IDIOM) && !tells_of_the_past(words)) else {
        return false;
    };
    // "Stop the server" is a task.
    let is_about_a_habit = || rest.first().is_some_and(|verb| verb.plain.ends_with("ing") || verb.plain == "with");
    !rest.is_empty() && !starts(rest, "know|have|need|see|get") && (!starts(words, "stop|quit") || is_about_a_habit())
}

fn tells_of_the_past(words: Words) -> bool {
    let verb = after(words, "we never|we always").and_then(<[_]>::first);
    verb.is_some_and(|verb| verb.plain.ends_with("ed") && !verb.plain.ends_with("eed"))
}

fn is_general(clause: &Clause) -> bool {
    let words = gist(clause).0;
    let words = around(words, "and always|and never|but never|so always|so never")
        .and_then(|(before, _)| words.get(before.len() + 1..))
        .filter(|_| starts(words, STEERING) || starts(words, PROHIBITION))
        .unwrap_or(words);

    let forbids_for_good = prohibits(words) && has(words, "never|ever|anywhere|at all|we dont|we do not");
    let is_standing = forbids_for_good || (starts(words, HABIT) && !tells_of_the_past(words));
    let is_plan = || has(words, "we might|we could|we may|well|ill|maybe|i might|i will|we will");
    !starts(words, IDIOM)
        && (is_standing
            || has(words, "should never|must never|should always|must always")
            || (has(&clause.words, FROM_NOW_ON) && !is_plan()))
}

fn is_short_instruction(clauses: &[Clause]) -> bool {
    let says_go_ahead = |clause: &Clause| {
        let words = gist(clause).0;
        let is_bare =
            are(words, GO_AHEAD) || has(words, "misclick|misclicked|accident|accidentally|by mistake|try again");
        is_bare
            || has(&clause.words, CONTENTED)
            || starts(words, REPORT)
            || starts(words, IDIOM)
            || starts(words, "you can|you may")
    };
    let asks = |clause: &Clause| starts(gist(clause).0, QUESTION) || starts(gist(clause).0, "explain|show me|tell me");
    let length: usize = clauses.iter().map(|clause| gist(clause).0.len()).sum();
    (2..=LONGEST_AFTER_REJECTION).contains(&length) && !clauses.iter().any(|it| says_go_ahead(it) || asks(it))
}
