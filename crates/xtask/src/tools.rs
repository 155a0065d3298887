//! The real agents and MCP servers that the tests run. They go in a folder of their own, never a global one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::system;
use crate::workspace::{Run, Workspace};

pub fn provide(workspace: &Workspace) -> Result<PathBuf> {
    let (tools, lists) = (provide_for_node(workspace)?, workspace.root.join("tests/agents"));
    // The SQLite server and x402 need an older SDK than the others.
    for (list, folder) in [("requirements.txt", "python"), ("requirements-sqlite.txt", "sqlite")] {
        install_once(&lists, &[list], &tools.join(folder), |dir| python(dir, list))?;
    }
    Ok(tools)
}

/// Those that come from npm.
pub fn provide_for_node(workspace: &Workspace) -> Result<PathBuf> {
    system::require_node(20, "Running the real agents")?;
    let (tools, lists) = (folder(workspace)?, workspace.root.join("tests/agents"));
    install_once(&lists, &["package.json", "package-lock.json"], &tools.join("agents"), |dir| {
        system::npm(dir, &["ci", "--no-audit", "--no-fund"]).run()
    })?;
    Ok(tools)
}

pub fn folder(workspace: &Workspace) -> Result<PathBuf> {
    let tools = std::env::var_os("HANDRAIL_TEST_TOOLS").map_or_else(|| workspace.target.join("tools"), PathBuf::from);
    Ok(std::path::absolute(tools)?)
}

/// Makes `dir` a virtual environment with the packages of `list`, which lies in it.
pub fn python(dir: &Path, list: &str) -> Result<()> {
    python_with(Path::new("python3"), dir, list)
}

pub fn python_with(python: &Path, dir: &Path, list: &str) -> Result<()> {
    Command::new(python).args(["-m", "venv"]).arg(dir).run()?;
    Command::new(dir.join("bin/pip")).args(["install", "--quiet", "-r", list]).current_dir(dir).run()
}

/// Installs again only when a list has changed, or the last install did not finish.
pub fn install_once(from: &Path, lists: &[&str], dir: &Path, install: impl Fn(&Path) -> Result<()>) -> Result<()> {
    let wanted = lists.iter().map(|list| fs::read(from.join(list))).collect::<Result<Vec<_>, _>>()?;
    let stamp = dir.join("installed");
    if fs::read(&stamp).is_ok_and(|installed| installed == wanted.concat()) {
        return Ok(());
    }
    fs::create_dir_all(dir)?;
    fs::write(&stamp, "")?;
    lists.iter().zip(&wanted).try_for_each(|(list, content)| fs::write(dir.join(list), content))?;
    install(dir)?;
    Ok(fs::write(stamp, wanted.concat())?)
}
