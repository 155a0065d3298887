//! Suggested changes to the team's rules. An editor may decide any, and a member those of the rules that they own.

mod deciding;
mod reports;
mod stored;

pub use deciding::{accept, decline};
use handrail_engine::map::Source;
use handrail_map_edit::offers::{ListedOffer, Offer, OfferState, OfferView, Offers, Suggestion};
use handrail_team_wire::{MapVersion, Role};
pub use reports::{catch_up, offer_for};
pub use stored::{begin, forget_before, put, withdraw};

use crate::db::{Sql, params};
use crate::error::{Error, Result};
use crate::http::{Authorized, Json};
use crate::people::members;
use crate::rules::{Rules, versions};

const MOST_DECIDED_LISTED: usize = 100;

/// By the live map, so that an offer follows its rule to a new owner.
fn owner(rules: &Rules, offer: &Offer) -> Option<String> {
    let map = rules.maps.iter().find(|map| map.source == Source::Team && map.id == offer.map)?;
    let is_report = matches!(offer.subject, handrail_map_edit::offers::OfferSubject::Report { .. });
    map.rules.iter().find(|rule| is_report && rule.id == offer.rule())?.owner
}

fn is_owner(call: &Authorized, owner: Option<&str>) -> bool {
    call.caller.member.as_ref().zip(owner).is_some_and(|(member, owner)| members::owns(member, owner))
}

pub async fn list(call: Authorized, (): ()) -> Result<Json<Offers>> {
    catch_up(&call).await;
    stored::reopen_overtaken(&call).await?;
    let (db, rules) = (&call.app.db, call.caller.rules(&call.app).await?);
    let mut rows = Vec::new();
    for rest in
        ["state = 'open'".to_owned(), format!("state <> 'open' ORDER BY changed DESC LIMIT {MOST_DECIDED_LISTED}")]
    {
        let sql = format!("SELECT body FROM offers WHERE workspace = $1 AND body IS NOT NULL AND {rest}");
        rows.extend(db.rows(&sql, params![call.workspace()]).await?);
    }
    let (members, is_editor) = (members::all(db, call.workspace()).await?, call.caller.is(Role::Editor));
    let lane = call.app.clone();
    let listed = lane.light.run(move || {
        let mut offers = Vec::new();
        for row in rows {
            let offer = row.json("body")?;
            let owner = owner(&rules, &offer);
            let is_owned =
                owner.as_ref().is_some_and(|owner| members.iter().any(|member| members::owns(member, owner)));
            let is_for_me = is_owner(&call, owner.as_deref()) || (is_editor && !is_owned);
            offers.extend((is_for_me || is_editor).then_some(ListedOffer { offer, is_for_me }));
        }
        offers.sort_by_key(|listed| std::cmp::Reverse(listed.offer.opened));
        Ok(Json(Offers { offers }))
    });
    listed.await
}

/// The offer that the path names, if the caller may decide it.
async fn named(call: &Authorized) -> Result<Offer> {
    let rules = call.caller.rules(&call.app).await?;
    let may_decide = |offer: &Offer| call.caller.is(Role::Editor) || is_owner(call, owner(&rules, offer).as_deref());
    let found = stored::find(&call.app.db, call.workspace(), call.part("id")).await?;
    found.and_then(|(_, offer)| offer).filter(may_decide).ok_or_else(|| Error::not_found("offer"))
}

/// Derives the offer's changes from its map's live version.
async fn derive<T: Send + 'static>(
    call: &Authorized,
    offer: Offer,
    then: impl FnOnce(Offer, Option<MapVersion>, Suggestion) -> Result<T> + Send + 'static,
) -> Result<T> {
    let live = versions::live(&call.app.db, call.workspace(), &offer.map).await?;
    let derived = call.app.heavy.run(move || {
        let suggestion = handrail_map_edit::offers::suggest(&offer, live.as_ref().map(|live| live.text.as_str()));
        then(offer, live, suggestion)
    });
    derived.await
}

pub async fn one(call: Authorized, (): ()) -> Result<Json<OfferView>> {
    let is_editor = call.caller.is(Role::Editor);
    let view = derive(&call, named(&call).await?, move |offer, _, mut suggestion| {
        if !is_editor && offer.state == OfferState::Open {
            suggestion.notes.push("Your change becomes a draft, which an editor then approves.".to_owned());
        }
        let file = format!("the team's map {}", offer.map);
        Ok(Json(suggestion.view(offer, &file)))
    });
    view.await
}
