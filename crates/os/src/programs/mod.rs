//! Finds, starts and ends other programs, on each system.

pub mod own;
pub mod search;
#[cfg_attr(unix, path = "group.rs")]
#[cfg_attr(windows, path = "job.rs")]
mod tree;

use std::env::var_os;
use std::ffi::OsStr;
use std::process::Command;

pub use tree::Tree;

/// As [`Command::new`], but on Windows it finds `npx.cmd` under the name `npx`, and opens no console window.
///
/// The standard library quotes a batch file's arguments for cmd, and refuses one that contains a line break.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let program = program.as_ref();
    let search = || search::on_windows(program, &var_os("PATH").unwrap_or_default(), var_os("PATHEXT").as_deref());
    let found = cfg!(windows).then(search).flatten();
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(found.as_ref().map_or(program, |file| file.as_os_str()));
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, tree::console_flags());
    command
}

/// A command line that the user wrote, for the system's shell.
#[cfg(unix)]
pub fn shell(line: &str) -> Command {
    let mut command = command("/bin/sh");
    command.args(["-c", line]);
    if cfg!(target_os = "macos") {
        command.envs(search::path().map(|path| ("PATH", path)));
    }
    command
}

/// A command line that the user wrote, for the system's shell.
#[cfg(windows)]
pub fn shell(line: &str) -> Command {
    // The standard library looks in the system's folders before PATH.
    let mut command = command("cmd.exe");
    // No AutoRun commands, and a `!` in a file's name stays as it is. With /S only the outer quotes are taken off.
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /V:OFF /S /C \"{line}\""));
    command
}
