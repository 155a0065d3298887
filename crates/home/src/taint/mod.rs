//! What was seen in untrusted content, as keyed hashes in one file of a fixed size.
//!
//! The file is a header, a ring of sources, and a hash table. A reader takes no lock and reads one bucket for a value.

#[cfg(test)]
mod tests;

use std::fs::{File, OpenOptions};
use std::hash::Hasher;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use handrail_analysis::taint::{Key, Origin, Recalled};
use handrail_base::Ignore;
use jiff::Timestamp;
use siphasher::sip::SipHasher13;

use crate::{AtPath, Home, Result, files};

const MAGIC: &[u8; 8] = b"taint 1\n";
const HEADER_BYTES: usize = 32;
const SOURCES: u32 = 2048;
const SOURCE_BYTES: usize = 256;
const BUCKETS: u64 = 16 << 10;
const SLOT_BYTES: usize = 16;
const BUCKET_BYTES: usize = 16 * SLOT_BYTES;
/// Past the header, which has the first source's room.
const TABLE_START: u64 = (SOURCES as u64 + 1) * SOURCE_BYTES as u64;
pub const FILE_BYTES: u64 = TABLE_START + BUCKETS * BUCKET_BYTES as u64;
/// In place of a source's number.
const APPROVED: u32 = u32::MAX;

pub struct Sighting {
    pub time: Timestamp,
    source: u32,
}

pub struct Memory {
    file: File,
    secret: [u8; 16],
    last_source: u32,
    last_written: u32,
    now: u32,
    keep: Duration,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u64,
    time: u32,
    source: u32,
}

fn path(home: &Home) -> PathBuf {
    home.state().join("taint")
}

/// Writers take turns. The lock is a file of its own, since the table may be removed.
fn lock(home: &Home) -> Result<File> {
    let path = home.run().join("taint.lock");
    let file = files::open_private(&path, OpenOptions::new().write(true))?;
    crate::files::lock(&file).at("lock", &path).map(|()| file)
}

/// `None`, for one failed open, while nothing is remembered.
pub fn open(home: &Home, keep: Duration, now: Timestamp) -> Result<Option<Memory>> {
    let path = path(home);
    let read = || files::if_present(File::open(&path).and_then(|file| Memory::read(file, keep, now))).at("read", &path);
    let is_live = |memory: &Memory| memory.is_fresh(memory.last_written);
    match read()? {
        Some(memory) if !is_live(&memory) => {
            let _turn = lock(home)?;
            let memory = read()?.filter(is_live);
            if memory.is_none() {
                fs::remove_file(&path).ignore("all its values have expired, and so count for nothing");
            }
            Ok(memory)
        }
        memory => Ok(memory),
    }
}

/// Once this returns, every other process finds the keys. One that is known keeps its first source.
pub fn remember(home: &Home, origin: &Origin, keys: &[Key], keep: Duration, now: Timestamp) -> Result<()> {
    change(home, keep, now, |memory| {
        memory.last_source = memory.last_source % (APPROVED - 1) + 1;
        let number = memory.last_source;
        let text = format!("{}\n{}", origin.server.replace('\n', " "), origin.label);
        let mut record = [&number.to_le_bytes(), text.as_bytes()].concat();
        record.resize(SOURCE_BYTES, 0);
        memory.write_at(source_offset(number), &record)?;
        keys.iter().try_for_each(|key| memory.put(key, number))
    })
}

/// The keys stop counting, also if a page shows them again, until the approval expires in its turn.
pub fn approve(home: &Home, keys: &[Key], keep: Duration, now: Timestamp) -> Result<()> {
    change(home, keep, now, |memory| keys.iter().try_for_each(|key| memory.put(key, APPROVED)))
}

fn change(home: &Home, keep: Duration, now: Timestamp, edit: impl FnOnce(&mut Memory) -> io::Result<()>) -> Result<()> {
    let (_turn, path) = (lock(home)?, path(home));
    let open = || OpenOptions::new().read(true).write(true).open(&path);
    let file = match files::if_present(open()).at("open", &path)? {
        Some(file) => file,
        None => create(home).and_then(|()| open().at("open", &path))?,
    };
    let mut memory = Memory::read(file, keep, now).at("read", &path)?;
    // The time goes first, or a crash could leave fresh values in a file that counts as expired.
    let written = memory.write_at(28, &memory.now.to_le_bytes()).and_then(|()| edit(&mut memory));
    written.and_then(|()| memory.write_at(24, &memory.last_source.to_le_bytes())).at("write", &path)
}

/// A reader never meets a file that is half made.
fn create(home: &Home) -> Result<()> {
    let (path, mut secret) = (path(home), [0; 16]);
    let draft = path.with_extension("new");
    getrandom::fill(&mut secret).map_err(io::Error::other).at("create", &path)?;
    let mut file = files::open_private(&draft, OpenOptions::new().write(true).truncate(true))?;
    let made = file.write_all(&[MAGIC.as_slice(), &secret].concat()).and_then(|()| file.set_len(FILE_BYTES));
    made.and_then(|()| file.sync_all()).and_then(|()| files::rename(&draft, &path)).at("create", &path)
}

