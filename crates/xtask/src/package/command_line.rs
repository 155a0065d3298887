//! The two programs of the command line, built so that they need nothing from the machine that runs them.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{copy, system_notices};
use crate::workspace::{Run, Workspace};
use crate::{system, third_party};

pub const PROGRAMS: [&str; 2] = ["handrail", "handrail-cli"];

fn musl_target() -> String {
    format!("{ARCH}-unknown-linux-musl")
}

/// Gives their folder.
///
/// On Linux the sidecar is the one that every package has, since it is static already and musl would slow it down.
/// `handrail-cli` looks up hosts and users, for which glibc loads shared libraries, so that one is built with musl.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    if OS != "linux" {
        workspace.build_release(&PROGRAMS)?;
        return Ok(workspace.target.join("release"));
    }
    let target = musl_target();
    system::provide_target(&target).context("`--only installer,server` makes the packages that are not static")?;
    workspace.build_release(&["handrail"])?;
    workspace.cargo_release(&["build", "--bin", "handrail-cli", "--target", &target]).run()?;
    let folder = workspace.target.join("static");
    copy(&workspace.release_binary("handrail"), &folder.join("handrail"))?;
    copy(&workspace.target.join(target).join("release/handrail-cli"), &folder.join("handrail-cli"))?;
    Ok(folder)
}

pub fn notices(workspace: &Workspace) -> Result<String> {
    let of_crates = |target: &str| third_party::notices(&third_party::of_programs(workspace, &["handrail"], target)?);
    if OS != "linux" {
        return of_crates(&third_party::host(workspace)?);
    }
    Ok([of_crates(&musl_target())?, system_notices::musl()?, system_notices::glibc()?, system_notices::lesser_gpl()?]
        .concat())
}
