//! Regular expressions for `matches`, built as cheaply as a fresh process allows and never at unbounded cost.

use std::collections::BTreeMap;

use handrail_base::budget::Budget;
use handrail_base::text;
use regex_automata::Input;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{NFA, WhichCaptures};

use super::value::{Gap, Result};

const LARGEST: usize = 256 << 10;
/// Up to this many states times bytes, simulating the pattern is quicker than building a table for it.
const SIMULATED: usize = 20_000;

/// The patterns that one rule has used so far.
#[derive(Default)]
pub struct Patterns(BTreeMap<String, NFA>);

impl Patterns {
    pub fn is_match(&mut self, pattern: &str, text: &str, budget: &Budget) -> Result<bool> {
        let automaton = match self.0.get(pattern) {
            Some(known) => known.clone(),
            None => build(pattern, budget)?,
        };
        self.0.entry(pattern.to_owned()).or_insert_with(|| automaton.clone());
        let work = automaton.states().len().saturating_mul(text.len() + 1);
        if work > SIMULATED
            && let Some(found) = by_table(&automaton, text, budget)?
        {
            return Ok(found);
        }
        budget.spend(work.saturating_add(40))?;
        let machine = PikeVM::new_from_nfa(automaton).map_err(|fault| Gap::CannotTell(fault.to_string()))?;
        Ok(machine.is_match(&mut machine.create_cache(), text))
    }
}

/// `None` if the table grew too large.
fn by_table(automaton: &NFA, text: &str, budget: &Budget) -> Result<Option<bool>> {
    budget.spend(2000 + text.len() / 4)?;
    let config = DFA::config().cache_capacity(512 << 10).minimum_cache_clear_count(Some(0));
    let Ok(table) = DFA::builder().configure(config).build_from_nfa(automaton.clone()) else { return Ok(None) };
    let mut cache = table.create_cache();
    let found = table.try_search_fwd(&mut cache, &Input::new(text).earliest(true));
    budget.spend(cache.memory_usage() * (1 + automaton.states().len() / 256))?;
    Ok(found.ok().map(|found| found.is_some()))
}

pub fn build(pattern: &str, budget: &Budget) -> Result<NFA> {
    let spelled = with_ascii_classes(pattern);
    // Folding the case of a wide class takes milliseconds.
    let wide = ["\\p", "\\P", "\\x{", "\\u", "\\U", "[^", ":^"].map(|mark| spelled.matches(mark).count());
    let wide = wide.iter().sum::<usize>() + spelled.chars().filter(|letter| !letter.is_ascii()).count();
    budget.spend(2000 + 100 * spelled.len() + wide * if pattern.contains("(?") { 200_000 } else { 10_000 })?;
    let config = thompson::Config::new().which_captures(WhichCaptures::Implicit).nfa_size_limit(Some(LARGEST));
    let built = NFA::compiler().configure(config).build(&spelled);
    budget.spend(built.as_ref().map_or(LARGEST, NFA::memory_usage))?;
    built.map_err(|fault| {
        let cause = std::error::Error::source(&fault).map_or_else(|| fault.to_string(), ToString::to_string);
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Gap::CannotTell(format!("`{}` is not a regular expression: {cause}", text::one_line(pattern, 80)))
    })
}

/// In CEL these classes are ASCII, as in RE2. Their Unicode forms would also take milliseconds to build.
fn with_ascii_classes(pattern: &str) -> String {
    let mut spelled = String::with_capacity(pattern.len());
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            spelled.push(letter);
            continue;
        }
        match letters.next() {
            Some('d') => spelled.push_str("[0-9]"),
            Some('D') => spelled.push_str("[^0-9]"),
            Some('w') => spelled.push_str("[0-9A-Za-z_]"),
            Some('W') => spelled.push_str("[^0-9A-Za-z_]"),
            Some('s') => spelled.push_str("[[:space:]]"),
            Some('S') => spelled.push_str("[^[:space:]]"),
            Some('b') => spelled.push_str(r"(?-u:\b)"),
            Some('B') => spelled.push_str(r"(?-u:\B)"),
            other => spelled.extend(std::iter::once('\\').chain(other)),
        }
    }
    spelled
}
