//! What a tool's name says about it.

use super::words;
use super::words::{Words, is_in};

/// Ordered so that the greater of two clauses decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Says {
    Read,
    /// It ends in a word such as `list` or `status`, and no verb that is known comes before.
    ProbablyRead,
    Unknown,
    /// It does whatever its arguments say.
    Runs,
    /// A word that is not known is spelled like a verb.
    ProbablyWrite,
    Write,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Writes,
    MayWrite,
    LikeAVerb,
    ActingNoun,
    Runs,
    Reads,
    MayRead,
    Preposition,
    Other,
}

fn role(word: &str) -> Role {
    let lists = [
        (words::READS, Role::Reads),
        (words::MAY_READ, Role::MayRead),
        (words::WRITES, Role::Writes),
        (words::MAY_WRITE, Role::MayWrite),
        (words::ACTING_NOUNS, Role::ActingNoun),
        (words::RUNS, Role::Runs),
        (words::PREPOSITIONS, Role::Preposition),
    ];
    lists.into_iter().find(|(list, _)| is_in(list, word)).map_or_else(|| role_by_form(word), |(_, role)| role)
}

/// No list contains every verb, but many show in their spelling: `anonymize`, `unmute`, `listdir`.
fn role_by_form(word: &str) -> Role {
    let writes = |stem: &str| is_in(words::WRITES, stem) || is_in(words::MAY_WRITE, stem);
    let after = |prefixes: &'static str| prefixes.split(' ').filter_map(|prefix| word.strip_prefix(prefix));
    let has_verb_ending = word.len() > 5 && ["ize", "ise", "ify", "ate"].iter().any(|ending| word.ends_with(ending));
    if after("re un de auto bulk batch").any(|stem| writes(stem) || is_in(words::ACTING_NOUNS, stem)) {
        Role::MayWrite
    } else if has_verb_ending && !is_in(words::NOUNS_LIKE_VERBS, word) {
        Role::LikeAVerb
    } else if after("get list read search").any(|object| is_in("all dir file files item items user users", object)) {
        Role::Reads
    } else {
        Role::Other
    }
}

/// The word that says best what the tool does.
pub fn verb(words: &[String], read_only: bool) -> Option<&str> {
    let roles = roles(words);
    let wanted: &[Role] = if read_only {
        &[Role::Reads, Role::MayRead]
    } else {
        &[Role::Writes, Role::MayWrite, Role::Runs, Role::ActingNoun]
    };
    let mut found = wanted.iter().filter_map(|wanted| words.get(roles.iter().position(|role| role == wanted)?));
    found
        .find(|word| is_verb(word) || !read_only)
        .map(String::as_str)
        .filter(|word| !is_in("has is whoami whois", word))
}

fn is_verb(word: &str) -> bool {
    !matches!(role(word), Role::ActingNoun | Role::Preposition | Role::Other)
}

pub fn read(name: &Words) -> Says {
    let mut clauses = name.0.split(|word| is_in(words::JOINS, word)).map(clause);
    let first = clauses.next().unwrap_or(Says::Unknown);
    // In `list_users_and_groups` the second clause is only another object. In `find_and_frob` it is an unknown verb.
    let first_has_object =
        name.iter().take_while(|word| !is_in(words::JOINS, word)).last().is_some_and(|last| !is_verb(last));
    let ends_in_plural = name.0.last().is_some_and(|last| last.ends_with('s'));
    let is_object = |says: &Says| *says == Says::Unknown && first_has_object && ends_in_plural;
    clauses.filter(|says| !is_object(says)).fold(first, Says::max)
}

/// Whether a name that probably reads could as well be a verb that no list contains, and its object: `dedup_list`.
pub fn may_start_with_verb(name: &Words, app: &Words) -> bool {
    let server = app.0.concat();
    let is_of_server = |word: &&str| app.has(word) || (word.len() > 2 && server.contains(word));
    let opening = name.iter().find(|word| !is_of_server(word));
    name.ends_with(words::CHANGEABLE)
        && !name.iter().rev().skip(1).any(|word| is_in("check count diff list lookup query validate", word))
        && opening.is_some_and(|word| role(word) == Role::Other && !is_noun(word))
}

fn is_noun(word: &str) -> bool {
    let endings = ["tion", "sion", "ment", "ity", "ness", "ing", "ics", "ory", "ary", "al", "ic", "db"];
    (word.ends_with('s') && !word.ends_with("ss"))
        || (word.len() > 5 && endings.iter().any(|ending| word.ends_with(ending)))
        // An abbreviation.
        || word.len() < 3
        || word.contains("mcp")
        || !word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        || [words::SUBJECTS, words::RESULTS, words::ADJECTIVES, words::NOUNS_LIKE_VERBS].iter().any(|list| is_in(list, word))
}

