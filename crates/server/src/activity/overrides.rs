//! `POST /v1/checks/{id}/override`: a report on how a rule judged a check.

use handrail_engine::OverrideVerdict;
use handrail_journal::Event;
use handrail_map_edit::offers::Reported;
use handrail_team_wire::OverrideReport;

use super::rows::{NOTES, Note};
use super::{listing, rows};
use crate::db::Sql;
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::people::secret;
use crate::{offers, time, typed};

pub async fn report(call: Authorized, Json(report): Json<OverrideReport>) -> Result<Empty> {
    record_override(&call, call.part("id"), report).await.map(|_| Empty)
}

/// Gives the rule as `map/rule`, and what became of the report.
pub async fn record_override(call: &Authorized, check: &str, report: OverrideReport) -> Result<(String, String)> {
    let OverrideReport { rule, reason, verdict } = report;
    let ((check, actor), rules) = (listing::named(call, check).await?, call.caller.rules(&call.app).await?);
    if check.is_summary {
        return Err(Error::conflict(format!(
            "The server does not have what this action was. {} can report it from their machine, which then sends it.",
            check.from
        )));
    }
    let about = Reported::find(&check.decision, &rule, verdict, rules.maps.iter().map(|map| (map, None)))
        .map_err(|fault| Error::invalid(format!("The check {fault}.")))?;
    let reason = typed::note(Some(&reason)).ok_or_else(|| Error::invalid("Say why the rule is wrong here."))?;
    // The default is left out, so that a report from before there were verdicts is still the same report.
    let said = if verdict == OverrideVerdict::default() { "" } else { verdict.name() };
    let id = &secret::hash(&format!("{}{said}\n{rule}\n{reason}", call.caller.actor));
    let event = Event::Override { id: check.id.clone(), rule, reason, verdict, source: Some(about.source) };
    let note = rows::note(&call.caller, Note { id, made: time::now(), seq: 0, actor: &actor, event: &event })?;
    call.app.db.add_new(NOTES, vec![note]).await?;
    call.app.recorder.announce_soon(call.workspace());
    let result = offers::offer_for(call, &check, id, &call.caller.name, event).await?;
    Ok((about.key(), result.to_owned()))
}
