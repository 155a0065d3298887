//! One-time links. The secret follows the `#`, so that opening the page puts it in no log.

use serde::{Deserialize, Serialize};

use super::secret;
use crate::db::{Db, Sql, params, word};
use crate::error::Result;
use crate::time;
use crate::time::DAY;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The first workspace. Each start prints one, and they all end when one is used.
    First,
    Workspace,
    Invitation,
    Reset,
}

pub fn address(url: &str, token: &str) -> String {
    format!("{url}/join#{token}")
}

/// A link from the operator.
pub async fn make(db: &Db, url: &str, purpose: Purpose, email: Option<String>) -> Result<String> {
    let token = secret::new()?;
    let sql = "INSERT INTO links (id, hash, purpose, expires, email) VALUES ($1, $2, $3, $4, $5)";
    db.run(sql, params![secret::new_id(), secret::hash(&token), word(purpose), time::now() + DAY, email]).await?;
    Ok(address(url, &token))
}
