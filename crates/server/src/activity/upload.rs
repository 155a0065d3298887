//! `POST /v1/checks`: the records of a machine's journal. Sending one again changes nothing.

use std::collections::BTreeSet;

use handrail_journal::{Event, Record};
use handrail_team_wire::{Upload, Uploaded};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::rows::{CHECKS, NOTES, Note};
use super::{late, rows};
use crate::db::{Param, Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::people::{Caller, secret};
use crate::{offers, restores, time, typed};

const MOST_RECORDS: usize = 500;

#[derive(Default)]
struct Sorted {
    /// Those with contents, and their ids.
    checks: Vec<(String, Vec<Param>)>,
    summaries: Vec<Vec<Param>>,
    notes: Vec<Vec<Param>>,
    /// The checks that the judge has since found to break a rule.
    judged: BTreeSet<String>,
    unreadable: u32,
}

impl Sorted {
    fn add(&mut self, caller: &Caller, machine: &str, sent: &Value) -> Option<()> {
        let (record, hash) = (Record::deserialize(sent).ok()?, sent.get("hash")?.as_str()?);
        // A clock that runs ahead must not keep a record at the top of the list, or past its time.
        let (made, event) = (record.time.as_microsecond().min(time::now()), &record.event);
        match event {
            Event::Check { .. } if sent.get("summary") == Some(&Value::Bool(true)) => {
                self.summaries.push(rows::check(caller, Some(machine), made, event, true).ok()?);
            }
            Event::Check { id, .. } => {
                self.checks.push((id.clone(), rows::check(caller, Some(machine), made, event, false).ok()?));
            }
            Event::Outcome { .. } | Event::Override { .. } | Event::Judged { .. } => {
                let (id, seq) = (&secret::hash(hash), record.seq.try_into().ok()?);
                self.notes.push(rows::note(caller, Note { id, made, seq, actor: &caller.actor, event }).ok()?);
            }
            _ => return None,
        }
        if let Event::Judged { id, heard } = event {
            self.judged.extend(heard.iter().any(|heard| heard.finding.is_some()).then(|| id.clone()));
        }
        Some(())
    }
}

pub async fn handle(call: Authorized, Json(upload): Json<Upload>) -> Result<Json<Uploaded>> {
    let Upload { machine, records, uploads, restored } = upload;
    if records.len() > MOST_RECORDS {
        return Err(Error::invalid(format!("Send at most {MOST_RECORDS} records at once.")));
    }
    let (caller, machine) = (call.caller.clone(), typed::label(&machine));
    let sender = format!("{} on {machine}", caller.name);
    let sorted = call.app.lane_for(call.body_bytes).run(move || {
        let mut sorted = Sorted::default();
        for record in &records {
            sorted.unreadable += u32::from(sorted.add(&caller, &machine, record).is_none());
        }
        Ok(sorted)
    });
    let Sorted { checks, summaries, notes, judged, unreadable } = sorted.await?;
    let readable = checks.len() + summaries.len() + notes.len();
    let mut tx = call.app.db.begin(&format!("upload {}", call.caller.actor)).await?;
    let (ids, mut checks): (Vec<_>, Vec<_>) = checks.into_iter().unzip();
    for id in ids {
        let sql = "DELETE FROM checks WHERE workspace = $1 AND id = $2 AND actor = $3 AND summary = 1";
        tx.run(sql, params![call.workspace(), id, &call.caller.actor]).await?;
    }
    checks.extend(summaries);
    let new = tx.add_new(CHECKS, checks).await? + tx.add_new(NOTES, notes).await?;
    for check in &judged {
        late::refile(&tx, &call.caller, check).await?;
    }
    let uploads = count(&call, &mut tx, &sender, (uploads, restored), new > 0).await?;
    let restored = restores::latest(&tx, call.workspace()).await?;
    tx.commit().await?;
    if new > 0 {
        call.app.recorder.announce_soon(call.workspace());
        offers::catch_up(&call).await;
    }
    Ok(Json(Uploaded { new: new as u32, known: (readable - new) as u32, unreadable, uploads, restored }))
}

/// Gives the key's count of uploads. If the machine has heard a higher one, the database has lost some.
async fn count(
    call: &Authorized,
    tx: &mut Tx,
    sender: &str,
    (heard, restored): (u64, Option<Timestamp>),
    has_new: bool,
) -> Result<u64> {
    let key = || params![call.caller.key_id()];
    let Some(row) = tx.row("SELECT uploads FROM api_keys WHERE id = $1", key()).await? else { return Ok(0) };
    let counted: u64 = row.number("uploads")?;
    if counted < heard {
        restores::noticed(tx, call.workspace(), restored, &format!("It lacks records that {sender} had sent.")).await?;
    }
    if has_new {
        tx.run("UPDATE api_keys SET uploads = uploads + 1 WHERE id = $1", key()).await?;
    }
    Ok(counted + u64::from(has_new))
}
