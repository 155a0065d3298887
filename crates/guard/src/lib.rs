//! The MCP guard: a stdio proxy that checks each tool call, and forwards everything as the bytes that it came in.

mod calls;
mod checker;
mod details;
mod folders;
mod framing;
mod from_client;
mod from_server;
#[cfg(test)]
mod fuzzed;
mod incoming;
mod judged;
mod late;
mod lookups;
mod message;
mod nudge;
mod object;
mod own_requests;
mod payments;
mod peers;
mod pipes;
pub mod plan;
pub mod proxy;
mod queue;
mod relay;
mod replies;
mod server;
mod watch;
pub mod wire;

pub use relay::{Options, run};
pub use server::{SpawnError, Upstream};
