//! Glob matching with nothing to compile, because a hook starts afresh for every action.

use std::borrow::Cow;

use crate::budget::Budget;

const LONGEST: usize = 1024;
const MOST_ALTERNATIVES: usize = 256;

/// Whether `text` matches `pattern`, which may use `*`, `?`, `[a-z]` and `{a,b}`.
pub fn matches(pattern: &str, text: &str) -> bool {
    any_alternative(pattern, &mut |pattern| matches_segment(pattern, text))
}

pub fn matches_ignoring_case(pattern: &str, text: &str) -> bool {
    !starts_differently(pattern, text) && matches(&lower_case(pattern), &lower_case(text))
}

/// A quick no: most patterns that do not match differ in their first letter.
pub fn starts_differently(pattern: &str, text: &str) -> bool {
    let firsts = pattern.bytes().next().zip(text.bytes().next());
    firsts.is_some_and(|(wanted, first)| wanted.is_ascii_alphanumeric() && !wanted.eq_ignore_ascii_case(&first))
}

pub fn lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// Whether `path`, or a folder above it, matches. Here `*` stays inside one segment and `**` spans any number.
pub fn covers_path(pattern: &str, path: &str) -> bool {
    any_reading(pattern, &mut |pattern| covers(pattern, path, false))
}

/// The same as [`covers_path`] with `**/` in front of the pattern.
pub fn covers_path_at_any_depth(pattern: &str, path: &str) -> bool {
    any_reading(pattern, &mut |pattern| covers(pattern, path, true))
}

/// Whether `pattern` spells out a place inside `folder`. A `**` could be anywhere, so it spells out nothing.
pub fn leads_into(pattern: &str, folder: &str) -> bool {
    any_reading(pattern, &mut |pattern| {
        let mut wanted = segments(pattern);
        segments(folder)
            .all(|name| wanted.next().is_some_and(|wanted| wanted != "**" && matches_file_name(wanted, name)))
            && wanted.next().is_some()
    })
}

/// What is wrong with a pattern, if anything.
pub fn fault(pattern: &str) -> Option<&'static str> {
    let count = |wanted| pattern.chars().filter(|c| *c == wanted).count();
    if pattern.trim_start_matches('!').is_empty() {
        Some("it is empty")
    } else if pattern.len() > LONGEST {
        Some("it is longer than 1,024 bytes")
    } else if pattern.contains(char::is_control) {
        Some("it contains a line break or another control character")
    } else if count('{') != count('}')
        || pattern.split('}').next().is_some_and(|head| head != pattern && !head.contains('{'))
    {
        Some("its { and } do not pair up")
    } else if count('[') > count(']') {
        Some("a [ is never closed")
    } else if count('{') > 4 || alternatives(pattern) > MOST_ALTERNATIVES {
        Some("its {…} groups make too many alternatives")
    } else {
        None
    }
}

/// At most how many plain patterns the braces stand for.
pub fn alternatives(pattern: &str) -> usize {
    if !pattern.bytes().any(|byte| byte == b'{') {
        return 1;
    }
    pattern.split('{').skip(1).fold(1, |product, group| product.saturating_mul(1 + group.matches(',').count()))
}

fn segments(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// Only the last `**` is ever retried, as with `*` in a segment.
fn covers(pattern: &str, path: &str, at_any_depth: bool) -> bool {
    let (mut wanted, mut names) = (segments(pattern), segments(path));
    let mut last_stars = at_any_depth.then(|| (wanted.clone(), names.clone()));
    loop {
        match wanted.next() {
            None => return true,
            Some("**") => last_stars = Some((wanted.clone(), names.clone())),
            Some(segment) if names.next().is_some_and(|name| matches_file_name(segment, name)) => {}
            Some(_) => {
                let Some((after_stars, from)) = &mut last_stars else { return false };
                if from.next().is_none() {
                    return false;
                }
                (wanted, names) = (after_stars.clone(), from.clone());
            }
        }
    }
}

/// Templates have braces in the names of their files, so a path's are also tried as they stand.
fn any_reading(pattern: &str, test: &mut dyn FnMut(&str) -> bool) -> bool {
    any_alternative(pattern, test) || (pattern.contains('{') && test(pattern))
}

/// Web frameworks name files `[id].tsx`, so brackets are also tried as they stand.
fn matches_file_name(pattern: &str, name: &str) -> bool {
    matches_segment(pattern, name)
        || (pattern.contains('[') && name.contains('[') && matches_segment(&pattern.replace('[', "[[]"), name))
}

pub fn any_alternative(pattern: &str, test: &mut dyn FnMut(&str) -> bool) -> bool {
    let group = pattern.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
    let Some(((before, choices), after)) = group else { return test(pattern) };
    choices.split(',').any(|choice| any_alternative(&[before, choice.trim(), after].concat(), test))
}

/// Matches with `*`, `?` and `[…]` alone. Only the last `*` is ever retried, so the time is never exponential.
pub fn matches_segment(mut pattern: &str, mut text: &str) -> bool {
    let mut last_star = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            last_star = Some((pattern, text));
            continue;
        }
        let mut letters = text.chars();
        let Some(letter) = letters.next() else { return pattern.is_empty() };
        if let Some(rest) = take_one(pattern, letter) {
            (pattern, text) = (rest, letters.as_str());
            continue;
        }
        let Some((after_star, from)) = last_star else { return false };
        let mut skipped = from.chars();
        skipped.next();
        (pattern, text) = (after_star, skipped.as_str());
        last_star = Some((pattern, text));
    }
}

