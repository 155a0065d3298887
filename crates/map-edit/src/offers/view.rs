//! What an owner is shown, and answers. These are also the bodies of the server's `/v1/offers`.

use crate::offers::Offer;

handrail_base::wire! {
    /// Newest first.
    pub struct Offers {
        pub offers: Vec<ListedOffer>,
    }

    pub struct ListedOffer {
        #[serde(flatten)]
        pub offer: Offer,
        /// The rule is this person's, or nobody's. An editor may also decide the others.
        pub is_for_me: bool,
    }

    /// An offer, with the changes that it would make to its map as that is now.
    pub struct OfferView {
        pub offer: Offer,
        /// The file or the team's map that would change.
        pub file: String,
        pub rule_text: Option<String>,
        /// The narrowest first. Empty if none can be derived, or if the offer is decided.
        pub changes: Vec<OfferChange>,
        /// Why there is no change, or what else the owner should know.
        pub notes: Vec<String>,
    }

    pub struct OfferChange {
        /// A digest of the lines that it removes and adds.
        pub id: String,
        pub summary: String,
        /// It is an exception for every case of this kind: a subcommand, a file, a host or a tool.
        #[serde(default)]
        pub is_for_kind: bool,
        /// A unified diff, with invisible characters spelled out.
        pub diff: String,
    }

    /// The change is derived again. If it is no longer this one, the reply is 409.
    pub struct AcceptOffer {
        pub change: String,
    }

    pub struct DeclineOffer {
        #[serde(default)]
        pub reason: Option<String>,
    }
}
