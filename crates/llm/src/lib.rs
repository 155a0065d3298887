//! Speaks to a language model, and checks what it answers.
//!
//! Everything here blocks. It knows of no keychain and no team, so the team's server can link it too.

mod anthropic;
mod cache;
mod case;
mod endpoint;
mod error;
mod judgment;
mod openai;
mod pace;
mod probe;
mod question;
pub mod relay;
mod reply;
mod schema;
mod status;

pub use cache::Cache;
pub use case::Case;
pub use endpoint::{Endpoint, Key};
pub use error::{Error, Fault, Result, tamed};
pub use judgment::{Judgment, Verdict};
pub use pace::{Deadline, Pause};
pub use probe::probe;
pub use question::{Image, Question};
