//! Suggested changes to rules, which wait for the rule's owner to accept or decline them.
//!
//! An [`Offer`] has a case and the verdict that the case should get. [`suggest`] turns that into tested changes to a map's
//! text, with no model.

mod example;
mod offer;
mod reported;
mod suggest;
mod view;

pub use offer::{Offer, OfferCase, OfferDecided, OfferPut, OfferState, OfferSubject};
pub use reported::{Reported, Unreportable};
pub(crate) use suggest::RuleTester;
pub use suggest::{Draft, Suggestion, builtin, suggest};
pub use view::{AcceptOffer, DeclineOffer, ListedOffer, OfferChange, OfferView, Offers};

/// Enough of a digest to tell offers apart, and to type.
fn short(mut digest: String) -> String {
    digest.truncate(12);
    digest
}
