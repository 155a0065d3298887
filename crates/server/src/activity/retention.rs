//! Removes what is past its time. Every replica does it, and none minds the others.

use std::time::Duration;

use handrail_home::calendar;
use handrail_home::calendar::DaysInUse;
use handrail_team_wire::Topic;

use crate::db::{Db, Sql, params};
use crate::error::Result;
use crate::time;
use crate::time::{DAY, HOUR};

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
        tracing::error!("old activity could not be removed: {error}");
    }
}

/// Notes the day, and gives the time to go by: a clock that has leapt ahead must not remove all activity.
async fn confirmed(db: &Db, now: i64) -> Result<i64> {
    let (now, rows) = (time::stamp(now), db.rows("SELECT day FROM days_in_use ORDER BY day", params![]).await?);
    let mut days = DaysInUse(rows.iter().map(|row| row.number("day")).collect::<Result<_>>()?);
    days.note(now);
    let (oldest, today) = (days.0.first().copied().unwrap_or(0), calendar::day_of(now));
    db.add_new("days_in_use (day)", vec![params![today]]).await?;
    db.run("DELETE FROM days_in_use WHERE day < $1 OR day > $2", params![oldest, today]).await?;
    Ok(days.confirmed(now).as_microsecond())
}

async fn remove_old(db: &Db) -> Result<()> {
    let now = time::now();
    // An hour late, so that a machine which is still polling hears that its code has expired.
    for table in ["sessions", "links", "device_codes", "attempts"] {
        db.run(&format!("DELETE FROM {table} WHERE expires < $1"), params![now - HOUR]).await?;
    }
    let now = confirmed(db, now).await?;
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
