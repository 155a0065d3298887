//! What the tools that read a tree share.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use handrail_analysis::{Action, Operation};
use handrail_home::facts;
use handrail_mcp_tools::{Caller, Result};
use handrail_scan::Ignores;

use super::Here;

/// Clients give up on a call after a minute or so.
const TIME: Duration = Duration::from_secs(45);

/// The whole path, if the user's rules let the agent read it. The check is journaled.
pub fn readable(caller: &Caller<Here>, path: Option<&str>) -> Result<PathBuf> {
    let path = path.unwrap_or(".");
    let path = match path.strip_prefix("~/").or((path == "~").then_some("")) {
        Some(rest) => caller.here.home.user().join(rest),
        None => Path::new(caller.here.folder.as_deref().unwrap_or_default()).join(path),
    };
    let path = path.canonicalize().unwrap_or(path);
    let (_, decision) = caller.backend.check(read(&path), caller.agent)?;
    match decision.findings.first().filter(|_| decision.verdict.blocks()) {
        Some(rule) => {
            Err(format!("A rule keeps you from reading this path: {} The user can do it in a terminal.", rule.text)
                .into())
        }
        None => Ok(path),
    }
}

pub fn read(path: &Path) -> Action {
    Action { operation: Operation::Read { path: facts::text(path) }, cwd: None }
}

pub fn ignores(include_ignored: bool) -> Ignores {
    if include_ignored { Ignores::Disregarded } else { Ignores::Honoured }
}

pub fn in_time() -> impl Fn(usize, usize) -> bool + Sync {
    let started = Instant::now();
    move |_, _| started.elapsed() < TIME
}
