//! What rules would do, saved or not. Nothing here is journaled.

use std::path::Path;
use std::time::{Duration, Instant};

use handrail_analysis::Action;
use handrail_base::text;
use handrail_engine::map::Source;
use handrail_engine::{Decision, map};
use handrail_gate::{Draft, Rules};
use handrail_home::{Home, places};
use handrail_journal as journal;
use handrail_map_edit::MapText;
use handrail_map_edit::preview::{Replay, SkippedRules, skipped};

use crate::Result;
use crate::rulebook::file;

const MOST_CHECKS: usize = 10_000;
const LONGEST_REPLAY: Duration = Duration::from_secs(5);

fn as_draft(home: &Home, draft: &MapText) -> Result<Draft> {
    let source = if file::project_of(home, &draft.file).is_some() { Source::Project } else { Source::User };
    let map = map::read(&draft.file, &draft.text, source)?;
    let saved = file::open(home, &draft.file).and_then(|saved| Ok(saved.read()?));
    let replaces = saved.map_or_else(|_| map.id.clone(), |saved| saved.id);
    Ok(Draft { map, replaces, file: text::visible(&file::path(home, &draft.file)?.to_string_lossy()) })
}

/// An action with no folder runs in the draft's project, or else in a folder that stands for any project.
fn placed(home: &Home, mut action: Action, draft: Option<&MapText>) -> Action {
    let project = draft.and_then(|draft| file::project_of(home, &draft.file));
    action.cwd.get_or_insert_with(|| places::text(project.unwrap_or(&home.user().join("any-project"))));
    action
}

pub fn try_action(home: &Home, action: Action, draft: Option<&MapText>) -> Result<Decision> {
    let action = placed(home, action, draft);
    let draft = draft.map(|draft| as_draft(home, draft)).transpose()?;
    Ok(Rules::new(home.clone()).decide_and_judge(&action, draft.as_ref()))
}

/// Why each rule of the draft would not apply. With no draft, that is said of every rule that is not built in.
pub fn explain(home: &Home, action: Action, draft: Option<&MapText>) -> Result<SkippedRules> {
    let (action, mut rules) = (placed(home, action, draft), Rules::new(home.clone()));
    let place = places::place(home, action.cwd.as_deref(), None);
    if let Some(draft) = draft {
        return Ok(skipped([&draft.read()?], &action, &place));
    }
    let of_team = rules.team().0.maps.clone();
    let here = rules.folders(action.cwd.as_deref()).into_iter().flat_map(|folder| &folder.loaded().maps);
    Ok(skipped(here.chain(&of_team).filter(|map| map.source != Source::Builtin), &action, &place))
}

/// A project's draft is replayed on that project's activity.
pub fn replay(home: &Home, draft: &MapText) -> Result<Replay> {
    let project = file::project_of(home, &draft.file);
    let (draft, mut rules, started) = (as_draft(home, draft)?, Rules::new(home.clone()), Instant::now());
    let mut replay = Replay::default();
    for check in journal::checks_newest_first(home)? {
        if replay.looked_at == MOST_CHECKS || started.elapsed() > LONGEST_REPLAY {
            replay.has_older = true;
            break;
        }
        let check = check?;
        if project.is_none_or(|project| Path::new(&check.project) == project) {
            let [before, after] =
                [None, Some(&draft)].map(|draft| rules.decide_with(&check.action, Some(&check.project), draft).0);
            replay.add(&check.id, check.time, &check.action, &before, &after);
        }
    }
    Ok(replay)
}
