//! Where programs are looked for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// What Windows can start without a file association, in its usual order. PATHEXT also lists `.JS` and the like.
const STARTABLE: [&str; 4] = [".com", ".exe", ".bat", ".cmd"];
/// Where Homebrew, editors and the agents' installers put their commands.
const MAC_FOLDERS: [&str; 2] = ["/opt/homebrew/bin", "/usr/local/bin"];

/// The file that `program` stands for once an ending from `pathext` is added. `None` leaves the name as it is.
///
/// A bare name is never looked for in the working folder, where a project could have planted a `git.cmd`.
pub fn on_windows(program: &OsStr, path: &OsStr, pathext: Option<&OsStr>) -> Option<PathBuf> {
    let name = program.to_string_lossy().to_ascii_lowercase();
    if STARTABLE.iter().any(|ending| name.ends_with(ending)) {
        return None;
    }
    let listed = pathext.unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut endings: Vec<_> = listed.split(';').map(str::trim).filter(|ending| STARTABLE.contains(ending)).collect();
    // Clients strip the environment, and PowerShell then sets PATHEXT to `.CPL` alone.
    if endings.is_empty() {
        endings = STARTABLE.to_vec();
    }
    let folders: Vec<_> = match name.contains(['/', '\\']) {
        true => vec![PathBuf::new()],
        false => std::env::split_paths(path).filter(|folder| folder.is_absolute()).collect(),
    };
    let with_ending = |folder: &PathBuf, ending: &str| {
        let mut file = folder.join(program).into_os_string();
        file.push(ending);
        PathBuf::from(file)
    };
    let mut files = folders.iter().flat_map(|folder| endings.iter().map(|ending| with_ending(folder, ending)));
    files.find(|file| file.is_file())
}

/// PATH as the person's terminal would have it, as far as that can be guessed.
pub fn path() -> Option<OsString> {
    let path = std::env::var_os("PATH")?;
    if cfg!(target_os = "macos") { Some(on_macos(&path, &std::env::home_dir()?)) } else { Some(path) }
}

/// An app that the Finder or a login item starts gets only the system's four folders.
pub fn on_macos(path: &OsStr, home: &Path) -> OsString {
    let mut folders: Vec<_> = std::env::split_paths(path).collect();
    for usual in MAC_FOLDERS.map(PathBuf::from).into_iter().chain([home.join(".local/bin")]) {
        if !folders.contains(&usual) {
            folders.push(usual);
        }
    }
    std::env::join_paths(folders).unwrap_or_else(|_| path.to_owned())
}
