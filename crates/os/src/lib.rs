//! What differs between operating systems: starting and ending programs, and watching files.

pub mod programs;
pub mod watch;
