//! The members of a workspace.

use std::collections::BTreeMap;

use handrail_team_wire::{Member, MemberChange, Members, Role, Topic};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{LOCK, invitations, secret};
use crate::db::{Row, Sql, Tx, params, word};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json, Query};
use crate::{time, typed};

const MOST_TITLES: usize = 50;

pub fn read(row: &Row) -> Result<Member> {
    let (id, name, email) = (row.text("member")?, row.text("name")?, row.text("email")?);
    Ok(Member { id, name, email, role: row.word("role")?, titles: row.json("titles")? })
}

pub async fn all(sql: &impl Sql, workspace: &str) -> Result<Vec<Member>> {
    let query = "SELECT m.id AS member, m.role, m.titles, a.name, a.email
                 FROM members m JOIN accounts a ON a.id = m.account WHERE m.workspace = $1";
    let mut members = sql.rows(query, params![workspace]).await?.iter().map(read).collect::<Result<Vec<_>>>()?;
    members.sort_by_cached_key(|member| (member.name.to_lowercase(), member.email.clone()));
    Ok(members)
}

pub async fn id_in(tx: &Tx, workspace: &str, email: &str) -> Result<Option<String>> {
    let sql = "SELECT m.id FROM members m JOIN accounts a ON a.id = m.account WHERE m.workspace = $1 AND a.email = $2";
    tx.row(sql, params![workspace, email]).await?.map(|row| row.text("id")).transpose()
}

pub async fn add(tx: &Tx, workspace: &str, account: &str, role: Role, titles: &[String]) -> Result<String> {
    let id = secret::new_id();
    let sql = "INSERT INTO members (id, workspace, account, role, titles, entered) VALUES ($1, $2, $3, $4, $5, $6)";
    tx.run(sql, params![&id, workspace, account, word(role), serde_json::to_string(titles)?, time::now()]).await?;
    Ok(id)
}

/// Only what an admin has given them: never the name, which people choose for themselves.
pub fn owner_names(member: &Member) -> impl Iterator<Item = String> {
    std::iter::once(&member.email).chain(&member.titles).map(|name| typed::folded(name))
}

pub fn owns(member: &Member, owner: &str) -> bool {
    let owner = typed::folded(owner);
    owner_names(member).any(|name| name == owner)
}

pub fn titles(given: &[String]) -> Result<Vec<String>> {
    let mut titles: Vec<String> = Vec::new();
    for title in given.iter().filter(|title| !title.trim().is_empty()) {
        if titles.len() == MOST_TITLES {
            return Err(Error::invalid(format!("A member has at most {MOST_TITLES} titles.")));
        }
        if titles.iter().all(|earlier| typed::folded(earlier) != typed::folded(title)) {
            titles.push(typed::name("a title", title)?);
        }
    }
    Ok(titles)
}

/// Looks at the caller's role again under the lock: two admins may be removing each other.
pub async fn begin_as_admin(call: &Authorized) -> Result<Tx> {
    let mut tx = call.app.db.begin(LOCK).await?;
    let sql = "SELECT id FROM members WHERE id = $1 AND role = 'admin'";
    tx.row(sql, params![&call.caller.actor]).await?.ok_or_else(|| Error::forbidden("You are no longer an admin."))?;
    tx.announce(call.workspace(), Topic::People);
    Ok(tx)
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<Members>> {
    let (db, rules) = (&call.app.db, call.caller.rules(&call.app).await?);
    let members = all(db, call.workspace()).await?;
    let invitations = if call.caller.is(Role::Admin) { invitations::all(db, call.workspace()).await? } else { vec![] };
    let unclaimed = rules.owners.iter().filter(|owner| !members.iter().any(|member| owns(member, owner)));
    let unclaimed: BTreeMap<_, _> = unclaimed.map(|owner| (typed::folded(owner), owner.clone())).collect();
    Ok(Json(Members { members, invitations, unclaimed_owners: unclaimed.into_values().collect() }))
}

/// The member that the path names, who is to have this role, or none.
async fn for_change(call: &Authorized, tx: &mut Tx, role: impl Fn(&Member) -> Option<Role>) -> Result<Member> {
    let (named, others): (Vec<_>, Vec<_>) =
        all(tx, call.workspace()).await?.into_iter().partition(|member| member.id == call.part("id"));
    let member = named.into_iter().next().ok_or_else(|| Error::not_found("member"))?;
    if role(&member) != Some(Role::Admin) {
        if others.iter().all(|other| other.role != Role::Admin) {
            return Err(
                Error::conflict("This is the last admin. Make someone else an admin first.").called("last_admin")
            );
        }
        // They could let themselves back in with these.
        tx.run("DELETE FROM links WHERE inviter = $1", params![&member.id]).await?;
    }
    // Who may answer has changed.
    tx.announce(call.workspace(), Topic::Asks);
    Ok(member)
}

pub async fn change(call: Authorized, Json(change): Json<MemberChange>) -> Result<Json<Member>> {
    let mut tx = begin_as_admin(&call).await?;
    let mut member = for_change(&call, &mut tx, |member| change.role.or(Some(member.role))).await?;
    typed::still_as_seen(&change.was, &serde_json::to_value(&member)?)?;
    member.role = change.role.unwrap_or(member.role);
    member.titles = titles(change.titles.as_ref().unwrap_or(&member.titles))?;
    let row = params![&member.id, word(member.role), serde_json::to_string(&member.titles)?];
    tx.run("UPDATE members SET role = $2, titles = $3 WHERE id = $1", row).await?;
    tx.commit().await.map(|()| Json(member))
}

#[derive(Deserialize, JsonSchema)]
pub struct Removal {
    /// The agent keys that the member made become the caller's, and go on working. The member may have copies.
    keep_agent_keys: Option<bool>,
}

pub async fn remove(call: Authorized, Query(Removal { keep_agent_keys }): Query<Removal>) -> Result<Empty> {
    let mut tx = begin_as_admin(&call).await?;
    let member = for_change(&call, &mut tx, |_| None).await?;
    if keep_agent_keys == Some(true) {
        if member.id == call.caller.actor {
            return Err(Error::invalid("Only an admin who stays can take over agent keys."));
        }
        let sql = "UPDATE api_keys SET maker = $2, maker_name = $3 WHERE maker = $1 AND member IS NULL";
        tx.run(sql, params![&member.id, &call.caller.actor, &call.caller.name]).await?;
    }
    tx.run("DELETE FROM api_keys WHERE maker = $1", params![&member.id]).await?;
    tx.run("DELETE FROM members WHERE id = $1", params![&member.id]).await?;
    // Only an account that belongs nowhere else goes, so inviting the address again takes over nothing.
    let sql = "DELETE FROM accounts WHERE email = $1 AND id NOT IN (SELECT account FROM members) RETURNING id";
    if tx.row(sql, params![&member.email]).await?.is_some() {
        tx.run("DELETE FROM links WHERE purpose = 'reset' AND email = $1", params![&member.email]).await?;
    }
    tx.commit().await.map(|()| Empty)
}
