//! A person's inbox of suggested changes to rules. [`local`] stores the offers about this machine's rules, and the team's
//! server stores those about the team's.

mod inbox;
pub mod local;

pub use inbox::Inbox;
