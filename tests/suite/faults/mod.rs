//! Kills, bad disks, damaged files and a clock that jumps, each under a crowd of hooks. See docs/internals/faults.md.

mod audit;
mod clock;
mod crowd;
mod databases;
mod desk;
pub mod dice;
mod disks;
mod kills;
mod story;
mod team;

const HUB_GONE: &[&str] = &["Handrail stopped before it answered", "Handrail is not running"];
