//! Removes what is past its time. Every replica does it, and none minds the others.

use std::time::Duration;

use handrail_team_wire::Topic;

use crate::db::{Db, Sql, params};
use crate::error::Result;
use crate::time::{self, DAY, HOUR};

/// Few enough that checks are not kept waiting for the writer.
const ROWS_AT_ONCE: usize = 2000;

pub async fn for_ever(db: Db) {
    loop {
        sweep(db.clone()).await;
        tokio::time::sleep(Duration::from_secs(3600)).await;
    }
}

pub async fn sweep(db: Db) {
    if let Err(error) = remove_old(&db).await {
        crate::log(format_args!("error: old activity could not be removed: {error}"));
    }
}

async fn remove_old(db: &Db) -> Result<()> {
    let now = time::now();
    // An hour late, so that a machine which is still polling hears that its code has expired.
    for table in ["sessions", "links", "device_codes", "attempts"] {
        db.run(&format!("DELETE FROM {table} WHERE expires < $1"), params![now - HOUR]).await?;
    }
    for row in db.rows("SELECT id, keep_days FROM workspaces WHERE keep_days > 0", params![]).await? {
        let (workspace, oldest) = (row.text("id")?, now - DAY * row.number::<i64>("keep_days")?);
        crate::offers::forget_before(db, &workspace, oldest).await?;
        let mut removed = 0;
        for (table, key, time) in [
            ("asks", "id", "expires"),
            ("agents", "actor, machine, agent", "last_seen"),
            ("check_notes", "check_id, id", "made"),
            ("checks", "id", "made"),
            ("corrections", "member, id", "made"),
        ] {
            let old = format!("SELECT {key} FROM {table} WHERE workspace = $1 AND {time} < $2 LIMIT {ROWS_AT_ONCE}");
            let sql = format!("DELETE FROM {table} WHERE workspace = $1 AND ({key}) IN ({old}) RETURNING 1");
            while let count @ 1.. = db.rows(&sql, params![&workspace, oldest]).await?.len() {
                removed += count;
            }
        }
        if removed > 0 {
            db.announce(&workspace, Topic::Activity).await?;
        }
    }
    Ok(())
}
