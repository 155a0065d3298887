//! The tools of `handrail mcp` that read a folder.
//!
//! The hook does not check calls to them, so each checks its own read of the path that the agent chose.

mod scan;
mod snapshot;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use handrail_analysis::{Action, Operation};
use handrail_home::{Canonical, Home, places};
use handrail_mcp_tools::{Caller, Result, Row, row};

pub const TOOLS: &[Row<Here>] = &[row::<scan::Scan, _>(), row::<snapshot::Snapshot, _>()];

pub struct Here {
    pub home: Home,
    /// Where the agent started the server.
    pub folder: Option<String>,
}

/// Clients give up on a call after a minute or so.
const TIME: Duration = Duration::from_secs(45);

/// The whole path, if the user's rules let the agent read it. The check is journaled.
fn readable(caller: &Caller<Here>, path: Option<&str>) -> Result<PathBuf> {
    let Here { home, folder } = caller.here;
    let path = Path::new(folder.as_deref().unwrap_or_default()).join(home.expand(path.unwrap_or(".")));
    let path = path.canonical().unwrap_or(path);
    let (_, decision) = caller.backend.check(read(&path), caller.agent)?;
    match decision.findings.first().filter(|_| decision.verdict.blocks()) {
        Some(rule) => {
            Err(format!("A rule keeps you from reading this path: {} The user can do it in a terminal.", rule.text)
                .into())
        }
        None => Ok(path),
    }
}

fn read(path: &Path) -> Action {
    Action { operation: Operation::Read { path: places::text(path) }, cwd: None }
}

fn in_time() -> impl Fn(usize, usize) -> bool + Sync {
    let started = Instant::now();
    move |_, _| started.elapsed() < TIME
}
