//! Members' corrections. Each sees only their own, and the team is offered a rule once two have made the same one.

use std::collections::BTreeSet;

use handrail_analysis::{Action, private};
use handrail_engine::map::Source;
use handrail_map_edit::corrections::{Lesson, MOST_KEPT, closest, draft_rule, image_properties};
use handrail_map_edit::offers::{Offer, OfferCase};
use handrail_team_wire::{TeamCorrection, TeamCorrections};
use jiff::Timestamp;
use serde_json::Value;

use crate::db::{Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Empty, Json};
use crate::{offers, time, typed};

const MAP: (&str, &str) = ("team-learned", "Learned from the team's corrections");
const LONGEST_WORDS: usize = 1000;
/// A new correction is compared with this many of the workspace's newest.
const MOST_COMPARED: usize = 3000;
const MOST_IN_AN_OFFER: usize = 20;

fn lesson(correction: &TeamCorrection) -> Lesson<'_> {
    Lesson { words: &correction.words, action: &correction.action, properties: &correction.properties }
}

/// Handrail has redacted it already, but any program can call the API.
fn redacted(sent: TeamCorrection) -> Result<TeamCorrection> {
    let words = Some(private::clipped(sent.words.trim(), LONGEST_WORDS)).filter(|words| !words.is_empty());
    let action = private::action(&Action { cwd: None, ..sent.action });
    Ok(TeamCorrection {
        id: typed::check_id(&sent.id)?.to_owned(),
        time: time::stamp(sent.time.as_microsecond().min(time::now())),
        agent: typed::label(&private::text(&sent.agent)),
        words: words.ok_or_else(|| Error::invalid("Give the words of the correction."))?,
        action: action.ok_or_else(|| Error::invalid("The action is too large to keep. Send its start."))?,
        properties: image_properties(sent.properties.iter().map(String::as_str)),
    })
}

/// The reply is the same whether or not anyone else has made it.
pub async fn add(call: Authorized, Json(sent): Json<TeamCorrection>) -> Result<Json<TeamCorrection>> {
    let (workspace, member) = (call.workspace(), &call.caller.actor);
    let mut tx = offers::begin(&call).await?;
    let sql = "SELECT record FROM corrections WHERE workspace = $1 AND member = $2 AND id = $3";
    if let Some(known) = tx.row(sql, params![workspace, member, &sent.id]).await? {
        return Ok(Json(known.json("record")?));
    }
    let sql =
        format!("SELECT topic, record FROM corrections WHERE workspace = $1 ORDER BY made DESC LIMIT {MOST_COMPARED}");
    let rows = tx.rows(&sql, params![workspace]).await?;
    let compared = call.app.light.run(move || {
        let correction = redacted(sent)?;
        let earlier =
            rows.iter().map(|row| Ok((row.text("topic")?, row.json("record")?))).collect::<Result<Vec<_>>>()?;
        let topic = closest(lesson(&correction), earlier.iter().map(|(topic, known)| (topic, lesson(known))));
        Ok((topic.cloned().unwrap_or_else(handrail_home::new_id), correction))
    });
    let (topic, correction) = compared.await?;
    let (made, record) = (correction.time.as_microsecond(), serde_json::to_string(&correction)?);
    let row = params![workspace, member, &correction.id, made, &call.caller.name, &topic, record];
    tx.run("INSERT INTO corrections VALUES ($1, $2, $3, $4, $5, $6, $7)", row).await?;
    let own = "FROM corrections WHERE workspace = $1 AND member = $2";
    let sql = format!("DELETE {own} AND id NOT IN (SELECT id {own} ORDER BY made DESC LIMIT {MOST_KEPT})");
    tx.run(&sql, params![workspace, member]).await?;
    offer_if_shared(&mut tx, workspace, &topic).await?;
    tx.commit().await?;
    Ok(Json(correction))
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<TeamCorrections>> {
    let sql = "SELECT record FROM corrections WHERE workspace = $1 AND member = $2 ORDER BY made DESC";
    let rows = call.app.db.rows(sql, params![call.workspace(), &call.caller.actor]).await?;
    Ok(Json(TeamCorrections { corrections: rows.iter().map(|row| row.json("record")).collect::<Result<_>>()? }))
}

/// An offer that quoted it goes too, and is made again if two members' corrections are left.
pub async fn forget(call: Authorized, (): ()) -> Result<Empty> {
    let mut tx = offers::begin(&call).await?;
    let sql = "DELETE FROM corrections WHERE workspace = $1 AND member = $2 AND id = $3 RETURNING topic";
    let row = tx.row(sql, params![call.workspace(), &call.caller.actor, call.part("id")]).await?;
    let topic = row.ok_or_else(|| Error::not_found("correction"))?.text("topic")?;
    let offer = Offer::new_rule(&topic, Source::Team, MAP, Value::Null, "", Vec::new(), Timestamp::now());
    offers::withdraw(&mut tx, call.workspace(), &offer.id).await?;
    offer_if_shared(&mut tx, call.workspace(), &topic).await?;
    tx.commit().await.map(|()| Empty)
}

async fn offer_if_shared(tx: &mut Tx, workspace: &str, topic: &str) -> Result<()> {
    let sql = "SELECT member, sender, record FROM corrections WHERE workspace = $1 AND topic = $2 ORDER BY made DESC";
    let (mut members, mut alike) = (BTreeSet::new(), Vec::<(String, TeamCorrection)>::new());
    // Only each member's newest, so that the offer shows no more of anyone than it needs to.
    for row in tx.rows(sql, params![workspace, topic]).await? {
        if members.insert(row.text("member")?) && alike.len() < MOST_IN_AN_OFFER {
            alike.insert(0, (row.text("sender")?, row.json("record")?));
        }
    }
    let lessons: Vec<_> = alike.iter().map(|(_, correction)| lesson(correction)).collect();
    let Some(rule) = (members.len() > 1).then(|| draft_rule(&lessons)).flatten() else { return Ok(()) };
    let case = |(by, TeamCorrection { time, agent, words, action, .. })| OfferCase {
        by,
        agent,
        check: None,
        time,
        project: String::new(),
        home: None,
        action,
        words,
    };
    let why = format!("{} members have made this correction.", members.len());
    let offer =
        Offer::new_rule(topic, Source::Team, MAP, rule, &why, alike.into_iter().map(case).collect(), Timestamp::now());
    offers::put(tx, workspace, offer).await.map(drop)
}