fn clause(words: &[String]) -> Says {
    let roles = roles(words);
    let reading_verb =
        roles.iter().position(is_reading).and_then(|at| Some((words.get(at)?, roles.split_at_checked(at)?)));
    match reading_verb {
        _ if roles.contains(&Role::Writes) => Says::Write,
        Some((word, (before, [Role::Reads, ..]))) => after_words(before, word).unwrap_or(Says::Read),
        Some((word, (before, [_, after @ ..]))) => {
            let names_results = words.last().is_some_and(|last| last.ends_with('s') || is_in(words::RESULTS, last));
            after_words(before, word).unwrap_or_else(|| verb_or_noun(before, word, after, names_results))
        }
        _ => without_reading_verb(words, &roles),
    }
}

fn roles(words: &[String]) -> Vec<Role> {
    let mut roles: Vec<_> = words.iter().map(|word| role(word)).collect();
    for (index, pair) in words.windows(2).enumerate() {
        let pair = pair.join("+");
        let settled = if is_in(words::WRITING_PAIRS, &pair) && !roles.iter().take(index).any(is_reading) {
            [Role::Writes; 2]
        } else if is_in(words::READING_PAIRS, &pair) {
            [Role::Reads, Role::Other]
        } else if is_in(words::NOUN_PAIRS, &pair) {
            [Role::Other; 2]
        } else {
            continue;
        };
        roles.splice(index..index + 2, settled);
    }
    roles
}

/// What the words before a reading verb make of it, if they change its meaning.
fn after_words(before: &[Role], verb: &str) -> Option<Says> {
    // These are never an object, so what comes before them is one: `build_get_log`.
    if is_in("get describe retrieve", verb) {
        None
    } else if before.contains(&Role::MayWrite) {
        Some(Says::Write)
    } else if before.contains(&Role::LikeAVerb) {
        Some(Says::ProbablyWrite)
    } else if before.contains(&Role::Preposition) {
        // `email_to_list`
        Some(Says::Unknown)
    } else if before.contains(&Role::Runs) {
        Some(if is_in("search list read", verb) { Says::ProbablyRead } else { Says::Runs })
    } else {
        None
    }
}

/// For a word such as `list` or `query`, which may be the verb or what another verb acts on.
fn verb_or_noun(before: &[Role], word: &str, after: &[Role], names_results: bool) -> Says {
    match after {
        // `schedule_query`
        _ if before.contains(&Role::ActingNoun) && is_in("query scan check preview", word) => Says::Unknown,
        // `tag_search_results`
        [_, ..] if before.first() == Some(&Role::ActingNoun) && word != "list" => Says::Unknown,
        // `list_push` and `search_index_update`, but not `list_files_for_upload`.
        [.., Role::MayWrite] if !after.contains(&Role::Preposition) => Says::Write,
        [Role::LikeAVerb] => Says::ProbablyWrite,
        [Role::Runs] => Says::Runs,
        _ if before.is_empty() => Says::Read,
        // `frob_scan_job`: the first word may be a verb that is not known.
        [_, ..] if !is_in("count diff list query search validate", word) && !names_results => Says::Unknown,
        _ => Says::ProbablyRead,
    }
}

fn is_reading(role: &Role) -> bool {
    matches!(role, Role::Reads | Role::MayRead)
}

fn without_reading_verb(words: &[String], roles: &[Role]) -> Says {
    let names_result = words.last().is_some_and(|last| is_in(words::RESULTS, last))
        || words.first().is_some_and(|first| is_in(words::ADJECTIVES, first));
    let is_surely_a_noun = words.last().is_some_and(|last| is_in("detail details history info logs stats", last));
    // Whatever comes before a particle is a verb: `top_up_balance`.
    let has_particle = words.iter().skip(1).any(|word| is_in("up down off out back", word));
    if roles.contains(&Role::MayWrite) || has_particle {
        Says::Write
    } else if roles.contains(&Role::LikeAVerb) {
        Says::ProbablyWrite
    } else if roles.contains(&Role::Runs) {
        Says::Runs
    } else if roles.contains(&Role::ActingNoun) && !is_surely_a_noun {
        // `refund_order` acts, whatever else its arguments say. `git_stash` and `file_operations` may not.
        let is_family = |last: &String| is_in("action actions manager management operation operations ops tool", last);
        let has_object = roles.iter().rev().skip(1).any(|role| *role == Role::ActingNoun);
        if has_object && !words.last().is_some_and(is_family) { Says::Write } else { Says::Unknown }
    } else if names_result {
        Says::ProbablyRead
    } else {
        Says::Unknown
    }
}
