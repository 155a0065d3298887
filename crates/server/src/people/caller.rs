//! Finds out who a request is from, and whether they may make it.
//!
//! Every request reads its key or session from the database. With no cache, a revoked key or a changed role applies at
//! once on every replica.

use axum::http::{HeaderMap, header};
use handrail_team_wire::{Key, Member, Role, Workspace};

use super::{keys, members, secret};
use crate::app::App;
use crate::db::{Row, Sql, params};
use crate::error::{Error, Result};
use crate::time;
use crate::time::MINUTE;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT w.id AS workspace, w.name AS workspace_name, w.keep_days, w.detailed_projects, w.revision, ",
            "m.id AS member, m.role, m.titles, a.name, a.email",
            $rest
        )
    };
}

const BY_KEY: &str = select!(
    ", k.id AS key_id, k.name AS key_name, k.prefix, k.maker_name, k.created, k.last_used
     FROM api_keys k JOIN workspaces w ON w.id = k.workspace
     LEFT JOIN members m ON m.id = k.member LEFT JOIN accounts a ON a.id = m.account WHERE k.hash = $1"
);
const BY_SESSION: &str = select!(
    " FROM sessions s JOIN members m ON m.id = s.member JOIN accounts a ON a.id = m.account
     JOIN workspaces w ON w.id = m.workspace WHERE s.hash = $1 AND s.expires > $2"
);

/// The least that a route asks of its caller.
#[derive(Clone, Copy)]
pub enum Access {
    /// Any key or session.
    Agent,
    Member,
    Editor,
    Admin,
    /// A session, for what reaches past the one workspace that a key belongs to.
    Browser,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Member => "member",
            Self::Editor => "editor",
            Self::Admin => "admin",
            Self::Browser => "browser",
        }
    }
}

#[derive(Clone)]
pub struct Caller {
    pub workspace: Workspace,
    /// Of the workspace's rules, as of this request.
    pub revision: i64,
    /// `None` for an agent key.
    pub member: Option<Member>,
    pub proof: Proof,
    /// Of the key or session.
    pub hash: String,
    /// The id of the member, or else of the agent key: whose checks and asks these are.
    pub actor: String,
    pub name: String,
}

#[derive(Clone)]
pub enum Proof {
    Key(Key),
    Session { csrf: String },
}

impl Caller {
    /// `changes` says that the request is more than a read.
    pub async fn admit(app: &App, headers: &HeaderMap, access: Access, changes: bool) -> Result<Self> {
        let caller = match (secret::bearer(headers), app.front.session(headers)) {
            (Some(key), _) => Self::of_key(app, secret::hash(key)).await?,
            (None, Some(session)) => Self::of_session(app, session).await?,
            _ if headers.contains_key(header::AUTHORIZATION) => {
                return Err(Error::unauthorized("Send the key as `Authorization: Bearer KEY`."));
            }
            (None, None) => return Err(Error::unauthorized("Sign in, or send `Authorization: Bearer KEY`.")),
        };
        if changes && let Proof::Session { csrf } = &caller.proof {
            let given = headers.get("x-csrf-token").and_then(|token| token.to_str().ok());
            if !given.is_some_and(|given| secret::is_same(given, csrf)) {
                return Err(Error::forbidden("This page is out of date. Load it again.").called("csrf"));
            }
        }
        caller.require(access).map(|()| caller)
    }

    pub fn require(&self, access: Access) -> Result<()> {
        let why = match access {
            Access::Agent => return Ok(()),
            _ if self.member.is_none() => "An agent key can only read rules, check, ask and report.",
            Access::Editor if !self.is(Role::Editor) => "Only an editor or an admin can do this.",
            Access::Admin if !self.is(Role::Admin) => "Only an admin can do this.",
            Access::Browser if matches!(self.proof, Proof::Key(_)) => "This is done in a browser, not with a key.",
            _ => return Ok(()),
        };
        Err(Error::forbidden(why))
    }

    pub fn is(&self, at_least: Role) -> bool {
        self.member.as_ref().is_some_and(|member| member.role >= at_least)
    }

    /// `None` for a session.
    pub fn key_id(&self) -> Option<String> {
        match &self.proof {
            Proof::Key(key) => Some(key.id.clone()),
            Proof::Session { .. } => None,
        }
    }

    pub fn email(&self) -> &str {
        self.member.as_ref().map_or("", |member| &member.email)
    }

    /// The words by which a rule's `owner` can mean this caller.
    pub fn owner_names(&self) -> Vec<String> {
        self.member.iter().flat_map(members::owner_names).collect()
    }

    /// The same caller as they are now, for a request that lasts.
    pub async fn again(&self, app: &App) -> Result<Self> {
        let now = match &self.proof {
            Proof::Key(_) => Self::of_key(app, self.hash.clone()).await?,
            Proof::Session { .. } => {
                Self::read(&session_row(app, &self.hash).await?, self.proof.clone(), self.hash.clone())?
            }
        };
        if now.actor == self.actor { Ok(now) } else { Err(Error::unauthorized("The session has left the workspace.")) }
    }

    pub async fn of_session(app: &App, session: &str) -> Result<Self> {
        let hash = secret::hash(session);
        let row = session_row(app, &hash).await?;
        // It differs by workspace, so that a tab left open in one cannot write into another.
        let csrf = secret::hash(&format!("csrf {session} {}", row.text("member")?));
        Self::read(&row, Proof::Session { csrf }, hash)
    }

    async fn of_key(app: &App, hash: String) -> Result<Self> {
        let row = app.db.row(BY_KEY, params![&hash]).await?;
        let row = row.ok_or_else(|| Error::unauthorized("The key is not known, or has been revoked."))?;
        let (key, now) = (keys::read(&row)?, time::now());
        if key.last_used.is_none_or(|used| used.as_microsecond() < now - MINUTE) {
            let sql = "UPDATE api_keys SET last_used = $2 WHERE id = $1 AND COALESCE(last_used, 0) < $3";
            app.db.run(sql, params![&key.id, now, now - MINUTE]).await?;
        }
        Self::read(&row, Proof::Key(key), hash)
    }

    fn read(row: &Row, proof: Proof, hash: String) -> Result<Self> {
        let member = row.maybe_text("member")?.map(|_| members::read(row)).transpose()?;
        let (actor, name) = match &member {
            Some(member) => (member.id.clone(), member.name.clone()),
            None => (row.text("key_id")?, row.text("key_name")?),
        };
        let workspace = super::workspaces::read(row)?;
        Ok(Self { workspace, revision: row.number("revision")?, member, proof, hash, actor, name })
    }
}

async fn session_row(app: &App, hash: &str) -> Result<Row> {
    let row = app.db.row(BY_SESSION, params![hash, time::now()]).await?;
    row.ok_or_else(|| Error::unauthorized("The session has ended. Sign in again."))
}
