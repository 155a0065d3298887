//! Reads and changes files that belong to the user, keeping their encoding, mode, links and other bytes.
//!
//! [`TextFile`] is the way to save one. Setup and staged review keep their backups in records of their own, and so use
//! the layer below it, [`user_file`].

mod backups;
mod settings;
mod text_file;
pub mod user_file;

use std::path::PathBuf;

use handrail_base::document::Fault;
pub use settings::{set_setting, set_settings};
pub use text_file::{Backups, TextFile};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is over 4 MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} has changed on disk since it was read, so it was left as it is", .0.display())]
    Changed(PathBuf),
    /// The file does not parse, or would have a value that Handrail does not read.
    #[error("{}: {}", .0.display(), .1)]
    Invalid(PathBuf, Fault),
    #[error(transparent)]
    File(#[from] handrail_home::Error),
}
