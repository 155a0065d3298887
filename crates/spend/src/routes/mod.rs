//! A catalogue of paid services, with scores and routes. Only [`bazaar`] and [`probe`] touch the network.

pub mod bazaar;
mod builtin;
mod catalogue;
pub mod categories;
mod http;
pub mod import;
mod listing;
pub mod probe;
mod public;
mod route;
mod score;
mod seller;
mod service;
mod spending;
pub mod telemetry;
#[cfg(test)]
mod tests;

pub use catalogue::{Catalogue, SyncState};
use handrail_engine::map::MapError;
pub use listing::{Board, CategoryCount, ScoredService, ServiceFilter};
pub use route::{Route, RouteStep};
pub use score::{RouteScore, ScoreTerm, ScoreTier};
pub use seller::{Seller, score};
pub use service::{LastProbe, Service, ServiceOrigin};

pub use crate::Amount;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
    #[error(transparent)]
    Invalid(#[from] Box<MapError>),
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Refused(String),
    #[error("cannot use the Bazaar at {facilitator}: {cause}")]
    Bazaar { facilitator: String, cause: String },
}
