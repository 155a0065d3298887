//! What the rule editor on the pages asks while a person types. Nothing here is stored.

use std::time::{Duration, Instant};

use handrail_engine::map::{Map, Source, examples};
use handrail_map_edit::lint::KnownTool;
use handrail_map_edit::preview::{
    Replay, RulePreview, RuleWork, Sentence, SentenceRead, SkippedRules, ToolChoice, ToolChoices, skipped,
};
use handrail_team_wire::{SaveMap, TryAction};

use super::{maps, warnings};
use crate::activity;
use crate::activity::check::decide;
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};

const MOST_REPLAYED: usize = 1000;
const LONGEST_REPLAY: Duration = Duration::from_secs(2);

pub async fn sentence(call: Authorized, Json(sentence): Json<Sentence>) -> Result<Json<SentenceRead>> {
    call.app.heavy.run(move || Ok(sentence.read())).await.map(Json)
}

pub async fn preview(call: Authorized, Json(work): Json<RuleWork>) -> Result<Json<RulePreview>> {
    call.app.heavy.run(move || work.preview().map_err(|error| Error::invalid(error.to_string()))).await.map(Json)
}

pub async fn tools(call: Authorized, (): ()) -> Result<Json<ToolChoices>> {
    let rows = warnings::tools(&call.app.db, call.workspace()).await?;
    let choices = call.app.heavy.run(move || {
        let mut tools: Vec<_> = warnings::known(&rows)?.iter().map(KnownTool::choice).collect();
        tools.sort_by(|one, other| (&one.app, &one.tool).cmp(&(&other.app, &other.tool)));
        tools.truncate(ToolChoice::MOST);
        Ok(ToolChoices { tools })
    });
    choices.await.map(Json)
}

/// For the rules of the text, or else for those of every live map.
pub async fn explain(
    call: Authorized,
    Json(TryAction { action, text }): Json<TryAction>,
) -> Result<Json<SkippedRules>> {
    let rules = call.caller.rules(&call.app).await?;
    let explained = call.app.heavy.run(move || {
        let draft = text.as_deref().map(maps::read).transpose()?;
        let live = rules.maps.iter().filter(|map| draft.is_none() && map.source == Source::Team);
        Ok(skipped(live.chain(&draft), &action, &examples::place_of(&action, None, None)))
    });
    explained.await.map(Json)
}

/// On the newest checks that the caller may see.
pub async fn replay(call: Authorized, Json(SaveMap { text, .. }): Json<SaveMap>) -> Result<Json<Replay>> {
    let (rules, rows) = (call.caller.rules(&call.app).await?, activity::newest(&call, MOST_REPLAYED + 1).await?);
    let replayed = call.app.heavy.run(move || {
        let (draft, started) = (Map { source: Source::Team, ..maps::read(&text)? }, Instant::now());
        let mut replay = Replay::default();
        for (index, row) in rows.iter().enumerate() {
            if index == MOST_REPLAYED || started.elapsed() > LONGEST_REPLAY {
                replay.has_older = true;
                break;
            }
            let check = activity::read(row, &[])?;
            if check.is_summary {
                replay.summaries += 1;
                continue;
            }
            let place = examples::place_of(&check.action, Some(&check.project), None);
            let [before, after] = [None, Some(&draft)].map(|draft| decide(&rules, draft, &check.action, &place, false));
            replay.add(&check.id, check.time, &check.action, &before, &after);
        }
        Ok(replay)
    });
    replayed.await.map(Json)
}
