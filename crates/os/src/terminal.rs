//! Reading a terminal from a program that may be put in the background.

/// Makes a read from the background fail. Otherwise the system would suspend the whole program.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot ignore a signal")]
pub fn keep_running_in_background() {
    use std::ffi::c_int;
    const IGNORE: usize = 1;
    unsafe extern "C" {
        fn signal(number: c_int, handler: usize) -> usize;
    }
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { signal(signal_hook::consts::SIGTTIN, IGNORE) };
}

/// Windows has no background jobs.
#[cfg(windows)]
pub fn keep_running_in_background() {}
