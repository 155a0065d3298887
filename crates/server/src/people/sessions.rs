//! Signing in to the pages, and out.

use axum::http::StatusCode;
use handrail_team_wire::{Me, PasswordChange, PasswordSignIn, Topic, WorkspaceChoice};

use super::{Caller, LOCK, Proof, accounts, members, secret, workspaces};
use crate::app::App;
use crate::db::{Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json, Visit, WithCookie};
use crate::time::{DAY, SECOND};
use crate::{time, typed};

const LIFETIME: i64 = 30 * DAY;

pub type SignedIn = WithCookie<Json<Me>>;

pub async fn sign_in(visit: Visit, Json(given): Json<PasswordSignIn>) -> Result<SignedIn> {
    let account = accounts::prove(&visit, &typed::folded(&given.email), given.password).await?;
    let tx = visit.app.db.begin(LOCK).await?;
    account.confirm(&tx).await?;
    let member = account.usual_member(&tx).await?;
    commit_with_session(&visit.app, tx, &member).await
}

pub async fn commit_with_session(app: &App, tx: Tx, member: &str) -> Result<SignedIn> {
    let session = secret::new()?;
    let row = params![secret::hash(&session), member, time::now() + LIFETIME];
    tx.run("INSERT INTO sessions (hash, member, expires) VALUES ($1, $2, $3)", row).await?;
    tx.commit().await?;
    let me = describe(app, Caller::of_session(app, &session).await?).await?;
    Ok(WithCookie(Some(app.front.cookie(&session, LIFETIME / SECOND)), me))
}

pub async fn sign_out(call: Authorized, (): ()) -> Result<WithCookie<Empty>> {
    let (sql, cookie) = match call.caller.proof {
        Proof::Key(_) => ("DELETE FROM api_keys WHERE hash = $1", None),
        Proof::Session { .. } => ("DELETE FROM sessions WHERE hash = $1", Some(call.app.front.cookie("", 0))),
    };
    let mut tx = call.app.db.begin(LOCK).await?;
    tx.run(sql, params![&call.caller.hash]).await?;
    tx.announce(call.workspace(), Topic::People);
    tx.commit().await.map(|()| WithCookie(cookie, Empty))
}

pub async fn switch(call: Authorized, Json(choice): Json<WorkspaceChoice>) -> Result<Json<Me>> {
    let mut tx = call.app.db.begin(LOCK).await?;
    let member = members::id_in(&tx, &choice.workspace, call.caller.email()).await?;
    let member = member.ok_or_else(|| Error::not_found("workspace"))?;
    tx.run("UPDATE sessions SET member = $2 WHERE hash = $1", params![&call.caller.hash, &member]).await?;
    tx.run("UPDATE members SET entered = $2 WHERE id = $1", params![&member, time::now()]).await?;
    tx.announce(call.workspace(), Topic::People);
    tx.commit().await?;
    let session = call.app.front.session(&call.headers).unwrap_or_default();
    describe(&call.app, Caller::of_session(&call.app, session).await?).await
}

pub async fn change_password(call: Authorized, Json(change): Json<PasswordChange>) -> Result<Empty> {
    let account = accounts::prove(&call, call.caller.email(), change.current).await.map_err(|error| {
        // A 401 would say that the session has ended.
        let is_wrong = error.status == StatusCode::UNAUTHORIZED;
        if is_wrong { Error::forbidden("The current password is wrong.").called(error.word) } else { error }
    })?;
    let password = accounts::hash_new(&call.app, change.new).await?;
    let mut tx = call.app.db.begin(LOCK).await?;
    account.confirm(&tx).await?;
    account.set_password(&mut tx, &password, &call.caller.hash).await?;
    tx.commit().await.map(|()| Empty)
}

pub async fn me(call: Authorized, (): ()) -> Result<Json<Me>> {
    describe(&call.visit.app, call.caller).await
}

async fn describe(app: &App, caller: Caller) -> Result<Json<Me>> {
    let (key, csrf, workspaces) = match &caller.proof {
        Proof::Key(key) => (Some(key.clone()), None, Vec::new()),
        Proof::Session { csrf } => (None, Some(csrf.clone()), workspaces::of(&app.db, caller.email()).await?),
    };
    Ok(Json(Me { workspace: caller.workspace, member: caller.member, key, workspaces, csrf }))
}
