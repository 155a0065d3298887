//! The bridge to a remote MCP server. To the guard it is one more server that reads and writes lines.
//!
//! It speaks Streamable HTTP of both generations, and the older HTTP+SSE. A message is sent again only when the server
//! has said that it did not take it.

mod access;
mod bridge;
mod exchange;
mod failure;
mod http;
mod message;
mod mirror;
mod session;
pub mod sign_in;
mod stand_in;
mod streams;
mod subscriptions;
mod target;

pub use bridge::start;
pub use target::{Error, Target};
