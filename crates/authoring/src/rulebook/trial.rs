//! What rules would do, saved or not. Nothing here is journaled.

use std::time::{Duration, Instant};

use handrail_analysis::Action;
use handrail_base::text;
use handrail_engine::{Decision, Finding, Verdict};
use handrail_gate::{Draft, Rules};
use handrail_home::Home;
use handrail_journal as journal;
use handrail_map_edit::MapText;
use serde::Serialize;

use crate::Result;
use crate::rulebook::file;

const MOST_CHECKS: usize = 10_000;
const LONGEST_REPLAY: Duration = Duration::from_secs(5);
const MOST_ROWS: usize = 100;

fn as_draft(home: &Home, draft: &MapText) -> Result<Draft> {
    let map = draft.read()?;
    let saved = file::open(home, &draft.file).and_then(|saved| Ok(saved.read()?));
    let replaces = saved.map_or_else(|_| map.id.clone(), |saved| saved.id);
    Ok(Draft { map, replaces, file: text::visible(&file::path(home, &draft.file)?.to_string_lossy()) })
}

/// An action with no folder runs in one that stands for any project.
pub fn try_action(home: &Home, mut action: Action, draft: Option<&MapText>) -> Result<Decision> {
    let draft = draft.map(|draft| as_draft(home, draft)).transpose()?;
    action.cwd.get_or_insert_with(|| home.user().join("any-project").to_string_lossy().into_owned());
    Ok(Rules::new(home.clone()).decide_and_judge(&action, draft.as_ref()))
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Replay {
    pub looked_at: usize,
    /// The time of the oldest of them.
    pub since: Option<String>,
    /// The journal goes back further than that.
    pub has_older: bool,
    /// How many would get each verdict in place of another, strictest first.
    pub changes: Vec<(Verdict, usize)>,
    /// How many would break other rules than now, with the same verdict.
    pub same_verdict: usize,
    /// The newest of those whose verdict would change.
    pub rows: Vec<ReplayRow>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReplayRow {
    pub id: String,
    pub time: String,
    pub headline: String,
    pub before: Verdict,
    pub after: Verdict,
}

/// Compares the draft with the saved rules, not with the journal's verdicts, so that only the draft's own doing shows.
pub fn replay(home: &Home, draft: &MapText) -> Result<Replay> {
    let (draft, mut rules, started) = (as_draft(home, draft)?, Rules::new(home.clone()), Instant::now());
    let changes = [Verdict::Stop, Verdict::Ask, Verdict::Nudge, Verdict::Allow].map(|verdict| (verdict, 0));
    let mut replay = Replay { changes: changes.into(), ..Replay::default() };
    for check in journal::checks_newest_first(home)? {
        if replay.looked_at == MOST_CHECKS || started.elapsed() > LONGEST_REPLAY {
            replay.has_older = true;
            break;
        }
        let check = check?;
        let [before, after] =
            [None, Some(&draft)].map(|draft| rules.decide_with(&check.action, Some(&check.project), draft).0);
        replay.looked_at += 1;
        replay.since = Some(check.time.to_string());
        if before.verdict == after.verdict {
            replay.same_verdict += usize::from(broken(&before) != broken(&after));
            continue;
        }
        replay.changes.iter_mut().filter(|(verdict, _)| *verdict == after.verdict).for_each(|(_, count)| *count += 1);
        if replay.rows.len() < MOST_ROWS {
            let (time, headline) = (check.time.to_string(), text::clip(&check.action.operation.headline(), 300));
            replay.rows.push(ReplayRow { id: check.id, time, headline, before: before.verdict, after: after.verdict });
        }
    }
    replay.changes.retain(|(_, count)| *count > 0);
    Ok(replay)
}

fn broken(decision: &Decision) -> std::collections::BTreeSet<String> {
    decision.findings.iter().chain(&decision.learning).map(Finding::key).collect()
}
