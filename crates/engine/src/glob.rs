//! Glob matching with nothing to compile, because a hook starts afresh for every action.

/// Whether `text` matches `pattern`, which may use `*`, `?`, `[a-z]` and `{a,b}`.
pub fn matches(pattern: &str, text: &str) -> bool {
    any_alternative(pattern, &mut |pattern| matches_segment(pattern, text))
}

pub fn matches_ignoring_case(pattern: &str, text: &str) -> bool {
    if pattern.bytes().chain(text.bytes()).any(|byte| byte.is_ascii_uppercase()) {
        return matches(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase());
    }
    matches(pattern, text)
}

/// Whether `path`, or a folder above it, matches. Here `*` stays inside one segment and `**` spans any number.
pub fn covers_path(pattern: &str, path: &str) -> bool {
    any_alternative(pattern, &mut |pattern| covers(&segments(pattern), &segments(path)))
}

/// Whether `pattern` spells out a place inside `folder`. A `**` could be anywhere, so it spells out nothing.
pub fn leads_into(pattern: &str, folder: &str) -> bool {
    let folder = segments(folder);
    any_alternative(pattern, &mut |pattern| {
        let pattern = segments(pattern);
        pattern.len() > folder.len()
            && pattern.iter().zip(&folder).all(|(wanted, name)| *wanted != "**" && matches_segment(wanted, name))
    })
}

/// What is wrong with a pattern, if anything.
pub fn fault(pattern: &str) -> Option<&'static str> {
    let count = |wanted| pattern.chars().filter(|c| *c == wanted).count();
    if pattern.trim_start_matches('!').is_empty() {
        Some("it is empty")
    } else if count('{') != count('}') {
        Some("its { and } do not pair up")
    } else if count('[') > count(']') {
        Some("a [ is never closed")
    } else if count('{') > 4 {
        Some("it has more than four {…} groups")
    } else {
        None
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn covers(pattern: &[&str], path: &[&str]) -> bool {
    let mut rest = path;
    let mut runs = pattern.split(|segment| *segment == "**");
    let starts = |run: &[&str], at: &[&str]| {
        run.len() <= at.len() && run.iter().zip(at).all(|(wanted, name)| matches_segment(wanted, name))
    };
    let first = runs.next().unwrap_or_default();
    if !starts(first, rest) {
        return false;
    }
    rest = rest.get(first.len()..).unwrap_or_default();
    runs.all(|run| {
        let found = (0..=rest.len()).find(|skip| starts(run, rest.get(*skip..).unwrap_or_default()));
        found.map(|skip| rest = rest.get(skip + run.len()..).unwrap_or_default()).is_some()
    })
}

fn any_alternative(pattern: &str, test: &mut dyn FnMut(&str) -> bool) -> bool {
    let group = pattern.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
    let Some(((before, choices), after)) = group else { return test(pattern) };
    choices.split(',').any(|choice| any_alternative(&format!("{before}{choice}{after}"), test))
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
    fn a_pattern_leads_into_the_folders_that_it_names() {
        assert!(leads_into("src/generated/**", "src"));
        assert!(!leads_into("src/generated/**", "build"));
        assert!(!leads_into("**/*.css", "build"));
    }
}
