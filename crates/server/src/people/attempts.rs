//! Rate limits. They are counted in the database, so they apply across replicas and restarts.

use std::net::IpAddr;

use super::secret;
use crate::db::{Db, Sql, params};
use crate::error::{Error, Result};
use crate::time;
use crate::time::{MINUTE, SECOND};

const WINDOW: i64 = 10 * MINUTE;

/// At most so many of something in ten minutes.
pub struct Limit {
    name: String,
    most: i64,
}

impl Limit {
    pub fn new(most: i64, what: &str, whose: &str) -> Self {
        // Hashed, because people type passwords into the field for their address.
        Self { name: secret::hash(&format!("{what}\n{whose}")), most }
    }

    pub async fn spend(&self, db: &Db) -> Result<()> {
        let sql = "INSERT INTO attempts (name, made, expires) VALUES ($1, 1, $3) ON CONFLICT (name) DO UPDATE SET
                   made = CASE WHEN attempts.expires > $2 THEN attempts.made + 1 ELSE 1 END,
                   expires = CASE WHEN attempts.expires > $2 THEN attempts.expires ELSE $3 END
                   WHERE attempts.made < $4 OR attempts.expires <= $2 RETURNING made";
        let now = time::now();
        if db.row(sql, params![&self.name, now, now + WINDOW, self.most]).await?.is_some() {
            return Ok(());
        }
        let row = db.row("SELECT expires FROM attempts WHERE name = $1", params![&self.name]).await?;
        let expires: i64 = row.map_or(Ok(now), |row| row.number("expires"))?;
        Err(Error::rate_limited(((expires - now) / SECOND).max(1)))
    }
}

/// Only a wrong guess counts. It is counted before it is tried, so that guesses made all at once are too.
pub async fn guess<T>(db: &Db, limits: &[Limit], attempt: impl Future<Output = Result<T>>) -> Result<T> {
    for (spent, limit) in limits.iter().enumerate() {
        if let Err(refusal) = limit.spend(db).await {
            return refund(db, limits.get(..spent).unwrap_or_default()).await.and(Err(refusal));
        }
    }
    let found = attempt.await?;
    refund(db, limits).await.map(|()| found)
}

async fn refund(db: &Db, limits: &[Limit]) -> Result<()> {
    for limit in limits {
        db.run("UPDATE attempts SET made = made - 1 WHERE name = $1 AND made > 0", params![&limit.name]).await?;
    }
    Ok(())
}

/// One subscriber has a whole IPv6 /64.
pub fn source(client: IpAddr) -> String {
    match client {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("{:x}", address.to_bits() >> 64),
    }
}
