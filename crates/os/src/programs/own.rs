//! The two programs behind the `handrail` command, which are always installed side by side.

use std::env::consts::EXE_SUFFIX;
use std::io;
use std::path::{Path, PathBuf};

use handrail_home::Canonical;

/// The small one. People and agents launch it, and it runs the hook and the guard.
pub const SIDECAR: &str = "handrail";
/// The large one, to which the sidecar hands every other command.
pub const CLI: &str = "handrail-cli";

/// Where the program `name` would be in the folder of `program`.
pub fn beside(program: &Path, name: &str) -> PathBuf {
    program.with_file_name(format!("{name}{EXE_SUFFIX}"))
}

/// The sidecar of the running program's installation. It is still right after an upgrade has replaced both files.
pub fn sidecar() -> io::Result<PathBuf> {
    let running = std::env::current_exe()?;
    // Linux has followed any link to the program already.
    let real = if cfg!(target_os = "macos") { running.canonical().unwrap_or(running) } else { running };
    Ok(beside(&real, SIDECAR))
}