fn source_offset(number: u32) -> u64 {
    u64::from(number % SOURCES + 1) * SOURCE_BYTES as u64
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
}

#[cfg(not(unix))]
fn seek(mut file: &File, offset: u64) -> io::Result<&File> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset)).map(|_| file)
}

fn read_at<const N: usize>(file: &File, offset: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    #[cfg(not(unix))]
    io::Read::read_exact(&mut seek(file, offset)?, &mut bytes)?;
    Ok(bytes)
}

impl Memory {
    fn read(file: File, keep: Duration, now: Timestamp) -> io::Result<Self> {
        let is_whole = file.metadata()?.len() == FILE_BYTES;
        let header = read_at::<HEADER_BYTES>(&file, 0).ok().filter(|header| is_whole && header.starts_with(MAGIC));
        let header = header.ok_or_else(|| io::Error::other("it is damaged, or from a later version; delete it"))?;
        let [last_source, last_written] = [24, 28].map(|at| u32::from_le_bytes(field(&header, at)));
        let now = u32::try_from(now.as_second()).unwrap_or(u32::MAX);
        Ok(Self { file, secret: field(&header, 8), last_source, last_written, now, keep })
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        #[cfg(unix)]
        return std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, offset);
        #[cfg(not(unix))]
        seek(&self.file, offset)?.write_all(bytes)
    }

    fn is_fresh(&self, time: u32) -> bool {
        u64::from(self.now.saturating_sub(time)) <= self.keep.as_secs()
    }

    /// A clock that was put back forgets nothing, and makes no approval last longer.
    fn is_live(&self, slot: &Slot) -> bool {
        slot.source != 0 && self.is_fresh(slot.time) && (slot.source != APPROVED || slot.time <= self.now)
    }

    /// The key's hash, where its bucket starts, and the bucket's slots. Without the secret, a page cannot aim at one.
    fn bucket(&self, key: &Key) -> io::Result<(u64, u64, [Slot; BUCKET_BYTES / SLOT_BYTES])> {
        let mut hasher = SipHasher13::new_with_key(&self.secret);
        hasher.write(&[key.kind as u8]);
        hasher.write(key.text.as_bytes());
        let hash = hasher.finish();
        let start = TABLE_START + hash % BUCKETS * BUCKET_BYTES as u64;
        let bytes = read_at::<BUCKET_BYTES>(&self.file, start)?;
        let slots = std::array::from_fn(|index| {
            let at = index * SLOT_BYTES;
            let [time, source] = [at + 8, at + 12].map(|at| u32::from_le_bytes(field(&bytes, at)));
            Slot { hash: u64::from_le_bytes(field(&bytes, at)), time, source }
        });
        Ok((hash, start, slots))
    }

    fn put(&self, key: &Key, source: u32) -> io::Result<()> {
        let (hash, start, slots) = self.bucket(key)?;
        // Its own slot, else a free one, else the oldest.
        let chosen = (0..).zip(slots).min_by_key(|(_, slot)| (slot.hash != hash, self.is_live(slot), slot.time));
        let Some((index, slot)) = chosen else { return Ok(()) };
        let is_known = slot.hash == hash && self.is_live(&slot) && source != APPROVED;
        // A value that is seen again late in its life starts a new one.
        let is_young = u64::from(self.now.saturating_sub(slot.time)) < self.keep.as_secs() / 2;
        if is_known && (is_young || slot.source == APPROVED) {
            return Ok(());
        }
        let bytes = [hash.to_le_bytes().as_slice(), &self.now.to_le_bytes(), &source.to_le_bytes()].concat();
        self.write_at(start + index * SLOT_BYTES as u64, &bytes)
    }

    pub fn recall(&self, key: &Key) -> io::Result<Option<Recalled<Sighting>>> {
        let (hash, _, slots) = self.bucket(key)?;
        Ok(slots.iter().find(|slot| slot.hash == hash && self.is_live(slot)).map(|slot| match slot.source {
            APPROVED => Recalled::Approved,
            source => {
                Recalled::Seen(Sighting { time: Timestamp::from_second(slot.time.into()).unwrap_or_default(), source })
            }
        }))
    }

    /// `None` once so many later sources have come that its room was taken.
    pub fn origin(&self, sighting: &Sighting) -> Option<Origin> {
        let record = read_at::<SOURCE_BYTES>(&self.file, source_offset(sighting.source)).ok()?;
        let text = String::from_utf8_lossy(record.strip_prefix(&sighting.source.to_le_bytes())?);
        let (server, label) = text.trim_end_matches('\0').split_once('\n')?;
        Some(Origin { server: server.to_owned(), label: label.to_owned() })
    }
}
