//! Tells a rule from a description, by its wording. English only.

use super::code;
use super::words::{CODE, Words, is_in, starts_with};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Force {
    None,
    /// An order that could as well be a step in a how-to.
    Step,
    /// An order that says how things are done.
    Order,
    /// It says "must", "never" or the like.
    Marked,
}

const ORDERS: &str = "use prefer avoid keep follow ensure favor favour make_sure stick adhere respect preserve reuse \
                      limit restrict minimize minimise prioritize prioritise refrain treat rely leave be ask only \
                      maintain enforce leverage utilize employ choose omit be_sure remember aim strive";
const STEPS: &str = "add write create put place define declare implement include update remove delete return throw raise \
                     wrap pass validate handle catch run call apply set store give provide separate extract split \
                     organize organise optimize optimise mark label prefix move replace convert verify confirm explain \
                     describe mention cite escape sanitize sanitise encrypt hash pin bump squash rebase sign get obtain \
                     notify escalate report tell make let consider default expose register render inline indent sort \
                     end start begin reduce eliminate skip stop wait annotate colocate derive emit reject fix bind";
/// These open a description as often as an order, so they count only before one of [`OBJECTS`].
const NOUN_VERBS: &str = "test check document name import export format log cache model commit review group mock comment \
                          design structure type record scope branch push merge read match cover";
const OBJECTS: &str = "a an the all every each any your only with for before after that it them new public this from";
const VERBS_OF_BEING: &str = "is are was were has have does will can";
const CONDITIONS: &str = "when whenever if for in on before after where while unless once inside within under to \
                          instead rather otherwise by as during wherever";
const FILLERS: &str = "please also then and but so instead just simply generally strongly strictly explicitly \
                       absolutely try_to additionally otherwise however";
pub const PROHIBITIONS: &str = "never never_ever do_not don't dont must_not mustn't must_never should_not shouldn't \
                                should_never shall_not may_not avoid refrain_from";
const BANS: &str = "forbidden prohibited banned not_allowed not_permitted never_allowed disallowed off-limits";
const DUTIES: &str = "must mustn't shall should shouldn't may_not may_only can_only mandatory is_required are_required \
                      you_have_to is_expected_to are_expected_to";
const SUBJECTS: &str = "you we agents agent assistants claude ai staff employees contributors";
const ASKING: &str = "ask_first ask_before ask_the_user ask_for_permission ask_for_approval ask_for_confirmation \
                          without_asking without_approval without_permission without_confirmation without_explicit \
                          without_prior without_user without_first_asking without_the_user's be_approved \
                          requires_approval require_approval needs_approval need_approval approval_from sign-off \
                          get_approval confirm_with approval_before confirmation_before check_with_the_user";
/// "Should" as in what to expect, and "must" as in a guess.
const FORECASTS: &str = "should_see should_now should_output should_print should_show should_look_like should_be_able \
                         should_work must_have_been don't_worry do_not_worry don't_hesitate don't_need do_not_need \
                         don't_have_to do_not_have_to never_mind";

pub fn force(sentence: &str) -> Force {
    let words = Words::of(sentence);
    if words.count() < 2 || sentence.ends_with('?') || looks_like_code(sentence) || words.has(FORECASTS) {
        return Force::None;
    }
    // It is about the document itself.
    if words.has("follow_these these_guidelines these_rules") && words.count() < 12 {
        return Force::None;
    }
    if is_marked(sentence, &words) {
        return Force::Marked;
    }
    let orders = clauses(&words).filter_map(|at| order(words.from(at)));
    let force = orders.fold(Force::None, |most, next| if next > most { next } else { most });
    // "Use `make docs` to build the manual" tells how, and forbids nothing.
    let is_build_note = words.code.iter().any(|code| code::is_command(code))
        && !words.has("before after instead not over rather prefer avoid only whenever every all");
    if is_build_note && (force == Force::Step || words.has("to")) { Force::None } else { force }
}

fn is_marked(sentence: &str, words: &Words) -> bool {
    let opens_a_clause = |at: usize| {
        let before = at.checked_sub(1).map_or(",", |before| words.at(before));
        is_in(", ; :", before) || is_in(FILLERS, before) || is_in(SUBJECTS, before)
    };
    let is_after_condition = |at: usize| at >= 2 && is_in("if when", words.at(at - 2));
    // "It runs once, and never blocks" describes.
    let describes = |end: usize| {
        let verb = words.at(end);
        (verb.ends_with('s') && !verb.ends_with("ss") && verb != "focus") || (verb.ends_with("ed") && verb != "embed")
    };
    // Far into a sentence, or after "that", a "must" explains how something works.
    let is_main_clause = |at: usize| at < 24 && !(at > 0 && is_in("that which ; would", words.at(at - 1)));
    let bids = words.find("never always do_not don't dont");
    let has_no_verb = !words.has(VERBS_OF_BEING) && !words.has("need needed required longer");
    bids.into_iter().any(|(at, end)| opens_a_clause(at) && !is_after_condition(at) && !describes(end))
        || ["NEVER", "ALWAYS", "DO NOT", "DON'T", "ONLY "].iter().any(|shout| sentence.contains(shout))
        || sentence.starts_with(['❌', '🚫', '⛔'])
        || words.find(DUTIES).any(|(at, _)| is_main_clause(at))
        || (words.opens_with("only") && words.has("if when after with") && order(&words.all).is_some())
        || words.has(BANS)
        || words.has(ASKING)
        || (words.has("need needs require requires") && words.has("approval review tests test authorization"))
        || (words.has("required") && words.has("for") && !words.has(":"))
        || (has_no_verb && clauses(words).any(|at| words.at(at) == "no" && (at == 0 || words.at(at - 1) == ":")))
}

