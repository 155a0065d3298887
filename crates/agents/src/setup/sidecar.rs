//! The copy of `handrail` that clients launch, with `handrail-cli` beside it, and how both keep up with upgrades.

use std::fs;
use std::path::{Path, PathBuf};

use handrail_base::Ignore;
use handrail_home::{AtPath, Canonical, Home, Timestamp, files};
use handrail_os::programs::own;
use semver::Version;

use super::origin::{Origin, Stamp, is_in_build_folder, version_of};
use super::{Result, record};

/// A copy that failed, as on a full disk, must not be tried before every action.
const SECONDS_BETWEEN_TRIES: u64 = 600;
const PRIVATE: u32 = 0o700;

/// Copies the sidecar `source` to [`Home::sidecar`], and its `handrail-cli` too, unless they are there already or a later
/// version is. Running guards keep the program that they started with.
pub fn install_sidecar(home: &Home, source: &Path) -> Result<bool> {
    let _lock = record::lock(home)?;
    install_with_lock_held(home, source)
}

fn install_with_lock_held(home: &Home, source: &Path) -> Result<bool> {
    let target = home.sidecar();
    if source.canonical().ok() == target.canonical().ok() && target.exists() {
        // It may have lost its permissions.
        return copy(source, &target, PRIVATE);
    }
    let source_cli = own::beside(source, own::CLI);
    // Taken first, so that a change during the copy is noticed later.
    let stamp = |program: &Path| fs::metadata(program).at("read", program).map(|file| Stamp::from(&file));
    let now = Origin { path: source.to_owned(), stamp: stamp(source)?, cli: Some(stamp(&source_cli)?), tried: None };
    let is_outdone = !is_copy(source, &target)? && version_of(&target).is_some_and(|it| Some(it) > version_of(source));
    // The sidecar goes last, so that it never meets an older `handrail-cli`. A newer one understands it, or says so.
    let replaced =
        !is_outdone && (copy(&source_cli, &own::beside(&target, own::CLI), PRIVATE)? | copy(source, &target, PRIVATE)?);
    let before = Origin::load(home);
    let is_origin = !is_outdone || before.as_ref().is_some_and(|before| before.path == source);
    // JSON cannot store every path.
    if is_origin && source.to_str().is_some() && before.as_ref() != Some(&now) {
        now.save(home)?;
    }
    Ok(replaced)
}

/// Copies a package's upgrade, for someone who runs neither the app nor a command. It also completes a copy that a
/// one-file release began. With nothing to do, it costs one small file and one `stat`.
///
/// Only an upgrade that root installed is copied, or an agent could replace its own guard by writing to the original.
pub fn follow_upgrade(home: &Home) -> Result<bool> {
    let Some(origin) = Origin::load(home) else { return Ok(false) };
    let is_due = match Stamp::of(&origin.path) {
        Some(stamp) if stamp == origin.stamp => origin.cli.is_none(),
        _ => is_root_s_alone(&origin.path) && is_root_s_alone(&origin.cli_path()) && !is_in_build_folder(&origin.path),
    };
    let now = Timestamp::now().as_second().unsigned_abs();
    if !is_due
        || origin.tried.is_some_and(|then| now.abs_diff(then) < SECONDS_BETWEEN_TRIES)
        || !home.sidecar().exists()
    {
        return Ok(false);
    }
    let Some(_lock) = record::try_lock(home)? else { return Ok(false) };
    let origin = Origin { tried: Some(now), ..origin };
    origin.save(home)?;
    // A package's files are put in place one by one, and before the libraries that they need.
    let is_whole = version_of(&origin.path).is_some_and(|version| Some(version) == version_of(&origin.cli_path()));
    Ok(is_whole && install_with_lock_held(home, &origin.path)?)
}

