//! Invitations. The server sends no mail: the admin passes the link on.

use handrail_team_wire::{Invitation, Invite};

use super::{links, members, secret};
use crate::db::{Db, Row, Sql, params, word};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::time::DAY;
use crate::{time, typed};

pub async fn all(db: &Db, workspace: &str) -> Result<Vec<Invitation>> {
    let sql = "SELECT id, email, role, expires FROM links WHERE workspace = $1 AND expires > $2 ORDER BY expires";
    let read = |row: &Row| {
        let (id, email) = (row.text("id")?, row.text("email")?);
        Ok(Invitation { id, email, role: row.word("role")?, expires: row.time("expires")?, link: None })
    };
    db.rows(sql, params![workspace, time::now()]).await?.iter().map(read).collect()
}

/// It takes the place of an earlier one to the same address.
pub async fn create(call: Authorized, Json(invite): Json<Invite>) -> Result<Json<Invitation>> {
    let (email, titles) = (typed::email(&invite.email)?, serde_json::to_string(&members::titles(&invite.titles)?)?);
    let (id, token, expires) = (secret::new_id(), secret::new()?, time::now() + 7 * DAY);
    let tx = members::begin_as_admin(&call).await?;
    if members::id_in(&tx, call.workspace(), &email).await?.is_some() {
        return Err(Error::conflict(format!("{email} is a member already.")));
    }
    tx.run("DELETE FROM links WHERE workspace = $1 AND email = $2", params![call.workspace(), &email]).await?;
    let sql = "INSERT INTO links (id, hash, purpose, expires, email, workspace, inviter, role, titles)
               VALUES ($1, $2, 'invitation', $3, $4, $5, $6, $7, $8)";
    let (hash, inviter) = (secret::hash(&token), &call.caller.actor);
    tx.run(sql, params![&id, hash, expires, &email, call.workspace(), inviter, word(invite.role), titles]).await?;
    tx.commit().await?;
    let link = Some(links::address(&call.url(), &token));
    Ok(Json(Invitation { id, email, role: invite.role, expires: time::stamp(expires), link }))
}

pub async fn withdraw(call: Authorized, (): ()) -> Result<Empty> {
    let tx = members::begin_as_admin(&call).await?;
    let sql = "DELETE FROM links WHERE workspace = $1 AND id = $2 RETURNING id";
    tx.row(sql, params![call.workspace(), call.part("id")]).await?.ok_or_else(|| Error::not_found("invitation"))?;
    tx.commit().await.map(|()| Empty)
}
