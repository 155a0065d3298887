//! Handrail's installation on this machine, as a whole: whether it works, and how to remove it.

mod diagnosis;
pub mod doctor;
pub mod health;
pub mod removal;

pub use diagnosis::{Area, Diagnosis, Level};