/// For each command. The running installation's `sidecar` replaces the copy if it is the original and has changed, if it
/// is a later version, or if the copy lacks its `handrail-cli`.
pub fn refresh_sidecar(home: &Home, sidecar: &Path) -> Result<bool> {
    let (Some(copy), Some(own)) = (Stamp::of(&home.sidecar()), Stamp::of(sidecar)) else { return Ok(false) };
    if own == copy || is_in_build_folder(sidecar) {
        return follow_upgrade(home);
    }
    let is_due = match Origin::load(home).filter(|origin| origin.path == sidecar) {
        Some(origin) if origin.cli.is_none() || !origin.is_unchanged() => true,
        _ if !own::beside(&home.sidecar(), own::CLI).exists() => true,
        Some(_) if copy.bytes == own.bytes => false,
        _ => version_of(&home.sidecar()) < own_version(),
    };
    Ok(is_due && install_sidecar(home, sidecar)?)
}

/// For a `copy` of the sidecar that has no `handrail-cli` beside it: the one beside its original, unless that has changed.
pub fn cli_of_original(copy: &Path) -> Option<PathBuf> {
    let origin = Origin::load(&Home::new(copy.parent()?.parent()?.to_owned(), PathBuf::new()))?;
    Some(origin.cli_path()).filter(|cli| origin.is_unchanged() && cli.exists())
}

/// The copy's version, if it is later than this program's.
pub fn later_sidecar(home: &Home) -> Option<Version> {
    version_of(&home.sidecar()).filter(|present| own_version().is_some_and(|own| *present > own))
}

pub(super) fn own_version() -> Option<Version> {
    env!("CARGO_PKG_VERSION").parse().ok()
}

#[cfg(unix)]
pub(crate) fn is_root_s_alone(program: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(program).is_ok_and(|file| file.uid() == 0 && file.mode() & 0o022 == 0)
}

#[cfg(not(unix))]
pub(crate) fn is_root_s_alone(_: &Path) -> bool {
    false
}

fn is_copy(source: &Path, target: &Path) -> Result<bool> {
    Ok(is_runnable(target) && Some(fs::read(source).at("read", source)?) == fs::read(target).ok())
}

/// Says whether the target had to be replaced.
pub(super) fn copy(source: &Path, target: &Path, mode: u32) -> Result<bool> {
    if is_copy(source, target)? {
        return Ok(false);
    }
    replace(target, &fs::read(source).at("read", source)?, mode).map(|()| true)
}

fn replace(target: &Path, program: &[u8], mode: u32) -> Result<()> {
    let staged = target.with_extension("new");
    files::replace_private(&staged, program, files::Durability::Synced)?;
    set_mode(&staged, mode)?;
    if cfg!(windows) {
        step_aside(target);
    }
    files::rename(&staged, target).at("replace", target)?;
    Ok(target.parent().map_or(Ok(()), files::sync_dir)?)
}

#[cfg(unix)]
pub(super) fn set_mode(path: &Path, mode: u32) -> Result<()> {
    Ok(fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).at("write", path)?)
}

#[cfg(not(unix))]
pub(super) fn set_mode(_: &Path, _: u32) -> Result<()> {
    Ok(())
}

/// Windows cannot replace or remove a running program, but can rename it.
fn step_aside(target: &Path) {
    let folder = target.parent().unwrap_or(target);
    for old in
        handrail_home::files::entries(folder).iter().filter(|path| path.extension().is_some_and(|end| end == "old"))
    {
        fs::remove_file(old).ignore("it is still running, and a later upgrade removes it");
    }
    fs::rename(target, target.with_extension(format!("{}.old", std::process::id())))
        .ignore("there is nothing to move yet, or else replacing it reports the error");
}

pub(crate) fn is_runnable(program: &Path) -> bool {
    fs::metadata(program).is_ok_and(|metadata| {
        #[cfg(unix)]
        let may_run = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
        #[cfg(not(unix))]
        let may_run = true;
        // A shell runs an empty file as a script that passes every call.
        metadata.is_file() && metadata.len() > 0 && may_run
    })
}
