//! The processes above this one.

const MOST_ANCESTORS: usize = 4;
const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "pwsh"];

/// 0 where the system does not say.
pub fn parent() -> u32 {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let parent = 0;
    parent
}

/// Whether `process` started this one, perhaps through a shell or two. `None` where the system does not say.
///
/// Any other program in between may be a second agent, with servers of its own.
pub fn is_launcher(process: u32) -> Option<bool> {
    let mut above = parent();
    for _ in 0..MOST_ANCESTORS {
        if above <= 1 || above == process {
            return (above != 0).then_some(above == process);
        }
        // The program's name comes first, and may hold anything.
        let status = std::fs::read(format!("/proc/{above}/stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let (program, fields) = status.split_once(" (")?.1.rsplit_once(") ")?;
        if !SHELLS.contains(&program) {
            break;
        }
        above = fields.split(' ').nth(1)?.parse().ok()?;
    }
    Some(false)
}
