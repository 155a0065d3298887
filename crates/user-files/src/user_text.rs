//! A text file as a person's editor saved it: its encoding and line ends survive a change.

use std::collections::HashMap;
use std::path::PathBuf;

use handrail_home::files::{Durability, entries};
use handrail_home::{Home, Timestamp, files};
use similar::{ChangeTag, TextDiff};

const BOM: char = '\u{feff}';
const MAX_COPIES_OF_A_FILE: usize = 50;
const MAX_COPIES: usize = 500;

/// Keeps a copy of a map that is about to be replaced.
pub fn back_up_map(home: &Home, name: &str, bytes: &[u8]) -> handrail_home::Result<()> {
    back_up(home, "maps", name, bytes).map(drop)
}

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
            // The next backup tries again.
            let _ = std::fs::remove_file(older);
        } else {
            kept += 1;
        }
    }
    Ok(copy)
}

/// Bytes that are not text become marks, so that such a file can be mended too.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The text in the manner of the old file. A line that stays keeps its own end, and a new one takes the first line's.
pub fn encode(old_bytes: &[u8], text: &str) -> Vec<u8> {
    let decoded = decode(old_bytes);
    let old = decoded.trim_start_matches(BOM);
    let old_lines: Vec<_> = old.split_inclusive('\n').collect();
    let newline = if old_lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let (before, after) = (old.replace("\r\n", "\n"), text.trim_start_matches(BOM).replace("\r\n", "\n"));
    let (before, after): (Vec<_>, Vec<_>) =
        (before.split_inclusive('\n').collect(), after.split_inclusive('\n').collect());
    let mut new: String = decoded.chars().take(1).filter(|first| *first == BOM).collect();
    for change in TextDiff::from_slices(&before, &after).iter_all_changes() {
        match change.tag() {
            ChangeTag::Equal => new.extend(change.old_index().and_then(|index| old_lines.get(index).copied())),
            ChangeTag::Insert => new.push_str(&change.value().replace('\n', newline)),
            ChangeTag::Delete => {}
        }
    }
    match old_bytes {
        [0xff, 0xfe, ..] => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => new.into_bytes(),
    }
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
