//! Answering and cancelling. Both happen under the ask's lock, so an ask is settled exactly once.

use handrail_engine::{Answer, Outcome};
use handrail_journal::Event;
use handrail_team_wire::{AskDecision, TeamAsk, TeamAskState, Topic};
use schemars::JsonSchema;
use serde::Deserialize;

use super::ask::Ask;
use super::{begin, find, show};
use crate::activity::rows;
use crate::activity::rows::{NOTES, Note};
use crate::db::{Sql, Tx, params, word};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json, Query};
use crate::{time, typed};

const GIVEN_UP: &str = "The machine that asked no longer takes an answer: it was settled or asked again there.";

#[derive(Deserialize, JsonSchema)]
pub struct Withdrawal {
    /// A late approval would not be used either, so the ask can no longer be answered.
    for_good: Option<bool>,
    /// An approval that is there already came too late to be used, so the ask becomes a missed one.
    unused: Option<bool>,
}

pub async fn decide(call: Authorized, Json(decision): Json<AskDecision>) -> Result<Json<TeamAsk>> {
    let (caller, id) = (&call.caller, call.part("id"));
    let mut tx = begin(&call, id).await?;
    let mut ask = find(&tx, &call, id).await?.ok_or_else(|| Error::not_found("ask"))?;
    if !ask.gives_a_say_to(caller) {
        return Err(Error::forbidden("Only the rule's owner or an admin can answer this."));
    }
    if decision.digest != ask.digest {
        return Err(Error::conflict("This answer is for another action than the one that is asked about."));
    }
    if !ask.can_be_answered() {
        let last = ask.answers.last().filter(|_| ask.state != TeamAskState::Missed);
        let why = last.map_or("It is too late to answer.".into(), |last| format!("{} has answered already.", last.by));
        return Err(Error::conflict(ask.closed.unwrap_or(why)));
    }
    let wanted = ask.consents.iter_mut().filter(|consent| !consent.is_given && consent.may_be_given_by(caller));
    if decision.approve && wanted.map(|consent| consent.is_given = true).count() == 0 {
        drop(tx);
        return show(&call, ask).await;
    }

    let via = typed::label(decision.via.as_deref().unwrap_or("api"));
    let answer = Answer { by: caller.name.clone(), via, reason: typed::note(decision.reason.as_deref()) };
    ask.answers.push(answer.clone());
    let ending = match ask.state_for_owners() {
        _ if !decision.approve => Some((TeamAskState::Denied, Outcome::Denied(answer))),
        _ if ask.consents.iter().any(|consent| !consent.is_given) => None,
        TeamAskState::Open => Some((TeamAskState::Approved, Outcome::Approved(answer))),
        _ => Some((TeamAskState::ApprovedLate, Outcome::ApprovedLate(answer))),
    };
    let sql = "UPDATE asks SET consents = $3, answers = $4 WHERE workspace = $1 AND id = $2";
    let (consents, answers) = (serde_json::to_string(&ask.consents)?, serde_json::to_string(&ask.answers)?);
    tx.run(sql, params![call.workspace(), id, consents, answers]).await?;
    if let Some((state, outcome)) = ending {
        ask.state = state;
        let sql = "UPDATE asks SET state = $3, settled = $4 WHERE workspace = $1 AND id = $2";
        tx.run(sql, params![call.workspace(), id, word(state), time::now()]).await?;
        note_outcome(&call, &mut tx, &ask, outcome).await?;
    }
    tx.announce(call.workspace(), Topic::Asks);
    tx.commit().await?;
    show(&call, ask).await
}

pub async fn cancel(
    call: Authorized,
    Query(Withdrawal { for_good, unused }): Query<Withdrawal>,
) -> Result<Json<TeamAsk>> {
    let mut tx = begin(&call, call.part("id")).await?;
    let ask = find(&tx, &call, call.part("id")).await?.filter(|ask| ask.is_visible_to(&call.caller));
    let mut ask = ask.ok_or_else(|| Error::not_found("ask"))?;
    if ask.actor != call.caller.actor {
        return Err(Error::forbidden("Only whoever opened an ask can cancel it."));
    }
    if ask.state == TeamAskState::Approved && unused == Some(true) {
        // That yes was for a call that was waiting. A retry needs a yes of its own.
        ask.state = TeamAskState::Open;
        ask.consents.iter_mut().for_each(|consent| consent.is_given = false);
        let sql = "UPDATE asks SET consents = $3, settled = NULL WHERE workspace = $1 AND id = $2";
        tx.run(sql, params![call.workspace(), &ask.id, serde_json::to_string(&ask.consents)?]).await?;
    }
    if ask.state == TeamAskState::Open {
        (ask.state, ask.expires) = (TeamAskState::Missed, time::now());
        let sql = "UPDATE asks SET state = 'missed', expires = $3 WHERE workspace = $1 AND id = $2";
        tx.run(sql, params![call.workspace(), &ask.id, ask.expires]).await?;
        note_outcome(&call, &mut tx, &ask, Outcome::Cancelled).await?;
        tx.announce(call.workspace(), Topic::Asks);
    }
    if for_good == Some(true) && ask.can_be_answered() {
        ask.closed = Some(GIVEN_UP.into());
        let sql = "UPDATE asks SET closed = $3, settled = $4 WHERE workspace = $1 AND id = $2";
        tx.run(sql, params![call.workspace(), &ask.id, GIVEN_UP, time::now()]).await?;
        tx.announce(call.workspace(), Topic::Asks);
    }
    tx.commit().await?;
    show(&call, ask).await
}

/// Only for a check that the server made. A machine uploads the outcomes of its own.
async fn note_outcome(call: &Authorized, tx: &mut Tx, ask: &Ask, outcome: Outcome) -> Result<()> {
    let sql = "SELECT id FROM checks WHERE workspace = $1 AND id = $2 AND machine IS NULL";
    if tx.row(sql, params![call.workspace(), &ask.id]).await?.is_some() {
        let event = &Event::Outcome { id: ask.id.clone(), outcome };
        let note = Note { id: &word(ask.state), made: time::now(), seq: 0, actor: &ask.actor, event };
        tx.add_new(NOTES, vec![rows::note(&call.caller, note)?]).await?;
        tx.announce(call.workspace(), Topic::Activity);
    }
    Ok(())
}
