//! Asks. All of one is in the database, so any replica can take over from one that stops.

mod ask;
mod opening;
mod presence;
mod settling;

use std::time::Duration;

use ask::{Ask, COLUMNS, SHELF_LIFE};
use handrail_team_wire::{Member, TeamAsk, TeamAskState, TeamAsks, Topic};
pub use opening::open;
use presence::Presence;
use schemars::JsonSchema;
use serde::Deserialize;
pub use settling::{cancel, decide};

use crate::db::{Sql, Tx, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json, Query};
use crate::metrics::Counted;
use crate::people::members;
use crate::time;
use crate::time::{HOUR, SECOND};

const LONGEST_WAIT_SECONDS: u32 = 25;
const MOST_LISTED: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct Patience {
    /// How many seconds the reply may wait while the ask is open: at most 25.
    wait: Option<u32>,
}

async fn begin(call: &Authorized, id: &str) -> Result<Tx> {
    call.app.db.begin(&format!("ask {} {id}", call.workspace())).await
}

async fn find(sql: &impl Sql, call: &Authorized, id: &str) -> Result<Option<Ask>> {
    let query = format!("SELECT {COLUMNS} FROM asks WHERE workspace = $1 AND id = $2");
    sql.row(&query, params![call.workspace(), id]).await?.as_ref().map(Ask::read).transpose()
}

async fn show_among(call: &Authorized, ask: Ask, members: &[Member]) -> Result<TeamAsk> {
    let sql = "SELECT question FROM asks WHERE workspace = $1 AND id = $2";
    let row = call.app.db.row(sql, params![call.workspace(), &ask.id]).await?.ok_or_else(|| Error::not_found("ask"))?;
    let question = call.app.light.run(move || row.json("question")).await?;
    Ok(ask.shown(question, &call.caller, members))
}

async fn show(call: &Authorized, ask: Ask) -> Result<Json<TeamAsk>> {
    show_among(call, ask, &members::all(&call.app.db, call.workspace()).await?).await.map(Json)
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<TeamAsks>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM asks WHERE workspace = $1 AND opened > $2 AND (settled IS NULL OR settled > $3)
         ORDER BY opened DESC"
    );
    let (db, now) = (&call.app.db, time::now());
    let rows = db.rows(&sql, params![call.workspace(), now - SHELF_LIFE, now - HOUR]).await?;
    let mut found = rows.iter().map(Ask::read).collect::<Result<Vec<_>>>()?;
    found.retain(|ask| ask.is_visible_to(&call.caller) && (ask.closed.is_none() || ask.expires > now - HOUR));
    // If there are too many, those that somebody is waiting on are kept.
    found.sort_by_key(|ask| ask.state != TeamAskState::Open);
    found.truncate(MOST_LISTED);
    found.sort_by_key(|ask| -ask.opened);
    let (members, mut asks) = (members::all(db, call.workspace()).await?, Vec::new());
    for ask in found {
        asks.push(show_among(&call, ask, &members).await?);
    }
    Ok(Json(TeamAsks { asks }))
}

pub async fn wait(mut call: Authorized, Query(Patience { wait }): Query<Patience>) -> Result<Json<TeamAsk>> {
    let mut until = time::now() + i64::from(wait.unwrap_or(0).min(LONGEST_WAIT_SECONDS)) * SECOND;
    // Before the first look, so that no answer falls between the two.
    let mut changes = call.app.db.bus.watch(call.workspace());
    let mut counted = None;
    let mut presence: Option<Presence> = None;
    loop {
        let ask = find(&call.app.db, &call, call.part("id")).await?.filter(|ask| ask.is_visible_to(&call.caller));
        let ask = ask.ok_or_else(|| Error::not_found("ask"))?;
        if ask.state != TeamAskState::Open || until <= time::now() {
            presence.into_iter().for_each(Presence::answered);
            return show(&call, ask).await;
        }
        if presence.is_none() && ask.is_opened_by(&call.caller) {
            presence = Some(Presence::begin(&call, &ask, until).await?);
        }
        counted.get_or_insert_with(|| Counted::new(&call.app.metrics.waits));
        let left = Duration::from_micros((until.min(ask.expires) - time::now()).try_into().unwrap_or(0));
        let news = async { while !changes.next().await.iter().any(|it| matches!(it, Topic::Asks | Topic::People)) {} };
        tokio::select! {
            _ = tokio::time::timeout(left, news) => {}
            () = call.app.stopped() => until = 0,
        }
        call.caller = call.caller.again(&call.app).await?;
    }
}
