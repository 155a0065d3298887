//! The other guards that the benchmark measures beside Handrail. They go in the tools' folder, never a global one.

use std::path::PathBuf;

use anyhow::Result;

use crate::workspace::{Run, Workspace};
use crate::{system, tools};

pub fn provide(workspace: &Workspace) -> Result<PathBuf> {
    let folder = tools::folder(workspace)?;
    let (lists, peers) = (workspace.root.join("tests/bench/peers"), folder.join("peers"));
    tools::install_once(&lists, &["package.json", "package-lock.json"], &peers, |dir| {
        system::npm(dir, &["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).run()
    })?;
    // Cargo builds nothing if this version is there already.
    let mut install = workspace.cargo(&["install", "--quiet", "--locked", "foreguard@0.8.0", "--root"]);
    install.arg(&peers).env_remove("CARGO_TARGET_DIR").run()?;
    Ok(folder)
}