/// The rest of the pattern, if its first element accepts `letter`.
fn take_one(pattern: &str, letter: char) -> Option<&str> {
    if let Some((class, rest)) = pattern.strip_prefix('[').and_then(|open| open.split_once(']')) {
        let negated = class.strip_prefix(['!', '^']);
        return (in_class(negated.unwrap_or(class), letter) != negated.is_some()).then_some(rest);
    }
    pattern.strip_prefix(['?', letter])
}

fn in_class(class: &str, letter: char) -> bool {
    let members: Vec<char> = class.chars().collect();
    members.contains(&letter) && (letter != '-' || class.starts_with('-') || class.ends_with('-'))
        || members.windows(3).any(|range| matches!(range, [from, '-', to] if (*from..=*to).contains(&letter)))
}

/// A pattern that starts with `!` takes matches away. A list of nothing else starts from everything.
/// Once the budget is spent nothing is listed, and the caller must not take that for an answer.
pub fn listed_by<'p>(
    patterns: impl Iterator<Item = &'p str>,
    text: &str,
    budget: &Budget,
    fits: impl Fn(&str, bool) -> bool,
) -> bool {
    let mut included = None;
    for pattern in patterns {
        let once = 8 + pattern.len() * (text.len() + 8) / 16;
        if budget.spend(once.saturating_mul(alternatives(pattern))).is_err() {
            return false;
        }
        match pattern.strip_prefix('!') {
            Some(excluded) if fits(excluded, true) => return false,
            Some(_) => {}
            None => included = Some(included == Some(true) || fits(pattern, false)),
        }
    }
    included.unwrap_or(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names() {
        for (pattern, text) in [("create_*", "create_refund"), ("*.{css,scss}", "a.scss"), ("v[0-9]?", "v1é")] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("create_*", "recreate_x"), ("[!a]", "a"), ("[a-c]", "-"), ("a*b", "abc")] {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }

    #[test]
    fn a_star_stays_in_its_segment() {
        assert!(covers_path("src/**/*.css", "src/a/b/c.css"));
        assert!(covers_path("src/**/*.css", "src/c.css"));
        assert!(covers_path("src/generated", "src/generated/a.rs"));
        assert!(!covers_path("src/*.css", "src/a/c.css"));
    }

    #[test]
    fn two_stars_may_be_retried() {
        assert!(covers_path("**/a/b/**/c", "a/a/b/x/c"));
        assert!(covers_path_at_any_depth("*.{css, scss}", "a/b/c.scss"));
        assert!(!covers_path("**/a/b", "a/c/b"));
    }

    #[test]
    fn faulty_patterns() {
        let many = format!("{{{}}}", "a,".repeat(9)).repeat(3);
        for pattern in ["", "!", "a{b", "}a{", "[a", "a\nb", &many, &"*".repeat(2000)] {
            assert!(fault(pattern).is_some(), "{pattern}");
        }
        assert_eq!(fault("!src/**/*.{a,b}"), None);
    }

    #[test]
    fn a_pattern_leads_into_the_folders_that_it_names() {
        assert!(leads_into("src/generated/**", "src"));
        assert!(!leads_into("src/generated/**", "build"));
        assert!(!leads_into("**/*.css", "build"));
    }
}
