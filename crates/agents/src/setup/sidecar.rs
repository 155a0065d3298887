//! The copy of `handrail` that clients launch, and how it keeps up with upgrades.

use std::fs;
use std::path::Path;

use handrail_home::{AtPath, Home, Timestamp, files};
use semver::Version;

use super::origin::{Origin, Stamp, is_in_build_folder, version_of};
use super::{Result, record};

/// A copy that failed, as on a full disk, must not be tried before every action.
const SECONDS_BETWEEN_TRIES: u64 = 600;

/// Copies `source` to [`Home::sidecar`], unless it is there already, or a later version is. Running guards keep the
/// program they started with.
pub fn install_sidecar(home: &Home, source: &Path) -> Result<bool> {
    let _lock = record::lock(home)?;
    install_with_lock_held(home, source)
}

fn install_with_lock_held(home: &Home, source: &Path) -> Result<bool> {
    let target = home.sidecar();
    // Taken first, so that a change during the copy is noticed later.
    let stamp = Stamp::from(&fs::metadata(source).at("read", source)?);
    let program = fs::read(source).at("read", source)?;
    let is_there = is_runnable(&target) && fs::read(&target).is_ok_and(|present| present == program);
    let is_outdone = !is_there && version_of(&target).is_some_and(|present| Some(present) > version_of(source));
    let replaces = !is_there && !is_outdone;
    if replaces {
        replace(&target, &program)?;
    }
    let (before, now) = (Origin::load(home), Origin { path: source.to_owned(), stamp, tried: None });
    let is_the_copy = fs::canonicalize(source).ok() == fs::canonicalize(&target).ok();
    let is_origin = !is_the_copy && (!is_outdone || before.as_ref().is_some_and(|before| before.path == source));
    // JSON cannot hold every path.
    if is_origin && source.to_str().is_some() && before.as_ref() != Some(&now) {
        now.save(home)?;
    }
    Ok(replaces)
}

/// Takes up a package's upgrade, for someone who runs neither the app nor a command. With nothing to do, it costs one
/// small file and one `stat`.
///
/// Only a program that root installed is followed, or an agent could replace its own guard by writing to the original.
pub fn follow_upgrade(home: &Home) -> Result<bool> {
    let Some(origin) = Origin::load(home) else { return Ok(false) };
    let Ok(file) = fs::metadata(&origin.path) else { return Ok(false) };
    if Stamp::from(&file) == origin.stamp || !is_root_s_alone(&file) || is_in_build_folder(&origin.path) {
        return Ok(false);
    }
    let now = Timestamp::now().as_second().unsigned_abs();
    if origin.tried.is_some_and(|then| now.abs_diff(then) < SECONDS_BETWEEN_TRIES) || !home.sidecar().exists() {
        return Ok(false);
    }
    let Some(_lock) = record::try_lock(home)? else { return Ok(false) };
    let origin = Origin { tried: Some(now), ..origin };
    origin.save(home)?;
    // A package is unpacked before the libraries that it needs are.
    Ok(version_of(&origin.path).is_some() && install_with_lock_held(home, &origin.path)?)
}

/// For each command. The running `program` replaces the copy if it is the original and has changed, or is a later version.
pub fn refresh_sidecar(home: &Home, program: &Path) -> Result<bool> {
    let (Some(copy), Some(own)) = (Stamp::of(&home.sidecar()), Stamp::of(program)) else { return Ok(false) };
    if own == copy || is_in_build_folder(program) {
        return follow_upgrade(home);
    }
    let is_due = match Origin::load(home).filter(|origin| origin.path == program) {
        Some(origin) if origin.stamp != own => true,
        Some(_) if copy.bytes == own.bytes => false,
        _ => version_of(&home.sidecar()) < own_version(),
    };
    Ok(is_due && install_sidecar(home, program)?)
}

/// The copy's version, if it is later than this program's.
pub fn later_sidecar(home: &Home) -> Option<Version> {
    version_of(&home.sidecar()).filter(|present| own_version().is_some_and(|own| *present > own))
}

fn own_version() -> Option<Version> {
    env!("CARGO_PKG_VERSION").parse().ok()
}

#[cfg(unix)]
fn is_root_s_alone(file: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.uid() == 0 && file.mode() & 0o022 == 0
}

#[cfg(not(unix))]
fn is_root_s_alone(_: &fs::Metadata) -> bool {
    false
}

fn replace(target: &Path, program: &[u8]) -> Result<()> {
    let staged = target.with_extension("new");
    files::replace_private(&staged, program, files::Durability::Synced)?;
    #[cfg(unix)]
    fs::set_permissions(&staged, std::os::unix::fs::PermissionsExt::from_mode(0o700)).at("write", &staged)?;
    if cfg!(windows) {
        step_aside(target);
    }
    files::rename(&staged, target).at("replace", target)?;
    Ok(target.parent().map_or(Ok(()), files::sync_dir)?)
}

/// Windows cannot replace or remove a running program, but can rename it.
fn step_aside(target: &Path) {
    let folder = target.parent().unwrap_or(target);
    for old in
        handrail_home::files::entries(folder).iter().filter(|path| path.extension().is_some_and(|end| end == "old"))
    {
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
