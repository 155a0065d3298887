//! Changing maps. A version's text never changes, and at most one version of a map is live.

use handrail_base::encoding;
use handrail_team_wire::{MapVersion, Role, SaveMap, TeamMap, Topic, VersionState};

use super::{begin, maps, raise_revision, warnings};
use crate::db::{Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::people::Access;
use crate::{time, typed};

/// A query for versions of the map `$2` in the workspace `$1`.
pub fn select(rest: &str) -> String {
    format!(
        "SELECT map, version, state, source, note, base, author, author_name, written, reviewer, retired_by
         FROM map_versions WHERE workspace = $1 AND map = $2 {rest}"
    )
}

pub fn read(row: &Row) -> Result<MapVersion> {
    Ok(MapVersion {
        map: row.text("map")?,
        version: row.number("version")?,
        state: row.word("state")?,
        text: row.text("source")?,
        note: row.maybe_text("note")?,
        base: row.maybe_number("base")?,
        author: row.text("author_name")?,
        written: row.time("written")?,
        reviewer: row.maybe_text("reviewer")?,
        retired_by: row.maybe_text("retired_by")?,
    })
}

pub async fn live(sql: &impl Sql, workspace: &str, map: &str) -> Result<Option<MapVersion>> {
    sql.row(&select("AND state = 'live'"), params![workspace, map]).await?.as_ref().map(read).transpose()
}

/// A checkout on another system is not a change.
fn is_same(one: &str, other: &str) -> bool {
    encoding::without_bom(one).lines().eq(encoding::without_bom(other).lines())
}

fn stale(live: Option<u32>) -> Error {
    let now = live.map_or("No version is live now".to_owned(), |live| format!("Version {live} is live now"));
    Error::conflict(format!("The map has changed since this was written. {now}: make the change again from there."))
}

pub async fn save(call: Authorized, Json(given): Json<SaveMap>) -> Result<Json<MapVersion>> {
    if given.approve {
        call.caller.require(Access::Editor)?;
    }
    let (outline, given) = call.app.heavy.run(move || Ok((maps::outline(&maps::read(&given.text)?), given))).await?;
    if !given.force {
        let (db, text) = (&call.app.db, given.text.clone());
        let live = live(db, call.workspace(), &outline.id).await?.map(|live| live.text);
        let tools = warnings::tools(db, call.workspace()).await?;
        call.app.heavy.run(move || warnings::refuse_new(&text, live.as_deref(), &tools)).await?;
    }
    let mut tx = begin(&call).await?;
    if given.is_new && tx.row(&select("LIMIT 1"), params![call.workspace(), &outline.id]).await?.is_some() {
        return Err(Error::conflict(format!("Another map has the id `{}`. Give this one another.", outline.id)));
    }
    let version = add(&call, &mut tx, &outline, given).await?;
    tx.commit().await.map(|()| Json(version))
}

pub async fn add(call: &Authorized, tx: &mut Tx, outline: &TeamMap, given: SaveMap) -> Result<MapVersion> {
    let (workspace, map) = (call.workspace(), &outline.id);
    let live = live(tx, workspace, map).await?;
    let base = live.as_ref().map(|live| live.version);
    if let Some(live) = live.filter(|live| is_same(&live.text, &given.text)) {
        return Ok(live);
    }
    if given.base.is_some_and(|expected| expected != base.unwrap_or(0)) {
        return Err(stale(base));
    }
    let drafts = tx.rows(&select("AND state = 'draft'"), params![workspace, map]).await?;
    let drafts = drafts.iter().map(read).collect::<Result<Vec<_>>>()?;
    let draft = match drafts.into_iter().find(|draft| draft.base == base && is_same(&draft.text, &given.text)) {
        Some(draft) => draft,
        None => add_draft(call, tx, outline, base, &given).await?,
    };
    if given.approve { make_live(call, tx, draft).await } else { Ok(draft) }
}

async fn add_draft(
    call: &Authorized,
    tx: &mut Tx,
    outline: &TeamMap,
    base: Option<u32>,
    given: &SaveMap,
) -> Result<MapVersion> {
    let (workspace, map, caller) = (call.workspace(), &outline.id, &call.caller);
    let mut version = 1_u32;
    let sql = "SELECT map, MAX(version) AS newest FROM map_versions WHERE workspace = $1 GROUP BY map";
    for row in tx.rows(sql, params![workspace]).await? {
        let known = row.text("map")?;
        if known == *map {
            version += row.number::<u32>("newest")?;
        } else if known.to_lowercase() == map.to_lowercase() {
            // On most desktops the two would be one file.
            return Err(Error::conflict(format!("There is a map `{known}`. Spell the id the same, or give another.")));
        }
    }
    let (written, note) = (time::now(), typed::note(given.note.as_deref()));
    let mut row = params![workspace, map, version, "draft", base, note, &caller.actor, &caller.name, written];
    row.extend(params![serde_json::to_string(outline)?, &given.text]);
    let table =
        "map_versions (workspace, map, version, state, base, note, author, author_name, written, outline, source)";
    tx.add_new(table, vec![row]).await?;
    tx.announce(workspace, Topic::Rules);
    read(&numbered(tx, workspace, map, version).await?)
}

async fn numbered(tx: &Tx, workspace: &str, map: &str, version: u32) -> Result<Row> {
    let row = tx.row(&select("AND version = $3"), params![workspace, map, version]).await?;
    row.ok_or_else(|| Error::not_found("version"))
}

async fn review(call: &Authorized, tx: &mut Tx, draft: MapVersion, state: VersionState) -> Result<MapVersion> {
    let sql = "UPDATE map_versions SET state = $4, reviewer = $5 WHERE workspace = $1 AND map = $2 AND version = $3";
    tx.run(sql, params![call.workspace(), &draft.map, draft.version, crate::db::word(state), &call.caller.name])
        .await?;
    Ok(MapVersion { state, reviewer: Some(call.caller.name.clone()), ..draft })
}

async fn make_live(call: &Authorized, tx: &mut Tx, draft: MapVersion) -> Result<MapVersion> {
    let sql = "UPDATE map_versions SET state = 'replaced' WHERE workspace = $1 AND map = $2 AND state = 'live'
               RETURNING version";
    let replaced = tx.row(sql, params![call.workspace(), &draft.map]).await?;
    let replaced = replaced.map(|row| row.number("version")).transpose()?;
    if replaced != draft.base {
        return Err(stale(replaced));
    }
    raise_revision(tx, call.workspace()).await?;
    review(call, tx, draft, VersionState::Live).await
}

/// The draft that the path names, if the caller may settle it.
async fn named_draft(call: &Authorized, tx: &Tx) -> Result<MapVersion> {
    let row = numbered(tx, call.workspace(), call.part("id"), call.part("n").parse().unwrap_or(0)).await?;
    if !call.caller.is(Role::Editor) && row.text("author")? != call.caller.actor {
        return Err(Error::forbidden("Only its author, an editor or an admin can reject a draft."));
    }
    let version = read(&row)?;
    if version.state == VersionState::Draft { Ok(version) } else { Err(Error::conflict("It is no longer a draft.")) }
}

pub async fn approve(call: Authorized, (): ()) -> Result<Json<MapVersion>> {
    let mut tx = begin(&call).await?;
    let draft = named_draft(&call, &tx).await?;
    let version = make_live(&call, &mut tx, draft).await?;
    tx.commit().await.map(|()| Json(version))
}

pub async fn reject(call: Authorized, (): ()) -> Result<Json<MapVersion>> {
    let mut tx = begin(&call).await?;
    let draft = named_draft(&call, &tx).await?;
    let version = review(&call, &mut tx, draft, VersionState::Rejected).await?;
    tx.announce(call.workspace(), Topic::Rules);
    tx.commit().await.map(|()| Json(version))
}

pub async fn retire(call: Authorized, (): ()) -> Result<Empty> {
    let mut tx = begin(&call).await?;
    let sql = "UPDATE map_versions SET state = 'retired', retired_by = $3
               WHERE workspace = $1 AND map = $2 AND state = 'live' RETURNING version";
    let retired = tx.row(sql, params![call.workspace(), call.part("id"), &call.caller.name]).await?;
    retired.ok_or_else(|| Error::not_found("live map"))?;
    raise_revision(&mut tx, call.workspace()).await?;
    tx.commit().await.map(|()| Empty)
}
