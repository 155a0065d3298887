//! Text, paths, digests, redaction and the table of agents, for every other crate. Nothing here
//! reads a file, a clock or the network.

pub mod agents;
pub mod budget;
pub mod digest;
pub mod document;
pub mod encoding;
#[cfg(test)]
mod fuzzed;
pub mod glob;
mod ignore;
pub mod json;
pub mod paths;
pub mod redact;
pub mod secret_files;
pub mod suggest;
pub mod sync;
pub mod text;
pub mod url;
mod wire;

pub use ignore::Ignore;
