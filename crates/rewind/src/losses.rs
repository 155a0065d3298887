//! The steps that have lately destroyed uncommitted work, and the rewinds, for a person to pick from.

use std::collections::HashSet;

use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{Ending, Entry, Step, look_at};
use handrail_home::{Home, Timestamp};
use serde::Serialize;

use crate::{Result, git, wanted};

/// How far back the journal is read for steps whose end was not reported, and how many of them are compared.
const CHECKS_READ: usize = 200;
const MOST_UNFINISHED: usize = 10;
const MOST_FILES: usize = 50;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RecentLoss {
    pub check: String,
    #[cfg_attr(feature = "ts", ts(type = "string"))]
    pub time: Timestamp,
    /// `rewind` for a rewind.
    pub agent: String,
    pub project: String,
    pub action: String,
    pub file_count: usize,
    /// The first few.
    pub files: Vec<String>,
    pub history: Vec<String>,
    /// Those files are now as they were before it.
    pub is_restored: bool,
}

/// Newest first.
pub fn recent_losses(home: &Home, most: usize) -> Result<Vec<RecentLoss>> {
    let reader = Reader::open(home);
    let ended =
        Ending::notable(&reader).filter_map(|check| Step::find(&reader, &check).zip(Ending::find(&reader, &check)));
    let mut found: Vec<_> = ended.take(most).collect();

    let writes =
        handrail_journal::checks_newest_first(home)?.take(CHECKS_READ).flatten().filter(|it| !it.decision.read_only);
    let unfinished =
        writes.filter(|it| Ending::find(&reader, &it.id).is_none()).filter_map(|it| Step::find(&reader, &it.id));
    // Each is compared with the files as they are now, so a loss belongs to the last step that still had the file.
    let mut claimed: HashSet<_> = found.iter().flat_map(|(_, ending)| ending.lost.clone()).collect();
    for step in unfinished.take(MOST_UNFINISHED) {
        let Ok((mut ending, _)) = wanted::ending_of(home, &reader, &step) else { continue };
        ending.lost.retain(|path| claimed.insert(path.clone()));
        found.extend((!ending.lost.is_empty()).then_some((step, ending)));
    }
    found.sort_by_key(|(step, _)| std::cmp::Reverse(step.time));
    Ok(found.iter().take(most).map(|(step, ending)| RecentLoss::of(home, step, ending)).collect())
}

impl RecentLoss {
    fn of(home: &Home, step: &Step, ending: &Ending) -> Self {
        let is_rewind = step.party.agent == Step::REWIND;
        let files: Vec<_> = match is_rewind {
            true => ending.changes.iter().filter(|it| !it.before.is_folder() && !it.after.is_folder()).collect(),
            false => ending.lost.iter().filter_map(|path| ending.change_of(path)).collect(),
        };
        let is_back = |before: &Entry, now: Option<Entry>| now.is_some_and(|now| now.is_same(before));
        let history = ending.history.iter().filter(|change| change.is_loss);
        Self {
            check: step.check.clone(),
            time: Timestamp::from_microsecond(step.time).unwrap_or_default(),
            agent: step.party.agent.clone(),
            project: step.project.to_string(),
            action: match is_rewind {
                true => format!("handrail rewind {}", step.party.session),
                false => handrail_journal::find(home, &step.check)
                    .map(|it| it.action.operation.headline())
                    .unwrap_or_default(),
            },
            file_count: files.len(),
            files: files.iter().take(MOST_FILES).map(|change| change.path.shown_in(&step.project)).collect(),
            is_restored: files.iter().take(MOST_FILES).all(|change| is_back(&change.before, look_at(&change.path)))
                && git::describe(&history.clone().cloned().collect::<Vec<_>>()).is_empty(),
            history: history.map(git::in_words).collect(),
        }
    }
}
