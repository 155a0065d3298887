//! The MCP guard: a stdio proxy that checks each tool call, and forwards everything as the bytes that it came in.

mod calls;
mod framing;
mod from_client;
mod from_server;
mod message;
mod nudge;
mod pipes;
mod relay;
mod replies;
mod server;

pub use relay::{Options, run};
pub use server::SpawnError;
