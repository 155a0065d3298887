//! Makes offers of the overrides that name a team's rule, however and whenever they arrived.

use handrail_engine::map::Source;
use handrail_journal::Event;
use handrail_map_edit::offers::{Offer, OfferCase, Reported};
use handrail_team_wire::TeamCheck;

use super::{put, stored};
use crate::activity;
use crate::db::{Sql, params};
use crate::error::Result;
use crate::http::Authorized;

const NOT_THE_TEAMS: &str = "It is not a live rule of the team's, so no change is suggested here.";

/// The last two conditions are those of an index, and must stay as they are.
const WAITING: &str = r#"SELECT check_id, id, sender, record FROM check_notes n
    WHERE workspace = $1
      AND EXISTS (SELECT 1 FROM checks c WHERE c.workspace = n.workspace AND c.id = n.check_id AND c.actor = n.actor
                  AND c.summary = 0)
      AND offered = 0 AND substr(record, 1, 19) = '{"event":"override"'
    ORDER BY made, seq LIMIT 500"#;

/// A failure must not fail the request that happens to do this. The reports wait for the next.
pub async fn catch_up(call: &Authorized) {
    let all = async {
        for note in call.app.db.rows(WAITING, params![call.workspace()]).await? {
            let check = activity::any_check(call, &note.text("check_id")?).await?;
            offer_for(call, &check, &note.text("id")?, &note.text("sender")?, note.json("record")?).await?;
        }
        Result::Ok(())
    };
    if let Err(error) = all.await {
        tracing::error!("a report could not be made into an offer: {error}");
    }
}

/// Says what became of the report. Doing it twice changes nothing.
pub async fn offer_for(
    call: &Authorized,
    check: &TeamCheck,
    note: &str,
    by: &str,
    report: Event,
) -> Result<&'static str> {
    let Event::Override { rule, reason, verdict, source, .. } = report else { return Ok(NOT_THE_TEAMS) };
    let rules = call.caller.rules(&call.app).await?;
    let (TeamCheck { id, time, agent, project, action, decision, .. }, by) = (check.clone(), by.to_owned());
    let offer = call.app.light.run(move || {
        let maps = || rules.maps.iter().filter(|map| map.source == Source::Team);
        let about = Reported::find(&decision, &rule, verdict, maps().map(|map| (map, None))).ok().filter(|about| {
            let is_live = maps().any(|map| map.id == about.map && map.rules.iter().any(|it| it.id == about.rule));
            is_live && about.source == Source::Team && source.is_none_or(|source| source == Source::Team)
        });
        let case = OfferCase { by, agent, check: Some(id), time, project, home: None, action, words: reason };
        Ok(about.map(|about| Offer::of_report(about, verdict, case, jiff::Timestamp::now())))
    });
    let (offer, mut tx) = (offer.await?, stored::begin(call).await?);
    let outcome = match offer {
        Some(offer) => put(&mut tx, call.workspace(), offer).await?.words(),
        None => NOT_THE_TEAMS,
    };
    let sql = "UPDATE check_notes SET offered = 1, result = COALESCE(result, $4)
               WHERE workspace = $1 AND check_id = $2 AND id = $3";
    tx.run(sql, params![call.workspace(), &check.id, note, outcome]).await?;
    tx.commit().await.map(|()| outcome)
}
