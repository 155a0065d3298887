use std::collections::BTreeSet;

use handrail_base::{glob, text};
use handrail_engine::map::{Map, Rule};
use rust_stemmers::{Algorithm, Stemmer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rule::ShownRule;
use super::{Caller, Tool, rule};
use crate::Result;

const MOST_WORDS: usize = 64;
const FILLERS: &str =
    "a an and are as at be by can do for from how i if in is it me my of on or that the this to we with";

#[derive(Deserialize, JsonSchema)]
pub struct FindRules {
    /// A few words about the task, such as "refund an order". File paths, commands, hosts and tool names work too.
    query: String,
    /// How many rules to give at most. The default is 10.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    /// The best match first.
    rules: Vec<ShownRule>,
    /// How many rules match in all.
    total: usize,
}

impl Tool for FindRules {
    const NAME: &str = "find_rules";
    const TITLE: &str = "Find rules";
    const DESCRIPTION: &str = "Search all workflows for the rules that are relevant to a task. Call it before you \
                               start. It matches words, so finding nothing does not mean that an action is allowed: check_action tells that.";
    type Output = Found;

    fn run(self, caller: &Caller) -> Result<Found> {
        let wanted: Vec<_> = stems(&self.query).into_iter().take(MOST_WORDS).collect();
        if wanted.is_empty() {
            return Err("Give a few words about the task as `query`.".into());
        }
        let maps = caller.backend.maps()?.maps;
        let all: Vec<_> =
            maps.iter().flat_map(|map| rule::in_force(map).map(move |rule| Entry::of(map, rule))).collect();
        // A word counts for more the fewer rules have it.
        let rarity = |word: &String| {
            (1.0 + all.len() as f64 / all.iter().filter(|entry| entry.weight(word) > 0.0).count().max(1) as f64).ln()
        };
        let rarities: Vec<_> = wanted.iter().map(rarity).collect();
        let score = |entry: &Entry| {
            let by_words: f64 = wanted.iter().zip(&rarities).map(|(word, rarity)| entry.weight(word) * rarity).sum();
            by_words + if entry.selects(&self.query) { 10.0 } else { 0.0 }
        };
        let mut found: Vec<_> =
            all.iter().map(|entry| (score(entry), entry)).filter(|(score, _)| *score > 0.0).collect();
        found.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        let best = found.iter().take(self.limit.unwrap_or(10).clamp(1, 50));
        Ok(Found {
            rules: best.map(|(_, entry)| ShownRule::of(entry.map, entry.rule.clone())).collect(),
            total: found.len(),
        })
    }
}

struct Entry<'a> {
    map: &'a Map,
    rule: Rule,
    own: BTreeSet<String>,
    /// The words of its map, fix and quote.
    around: BTreeSet<String>,
}

impl<'a> Entry<'a> {
    fn of(map: &'a Map, rule: Rule) -> Self {
        let by = &rule.selectors;
        let selectors = [&by.tools, &by.programs, &by.hosts, &by.effects].into_iter().flatten();
        let own = [&rule.id, &rule.text].into_iter().chain(selectors).flat_map(|text| stems(text)).collect();
        let quote = rule.quote.as_ref().map(ToString::to_string);
        let details = [&map.description, &rule.fix, &rule.owner, &quote].into_iter().flatten();
        let around = [&map.id, &map.name].into_iter().chain(&map.apps).chain(&by.paths).chain(details);
        Self { map, own, around: around.flat_map(|text| stems(text)).collect(), rule }
    }

    fn weight(&self, word: &str) -> f64 {
        f64::from(2 * u8::from(self.own.contains(word)) + u8::from(self.around.contains(word)))
    }

    /// Whether one of its patterns fits a word of the query, as `*.css` fits `src/a.css`.
    fn selects(&self, query: &str) -> bool {
        let by = &self.rule.selectors;
        let is_specific = |pattern: &&String| !pattern.starts_with('!') && pattern.contains(char::is_alphanumeric);
        query.split_whitespace().take(MOST_WORDS).filter(|word| word.len() < 512).any(|word| {
            let mut names = by.tools.iter().chain(&by.programs).chain(&by.hosts).filter(is_specific);
            names.any(|pattern| glob::matches_ignoring_case(pattern, word))
                || by.paths.iter().filter(is_specific).any(|pattern| glob::covers_path_at_any_depth(pattern, word))
        })
    }
}

/// `Deleting`, `deletes` and `delete` are one word.
fn stems(text: &str) -> BTreeSet<String> {
    let (lower, stemmer) = (text.to_lowercase(), Stemmer::create(Algorithm::English));
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty() && !text::listed(FILLERS, word))
        .map(|word| stemmer.stem(word).into())
        .collect()
}
