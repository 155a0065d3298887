//! Everything that changes rules: editing, importing and exporting, offers, and learning from corrections.

pub mod corrections;
pub mod offers;
pub mod policies;
pub mod rulebook;
