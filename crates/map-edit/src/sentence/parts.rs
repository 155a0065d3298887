//! Finds the known things in a list of what is forbidden.

use super::actions::take_verb;
use super::clauses::NEW_CLAUSE;
use super::frames::{AVOID, BEFORE_A_LIST, NEVER, OPENERS, is_an_excuse};
use super::tokens::Token;
use super::words::Words;
use super::{commands, texts};

const MOST_THINGS: usize = 12;
const LONGEST_THING: usize = 5;
const JOINTS: &str = ", or nor ,_or ,_nor ,_and";
const NEW_BAN: &str = "; ,_never ,_no ,_do_not ,_don't and_never and_no and_do_not and_don't";
const CONDITIONS: &str = "without unless except until if when while during before after on in";
/// With one of these, a thing that is left out might say when or where the whole list applies.
const QUALIFIES: &str = "in on to for from at by with without as of if when while unless until except during before after \
    that which where outside inside under against here there yet now mid-task not but only";
/// "Never commit or share keys" is not about every commit.
const SHARES_AN_OBJECT: &str =
    "commit push force-push merge stage publish release deploy amend rebase stash tag install";

/// The sentence with only those things that `is_understood` accepts in it, each by itself.
pub fn known_part(tokens: &[Token], is_understood: impl Fn(&str) -> bool) -> Option<String> {
    let whole = Words(tokens).before(";");
    let mut list = whole.after(OPENERS);
    (list.take(NEVER) || list.take(AVOID) || list.take("ask_first ask_before ask_me_before")).then_some(())?;
    list = list.after(BEFORE_A_LIST);
    let head = whole.until(whole.len() - list.len());
    let ends = [list.split(";"), list.split(NEW_CLAUSE)];
    list = ends.into_iter().flatten().map(|(first, _)| first).min_by_key(|first| first.len()).unwrap_or(list);
    list = list.splits("without unless").find(|(_, tail)| is_an_excuse(*tail)).map_or(list, |(first, _)| first);
    let tail = whole.from(head.len() + list.len());
    let things = things_of(list.before(","));
    // After a single comma comes a remark as often as one more thing.
    let is_listed = list.has("or nor") || things.len() > 2;
    (is_listed && things.len() <= MOST_THINGS && !list.has("( ?")).then_some(())?;

    let sentence = |things: &[Token]| Words(&[head.0, things, tail.0].concat()).sentence();
    let (mut kept, mut kept_verb) = (Vec::new(), None);
    // What the next thing takes if it has no verb of its own. `None` if that cannot be told.
    let mut verb = Some(Words::default());
    let mut follows_unknown = false;
    for (at, thing) in things.iter().enumerate() {
        let mut object = *thing;
        let has_verb = !opens_with_a_name(object) && take_verb(&mut object).is_some();
        if has_verb {
            verb = Some(thing.until(thing.len() - object.len()));
        }
        // A word that describes the unknown thing may describe this one too, as in "generated types or tests".
        let is_clear = has_verb || !follows_unknown || opens_with_a_name(object);
        let with_verb = verb.filter(|_| is_clear && (is_complete(*thing) || at + 1 == things.len()));
        match with_verb.map(|verb| verb.joined(object)).filter(|alone| is_understood(&sentence(alone))) {
            Some(alone) => {
                let own_verb = verb.map(|verb| verb.0);
                let joint = if kept.is_empty() { None } else { Some(Token::of("or")) };
                kept.extend(joint.into_iter().chain(if kept_verb == own_verb { object.0.to_vec() } else { alone }));
                (kept_verb, follows_unknown) = (own_verb, false);
                // What follows "emoji in commits" is one more place.
                verb = verb.filter(|_| !object.has(QUALIFIES));
            }
            None => {
                can_be_left_out(object, has_verb).then_some(())?;
                // It may have a verb that is not known here.
                let may_have_verb = !has_verb && thing.len() > 1 || at == 0 && !has_verb && !opens_with_a_name(object);
                (verb, follows_unknown) = (verb.filter(|_| !may_have_verb), true);
            }
        }
    }
    (!kept.is_empty()).then(|| sentence(&kept))
}

/// The sentence without those bans that stand in clauses of their own, and that `is_understood` does not accept.
pub fn known_clauses(tokens: &[Token], is_understood: impl Fn(&str) -> bool) -> Option<String> {
    let mut rest = Words(tokens).before(";");
    (rest.after(OPENERS).opens_with(NEVER) && !rest.has("( ? :")).then_some(())?;
    let (mut kept, mut has_a_ban) = (Vec::new(), false);
    while !rest.is_empty() {
        let clause = rest.split(NEW_BAN).map(|(first, _)| first).filter(|first| !first.is_empty()).unwrap_or(rest);
        rest = rest.from(clause.len()).after("; , and");
        let is_a_ban = clause.after(OPENERS).opens_with(NEVER);
        if is_a_ban && !is_understood(&clause.sentence()) {
            // A place may be that of the bans after it, and a condition that of those before it.
            (!clause.has(if has_a_ban { CONDITIONS } else { QUALIFIES })).then_some(())?;
        } else {
            has_a_ban |= is_a_ban;
            kept.extend(clause.joined(Words(&[Token::of(";")])));
        }
    }
    has_a_ban.then(|| Words(&kept).before(";").sentence())
}

fn things_of(mut list: Words<'_>) -> Vec<Words<'_>> {
    let mut things = Vec::new();
    while let Some((thing, rest)) = list.split(JOINTS) {
        things.push(thing);
        list = rest;
    }
    things.push(list);
    things
}

fn opens_with_a_name(words: Words) -> bool {
    words.0.first().is_some_and(|it| it.is_code() || commands::is_program(&it.word) || texts::is_known(&it.raw))
}

/// In "test or production data", the word before "or" is only half of a thing.
fn is_complete(thing: Words) -> bool {
    let ends_whole = |last: &Token| last.is_code() || last.word.ends_with('s') || last.word.contains(['/', '.']);
    let is_a_bare_verb = thing.has_only(SHARES_AN_OBJECT);
    !is_a_bare_verb
        && (opens_with_a_name(thing)
            || thing.has("main master pr pull_request")
            || thing.0.last().is_some_and(ends_whole))
}

fn can_be_left_out(object: Words, has_verb: bool) -> bool {
    // In "`a.yml` or `b.yml` image tags", the last words belong to both.
    let narrows_a_name = !has_verb && object.len() > 1 && object.0.iter().any(Token::is_code);
    let says_how = object.0.iter().any(|token| token.word.ends_with("ly") && !token.word.contains('-'));
    object.len() <= LONGEST_THING && !object.has(QUALIFIES) && !narrows_a_name && !says_how
}
