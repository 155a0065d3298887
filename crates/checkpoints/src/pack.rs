//! One file of the store: compressed records that are only ever appended, and a table that finds them by key.
//!
//! ```text
//! header   "handrail-pack-1\n", the number of slots (u32), when it was started (i64, microseconds)
//! table    for each slot, the offset of the newest record whose key falls into it (u64)
//! record   key (20 bytes), the offset of the slot's previous record (u64), length (u32), form (u8), an LZ4 block
//! ```
//!
//! Numbers are little-endian. A record is written before its slot points to it, so a writer that is killed leaves only
//! bytes that nothing leads to, and readers need no lock.

use std::fs::File;
use std::io;

use handrail_base::Ignore;

use crate::Id;

const MAGIC: &[u8; 16] = b"handrail-pack-1\n";
const HEADER_BYTES: usize = 28;
const HEAD_BYTES: usize = 33;
/// LZ4 cannot do better, so a record that claims to is damaged.
const BEST_COMPRESSION: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Whole,
    /// The ids of the contents that it is made of.
    Pieces,
}

pub struct Pack {
    file: File,
    slots: u32,
    /// Microseconds since the Unix epoch.
    pub started: i64,
}

pub enum Opened {
    Pack(Pack),
    /// Empty, or cut off before its header was written.
    Blank(File),
    Later,
}

pub struct Record {
    pub form: Form,
    at: u64,
    length: u32,
}

impl Pack {
    pub fn open(file: File) -> Opened {
        let mut header = [0; HEADER_BYTES];
        if read_at(&file, &mut header, 0).is_err() || !header.starts_with(b"handrail-pack-") {
            return Opened::Blank(file);
        }
        let (slots, started) = (u32::from_le_bytes(field(&header, 16)), i64::from_le_bytes(field(&header, 20)));
        if header.starts_with(MAGIC) {
            Opened::Pack(Self { file, slots: slots.max(1), started })
        } else {
            Opened::Later
        }
    }

    /// The caller has the store's lock. The table takes no room until it is used.
    pub fn start(file: File, slots: u32, started: i64) -> io::Result<Self> {
        file.set_len(0)?;
        file.set_len(HEADER_BYTES as u64 + u64::from(slots) * 8)?;
        write_at(&file, &[MAGIC.as_slice(), &slots.to_le_bytes(), &started.to_le_bytes()].concat(), 0)?;
        Ok(Self { file, slots, started })
    }

    pub fn length(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn slot_of(&self, key: Id) -> u64 {
        HEADER_BYTES as u64 + u64::from(u32::from_le_bytes(field(&key.0, 0)) % self.slots) * 8
    }

    fn newest_in(&self, slot: u64) -> io::Result<u64> {
        let mut offset = [0; 8];
        read_at(&self.file, &mut offset, slot).map(|()| u64::from_le_bytes(offset))
    }

    /// Newest first. Damage ends the list.
    pub fn records(&self, key: Id) -> impl Iterator<Item = Record> {
        let mut next = self.newest_in(self.slot_of(key)).unwrap_or(0);
        std::iter::from_fn(move || {
            while next != 0 {
                let (at, mut head) = (next, [0; HEAD_BYTES]);
                read_at(&self.file, &mut head, at).ok()?;
                next = Some(u64::from_le_bytes(field(&head, 20))).filter(|previous| *previous < at).unwrap_or(0);
                if head.starts_with(&key.0) {
                    let form = if head.ends_with(&[Form::Pieces as u8]) { Form::Pieces } else { Form::Whole };
                    return Some(Record { form, at, length: u32::from_le_bytes(field(&head, 28)) });
                }
            }
            None
        })
    }

    pub fn read(&self, record: &Record) -> Option<Vec<u8>> {
        let (start, length) = (record.at + HEAD_BYTES as u64, record.length as usize);
        if length > 1 << 16 && start + u64::from(record.length) > self.length().ok()? {
            return None;
        }
        let mut block = vec![0; length];
        read_at(&self.file, &mut block, start).ok()?;
        let (size, _) = lz4_flex::block::uncompressed_size(&block).ok()?;
        (size <= length * BEST_COMPRESSION).then(|| lz4_flex::block::decompress_size_prepended(&block).ok())?
    }

    /// The caller has the store's lock, and has seen that the file ends at `end`.
    pub fn append(&self, end: u64, key: Id, form: Form, block: &[u8]) -> io::Result<()> {
        let slot = self.slot_of(key);
        let length = u32::try_from(block.len()).map_err(io::Error::other)?.to_le_bytes();
        let record = [key.0.as_slice(), &self.newest_in(slot)?.to_le_bytes(), &length, &[form as u8], block].concat();
        let written = write_at(&self.file, &record, end).and_then(|()| write_at(&self.file, &end.to_le_bytes(), slot));
        written.inspect_err(|_| self.file.set_len(end).ignore("nothing leads to the bytes that are left"))
    }
}

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(bytes)
}

/// What a compressed block takes in the file.
pub fn room_for(block: &[u8]) -> u64 {
    (HEAD_BYTES + block.len()) as u64
}

fn field<const LENGTH: usize>(bytes: &[u8], at: usize) -> [u8; LENGTH] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; LENGTH])
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, bytes)
}

#[cfg(not(unix))]
fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Write::write_all(&mut file, bytes)
}
