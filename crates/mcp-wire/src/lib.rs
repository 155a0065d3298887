//! MCP's stdio wire, for the guard, the proxy and the remote bridge: its lines, what is read out of a message, and the
//! replies and requests that Handrail writes itself. Whatever is only passed on keeps its bytes.

mod framing;
#[cfg(test)]
mod fuzzed;
mod log;
mod message;
mod object;
mod protocol;
mod replies;
mod requests;

pub use framing::{Envelope, Frame, Lines, MAX_MESSAGE_BYTES};
pub use log::log;
pub use message::{Key, Message, Refusal, read_line};
pub use object::Object;
pub use protocol::*;
pub use replies::{error, error_from, not_forwarded, refusal, result, tool_error, with_text};
pub use requests::{AnswerError, OwnIds, Pages, Requests, cancellation, notice, result_of};
