//! Accepting and declining. The offer and the map's new version are stored together or not at all.

use handrail_authoring::offers::{AcceptOffer, DeclineOffer, Offer, OfferState};
use handrail_team_wire::{Role, SaveMap, VersionState};

use super::{derive, named, stored};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::{Call, Json};
use crate::rules;
use crate::rules::{maps, versions};

async fn open_offer(call: &Call) -> Result<Offer> {
    let offer = named(call).await?;
    offer.closed().map_or(Ok(offer), |why| Err(Error::conflict(format!("{why}."))))
}

pub async fn accept(call: Call, Json(AcceptOffer { change }): Json<AcceptOffer>) -> Result<Json<Offer>> {
    let (by, approve) = (call.caller.name.clone(), call.caller.is(Role::Editor));
    let derived = derive(&call, open_offer(&call).await?, move |offer, live, suggestion| {
        let stale = "The map has changed since that change was suggested. Look at the offer again.";
        let draft = suggestion.chosen(&change).map_err(|_| Error::conflict(stale).called("stale_offer"))?;
        let (base, old) = live.map(|live| (live.version, live.text)).unwrap_or_default();
        let text = String::from_utf8(draft.bytes(old.as_bytes())).map_err(Error::internal)?;
        let note = format!("{} {} (offer {})", offer.why, draft.summary, offer.id);
        let outline = maps::outline(&maps::read(&text)?);
        let offer = offer.settled(OfferState::Accepted, &by, Some(&draft.summary));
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

pub async fn decline(call: Call, Json(DeclineOffer { reason }): Json<DeclineOffer>) -> Result<Json<Offer>> {
    let offer = open_offer(&call).await?.settled(OfferState::Declined, &call.caller.name, reason.as_deref());
    settle(&call, stored::begin(&call).await?, offer).await
}

async fn settle(call: &Call, mut tx: Tx, offer: Offer) -> Result<Json<Offer>> {
    if !stored::save(&mut tx, call.workspace(), &offer, OfferState::Open).await? {
        return Err(Error::conflict("Someone has just decided this offer."));
    }
    tx.commit().await.map(|()| Json(offer))
}
