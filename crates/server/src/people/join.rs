//! Using a one-time link.

use axum::http::StatusCode;
use handrail_team_wire::{Join, Joining, Topic, WorkspaceChange};

use super::accounts::Account;
use super::attempts::Limit;
use super::links::Purpose;
use super::sessions::SignedIn;
use super::{LOCK, accounts, attempts, members, secret, sessions, workspaces};
use crate::db::{Row, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Json, Visit};
use crate::{time, typed};

/// Who uses the link.
enum Person {
    Proven(Account),
    New { name: String, password: String },
    Resetting { password: String },
}

fn gone() -> Error {
    Error::new(StatusCode::NOT_FOUND, "not_found", "This link has been used, has expired, or is incomplete.")
}

async fn find(visit: &Visit) -> Result<Row> {
    let (db, hash) = (&visit.app.db, secret::hash(visit.part("token")));
    let sql = "SELECT l.id, l.purpose, l.email, l.workspace, l.role, l.titles, w.name AS workspace_name
               FROM links l LEFT JOIN workspaces w ON w.id = l.workspace WHERE l.hash = $1 AND l.expires > $2";
    let attempt = async { db.row(sql, params![hash, time::now()]).await?.ok_or_else(gone) };
    attempts::guess(db, &[Limit::new(30, "link", &attempts::source(visit.client))], attempt).await
}

pub async fn look(visit: Visit, (): ()) -> Result<Json<Joining>> {
    let link = find(&visit).await?;
    let (email, is_reset) = (link.maybe_text("email")?, link.word::<Purpose>("purpose")? == Purpose::Reset);
    let has_account = !is_reset && accounts::find(&visit.app.db, email.as_deref().unwrap_or_default()).await?.is_some();
    Ok(Json(Joining { workspace: link.maybe_text("workspace_name")?, email, has_account, is_reset }))
}

pub async fn accept(visit: Visit, Json(given): Json<Join>) -> Result<SignedIn> {
    let (app, link) = (&visit.app, find(&visit).await?);
    let purpose = link.word("purpose")?;
    let email = typed::email(&link.maybe_text("email")?.or(given.email).unwrap_or_default())?;
    let person = match accounts::find(&app.db, &email).await? {
        _ if purpose == Purpose::Reset => {
            Person::Resetting { password: accounts::hash_new(app, given.password).await? }
        }
        // The admin who invites has the link too, so it must never open or change an account that exists.
        Some(_) => Person::Proven(accounts::prove(&visit, &email, given.password).await?),
        None => Person::New {
            name: typed::name("your name", &given.name)?,
            password: accounts::hash_new(app, given.password).await?,
        },
    };

    let mut tx = app.db.begin(LOCK).await?;
    tx.row("DELETE FROM links WHERE id = $1 RETURNING id", params![link.text("id")?]).await?.ok_or_else(gone)?;
    let account = settle(&mut tx, email, person).await?;
    let member = match purpose {
        Purpose::Reset => account.usual_member(&tx).await?,
        Purpose::Invitation => {
            let (workspace, titles) = (link.text("workspace")?, link.json::<Vec<String>>("titles")?);
            tx.announce(&workspace, Topic::People);
            tx.announce(&workspace, Topic::Asks);
            members::add(&tx, &workspace, &account.id, link.word("role")?, &titles).await?
        }
        Purpose::First | Purpose::Workspace => {
            if purpose == Purpose::First && tx.row("SELECT id FROM workspaces LIMIT 1", params![]).await?.is_some() {
                return Err(gone());
            }
            tx.run("DELETE FROM links WHERE purpose = 'first'", params![]).await?;
            workspaces::add(&tx, &WorkspaceChange { name: given.workspace, ..Default::default() }, &account.id).await?.1
        }
    };
    sessions::commit_with_session(app, tx, &member).await
}

async fn settle(tx: &mut Tx, email: String, person: Person) -> Result<Account> {
    match person {
        Person::Proven(account) => account.confirm(tx).await.map(|()| account),
        Person::New { name, password } => {
            let id = secret::new_id();
            let row = params![&id, &email, name, &password];
            if tx.add_new("accounts (id, email, name, password)", vec![row]).await? == 0 {
                return Err(Error::conflict("This address has just got an account. Open the link again."));
            }
            Ok(Account { id, email, password })
        }
        Person::Resetting { password } => {
            let account = accounts::find(tx, &email).await?.ok_or_else(gone)?;
            account.set_password(tx, &password, "").await?;
            // Whoever had the old password may have signed a machine in.
            for table in ["api_keys", "device_codes"] {
                let sql = format!("DELETE FROM {table} WHERE member IN (SELECT id FROM members WHERE account = $1)");
                tx.run(&sql, params![&account.id]).await?;
            }
            Ok(account)
        }
    }
}
