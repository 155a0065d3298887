//! Accepting and declining. The offer and the map's new version are stored together or not at all.

use handrail_map_edit::offers::{AcceptOffer, DeclineOffer, Offer, OfferState};
use handrail_team_wire::{Role, SaveMap, VersionState};
use jiff::Timestamp;

use super::{derive, named, stored};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::rules;
use crate::rules::{maps, versions};

async fn open_offer(call: &Authorized) -> Result<Offer> {
    let offer = named(call).await?;
    offer.closed().map_or(Ok(offer), |why| Err(Error::conflict(format!("{why}."))))
}

pub async fn accept(call: Authorized, Json(AcceptOffer { change }): Json<AcceptOffer>) -> Result<Json<Offer>> {
    let (by, approve) = (call.caller.name.clone(), call.caller.is(Role::Editor));
    let derived = derive(&call, open_offer(&call).await?, move |offer, live, suggestion| {
        let stale = "The map has changed since that change was suggested. Look at the offer again.";
        let draft = suggestion.chosen(&change).ok_or_else(|| Error::conflict(stale).called("stale_offer"))?;
        let (base, old) = live.map(|live| (live.version, live.text)).unwrap_or_default();
        let text = handrail_base::encoding::in_style_of(&old, &draft.text);
        let note = format!("{} {} (offer {})", offer.why, draft.summary, offer.id);
        let outline = maps::outline(&maps::read(&text)?);
        let offer = offer.settled(OfferState::Accepted, &by, Some(&draft.summary), Timestamp::now());
        Ok((offer, outline, SaveMap { text, note: Some(note), base: Some(base), approve, ..SaveMap::default() }))
    });
    let (mut offer, outline, given) = derived.await?;
    let mut tx = rules::begin(&call).await?;
    let version = versions::add(&call, &mut tx, &outline, given).await?;
    if let Some(decided) = &mut offer.decided {
        (decided.version, decided.is_draft) = (Some(version.version), version.state == VersionState::Draft);
    }
    settle(&call, tx, offer).await
}

pub async fn decline(call: Authorized, Json(DeclineOffer { reason }): Json<DeclineOffer>) -> Result<Json<Offer>> {
    let offer =
        open_offer(&call).await?.settled(OfferState::Declined, &call.caller.name, reason.as_deref(), Timestamp::now());
    settle(&call, stored::begin(&call).await?, offer).await
}

async fn settle(call: &Authorized, mut tx: Tx, offer: Offer) -> Result<Json<Offer>> {
    if !stored::save(&mut tx, call.workspace(), &offer, OfferState::Open).await? {
        return Err(Error::conflict("Someone has just decided this offer."));
    }
    tx.commit().await.map(|()| Json(offer))
}
