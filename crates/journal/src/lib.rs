//! The journal: append-only JSON Lines, each record containing the hash of the one before.
//!
//! Records go into numbered files. The small file `head` is the writers' lock and says where the chain ends, so a
//! writer need not read the journal, and `verify` notices when the newest records are removed.

mod chain;
pub mod changes;
mod contents;
mod cursor;
#[cfg(feature = "index")]
pub mod index;
mod read;
mod record;
mod review;
mod search;
mod verify;
mod witness;
mod write;

pub use cursor::Cursor;
pub use read::{Check, checks_newest_first, numbered_file, numbered_files, records_newest_first};
pub use record::{Circumstances, Event, Record};
pub use review::ReviewStep;
pub use search::{FindError, broken_checks, find};
pub use verify::{Report, verify};
pub use witness::retention_time;
pub use write::Journal;

#[cfg(test)]
mod tests;
