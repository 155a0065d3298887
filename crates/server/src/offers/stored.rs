//! The table of offers.

use handrail_map_edit::offers::{Offer, OfferPut, OfferState};
use handrail_team_wire::Topic;

use crate::db::{Db, Sql, Tx, params, word};
use crate::error::Result;
use crate::http::Authorized;
use crate::time;

/// The offer itself is gone once a declined one is past its time.
pub async fn find(sql: &impl Sql, workspace: &str, id: &str) -> Result<Option<(OfferState, Option<Offer>)>> {
    let query = "SELECT state, body FROM offers WHERE workspace = $1 AND id = $2";
    let Some(row) = sql.row(query, params![workspace, id]).await? else { return Ok(None) };
    Ok(Some((row.word("state")?, row.maybe_text("body")?.map(|body| serde_json::from_str(&body)).transpose()?)))
}

pub async fn put(tx: &mut Tx, workspace: &str, offer: Offer) -> Result<OfferPut> {
    let (was, known) = find(tx, workspace, &offer.id).await?.unwrap_or((OfferState::Open, None));
    if was == OfferState::Declined {
        return Ok(OfferPut::Declined);
    }
    let sql = "SELECT COUNT(*) AS waiting, COUNT(CASE WHEN map = $2 AND rule = $3 THEN 1 END) AS for_rule
               FROM offers WHERE workspace = $1 AND state = 'open'";
    let counts = tx.row(sql, params![workspace, &offer.map, offer.rule()]).await?;
    let count = |column| counts.as_ref().map_or(Ok(0), |row| row.number(column));
    let (put, stored) = offer.join(known, (count("waiting")?, count("for_rule")?));
    if let Some(offer) = stored {
        save(tx, workspace, &offer, was).await?;
    }
    Ok(put)
}

/// Takes an open offer back, as if it had never been made. A decided one loses its cases, and stays decided.
pub async fn withdraw(tx: &mut Tx, workspace: &str, id: &str) -> Result<()> {
    match find(tx, workspace, id).await? {
        Some((OfferState::Open, _)) => {
            tx.announce(workspace, Topic::Offers);
            tx.run("DELETE FROM offers WHERE workspace = $1 AND id = $2", params![workspace, id]).await
        }
        Some((state, Some(decided))) => save(tx, workspace, &decided.without_cases(), state).await.map(drop),
        _ => Ok(()),
    }
}

/// False if its state is no longer what it `was`: someone has decided it meanwhile.
pub async fn save(tx: &mut Tx, workspace: &str, offer: &Offer, was: OfferState) -> Result<bool> {
    let sql = "INSERT INTO offers (workspace, id, state, map, rule, changed, draft, body)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (workspace, id) DO UPDATE
               SET state = excluded.state, rule = excluded.rule, changed = excluded.changed, draft = excluded.draft,
                   body = excluded.body
               WHERE offers.state = $9 RETURNING 1";
    let draft = offer.decided.as_ref().filter(|decided| decided.is_draft).and_then(|decided| decided.version);
    let mut row = params![workspace, &offer.id, word(offer.state), &offer.map, offer.rule(), time::now(), draft];
    row.extend(params![serde_json::to_string(offer)?, word(was)]);
    tx.announce(workspace, Topic::Offers);
    Ok(tx.row(sql, row).await?.is_some())
}

pub async fn begin(call: &Authorized) -> Result<Tx> {
    call.app.db.begin(&format!("offers {}", call.workspace())).await
}

/// A draft can no longer be approved once another version has gone live, so the offer that made it is made again.
pub async fn reopen_overtaken(call: &Authorized) -> Result<()> {
    let sql = "SELECT o.body FROM offers o
               JOIN map_versions d ON d.workspace = o.workspace AND d.map = o.map AND d.version = o.draft
               JOIN map_versions l ON l.workspace = o.workspace AND l.map = o.map AND l.state = 'live'
               WHERE o.workspace = $1 AND o.state = 'accepted' AND d.state = 'draft' AND l.version <> COALESCE(d.base, 0)";
    for row in call.app.db.rows(sql, params![call.workspace()]).await? {
        let (offer, mut tx) =
            (Offer { state: OfferState::Open, decided: None, ..row.json("body")? }, begin(call).await?);
        save(&mut tx, call.workspace(), &offer, OfferState::Accepted).await?;
        tx.commit().await?;
    }
    Ok(())
}

/// An offer contains actions, so it is kept no longer than they are.
pub async fn forget_before(db: &Db, workspace: &str, oldest: i64) -> Result<()> {
    let old = "workspace = $1 AND changed < $2 AND body IS NOT NULL";
    db.run(&format!("UPDATE offers SET body = NULL WHERE {old} AND state = 'declined'"), params![workspace, oldest])
        .await?;
    let removed = db.rows(&format!("DELETE FROM offers WHERE {old} RETURNING 1"), params![workspace, oldest]).await?;
    if removed.is_empty() { Ok(()) } else { db.announce(workspace, Topic::Offers).await }
}
