//! Verdicts that a machine's judge gave after their check. They are kept as notes, and also change what finds the check.

use handrail_journal::Event;

use super::rows;
use super::rows::About;
use crate::db::{Sql, Tx, params};
use crate::error::Result;
use crate::people::Caller;

/// Only the caller's own check is touched. One that has not come yet is still shown with its verdicts.
pub async fn refile(tx: &Tx, caller: &Caller, id: &str) -> Result<()> {
    let key = || params![&caller.workspace.id, id, &caller.actor];
    let sql = "SELECT sender, machine, record FROM checks WHERE workspace = $1 AND id = $2 AND actor = $3";
    let Some(row) = tx.row(sql, key()).await? else { return Ok(()) };
    let Event::Check { project, action, mut decision, .. } = row.json("record")? else { return Ok(()) };
    let sql = "SELECT record FROM check_notes WHERE workspace = $1 AND check_id = $2 AND actor = $3 ORDER BY made, seq";
    for note in tx.rows(sql, key()).await? {
        if let Event::Judged { heard, .. } = note.json("record")? {
            heard.into_iter().for_each(|heard| decision.add_heard(heard));
        }
    }
    let (sender, machine) = (row.text("sender")?, row.maybe_text("machine")?);
    let about = About { id, project: &project, sender: &sender, machine: machine.as_deref() };
    let mut values = key();
    values.extend(rows::filters(&about, &action, &decision));
    let sql = "UPDATE checks SET verdict = $4, rules = $5, owners = $6, words = $7
               WHERE workspace = $1 AND id = $2 AND actor = $3";
    tx.run(sql, values).await
}
