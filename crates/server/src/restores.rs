//! A database that was restored from a backup. However that was done, machines notice: they enforce rules, or have
//! sent records, that the server does not know.

use handrail_base::digest;
use handrail_team_wire::{
    Enforced, Held, HeldReply, KindChoice, Lost, LostDecision, Restore, SaveMap, Topic, VersionState,
};
use jiff::Timestamp;

use crate::db::{Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::rules::{kinds, maps, versions};
use crate::{rules, time, typed};

const MOST_UNDECIDED: usize = 200;

pub async fn latest(sql: &impl Sql, workspace: &str) -> Result<Option<Timestamp>> {
    let row = sql.row("SELECT restored FROM workspaces WHERE id = $1", params![workspace]).await?;
    Ok(row.map(|row| row.maybe_number("restored")).transpose()?.flatten().map(time::stamp))
}

pub async fn note(tx: &mut Tx, workspace: &str, evidence: &str) -> Result<()> {
    let sql = "UPDATE workspaces SET restored = $2, restore_evidence = $3 WHERE id = $1";
    tx.run(sql, params![workspace, time::now(), evidence]).await?;
    rules::raise_revision(tx, workspace).await
}

/// Notes a restore, unless one that the machine has not heard of yet explains what it has found.
pub async fn noticed(tx: &mut Tx, workspace: &str, known: Option<Timestamp>, evidence: &str) -> Result<()> {
    if latest(tx, workspace).await? > known {
        return Ok(());
    }
    tracing::warn!("the database seems to have been restored from a backup. {evidence}");
    note(tx, workspace, evidence).await
}

pub async fn show(call: Authorized, (): ()) -> Result<Json<Restore>> {
    let (db, workspace) = (&call.app.db, call.workspace());
    let row = db.row("SELECT restore_evidence FROM workspaces WHERE id = $1", params![workspace]).await?;
    let evidence = row.map(|row| row.maybe_text("restore_evidence")).transpose()?.flatten();
    let sql = "SELECT id, sender, enforced FROM lost_rules WHERE workspace = $1 AND enforced IS NOT NULL ORDER BY made";
    let read = |row: &Row| Ok(Lost { id: row.text("id")?, from: row.text("sender")?, enforced: row.json("enforced")? });
    let lost = db.rows(sql, params![workspace]).await?.iter().map(read).collect::<Result<_>>()?;
    Ok(Json(Restore { restored: latest(db, workspace).await?, evidence, lost }))
}

pub async fn checked(call: Authorized, (): ()) -> Result<Empty> {
    let mut tx = rules::begin(&call).await?;
    tx.run("UPDATE workspaces SET restore_evidence = NULL WHERE id = $1", params![call.workspace()]).await?;
    tx.announce(call.workspace(), Topic::Rules);
    tx.commit().await.map(|()| Empty)
}

/// Whether this database has a record of it being in force.
async fn is_known(sql: &impl Sql, workspace: &str, enforced: &Enforced) -> Result<bool> {
    match enforced {
        Enforced::Map(map) => {
            let row = sql.row(&versions::select("AND version = $3"), params![workspace, &map.id, map.version]).await?;
            let version = row.as_ref().map(versions::read).transpose()?.filter(|version| version.text == map.text);
            Ok(version.is_some_and(|version| !matches!(version.state, VersionState::Draft | VersionState::Rejected)))
        }
        Enforced::Writes { app, tool } => kinds::was_ever_write(sql, workspace, app, tool).await,
    }
}

pub async fn held(call: Authorized, Json(Held { machine, enforced, restored }): Json<Held>) -> Result<Json<HeldReply>> {
    let (db, workspace) = (&call.app.db, call.workspace());
    if is_known(db, workspace, &enforced).await? {
        return Ok(Json(HeldReply { is_lost: false, restored: latest(db, workspace).await? }));
    }
    let body = serde_json::to_string(&enforced)?;
    let (id, sender) =
        (digest::of_bytes(body.as_bytes()), format!("{} on {}", call.caller.name, typed::label(&machine)));
    let mut tx = rules::begin(&call).await?;
    let sql = "SELECT id FROM lost_rules WHERE workspace = $1 AND id = $2 AND enforced IS NULL";
    let is_decided = tx.row(sql, params![workspace, &id]).await?.is_some();
    let sql = "SELECT id FROM lost_rules WHERE workspace = $1 AND enforced IS NOT NULL";
    let has_room = tx.rows(sql, params![workspace]).await?.len() < MOST_UNDECIDED;
    let row = params![workspace, &id, time::now(), &sender, body];
    if has_room && tx.add_new("lost_rules (workspace, id, made, sender, enforced)", vec![row]).await? == 1 {
        noticed(&mut tx, workspace, restored, &format!("{sender} enforces rules that it has no record of.")).await?;
        tx.announce(workspace, Topic::Rules);
    }
    let restored = latest(&tx, workspace).await?;
    tx.commit().await.map(|()| Json(HeldReply { is_lost: !is_decided, restored }))
}

pub async fn decide(call: Authorized, Json(LostDecision { put_back, base }): Json<LostDecision>) -> Result<Empty> {
    let mut tx = rules::begin(&call).await?;
    let key = || params![call.workspace(), call.part("id")];
    let sql = "SELECT sender, enforced FROM lost_rules WHERE workspace = $1 AND id = $2 AND enforced IS NOT NULL";
    let row = tx.row(sql, key()).await?.ok_or_else(|| Error::not_found("lost rule"))?;
    match row.json("enforced")? {
        _ if !put_back => {}
        Enforced::Map(map) => {
            let note = Some(format!("Put back after a restore, as {} had it", row.text("sender")?));
            let given = SaveMap { text: map.text, note, base, approve: true, ..SaveMap::default() };
            let read = call.app.heavy.run(move || Ok((maps::outline(&maps::read(&given.text)?), given)));
            let (outline, given) = read.await?;
            if outline.id != map.id {
                return Err(Error::invalid("Its text has the id of another map, so it was never live."));
            }
            versions::add(&call, &mut tx, &outline, given).await?;
        }
        Enforced::Writes { app, tool } => kinds::set(&call, &mut tx, &app, &tool, KindChoice::Write).await?,
    }
    tx.run("UPDATE lost_rules SET enforced = NULL WHERE workspace = $1 AND id = $2", key()).await?;
    rules::raise_revision(&mut tx, call.workspace()).await?;
    tx.commit().await.map(|()| Empty)
}
