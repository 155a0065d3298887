//! Puts a personal rule in the inbox for corrections that are general, or that recur.

use std::collections::{BTreeMap, BTreeSet};

use handrail_engine::map::Source;
use handrail_home::{Home, Timestamp};
use handrail_map_edit::corrections::draft_rule;
use handrail_map_edit::offers::{Offer, OfferCase, OfferPut};

use crate::Result;
use crate::corrections::{Correction, kept};
use crate::offers::local;

const MAP: (&str, &str) = ("learned", "Learned from your corrections");

/// Makes or renews each offer that is due. It can be called at any time, so whoever comes next finishes what a hook
/// had no time for.
pub fn offer_due(home: &Home) -> Result<()> {
    let mut topics = BTreeMap::<_, Vec<_>>::new();
    for correction in kept::all(home)?.0.into_iter().filter(|correction| !correction.awaits_image()) {
        topics.entry(correction.topic.clone()).or_default().push(correction);
    }
    for (topic, alike) in topics.iter().filter(|(_, alike)| alike.iter().any(|it| it.offer.is_none())) {
        let Some(offer) = offer(home, topic, alike) else { continue };
        let id = offer.id.clone();
        if local::put(home, offer)? == OfferPut::Full {
            break;
        }
        alike.iter().filter(|it| it.offer.is_none()).try_for_each(|it| set_offer(home, &it.id, Some(id.clone())))?;
    }
    Ok(())
}

fn set_offer(home: &Home, id: &str, offer: Option<String>) -> Result<()> {
    kept::change(home, id, |correction| {
        correction.offer = offer;
        Ok(())
    })
}

fn offer(home: &Home, topic: &str, alike: &[Correction]) -> Option<Offer> {
    let why = match alike.iter().map(|correction| &correction.step).collect::<BTreeSet<_>>().len() {
        2 => "You have made this correction twice.".to_owned(),
        times @ 3.. => format!("You have made this correction {times} times."),
        _ if alike.iter().any(|correction| correction.is_general) => "You worded this correction as a rule.".to_owned(),
        _ => return None,
    };
    let case = |correction: &Correction| OfferCase {
        by: "You".to_owned(),
        agent: correction.agent.clone(),
        check: None,
        time: correction.time,
        project: correction.project.clone(),
        home: Some(handrail_home::places::text(home.user())),
        action: correction.action.clone(),
        words: correction.words.clone(),
    };
    let rule = draft_rule(&alike.iter().map(Correction::lesson).collect::<Vec<_>>())?;
    Some(Offer::new_rule(topic, Source::User, MAP, rule, &why, alike.iter().map(case).collect(), Timestamp::now()))
}

/// Forgets one correction, or with no id all of them, and says how many. An offer that quoted one goes too, and is made
/// again if the others still call for it. A rule that was accepted stays.
pub fn forget(home: &Home, id: Option<&str>) -> Result<usize> {
    let chosen = id.map_or_else(|| Ok(kept::all(home)?.0), |id| kept::find(home, id).map(|one| vec![one]))?;
    discard(home, &chosen)?;
    if id.is_none() {
        kept::remove_remains(home)?;
    }
    offer_due(home).map(|()| chosen.len())
}

/// Removes them, and the offers that quote them. [`offer_due`] makes such an offer again from the others.
pub(crate) fn discard(home: &Home, chosen: &[Correction]) -> Result<()> {
    for correction in chosen {
        correction.offer.iter().try_for_each(|offer| local::withdraw(home, offer))?;
        kept::remove(home, &correction.id)?;
    }
    let has_lost_its_offer =
        |other: &&Correction| other.offer.is_some() && chosen.iter().any(|it| it.offer == other.offer);
    kept::all(home)?.0.iter().filter(has_lost_its_offer).try_for_each(|other| set_offer(home, &other.id, None))
}
