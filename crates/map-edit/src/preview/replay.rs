//! What a draft would have done to past activity. Whoever has the activity and the other rules does the deciding.

use std::collections::BTreeSet;

use handrail_analysis::Action;
use handrail_base::text;
use handrail_engine::{Decision, Finding, Verdict};
use jiff::Timestamp;

const MOST_ROWS: usize = 100;

handrail_base::wire! {
    #[derive(Default)]
    pub struct Replay {
        pub looked_at: usize,
        /// The time of the oldest of them.
        pub since: Option<String>,
        /// The activity goes back further than that.
        pub has_older: bool,
        /// How many more could not be replayed, because the server has only their summaries.
        pub summaries: usize,
        /// How many would get each verdict in place of another, strictest first.
        pub changes: Vec<(Verdict, usize)>,
        /// How many would break other rules than now, with the same verdict.
        pub same_verdict: usize,
        /// The newest of those whose verdict would change.
        pub rows: Vec<ReplayRow>,
    }

    pub struct ReplayRow {
        pub id: String,
        pub time: String,
        pub headline: String,
        pub before: Verdict,
        pub after: Verdict,
    }
}

impl Replay {
    /// Takes the checks newest first. `before` is what the saved rules say now, so that only the draft's own doing shows.
    pub fn add(&mut self, id: &str, time: Timestamp, action: &Action, before: &Decision, after: &Decision) {
        self.looked_at += 1;
        self.since = Some(time.to_string());
        if before.verdict == after.verdict {
            self.same_verdict += usize::from(broken(before) != broken(after));
            return;
        }
        match self.changes.iter_mut().find(|(verdict, _)| *verdict == after.verdict) {
            Some((_, count)) => *count += 1,
            None => self.changes.push((after.verdict, 1)),
        }
        self.changes.sort_by_key(|(verdict, _)| std::cmp::Reverse(*verdict));
        if self.rows.len() < MOST_ROWS {
            let (id, time, headline) = (id.to_owned(), time.to_string(), text::clip(&action.operation.headline(), 300));
            self.rows.push(ReplayRow { id, time, headline, before: before.verdict, after: after.verdict });
        }
    }
}

fn broken(decision: &Decision) -> BTreeSet<String> {
    decision.findings.iter().chain(&decision.learning).map(Finding::key).collect()
}
