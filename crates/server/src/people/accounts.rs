//! Accounts and their passwords. An account may be a member of several workspaces, so no admin has any say over it.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use handrail_team_wire::Topic;

use super::attempts;
use super::attempts::Limit;
use crate::app::App;
use crate::db::{Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::Visit;

const SHORTEST_PASSWORD: usize = 10;
const LONGEST_PASSWORD: usize = 1000;

#[derive(Clone, PartialEq)]
pub struct Account {
    pub id: String,
    pub email: String,
    /// Its argon2 hash.
    pub password: String,
}

pub async fn find(sql: &impl Sql, email: &str) -> Result<Option<Account>> {
    let row = sql.row("SELECT id, password FROM accounts WHERE email = $1", params![email]).await?;
    row.map(|row| Ok(Account { id: row.text("id")?, email: email.into(), password: row.text("password")? })).transpose()
}

pub async fn hash_new(app: &App, password: String) -> Result<String> {
    if !(SHORTEST_PASSWORD..=LONGEST_PASSWORD).contains(&password.chars().count()) {
        return Err(Error::invalid(format!("A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")));
    }
    app.hashing.run(move || hash(&password)).await
}

fn hash(password: &str) -> Result<String> {
    let hash: PasswordHash = Argon2::default().hash_password(password.as_bytes()).map_err(Error::internal)?;
    Ok(hash.to_string())
}

/// The account, if this is its password. Every route that takes a password shares these limits.
pub async fn prove(visit: &Visit, email: &str, password: String) -> Result<Account> {
    let (app, source) = (&visit.app, attempts::source(visit.client));
    let limits = [
        Limit::new(50, "password from a source", &source),
        // Well below the next, so that one source cannot lock an account's owner out.
        Limit::new(10, "password for an address from a source", &format!("{email} {source}")),
        Limit::new(100, "password for an address", email),
    ];
    let attempt = async {
        let account = find(&app.db, email).await?;
        let proven = app.hashing.run(move || match account {
            Some(account) => {
                let stored = PasswordHash::new(&account.password).map_err(Error::internal)?;
                Ok(Argon2::default().verify_password(password.as_bytes(), &stored).is_ok().then_some(account))
            }
            // The same work, so that the time does not say which addresses have accounts.
            None => hash(&password).map(|_| None),
        });
        proven.await?.ok_or_else(wrong_password)
    };
    attempts::guess(&app.db, &limits, attempt).await
}

fn wrong_password() -> Error {
    Error::unauthorized("The address or the password is wrong.").called("wrong_password")
}

impl Account {
    /// Hashing takes too long to hold a lock for, and the password may have been changed meanwhile.
    pub async fn confirm(&self, tx: &Tx) -> Result<()> {
        if find(tx, &self.email).await?.as_ref() == Some(self) { Ok(()) } else { Err(wrong_password()) }
    }

    /// Ends every session but the one with the hash `kept`.
    pub async fn set_password(&self, tx: &mut Tx, password: &str, kept: &str) -> Result<()> {
        tx.run("UPDATE accounts SET password = $2 WHERE id = $1", params![&self.id, password]).await?;
        tx.run("DELETE FROM links WHERE purpose = 'reset' AND email = $1", params![&self.email]).await?;
        let sql = "DELETE FROM sessions WHERE hash <> $2 AND member IN (SELECT id FROM members WHERE account = $1)";
        tx.run(sql, params![&self.id, kept]).await?;
        for row in tx.rows("SELECT workspace FROM members WHERE account = $1", params![&self.id]).await? {
            tx.announce(&row.text("workspace")?, Topic::People);
        }
        Ok(())
    }

    /// Its membership of the workspace that it entered last.
    pub async fn usual_member(&self, tx: &Tx) -> Result<String> {
        let sql = "SELECT id FROM members WHERE account = $1 ORDER BY entered DESC LIMIT 1";
        tx.row(sql, params![&self.id]).await?.ok_or_else(wrong_password)?.text("id")
    }
}
