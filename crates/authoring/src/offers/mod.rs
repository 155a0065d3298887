//! Changes to rules that wait for their owner's yes.
//!
//! An [`Offer`] holds a case and what is wanted of it. [`suggest`] turns that into verified changes to a map's text, with
//! no model. [`local`] keeps the offers about this machine's rules; the team's server keeps those about the team's.

/// Gives the same derives to each type that is stored, served and shown.
macro_rules! shared {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

mod example;
mod inbox;
pub mod local;
mod offer;
mod report;
mod spell;
mod suggest;
mod view;

pub use inbox::Inbox;
pub use offer::{Offer, OfferCase, OfferDecided, OfferPut, OfferState, OfferSubject};
pub use report::{Reported, Unreportable};
pub use suggest::{Draft, Suggestion, suggest};
pub use view::{AcceptOffer, DeclineOffer, ListedOffer, OfferChange, OfferView, Offers};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for cannot be done as it stands.
    #[error("{0}")]
    Refused(String),
    #[error("the map has changed since that change was suggested, so nothing was changed. Look at the offer again")]
    Stale,
    #[error("the team's server is too old to suggest changes. It still lists each report in its Activity")]
    OldServer,
    #[error(transparent)]
    Team(#[from] handrail_team::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Refused(why.into()))
}

/// Enough of a digest to tell offers apart, and to type.
fn short(mut digest: String) -> String {
    digest.truncate(12);
    digest
}
