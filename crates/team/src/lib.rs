//! A machine's link to its team: signing in, fetching the rules, reporting, and asking a rule's owner.
//!
//! A hub keeps a [`Link`] open. A process that has `HANDRAIL_KEY` needs no hub, and goes [`Direct`].

mod account;
mod api;
pub mod asks;
mod connection;
mod direct;
mod disclosure;
mod link;
mod machine;
mod outbox;
mod report;
mod rules;
pub mod sign_in;
mod status;

pub use account::{Account, KeyPlace, Who};
pub use api::{Api, address};
pub use connection::Connection;
pub use direct::{Direct, flush, for_gate};
pub use link::{Link, News};
pub use machine::open_in_browser;
pub use status::{LinkState, LinkStatus, TeamStatus};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "this machine is not signed in to a team. Sign in from the Handrail app, or run `handrail login --url URL`"
    )]
    NotSignedIn,
    /// An address, a key or a variable cannot be used as it was given.
    #[error("{0}")]
    Usage(String),
    #[error("the team's server at {server} cannot be reached: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("the team's server rejects the key; it may have been revoked, or lost when the server was restored")]
    Rejected,
    #[error("the team's key is gone from this machine. Sign in again")]
    KeyGone,
    #[error("{0}")]
    Keychain(#[from] handrail_keychain::Error),
    /// Why the hub's link has no connection.
    #[error("{0}")]
    NotConnected(String),
    /// The server understood, and said no.
    #[error("{message}")]
    Refused { status: u16, code: String, message: String },
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

impl Error {
    pub fn has_status(&self, wanted: u16) -> bool {
        matches!(self, Self::Refused { status, .. } if *status == wanted)
    }
}

impl From<handrail_net::AddressError> for Error {
    fn from(error: handrail_net::AddressError) -> Self {
        Self::Usage(error.to_string())
    }
}
