//! The protocol of the hub's socket, and its client.
//!
//! Each side writes JSON lines, starting with a [`Hello`]. One connection carries one [`Request`] and its [`Reply`].
//! A request that the hub cannot read is refused, so a program from before an upgrade fails safely.

pub mod checkpoints;
mod client;
pub mod judging;
mod messages;
pub mod pipe_name;
pub mod redaction;
pub mod remote;
pub mod socket;

pub use client::{Canceller, Error, PendingAsk, report_journal_fault, request};
pub use messages::{Ask, AskState, Choice, Hello, HubStatus, PROTOCOL, Question, Reply, Request, TeamSide};
