//! Whether a person can type `handrail`. After `npx` or from an archive, the copy in the home folder may be all they have.

use std::env;
use std::path::Path;

use crate::{Canonical, Home};

/// npm's command on Windows is a batch file.
const NAMES: &[&str] = if cfg!(windows) { &["handrail.exe", "handrail.cmd"] } else { &["handrail"] };

pub fn is_on_path() -> bool {
    // `npx` puts such a folder on PATH for one run.
    let lasts = |folder: &Path| folder.is_absolute() && !folder.ends_with("node_modules/.bin");
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| lasts(&folder) && NAMES.iter().any(|name| folder.join(name).is_file()))
}

/// For what the copy says to an agent: if `message` names a command that PATH would not find, it gains the copy's path.
pub fn with_path(home: &Home, message: String) -> String {
    let copy = home.sidecar();
    let folder = |program: &Path| program.parent()?.canonical().ok();
    let is_the_copy = || env::current_exe().is_ok_and(|running| folder(&running) == folder(&copy));
    if message.contains("handrail ") && !is_on_path() && is_the_copy() {
        format!("{message}\n`handrail` is not on PATH here. The user can run it as {}", copy.display())
    } else {
        message
    }
}
