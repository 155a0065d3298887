//! The processes above this one.

const MOST_ANCESTORS: usize = 4;

/// 0 where the system does not say.
pub fn parent() -> u32 {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    let parent = 0;
    parent
}

/// Whether `process` started this one, perhaps through a shell or two. `None` where the system does not say.
pub fn is_ancestor(process: u32) -> Option<bool> {
    let mut above = parent();
    for _ in 0..MOST_ANCESTORS {
        if above <= 1 || above == process {
            return (above != 0).then_some(above == process);
        }
        // The program's name comes first, and may hold anything.
        let status = std::fs::read(format!("/proc/{above}/stat")).ok()?;
        above = String::from_utf8_lossy(&status).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
    }
    Some(false)
}
