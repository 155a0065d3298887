//! The processes above this one.

#[cfg_attr(unix, path = "processes/unix.rs")]
#[cfg_attr(windows, path = "processes/windows.rs")]
mod system;

use system::parent_and_name;
pub use system::start_of;

/// Git Bash takes up to three processes for one command.
const MOST_ANCESTORS: usize = 6;
const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "pwsh", "powershell", "cmd"];

/// How a process was started.
pub struct Start {
    pub words: Vec<String>,
    pub has_terminal: bool,
}

/// 0 where the system does not say.
pub fn parent() -> u32 {
    system::parent()
}

/// Whether `process` started this one, perhaps through a shell or two. False where the system does not say.
///
/// Any other program in between may be a second agent, with servers of its own.
pub fn is_launcher(process: u32) -> bool {
    let mut above = parent();
    for _ in 0..MOST_ANCESTORS {
        if above <= 1 || above == process {
            return above != 0 && above == process;
        }
        match parent_and_name(above) {
            Some((next, program)) if SHELLS.contains(&program.as_str()) => above = next,
            _ => break,
        }
    }
    false
}

/// The process that is so many steps above `process`.
pub fn ancestor(process: u32, steps: usize) -> Option<u32> {
    (0..steps).try_fold(process, |process, _| Some(parent_and_name(process)?.0))
}

/// The program that started this one, past any shells. macOS does not say so quickly.
pub fn launcher() -> Option<u32> {
    let mut above = (!cfg!(target_os = "macos")).then(parent)?;
    for _ in 0..MOST_ANCESTORS {
        match parent_and_name(above)? {
            (next, program) if SHELLS.contains(&program.as_str()) => above = next,
            _ => return Some(above),
        }
    }
    None
}

/// For a process that [`launcher`] gave.
pub fn has_ended(process: u32) -> bool {
    parent_and_name(process).is_none()
}
