//! `POST /v1/checks`: the records of a machine's journal. Sending one again changes nothing.

use std::collections::BTreeSet;

use handrail_store::journal::{Event, Record};
use handrail_team_wire::{Upload, Uploaded};
use serde::Deserialize;
use serde_json::Value;

use super::late;
use super::rows::{self, CHECKS, NOTES, Note};
use crate::db::{Param, Sql};
use crate::error::{Error, Result};
use crate::http::{Call, Json};
use crate::people::{Caller, secret};
use crate::{offers, time, typed};

const MOST_RECORDS: usize = 500;

#[derive(Default)]
struct Sorted {
    checks: Vec<Vec<Param>>,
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
            Event::Check { .. } => self.checks.push(rows::check(caller, Some(machine), made, event).ok()?),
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

pub async fn handle(call: Call, Json(Upload { machine, records }): Json<Upload>) -> Result<Json<Uploaded>> {
    if records.len() > MOST_RECORDS {
        return Err(Error::invalid(format!("Send at most {MOST_RECORDS} records at once.")));
    }
    let (caller, machine) = (call.caller.clone(), typed::label(&machine));
    let sorted = call.app.lane_for(call.body_bytes).run(move || {
        let mut sorted = Sorted::default();
        for record in &records {
            sorted.unreadable += u32::from(sorted.add(&caller, &machine, record).is_none());
        }
        Ok(sorted)
    });
    let Sorted { checks, notes, judged, unreadable } = sorted.await?;
    let readable = checks.len() + notes.len();
    let tx = call.app.db.begin(&format!("upload {}", call.caller.actor)).await?;
    let new = tx.add_new(CHECKS, checks).await? + tx.add_new(NOTES, notes).await?;
    for check in &judged {
        late::refile(&tx, &call.caller, check).await?;
    }
    tx.commit().await?;
    if new > 0 {
        call.app.recorder.announce_soon(call.workspace());
        offers::catch_up(&call).await;
    }
    Ok(Json(Uploaded { new: new as u32, known: (readable - new) as u32, unreadable }))
}
