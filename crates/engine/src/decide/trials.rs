//! Which of the rules on trial that only a model can decide take part in the check of a real call.
//!
//! An import can bring thousands. They block nothing, so with no judge they are skipped, and a judge gets them in turns.

use handrail_analysis::Facts;

use crate::judging::{Judged, JudgedState};
use crate::map::{Map, Source};

/// The most that are tried on one action.
pub const MOST_TRIALS: usize = 64;

#[derive(Clone, Copy)]
pub struct Trials<'t> {
    pub has_judge: &'t dyn Fn(Source) -> bool,
    /// Any number. It picks the rules whose turn it is, so it should differ between checks.
    pub turn: usize,
}

/// Walks through one map's share of them.
pub(super) struct Sample {
    /// The next rule's place in a ring of all of them, of which the first `taken` places take part.
    place: usize,
    ring: usize,
    taken: usize,
    /// The decision is still to say that rules were left out. With no judge it never does, since they are inactive.
    reports: bool,
}

impl Sample {
    pub fn for_each(maps: &[&Map], trials: Option<Trials>, facts: &Facts) -> Vec<Self> {
        let is_judged = |map: &Map| trials.is_none_or(|trials| (trials.has_judge)(map.source));
        let count = |map: &&Map| match map.rules.model_trials() {
            count @ 1.. if map.is_trusted(&facts.lookups.trusted) && is_judged(map) => count,
            _ => 0,
        };
        let counts: Vec<_> = maps.iter().map(count).collect();
        let ring = counts.iter().sum::<usize>().max(1);
        let (mut end, most) = trials.map_or((0, ring), |trials| (trials.turn % ring, MOST_TRIALS));
        let sample = |count: usize| {
            end += count;
            Self { place: end - count, ring, taken: if count > 0 { most } else { 0 }, reports: count > 0 }
        };
        counts.into_iter().map(sample).collect()
    }

    pub fn takes_next(&mut self) -> bool {
        self.place += 1;
        self.taken > 0 && self.place % self.ring < self.taken
    }

    pub fn would_report(&self) -> bool {
        self.reports
    }

    /// One entry stands for all of the map's rules that were left out.
    pub fn report(&mut self, map: &Map) -> Judged {
        self.reports = false;
        let reason = format!("rules on trial take turns, {MOST_TRIALS} for each action");
        Judged { rule: Judged::rest_of(&map.id), state: JudgedState::NotAsked, reason: Some(reason) }
    }
}