/// Where an order could start: at the beginning, or after a label, a condition or another clause.
fn clauses(words: &Words) -> impl Iterator<Item = usize> {
    let has_condition = words.opens_with(CONDITIONS);
    let after_marks = words.all.iter().enumerate().filter(move |(at, word)| match word.as_str() {
        "," => has_condition,
        // After a piece of code, what follows says what that does.
        ":" | ";" => *at == 0 || words.at(at - 1) != CODE || words.all.iter().take(*at).count() > 3,
        _ => false,
    });
    let starts = std::iter::once(0).chain(after_marks.map(|(at, _)| at + 1));
    starts.map(|at| at + starts_with(words.from(at), FILLERS).unwrap_or(0))
}

fn order(clause: &[String]) -> Option<Force> {
    let (verb, next) = (clause.first()?, clause.get(1)?);
    let is_subject = clause.iter().skip(1).take(2).any(|word| is_in(VERBS_OF_BEING, word));
    if is_subject || is_in(": , ; of case cases", next) {
        None
    } else if verb == "only" {
        clause.get(1..).and_then(order).map(|_| Force::Order)
    } else if starts_with(clause, ORDERS).is_some() {
        Some(Force::Order)
    } else {
        (clause.len() > 2 && (is_in(STEPS, verb) || (is_in(NOUN_VERBS, verb) && is_in(OBJECTS, next))))
            .then_some(Force::Step)
    }
}

/// Neither a statement about something, nor a command with its explanation.
pub fn could_be_a_rule(sentence: &str) -> bool {
    let words = Words::of(sentence);
    let describes =
        words.has(VERBS_OF_BEING) || words.opens_with("` the this these it we our a an see example examples note");
    words.count() > 2
        && !describes
        && !sentence.ends_with(['?', ':'])
        && !words.code.iter().any(|code| code::is_command(code))
}

/// "Ask first", but not "Don't ask for permission".
pub fn wants_approval(words: &Words) -> bool {
    let is_denied = |at: usize| words.at(at) == "ask" && at > 0 && is_in("not don't never to", words.at(at - 1));
    words.find(ASKING).any(|(at, _)| !is_denied(at))
        || (words.has("approval") && words.has("need needs require requires required") && !words.has("no not"))
}

pub fn opens_as_an_order(words: &Words) -> bool {
    words.opens_with(PROHIBITIONS) || words.opens_with("always no") || order(&words.all).is_some()
}

pub fn forbids(words: &Words) -> bool {
    words.has(PROHIBITIONS) || words.has(BANS) || words.opens_with("no")
}

/// A heading, or a lead-in, that gives each item below it its force.
pub fn is_directive(words: &Words) -> bool {
    const ALONE: &str = "never always do dos do's don't dont don'ts donts do_not avoid must must_not must_do never_do \
                         always_do anti-patterns antipatterns what_not_to_do what_to_avoid things_to_avoid";
    let is_all = starts_with(&words.all, ALONE).is_some_and(|length| length == words.count());
    is_all || (words.count() <= 4 && (words.has(BANS) || words.has(ASKING)))
}

/// What a wordier heading says of each item, as "Things that Claude must never do" does.
pub fn lead_in_of(words: &Words) -> Option<&'static str> {
    const IDLE: &str = "what things that the a an you we agent agents claude codex ai assistant must should may can will to do \
                        this these any of following ever , : files paths folders directories";
    let says_only = |list: &str| {
        let mut own = words.all.iter().filter(|word| !is_in(IDLE, word)).peekable();
        own.peek().is_some() && own.all(|word| is_in(list, word))
    };
    let is_negated = words.has("never not don't cannot");
    if is_negated && says_only("never not don't cannot") {
        Some("Never:")
    } else if is_negated
        && says_only("never not don't without asking first approval permission")
        && words.has("without")
    {
        Some("Ask before:")
    } else if words.has("off_limits protected") && says_only("off limits protected")
        || is_negated && says_only("never not don't touch edit modify or")
    {
        Some("Never touch:")
    } else {
        None
    }
}

/// Under "Common mistakes", "Use yarn" may be the very thing not to do.
pub fn may_mean_the_opposite(sentence: &str, heading: &str) -> bool {
    let (sentence, heading) = (Words::of(sentence), Words::of(heading));
    let warns = forbids(&heading)
        || heading.has("not mistake mistakes bad wrong incorrect anti-pattern anti-patterns deprecated");
    warns && !forbids(&sentence) && !sentence.has("not no instead rather ask approval")
}

fn looks_like_code(sentence: &str) -> bool {
    let prose: String = sentence.split('`').step_by(2).collect();
    let is_statement = prose.ends_with(';') && prose.contains(['(', '=', ':']) && prose.starts_with(char::is_lowercase);
    is_statement || prose.ends_with('{') || prose.starts_with(['$', '}', '#', '/']) || prose.contains(" := ")
}
