//! One person's offers, wherever they are kept: on this machine, or on the team's server.

use handrail_engine::Answer;
use handrail_home::Home;
use handrail_map_edit::offers::{AcceptOffer, DeclineOffer, ListedOffer, Offer, OfferView, Offers};
use handrail_team::Api;

use crate::Result;
use crate::offers::local;

#[derive(Clone, Copy)]
pub enum Inbox<'a> {
    Here(&'a Home),
    Team(&'a Home, &'a Api),
}

impl Inbox<'_> {
    pub fn list(self, with_decided: bool) -> Result<Vec<ListedOffer>> {
        match self {
            Self::Here(home) => Ok(local::list(home, with_decided)?
                .into_iter()
                .map(|offer| ListedOffer { offer, is_for_me: true })
                .collect()),
            Self::Team(_, api) => match api.get::<Offers>(&["v1", "offers"]) {
                Ok(Offers { offers }) => {
                    Ok(offers.into_iter().filter(|it| with_decided || it.offer.decided.is_none()).collect())
                }
                // An agent key reports, and decides nothing.
                Err(handrail_team::Error::Refused { status: 403, .. }) => Ok(Vec::new()),
                Err(error) => Err(error.into()),
            },
        }
    }

    pub fn view(self, id: &str) -> Result<OfferView> {
        match self {
            Self::Here(home) => local::view(home, id),
            Self::Team(_, api) => Ok(api.get(&["v1", "offers", id])?),
        }
    }

    pub fn accept(self, id: &str, change: &str, answer: &Answer) -> Result<Offer> {
        match self {
            Self::Here(home) => local::accept(home, id, change, answer),
            Self::Team(home, api) => {
                let offer = api.post(&["v1", "offers", id, "accept"], &AcceptOffer { change: change.to_owned() })?;
                local::journal(home, &offer, answer).map(|()| offer)
            }
        }
    }

    pub fn decline(self, id: &str, answer: &Answer) -> Result<Offer> {
        match self {
            Self::Here(home) => local::decline(home, id, answer),
            Self::Team(home, api) => {
                let offer =
                    api.post(&["v1", "offers", id, "decline"], &DeclineOffer { reason: answer.reason.clone() })?;
                local::journal(home, &offer, answer).map(|()| offer)
            }
        }
    }
}
