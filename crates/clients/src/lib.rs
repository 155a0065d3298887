//! Each agent's hook dialect and config files.

pub mod agents;
pub mod hook;
