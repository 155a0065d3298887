//! Changes the rules on this machine: editing, importing and exporting, sharing with a team, offers, and learning
//! from corrections.
//!
//! `handrail_map_edit` works out each new text. This crate reads and saves the files, and talks to the team's server.

pub mod corrections;
pub mod offers;
pub mod policies;
pub mod rulebook;
pub mod sharing;

use handrail_engine::map::MapError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Says to the person why what they asked for cannot be done.
    #[error("{0}")]
    Refused(String),
    #[error("the map has changed since that change was suggested, so nothing was changed. Look at the offer again")]
    StaleOffer,
    #[error("no correction has the id {0}")]
    NoSuchCorrection(String),
    #[error("several corrections start with {0}; give more of the id")]
    AmbiguousCorrection(String),
    #[error(transparent)]
    Edit(#[from] handrail_map_edit::Error),
    #[error(transparent)]
    Settings(#[from] handrail_base::document::Fault),
    #[error(transparent)]
    Model(#[from] handrail_judge::Error),
    #[error(transparent)]
    Team(#[from] handrail_team::Error),
    #[error(transparent)]
    File(#[from] handrail_user_files::Error),
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
}

impl From<Box<MapError>> for Error {
    fn from(error: Box<MapError>) -> Self {
        Self::Edit(error.into())
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Refused(why.into()))
}
