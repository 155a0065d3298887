//! Each agent's hook dialect and config files, and the setup that writes to them.

pub mod agents;
mod client;
pub mod hook;
mod launch;
mod layers;
mod machine;
pub mod setup;
pub mod upstreams;

pub use client::{Client, LONGEST_ASK_WAIT};
pub use launch::{MANAGED_FLAG, PROMPT_FLAG, SHARED_FLAG, home_flag, past_guard};
pub use machine::{Machine, Os};
