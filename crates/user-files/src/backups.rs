//! The copies that are kept of a user's text files before they change.

use std::collections::HashMap;
use std::path::PathBuf;

use handrail_home::files::{Durability, entries};
use handrail_home::{Home, Timestamp, files};

const MAX_COPIES_OF_A_FILE: usize = 50;
const MAX_COPIES: usize = 500;

/// Keeps a copy of a file in the folder `kind` of the backups, and removes the oldest copies there.
pub fn back_up(home: &Home, kind: &str, name: &str, bytes: &[u8]) -> handrail_home::Result<PathBuf> {
    let folder = home.backups().join(kind);
    let copy = folder.join(format!("{}-{name}", Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f")));
    files::replace_private(&copy, bytes, Durability::Synced)?;
    // Counted for each name first, so that many edits of one file do not push out the only copy of another.
    let (mut of_name, mut kept) = (HashMap::from([(name.to_owned(), 1)]), 1);
    for older in entries(&folder).iter().rev().filter(|path| **path != copy) {
        let stamped = older.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = stamped.splitn(3, '-').nth(2).filter(|_| stamped.starts_with(char::is_numeric)) else {
            continue;
        };
        let count = of_name.entry(name.to_owned()).or_default();
        *count += 1;
        if *count > MAX_COPIES_OF_A_FILE || kept == MAX_COPIES {
            files::discard(older);
        } else {
            kept += 1;
        }
    }
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_edits_of_one_file_drop_only_its_own_oldest_copies() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::new(dir.path().join(".handrail"), dir.path().to_owned());
        let other = back_up(&home, "maps", "rarely-edited.toml", b"").unwrap();
        let copies =
            Vec::from_iter((0..MAX_COPIES_OF_A_FILE + 2).map(|_| back_up(&home, "maps", "a.toml", b"").unwrap()));
        assert_eq!(entries(&home.backups().join("maps")), [&[other], &copies[2..]].concat());
    }
}
