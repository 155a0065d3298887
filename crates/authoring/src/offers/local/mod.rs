//! The offers about this machine's rules: the person's own, a project's, and the built-in ones.

mod fix;
mod report;
mod store;
mod target_file;

pub use fix::{fix, fixes};
use handrail_engine::Answer;
use handrail_home::{Home, Timestamp};
use handrail_journal::{Event, Journal};
use handrail_map_edit::offers::{Offer, OfferPut, OfferState, OfferView};
pub use report::{Receipt, report, rules_for};
use store::{LockedStore, load};
pub use store::{folder, list};
use target_file::TargetFile;

use crate::{Error, Result, refuse};

pub fn put(home: &Home, offer: Offer) -> Result<OfferPut> {
    let (store, open) = (LockedStore::lock(home)?, list(home, false)?);
    let for_rule = open.iter().filter(|it| (it.source, it.key()) == (offer.source, offer.key())).count();
    let known = load(home, &offer.id)?;
    let (put, stored) = offer.join(known, (open.len(), for_rule));
    stored.iter().try_for_each(|offer| store.save(offer))?;
    Ok(put)
}

/// Takes an open offer back, as if it had never been made. A decided one loses its cases, and stays decided.
pub fn withdraw(home: &Home, id: &str) -> Result<()> {
    let store = LockedStore::lock(home)?;
    store.remove_open(id)?;
    load(home, id)?.map_or(Ok(()), |decided| store.save(&decided.without_cases()))
}

pub fn view(home: &Home, id: &str) -> Result<OfferView> {
    let offer = find(home, id)?;
    let file = TargetFile::of(home, &offer)?;
    Ok(file.suggestion(&offer).view(offer, &file.name()))
}

/// `change` is the id of one of the view's changes.
pub fn accept(home: &Home, id: &str, change: &str, answer: &Answer) -> Result<Offer> {
    decide(home, id, answer, |offer| apply(home, offer, change, answer))
}

fn apply(home: &Home, offer: Offer, change: &str, answer: &Answer) -> Result<Offer> {
    let file = TargetFile::of(home, &offer)?;
    let suggestion = file.suggestion(&offer);
    let draft = suggestion.chosen(change).ok_or(Error::StaleOffer)?;
    file.replace(home, draft)?;
    Ok(offer.settled(OfferState::Accepted, &answer.by, Some(&draft.summary), Timestamp::now()))
}

pub fn decline(home: &Home, id: &str, answer: &Answer) -> Result<Offer> {
    decide(home, id, answer, |offer| {
        Ok(offer.settled(OfferState::Declined, &answer.by, answer.reason.as_deref(), Timestamp::now()))
    })
}

fn decide(home: &Home, id: &str, answer: &Answer, settle: impl FnOnce(Offer) -> Result<Offer>) -> Result<Offer> {
    let (store, offer) = (LockedStore::lock(home)?, find(home, id)?);
    let offer = offer.closed().map_or_else(|| settle(offer), refuse)?;
    store.save(&offer)?;
    journal(home, &offer, answer).map(|()| offer)
}

pub(crate) fn journal(home: &Home, offer: &Offer, answer: &Answer) -> Result<()> {
    Ok(Journal::new(home).append(&Event::Offer {
        offer: offer.id.clone(),
        rule: offer.key(),
        accepted: offer.state == OfferState::Accepted,
        by: answer.by.clone(),
        via: answer.via.clone(),
        words: offer.decided.as_ref().and_then(|decided| decided.words.clone()),
    })?)
}

fn find(home: &Home, id: &str) -> Result<Offer> {
    load(home, id)?.map_or_else(|| refuse(format!("no offer has the id {id}")), Ok)
}
