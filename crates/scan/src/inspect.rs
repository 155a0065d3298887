//! Turns one file's hits into findings: their weight, their place, and a quote that contains no secret.

use std::cmp::Reverse;
use std::ops::Range;

use handrail_base::{redact, text};

use crate::checks::{Check, Hit, Quote, secrets};
use crate::pattern::Pattern;
use crate::search::Search;
use crate::source::Source;
use crate::{Finding, Severity};

/// Of one check in one file.
const MOST_LISTED: usize = 10;
const QUOTE_CHARACTERS: usize = 200;

pub fn findings(search: &Search, path: &str, source: &Source) -> Vec<Finding> {
    let mut found = search.hits(source);
    let is_secret = |hit: &&Hit| hit.quote == Quote::Secret && !hit.at.is_empty();
    let secrets: Vec<_> = found.iter().flat_map(|(_, hits)| hits).filter(is_secret).map(|hit| hit.at.clone()).collect();
    for (check, hits) in &mut found {
        hits.sort_by_key(|hit| (Reverse(hit.severity.unwrap_or(check.severity)), hit.at.start));
        hits.dedup_by_key(|hit| hit.at.start);
        let more = hits.len().saturating_sub(MOST_LISTED);
        hits.truncate(MOST_LISTED);
        if let Some(last) = hits.last_mut().filter(|_| more > 0) {
            last.details.push(format!("{more} more in this file are not listed."));
        }
    }
    let path = text::one_line(path, usize::MAX);
    let each = found.into_iter().flat_map(|(check, hits)| hits.into_iter().map(move |hit| (check, hit)));
    each.map(|(check, hit)| finding(check, hit, &path, source, &secrets)).collect()
}

fn finding(check: &Check, mut hit: Hit, path: &str, source: &Source, secrets: &[Range<usize>]) -> Finding {
    let mut severity = hit.severity.unwrap_or(check.severity);
    if source.is_sample && severity > Severity::Medium && !hit.holds_in_samples {
        severity = Severity::Medium;
        hit.details.push("It would be more severe outside a test or an example.".to_owned());
    }
    let before = (!hit.at.is_empty()).then(|| source.slice(0..hit.at.start));
    Finding {
        check: check.id.to_owned(),
        category: check.category,
        severity,
        title: check.title.to_owned(),
        path: path.to_owned(),
        line: before.map(|before| before.matches('\n').count() + 1),
        column: before.map(|before| before.rsplit('\n').next().unwrap_or_default().chars().count() + 1),
        detail: (!hit.details.is_empty()).then(|| hit.details.join(" ")),
        excerpt: match &hit.quote {
            Quote::Shown => Some(excerpt(source, &hit.at, secrets)),
            Quote::As(words) => Some(quote(words)),
            Quote::None | Quote::Secret => None,
        },
        decoded: hit.decoded.as_deref().map(quote),
        advice: check.advice.to_owned(),
    }
}

fn excerpt(source: &Source, at: &Range<usize>, secrets: &[Range<usize>]) -> String {
    let mut inside: Vec<_> = secrets.iter().filter(|it| it.start < at.end && it.end > at.start).collect();
    inside.sort_by_key(|secret| secret.start);
    let (mut shown, mut copied) = (String::new(), at.start);
    for secret in inside {
        shown.extend([source.slice(copied..secret.start), "[redacted]"]);
        copied = copied.max(secret.end);
    }
    quote(&(shown + source.slice(copied..at.end)))
}

/// A long random word may be a key of a kind that nobody knows.
fn quote(words: &str) -> String {
    static LONG_WORD: Pattern = Pattern::new("[A-Za-z0-9+]{20,}");
    let mut shown = redact::text(words.trim()).into_owned();
    for word in LONG_WORD.all(&shown).into_iter().take(QUOTE_CHARACTERS).rev() {
        if shown.get(word.clone()).is_some_and(secrets::looks_random) {
            shown.replace_range(word, "[redacted]");
        }
    }
    text::one_line(&shown.split_ascii_whitespace().collect::<Vec<_>>().join(" "), QUOTE_CHARACTERS)
}
