//! The folder of checkpoints: one pack that is being written, and the earlier ones.
//!
//! A pack has its own copy of each content that its steps need. So the oldest can be deleted whole, by any writer, with
//! no counting of references.

mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::path::{Path, PathBuf};

use handrail_home::config::Checkpoints;
use handrail_home::{AtPath, Home, files};
pub use reader::Reader;
pub use writer::Writer;

const CURRENT: &str = "current.pack";
const MIB: u64 = 1 << 20;

/// The most that the store may take now.
pub fn ceiling(home: &Home, settings: &Checkpoints) -> u64 {
    let free = home.checkpoints().ancestors().find_map(|folder| fs4::available_space(folder).ok());
    settings.max_mib.saturating_mul(MIB).min(free.map_or(u64::MAX, |free| free / 10))
}

/// The most that is saved of the paths that one action names.
pub(crate) fn allowance(ceiling: u64) -> u64 {
    (ceiling / 4).min(512 * MIB)
}

/// What the store takes now.
pub fn size(home: &Home) -> u64 {
    files::entries(&home.checkpoints()).iter().map(|path| length_of(path)).sum()
}

/// Deletes every checkpoint.
pub fn delete(home: &Home) -> handrail_home::Result<()> {
    let folder = home.checkpoints();
    files::if_present(std::fs::remove_dir_all(&folder)).at("delete", &folder).map(drop)
}

fn length_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |found| found.len())
}

/// The packs that are no longer written, each with when it was started, oldest first.
fn earlier_packs(folder: &Path) -> Vec<(i64, PathBuf)> {
    let started = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".pack")?.parse().ok();
    let mut packs: Vec<_> = files::entries(folder).into_iter().filter_map(|it| Some((started(&it)?, it))).collect();
    packs.sort();
    packs
}
