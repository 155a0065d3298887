//! Finds where each check has something to look at, in one pass over a file.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::hybrid::BuildError;
use regex_automata::hybrid::dfa::{Cache, DFA, OverlappingState};
use regex_automata::nfa::thompson;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::{Input, MatchKind};

use crate::checks::{Check, Find, Hit};
use crate::pattern::Pattern;
use crate::source::Source;
use crate::{Error, Result, checks, pattern};

/// No row's pattern needs to match more than this.
const LONGEST_MATCH: usize = 600;

pub struct Search {
    /// Every row's pattern at once. It tells where matches end.
    all: DFA,
    rows: Vec<(&'static Check, Pattern)>,
}

thread_local!(static CACHE: RefCell<Option<Cache>> = const { RefCell::new(None) });

impl Search {
    pub fn shared() -> Result<&'static Self> {
        static SEARCH: OnceLock<std::result::Result<Search, Box<BuildError>>> = OnceLock::new();
        SEARCH.get_or_init(Self::build).as_ref().map_err(|why| Error::Pattern(format!("{why:?}")))
    }

    fn build() -> std::result::Result<Self, Box<BuildError>> {
        let patterns: Vec<_> = checks::all().map(|check| pattern::expand(check.find.pattern())).collect();
        let all = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All).cache_capacity(32 << 20))
            .thompson(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
            .syntax(pattern::syntax())
            .build_many(&patterns)?;
        Ok(Self { all, rows: checks::all().map(|check| (check, Pattern::new(check.find.pattern()))).collect() })
    }

    pub fn hits(&self, source: &Source) -> Vec<(&'static Check, Vec<Hit>)> {
        let rows = self.rows.iter().zip(self.stretches(source.text));
        rows.filter(|(_, stretches)| !stretches.is_empty())
            .map(|((check, pattern), stretches)| match check.find {
                Find::Each(_, judge) => {
                    let matches = stretches.into_iter().flat_map(|part| pattern.all_within(source.text, part));
                    let past_escape =
                        |at: Range<usize>| at.start + 2 * usize::from(source.after(at.start, 2) == r"\n")..at.end;
                    (*check, matches.map(past_escape).filter_map(|at| judge(source, at)).collect())
                }
                Find::Whole(_, find) => (*check, find(source)),
            })
            .collect()
    }

    /// For each row, the parts of the text that its matches lie in.
    fn stretches(&self, text: &str) -> Vec<Vec<Range<usize>>> {
        let mut found = vec![Vec::<Range<usize>>::new(); self.rows.len()];
        let (input, mut state) = (Input::new(text), OverlappingState::start());
        CACHE.with_borrow_mut(|cache| {
            let cache = cache.get_or_insert_with(|| self.all.create_cache());
            loop {
                if self.all.try_search_overlapping_fwd(cache, &input, &mut state).is_err() {
                    return found.fill(std::iter::once(0..text.len()).collect());
                }
                let Some(end) = state.get_match() else { return };
                let part = end.offset().saturating_sub(LONGEST_MATCH)..end.offset();
                let Some(parts) = found.get_mut(end.pattern().as_usize()) else { continue };
                match parts.last_mut() {
                    Some(last) if last.end >= part.start => last.end = part.end,
                    _ => parts.push(part),
                }
            }
        });
        found
    }
}
