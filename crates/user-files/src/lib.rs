//! Reads and changes files that belong to the user, keeping their encoding, mode, links and other bytes.

mod settings;
pub mod user_file;
pub mod user_text;

pub use settings::{set_setting, set_settings};
