//! Where an action happens on this machine, and where a path really leads.

use std::ffi::OsString;
use std::io;
use std::path::{Ancestors, Path, PathBuf};

use handrail_base::paths::Place;
use handrail_base::{agents, paths};

use crate::Home;

/// `cwd` defaults to this process's folder, and `started_in` to `cwd`.
pub fn place(home: &Home, cwd: Option<&str>, started_in: Option<&str>) -> Place {
    let absolute = |path: Option<&str>| match path {
        Some(path) if paths::is_absolute(path) && !cfg!(windows) => paths::join("/", path),
        _ => paths::join(&text(&std::env::current_dir().unwrap_or_default()), path.unwrap_or(".")),
    };
    let mut start = absolute(started_in.or(cwd));
    let mut here = absolute(cwd);
    if cfg!(windows) {
        start = started_in.or(cwd).and_then(paths::on_share).unwrap_or(start);
        // The call chooses its own folder, so that may lie on no share but the one where the agent started.
        here = cwd.filter(|cwd| cwd.starts_with(['/', '\\'])).map_or(here, |cwd| paths::join(&start, cwd));
    }
    let user = text(home.user());
    Place {
        cwd: here,
        // Some people keep their whole home in git, which does not make it the project.
        project: repository(Path::new(&start)).filter(|root| *root != user).unwrap_or(start),
        home: user,
        handrail_home: text(home.root()),
        moved_folders: (agents::folder_variables().into_iter())
            .filter_map(|name| Some((name, std::env::var(name).ok().filter(|folder| !folder.is_empty())?)))
            .map(|(name, folder)| (name, absolute(Some(&folder))))
            .collect(),
    }
}

/// To be used in place of `canonicalize`. On Windows that puts `\\?\` in front, and the path then equals no other, is
/// not what a person would type, and cannot be cmd's working folder.
pub trait Canonical {
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// The name of what is at `path` as its folder lists it, which may be in another letter case. Linux has only the one.
#[cfg(unix)]
pub fn listed_name(path: &Path) -> Option<OsString> {
    let may_differ = cfg!(target_os = "macos") && !path.is_symlink();
    may_differ.then(|| Some(path.canonical().ok()?.file_name()?.to_owned()))?
}

/// The name of what is at `path` as its folder lists it, which may be in another letter case, or longer.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library can only list a whole folder")]
pub fn listed_name(path: &Path) -> Option<OsString> {
    use widestring::{U16CStr, U16CString};
    use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
    use windows_sys::Win32::Storage::FileSystem::{FindClose, FindFirstFileW, WIN32_FIND_DATAW};

    // No file has a wildcard in its name.
    path.symlink_metadata().ok()?;
    let pattern = U16CString::from_os_str(std::path::absolute(path).ok()?).ok()?;
    let mut found = WIN32_FIND_DATAW::default();
    // SAFETY: the pattern ends in a zero, and the handle is closed only if it is one.
    unsafe { FindClose(Some(FindFirstFileW(pattern.as_ptr(), &mut found)).filter(|it| *it != INVALID_HANDLE_VALUE)?) };
    Some(U16CStr::from_slice_truncate(&found.cFileName).ok()?.to_os_string())
}

/// Follows links as far as the path exists. A link whose target is missing counts too: a write creates the target.
pub fn real_path(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    if has_no_link(&path) {
        return path;
    }
    for _ in 0..MAX_LINKS {
        let Some(existing) = likely_ancestors(&path).find(|ancestor| ancestor.symlink_metadata().is_ok()) else {
            break;
        };
        let missing = path.strip_prefix(existing).unwrap_or(Path::new(""));
        if let Ok(real) = existing.canonical() {
            // Joining nothing would add a slash, with which a file cannot be opened.
            return real.components().chain(missing.components()).collect();
        }
        let (Ok(target), Some(folder)) = (existing.read_link(), existing.parent()) else { break };
        path = folder.join(target).components().chain(missing.components()).collect();
    }
    path
}

/// Whether no link lies on the way, as far as the path exists. Linux tells in one call, and otherwise it takes one a name.
#[cfg(target_os = "linux")]
pub fn has_no_link(path: &Path) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let opened = || openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
    path.is_absolute() && matches!(opened(), Ok(_) | Err(rustix::io::Errno::NOENT))
}

#[cfg(not(target_os = "linux"))]
pub fn has_no_link(_: &Path) -> bool {
    false
}

/// A long path is first cut back to what exists. Trying each of a made-up path's thousand ancestors would be slow.
fn likely_ancestors(path: &Path) -> Ancestors<'_> {
    let Some(text) = path.to_str().filter(|text| text.len() > 256) else { return path.ancestors() };
    let mut folders =
        text.match_indices(std::path::is_separator).filter_map(|(at, _)| text.get(..at.max(1))).map(Path::new);
    folders.find(|folder| folder.symlink_metadata().is_err()).unwrap_or(path).ancestors()
}

pub fn repository(path: &Path) -> Option<String> {
    likely_ancestors(path).find(|dir| dir.join(".git").symlink_metadata().is_ok()).map(text)
}

/// In a worktree or a submodule, `.git` is a file that names the real folder. The name may be relative to `root`.
pub fn git_pointer(root: &Path) -> Option<String> {
    const MOST_BYTES: usize = 8 << 20;
    let text = crate::files::read_typed(&root.join(".git"), MOST_BYTES).ok().filter(|text| text.len() <= MOST_BYTES)?;
    Some(text.strip_prefix("gitdir:")?.trim().to_owned())
}

/// A path in the engine's form.
pub fn text(path: &Path) -> String {
    let path = path.to_string_lossy();
    match std::env::consts::OS {
        "windows" => paths::on_share(&path).unwrap_or_else(|| paths::join("C:/", &path)),
        "macos" => paths::join("/", paths::without_data_volume(&path)),
        _ => paths::join("/", &path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_file_behind_a_link_can_be_read_at_its_real_path() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("file"), "text").unwrap();
        std::os::unix::fs::symlink("file", folder.path().join("link")).unwrap();
        assert_eq!(std::fs::read(real_path(&folder.path().join("link"))).unwrap(), b"text");
    }

    #[test]
    fn a_long_path_is_looked_up_only_as_far_as_it_exists() {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().to_owned();
        std::fs::create_dir(project.join(".git")).unwrap();
        let long = project.join("a/".repeat(1500));
        assert_eq!(likely_ancestors(&long).next(), Some(project.join("a").as_path()));
        assert_eq!(repository(&long), Some(text(&project)));
    }
}
