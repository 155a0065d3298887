//! Keys. Only a hash and the first few characters of one are kept.

use handrail_team_wire::{Key, KeyKind, Keys, MadeKey, NewKey, Role, Topic};

use super::{LOCK, secret};
use crate::db::{Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::{time, typed};

const SHOWN_CHARACTERS: usize = 10;

pub fn read(row: &Row) -> Result<Key> {
    Ok(Key {
        id: row.text("key_id")?,
        name: row.text("key_name")?,
        kind: if row.maybe_text("member")?.is_some() { KeyKind::Personal } else { KeyKind::Agent },
        prefix: row.text("prefix")?,
        by: row.text("maker_name")?,
        maker_has_left: false,
        created: row.time("created")?,
        last_used: row.maybe_number("last_used")?.map(time::stamp),
    })
}

pub async fn add(tx: &mut Tx, maker: &str, name: String, kind: KeyKind) -> Result<MadeKey> {
    let secret = format!("{}_{}", if kind == KeyKind::Agent { "hra" } else { "hrp" }, secret::new()?);
    let prefix: String = secret.chars().take(SHOWN_CHARACTERS).collect();
    let member = (kind == KeyKind::Personal).then(|| maker.to_owned());
    let sql = "INSERT INTO api_keys (id, hash, workspace, member, maker, maker_name, name, prefix, created)
               SELECT $1, $2, m.workspace, $3, m.id, a.name, $4, $5, $6
               FROM members m JOIN accounts a ON a.id = m.account WHERE m.id = $7
               RETURNING id AS key_id, name AS key_name, workspace, member, prefix, maker_name, created, last_used";
    let row = tx.row(sql, params![secret::new_id(), secret::hash(&secret), member, name, prefix, time::now(), maker]);
    let row = row.await?.ok_or_else(|| Error::forbidden("You are no longer a member."))?;
    tx.announce(&row.text("workspace")?, Topic::People);
    Ok(MadeKey { key: read(&row)?, secret })
}

/// For a query: whose keys the caller may see and revoke, or null for everyone's.
fn maker(call: &Authorized) -> Option<String> {
    (!call.caller.is(Role::Admin)).then(|| call.caller.actor.clone())
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<Keys>> {
    let sql = "SELECT id AS key_id, name AS key_name, member, prefix, maker_name, created, last_used,
                      (SELECT id FROM members WHERE id = maker) AS present_maker
               FROM api_keys WHERE workspace = $1 AND maker = COALESCE($2, maker) ORDER BY created DESC";
    let rows = call.app.db.rows(sql, params![call.workspace(), maker(&call)]).await?;
    let listed = |row: &Row| Ok(Key { maker_has_left: row.maybe_text("present_maker")?.is_none(), ..read(row)? });
    Ok(Json(Keys { keys: rows.iter().map(listed).collect::<Result<_>>()? }))
}

pub async fn create(call: Authorized, Json(new): Json<NewKey>) -> Result<Json<MadeKey>> {
    let name = typed::name("the key a name", &new.name)?;
    let mut tx = call.app.db.begin(LOCK).await?;
    let made = add(&mut tx, &call.caller.actor, name, new.kind).await?;
    tx.commit().await.map(|()| Json(made))
}

pub async fn revoke(call: Authorized, (): ()) -> Result<Empty> {
    let mut tx = call.app.db.begin(LOCK).await?;
    let sql = "DELETE FROM api_keys WHERE workspace = $1 AND id = $2 AND maker = COALESCE($3, maker) RETURNING id";
    let revoked = tx.row(sql, params![call.workspace(), call.part("id"), maker(&call)]).await?;
    revoked.ok_or_else(|| Error::not_found("key"))?;
    tx.announce(call.workspace(), Topic::People);
    tx.commit().await.map(|()| Empty)
}
