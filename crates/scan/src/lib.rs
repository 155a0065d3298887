//! Scans a repository, skill or MCP server; snapshots and receipts. Nothing that is scanned is ever run.

mod checks;
pub mod defang;
mod ignores;
mod inspect;
mod parallel;
mod pattern;
mod read;
pub mod receipt;
mod report;
mod role;
pub mod sarif;
mod scan;
mod sealed;
mod search;
pub mod servers;
pub mod snapshot;
mod source;
#[cfg(test)]
mod tests;
pub mod tools;
mod walk;

use std::path::PathBuf;

pub use parallel::Watch;
pub use report::{Category, Counts, Finding, Reason, Report, Severity, Skipped};
pub use scan::scan;
pub use walk::Ignores;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] handrail_home::Error),
    #[error("a check's pattern is wrong: {0}")]
    Pattern(String),
    #[error("cannot use {} as a {kind}: {why}", path.display())]
    Record { kind: &'static str, path: PathBuf, why: String },
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("it was stopped before every file was read")]
    Stopped,
}
