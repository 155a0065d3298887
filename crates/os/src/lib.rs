//! What differs between operating systems: starting and ending programs, watching files, and logging.

pub mod changes;
pub mod ending;
pub mod logging;
pub mod programs;
pub mod terminal;
pub mod watch;

/// Never on Windows.
pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
