//! The MCP guard: a stdio proxy that checks each tool call, and forwards everything as the bytes that it came in.
//!
//! One thread owns the gate and all of the guard's state, and waits in one place (`event_loop`). A call that passes at
//! once never leaves that thread. Any other is kept in one table (`waiting`), and whatever it has to wait for runs on
//! another thread, which reports back with an event (`events`).

mod details;
mod event_loop;
mod events;
mod folders;
mod forwarded;
mod from_client;
mod from_server;
mod guard;
mod incoming;
mod late;
mod lookups;
mod nudge;
mod own_requests;
mod payments;
mod peers;
mod pipes;
pub mod plan;
pub mod proxy;
mod server;
mod waiting;
mod watch;

pub use event_loop::run;
pub use guard::Options;
pub use server::{SpawnError, Upstream};
