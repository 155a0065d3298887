//! The copy of `handrail` that clients launch.

use std::fs;
use std::path::Path;

use handrail_store::{AtPath, Home, files};

use super::{Result, record};

/// Copies `source` to [`Home::sidecar`], unless it is there already. Running guards keep the program they started with.
pub fn install_sidecar(home: &Home, source: &Path) -> Result<bool> {
    let _lock = record::lock(home)?;
    let target = home.sidecar();
    let program = fs::read(source).at("read", source)?;
    if is_runnable(&target) && fs::read(&target).is_ok_and(|present| present == program) {
        return Ok(false);
    }
    let staged = target.with_extension("new");
    files::replace_private(&staged, &program, files::Durability::Synced)?;
    #[cfg(unix)]
    fs::set_permissions(&staged, std::os::unix::fs::PermissionsExt::from_mode(0o700)).at("write", &staged)?;
    if cfg!(windows) {
        step_aside(&target);
    }
    fs::rename(&staged, &target).at("replace", &target)?;
    files::sync_dir(target.parent().unwrap_or(home.root()))?;
    Ok(true)
}

/// Windows cannot replace or remove a running program, but can rename it.
fn step_aside(target: &Path) {
    let folder = target.parent().unwrap_or(target);
    for old in crate::machine::entries(folder).iter().filter(|path| path.extension().is_some_and(|end| end == "old")) {
        let _ = fs::remove_file(old);
    }
    let _ = fs::rename(target, target.with_extension(format!("{}.old", std::process::id())));
}

pub(crate) fn is_runnable(program: &Path) -> bool {
    fs::metadata(program).is_ok_and(|metadata| {
        #[cfg(unix)]
        let may_run = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
        #[cfg(not(unix))]
        let may_run = true;
        metadata.is_file() && may_run
    })
}
