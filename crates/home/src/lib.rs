//! The home folder: settings, maps on disk, the journal, and facts about the machine.

pub mod calendar;
pub mod command;
pub mod config;
mod error;
pub mod files;
pub mod guards;
mod home;
mod id;
pub mod judge;
pub mod late;
pub mod learning;
pub mod managed;
pub mod maps;
pub mod notes;
pub mod pins;
pub mod places;
pub mod processes;
pub mod pruning;
pub mod retries;
pub mod server_folders;
pub mod standing;
pub mod taint;
pub mod team;
pub mod team_variables;
pub mod trail;
pub mod trust;
pub mod watched;

pub use error::{AtPath, Error, Result};
pub use home::Home;
pub use id::new_id;
pub use jiff::{SignedDuration, Timestamp};
pub use places::Canonical;
