//! Handrail's installation on this machine, as a whole.

pub mod removal;
