//! A table of contents for each of the journal's files: where the records about each check are.
//!
//! It lets a search skip what it does not want without parsing it, and needs no database. Readers make the tables, and
//! keep those of closed files in the cache. A table only narrows the search: each record that it points to is then parsed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use handrail_base::Ignore;
use handrail_home::files::{self, Durability};
use handrail_home::{AtPath, Home, Result};
use memchr::memmem::Finder;

use crate::chain;

const ID_BYTES: usize = 12;
const ROW_BYTES: usize = ID_BYTES + 4;
/// The two highest bits of a row's offset.
const IS_CHECK: u32 = 1 << 31;
const MAY_BE_BROKEN: u32 = 1 << 30;

/// One record that is a check, or is about one.
#[derive(Clone, Copy)]
pub struct Row<'t>(&'t [u8; ROW_BYTES]);

impl Row<'_> {
    /// The check's id, cut or padded to a fixed length.
    pub fn id(self) -> [u8; ID_BYTES] {
        self.0.first_chunk().copied().unwrap_or_default()
    }

    fn number(self) -> u32 {
        self.0.last_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    pub fn offset(self) -> u64 {
        (self.number() & !(IS_CHECK | MAY_BE_BROKEN)).into()
    }

    pub fn is_check(self) -> bool {
        self.number() & IS_CHECK != 0
    }

    /// False only if the record surely shows no broken rule.
    pub fn may_be_broken(self) -> bool {
        self.number() & MAY_BE_BROKEN != 0
    }
}

/// The rows, oldest first, after one that says which version of the file they are for.
pub struct Contents(Vec<u8>);

impl Contents {
    /// The newest file is still being written, so its table is not kept. A file that is gone has no rows.
    pub fn of(home: &Home, number: u64, is_newest: bool) -> Result<Self> {
        let (path, cached) = (chain::file_path(&home.journal(), number), folder(home).join(number.to_string()));
        let Some(stamp) = files::if_present(stamp(&path)).at("read", &path)? else { return Ok(Self(Vec::new())) };
        if let Some(table) = fs::read(&cached).ok().filter(|table| table.starts_with(&stamp)) {
            return Ok(Self(table));
        }
        let bytes = files::if_present(fs::read(&path)).at("read", &path)?.unwrap_or_default();
        let table = scan(stamp, &bytes);
        if !is_newest {
            files::replace_private(&cached, &table, Durability::Synced).ignore("the table is made again next time");
        }
        Ok(Self(table))
    }

    pub fn newest_first(&self) -> impl Iterator<Item = Row<'_>> {
        self.0.as_chunks().0.iter().skip(1).rev().map(Row)
    }
}

/// Removes the tables of the files that retention has removed.
pub fn forget_before(home: &Home, oldest: u64) {
    for table in files::entries(&folder(home)) {
        let number = table.file_name().and_then(|name| name.to_str()?.parse::<u64>().ok());
        if number.is_some_and(|number| number < oldest) {
            fs::remove_file(table).ignore("it is tried again with the next file");
        }
    }
}

fn folder(home: &Home) -> PathBuf {
    home.cache().join("journal-1")
}

fn stamp(path: &Path) -> std::io::Result<[u8; ROW_BYTES]> {
    let file = path.metadata()?;
    let changed = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    Ok((changed << 48 ^ u128::from(file.len())).to_le_bytes())
}

/// An id comes before all that an agent can write, and a quote inside a text is escaped, so no text can pass for a key.
fn scan(stamp: [u8; ROW_BYTES], bytes: &[u8]) -> Vec<u8> {
    let (id_key, check_event) = (Finder::new(r#""id":""#), Finder::new(r#""event":"check""#));
    // Every finding has this key, whether it is in a check or in a verdict that the judge gave later.
    let finding = Finder::new(r#""map_name":"#);
    let (mut table, mut start) = (stamp.to_vec(), 0);
    for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
        let (line, offset) = (bytes.get(start..end).unwrap_or_default(), u32::try_from(start).unwrap_or(u32::MAX));
        start = end + 1;
        let Some((before, rest)) = id_key.find(line).and_then(|at| line.split_at_checked(at + id_key.needle().len()))
        else {
            continue;
        };
        let id = rest.iter().copied().take_while(|byte| *byte != b'"');
        table.extend(id.chain(std::iter::repeat(0)).take(ID_BYTES));
        let is_check = if check_event.find(before).is_some() { IS_CHECK } else { 0 };
        let may_be_broken = if finding.find(rest).is_some() { MAY_BE_BROKEN } else { 0 };
        table.extend((offset | is_check | may_be_broken).to_le_bytes());
    }
    table
}
