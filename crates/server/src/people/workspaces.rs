//! Workspaces and their preferences.

use std::collections::BTreeSet;

use handrail_team_wire::{Role, Topic, Workspace, WorkspaceChange};

use super::{LOCK, accounts, members, secret};
use crate::activity::retention;
use crate::db::{Db, Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::{rules, typed};

const USUAL_KEEP_DAYS: u32 = 90;
const MOST_KEEP_DAYS: u32 = 36_500;
const MOST_DETAILED_PROJECTS: usize = 100;
const COLUMNS: &str = "id AS workspace, name AS workspace_name, keep_days, detailed_projects";
const NAME: &str = "the workspace a name";

pub fn read(row: &Row) -> Result<Workspace> {
    let (id, name) = (row.text("workspace")?, row.text("workspace_name")?);
    Ok(Workspace { id, name, keep_days: row.number("keep_days")?, detailed_projects: row.json("detailed_projects")? })
}

pub async fn of(db: &Db, email: &str) -> Result<Vec<Workspace>> {
    let sql = "SELECT w.id AS workspace, w.name AS workspace_name, w.keep_days, w.detailed_projects FROM workspaces w
               JOIN members m ON m.workspace = w.id JOIN accounts a ON a.id = m.account WHERE a.email = $1";
    let mut all = db.rows(sql, params![email]).await?.iter().map(read).collect::<Result<Vec<_>>>()?;
    all.sort_by_key(|workspace| (workspace.name.to_lowercase(), workspace.id.clone()));
    Ok(all)
}

/// Gives the workspace, and the id of its admin.
pub async fn add(tx: &Tx, given: &WorkspaceChange, account: &str) -> Result<(Workspace, String)> {
    let name = typed::name(NAME, given.name.as_deref().unwrap_or_default())?;
    let (keep_days, detailed_projects) = (keep_days(given)?.unwrap_or(USUAL_KEEP_DAYS), projects(given)?);
    let workspace =
        Workspace { id: secret::new_id(), name, keep_days, detailed_projects: detailed_projects.unwrap_or_default() };
    let sql = "INSERT INTO workspaces (id, name, keep_days, detailed_projects, revision) VALUES ($1, $2, $3, $4, 0)";
    let projects = serde_json::to_string(&workspace.detailed_projects)?;
    tx.run(sql, params![&workspace.id, &workspace.name, keep_days, projects]).await?;
    let admin = members::add(tx, &workspace.id, account, Role::Admin, &[]).await?;
    Ok((workspace, admin))
}

fn keep_days(given: &WorkspaceChange) -> Result<Option<u32>> {
    if given.keep_days > Some(MOST_KEEP_DAYS) {
        return Err(Error::invalid(format!("Keep activity for at most {MOST_KEEP_DAYS} days, or give 0 for ever.")));
    }
    Ok(given.keep_days)
}

fn projects(given: &WorkspaceChange) -> Result<Option<Vec<String>>> {
    let Some(names) = &given.detailed_projects else { return Ok(None) };
    if names.len() > MOST_DETAILED_PROJECTS {
        return Err(Error::invalid(format!("Name at most {MOST_DETAILED_PROJECTS} projects.")));
    }
    let name = |typed: &String| match typed::name("each project a name", typed)? {
        name if name.contains(['/', '\\', '*']) => Err(Error::invalid(format!(
            "“{name}” is a path or a pattern. Give the name of the project's folder, as Activity shows it."
        ))),
        name => Ok(name),
    };
    Ok(Some(names.iter().map(name).collect::<Result<BTreeSet<_>>>()?.into_iter().collect()))
}

pub async fn create(call: Authorized, Json(given): Json<WorkspaceChange>) -> Result<Json<Workspace>> {
    let tx = members::begin_as_admin(&call).await?;
    let account = accounts::find(&tx, call.caller.email()).await?.ok_or_else(|| Error::not_found("account"))?;
    let (workspace, admin) = add(&tx, &given, &account.id).await?;
    // Signing in still leads to the present one, until the person enters this.
    tx.run("UPDATE members SET entered = 0 WHERE id = $1", params![admin]).await?;
    tx.commit().await.map(|()| Json(workspace))
}

pub async fn change(call: Authorized, Json(given): Json<WorkspaceChange>) -> Result<Json<Workspace>> {
    let name = given.name.as_deref().map(|name| typed::name(NAME, name)).transpose()?;
    let mut tx = call.app.db.begin(LOCK).await?;
    let found = |row: Option<Row>| read(&row.ok_or_else(|| Error::not_found("workspace"))?);
    let sql = format!("SELECT {COLUMNS} FROM workspaces WHERE id = $1");
    let before = found(tx.row(&sql, params![call.workspace()]).await?)?;
    typed::still_as_seen(&given.was, &serde_json::to_value(&before)?)?;
    let projects = projects(&given)?.as_ref().map(serde_json::to_string).transpose()?;
    let sql = format!(
        "UPDATE workspaces SET name = COALESCE($2, name), keep_days = COALESCE($3, keep_days),
                detailed_projects = COALESCE($4, detailed_projects) WHERE id = $1 RETURNING {COLUMNS}"
    );
    let workspace = found(tx.row(&sql, params![call.workspace(), name, keep_days(&given)?, projects]).await?)?;
    if workspace.detailed_projects != before.detailed_projects {
        rules::raise_revision(&mut tx, call.workspace()).await?;
    }
    tx.announce(&workspace.id, Topic::People);
    tx.commit().await?;
    if given.keep_days.is_some() {
        tokio::spawn(retention::sweep(call.app.db.clone()));
    }
    Ok(Json(workspace))
}
