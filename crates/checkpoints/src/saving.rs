//! Reads the files of a listing into the store, within an allowance.

use std::fs::File;
use std::io::Read;
use std::time::{Duration, Instant};

use crate::id::Hasher;
use crate::store::Writer;
use crate::{Area, Entry, Error, FileState, Id, Location, Result, Why};

/// A larger file is stored in pieces, so that one which keeps changing in places stores only those.
const PIECE_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub bytes: u64,
    pub time: Duration,
}

impl Allowance {
    /// For a project, and for what is not about to be destroyed. Such an area fits into a pack twice.
    pub fn usual(writer: &Writer) -> Self {
        Self { bytes: writer.ceiling / 16, time: Duration::from_secs(3) }
    }

    /// For what an action is known to delete or overwrite.
    pub fn full(writer: &Writer) -> Self {
        Self { bytes: crate::store::allowance(writer.ceiling), time: Duration::from_secs(60) }
    }
}

impl FileState {
    fn is_waiting(&self) -> bool {
        matches!(self.content, Err(Why::NoTime | Why::NoRoom | Why::Unreadable))
    }
}

impl Area {
    /// Takes over the ids of the files that have not changed since `earlier` was saved.
    pub(crate) fn reuse(&mut self, earlier: &Self) {
        for (path, then) in &earlier.entries {
            if let (Some(Entry::File(now)), Entry::File(then)) = (self.entries.get_mut(path), then)
                && then.content.is_ok()
                && then.stamp.zip(now.stamp).is_some_and(|(then, now)| then.is_settled && then.digest == now.digest)
            {
                now.content = then.content;
            }
        }
    }

    /// The smallest files go first. Tells whether any is left that a later try may save.
    pub(crate) fn save(&mut self, writer: &Writer, allowance: Allowance) -> Result<bool> {
        let deadline = Instant::now() + allowance.time;
        let mut files: Vec<_> = (self.entries.iter_mut())
            .filter_map(|(path, entry)| if let Entry::File(file) = entry { Some((path, file)) } else { None })
            .filter(|(_, file)| file.content != Err(Why::TooLarge))
            .collect();
        if !files.iter().any(|(_, file)| file.is_waiting()) {
            return Ok(false);
        }
        files.sort_by_key(|(_, file)| file.size);
        let (mut total, mut is_unfinished) = (0, false);
        for (path, file) in files {
            total += file.size;
            if !file.is_waiting() {
                continue;
            }
            file.content = if total > allowance.bytes {
                Err(Why::NoRoom)
            } else if Instant::now() > deadline {
                is_unfinished = true;
                Err(Why::NoTime)
            } else {
                match read(path, Some(writer)) {
                    Err(Error::Full) => Err(Why::NoRoom),
                    other => other?.ok_or(Why::Unreadable),
                }
            };
        }
        Ok(is_unfinished)
    }
}

/// `None` for a file that cannot be read, or that shrinks meanwhile.
fn read(path: &Location, writer: Option<&Writer>) -> Result<Option<Id>> {
    let Ok((size, file)) = File::open(path.path()).and_then(|file| Ok((file.metadata()?.len(), file))) else {
        return Ok(None);
    };
    let (mut hasher, mut pieces, mut left) = (Hasher::for_content(size), Vec::new(), size);
    let mut piece = vec![0; size.min(PIECE_BYTES) as usize];
    loop {
        piece.truncate(left.min(PIECE_BYTES) as usize);
        if (&file).read_exact(&mut piece).is_err() {
            return Ok(None);
        }
        pieces.extend(writer.map(|writer| writer.put(&piece)).transpose()?);
        if let ([only], ..=PIECE_BYTES) = (pieces.as_slice(), size) {
            return Ok(Some(*only));
        }
        hasher.add(&piece);
        left -= piece.len() as u64;
        if left == 0 {
            let id = hasher.finish();
            return writer.map_or(Ok(()), |writer| writer.put_pieces(id, &pieces)).map(|()| Some(id));
        }
    }
}

/// What is at a path now. Nothing is stored. `None` for a pipe, socket or device.
pub fn look_at(path: &Location) -> Option<Entry> {
    const LARGEST_COMPARED: u64 = 1 << 30;
    let Ok(found) = path.found() else { return Some(Entry::Absent) };
    let mut entry = Entry::of(path, &found, LARGEST_COMPARED)?;
    if let Entry::File(file) = &mut entry
        && file.is_waiting()
    {
        file.content = read(path, None).ok().flatten().ok_or(Why::Unreadable);
    }
    Some(entry)
}
