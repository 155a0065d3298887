//! Turns written policies into maps, and maps into documents.
//!
//! A [`Document`] becomes an [`ImportDraft`], to which a model may [`propose`] more. A rule that was understood
//! is saved as active, and the others are on trial until a person [`promote`]s them.

mod document;
pub mod export;
mod import;
mod learning;
pub(crate) mod map_folder;
mod promotion;
mod propose;
mod reading;

pub use document::{Document, find_documents};
pub use import::{DocumentChange, DraftRule, GoneRule, ImportDraft, Imported, ProposedCheck, document_changes};
pub use learning::{Learning, LearningRule, RulePlace, learning};
pub use promotion::{accept_check, decline_check, promote};
pub use propose::{Ask, ToolProposal, propose, propose_for_tool};
