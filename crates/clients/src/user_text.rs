//! A text file as a person's editor saved it: its encoding and line ends survive a change.

use handrail_store::files::{self, Durability};
use handrail_store::{Home, Timestamp};
use similar::{ChangeTag, TextDiff};

const BOM: char = '\u{feff}';

/// Keeps a copy of a map that is about to be replaced.
pub fn back_up_map(home: &Home, name: &str, bytes: &[u8]) -> handrail_store::Result<()> {
    let name = format!("{}-{name}", Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f"));
    files::replace_private(&home.backups().join("maps").join(name), bytes, Durability::Synced)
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
