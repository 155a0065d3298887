//! Adds to the current pack, and keeps the store under its ceiling as it does.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use handrail_base::Ignore;
use handrail_home::config::Checkpoints;
use handrail_home::{AtPath, Home, Timestamp, files};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{CURRENT, earlier_packs, length_of};
use crate::pack::{Form, Opened, Pack};
use crate::{Error, Id, Result, pack};

const MICROSECONDS_A_DAY: i64 = 86_400_000_000;
/// A pack is closed at this share of the ceiling, or of the time that checkpoints are kept.
const PACKS_TO_FILL: u64 = 8;
const PACKS_TO_AGE: i64 = 14;
/// The folder is measured whenever a pack has grown by this share of the ceiling.
const MEASURINGS_TO_FILL: u64 = 32;

pub struct Writer {
    folder: PathBuf,
    lock: File,
    pack: Pack,
    pub(crate) ceiling: u64,
    pub(crate) now: Timestamp,
}

struct Locked<'f>(&'f File);

impl<'f> Locked<'f> {
    fn take(lock: &'f File, folder: &Path) -> Result<Self> {
        files::lock(lock).at("lock", folder)?;
        Ok(Self(lock))
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        self.0.unlock().ignore("the lock goes with the file");
    }
}

impl Writer {
    pub fn open(home: &Home, settings: &Checkpoints) -> Result<Self> {
        Self::open_at(home, settings, Timestamp::now())
    }

    pub(crate) fn open_at(home: &Home, settings: &Checkpoints, now: Timestamp) -> Result<Self> {
        let folder = home.checkpoints();
        let lock = files::open_private(&folder.join("lock"), OpenOptions::new().write(true))?;
        let ceiling = super::ceiling(home, settings);
        let kept = i64::try_from(settings.keep_days).unwrap_or(i64::MAX).saturating_mul(MICROSECONDS_A_DAY);
        let pack = {
            let _locked = Locked::take(&lock, &folder)?;
            current_pack(&folder, ceiling, kept, now.as_microsecond())?
        };
        Ok(Self { folder, lock, pack, ceiling, now })
    }

    /// Deletes what has become too old or too much, for when nothing is being saved.
    pub fn tidy(home: &Home, settings: &Checkpoints) {
        if home.checkpoints().join(CURRENT).exists() {
            let tidied = Self::open(home, settings).and_then(|writer| make_room(&writer.folder, writer.ceiling, 0));
            tidied.ignore("the next checkpoint tries again, and says why it cannot");
        }
    }

    /// Tells the packs apart.
    pub(crate) fn pack_started(&self) -> i64 {
        self.pack.started
    }

    pub(crate) fn put(&self, content: &[u8]) -> Result<Id> {
        let id = Id::of(content);
        self.add_if_new(id, Form::Whole, content).map(|()| id)
    }

    /// For the content `id`, which is these contents one after another.
    pub(crate) fn put_pieces(&self, id: Id, pieces: &[Id]) -> Result<()> {
        self.add_if_new(id, Form::Pieces, &pieces.iter().flat_map(|piece| piece.0).collect::<Vec<_>>())
    }

    fn add_if_new(&self, id: Id, form: Form, bytes: &[u8]) -> Result<()> {
        if self.pack.records(id).next().is_some() { Ok(()) } else { self.add(id, form, bytes) }
    }

    pub(crate) fn note(&self, key: Id, note: &impl Serialize) -> Result<()> {
        let bytes = postcard::to_stdvec(note).map_err(io::Error::other).at("write in", &self.folder)?;
        self.add(key, Form::Whole, &bytes)
    }

    /// From the current pack alone, so that the contents which it names are there too.
    pub(crate) fn newest_note<T: DeserializeOwned>(&self, key: Id) -> Option<T> {
        postcard::from_bytes(&self.pack.read(&self.pack.records(key).next()?)?).ok()
    }

    fn add(&self, key: Id, form: Form, bytes: &[u8]) -> Result<()> {
        let block = pack::compress(bytes);
        let _locked = Locked::take(&self.lock, &self.folder)?;
        let (end, needed) = (self.pack.length().at("read", &self.folder)?, pack::room_for(&block));
        let stretch = (self.ceiling / MEASURINGS_TO_FILL).max(1);
        if (end + needed) / stretch != end / stretch {
            make_room(&self.folder, self.ceiling, needed)?;
        }
        match self.pack.append(end, key, form, &block) {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(Error::Full),
            appended => Ok(appended.at("write in", &self.folder)?),
        }
    }
}

/// Closes the current pack if it is large or old, and starts the next. Times are in microseconds.
fn current_pack(folder: &Path, ceiling: u64, kept: i64, now: i64) -> Result<Pack> {
    let (path, span) = (folder.join(CURRENT), kept / PACKS_TO_AGE);
    let open = || files::open_private(&path, OpenOptions::new().read(true).write(true));
    let (file, started) = match Pack::open(open()?) {
        Opened::Later => return Err(Error::LaterFormat),
        Opened::Blank(file) => (file, now),
        Opened::Pack(pack) => {
            let is_young = now.abs_diff(pack.started) < span.unsigned_abs();
            if is_young && pack.length().at("read", &path)? < ceiling / PACKS_TO_FILL {
                return Ok(pack);
            }
            files::rename(&path, &folder.join(format!("{}.pack", pack.started))).at("close", &path)?;
            (open()?, if now == pack.started { now + 1 } else { now })
        }
    };
    // Those go now that would be too old before the next pack is started.
    let is_old = |(started, _): &(i64, PathBuf)| now.saturating_sub(*started) > kept - span;
    earlier_packs(folder).into_iter().filter(is_old).for_each(|(_, old)| files::discard(&old));
    let slots = (ceiling >> 16).clamp(256, 1 << 15);
    make_room(folder, ceiling, slots * 8)?;
    Ok(Pack::start(file, slots as u32, started).at("write", &path)?)
}

/// Deletes the oldest packs until `needed` fits, along with what may be written before the folder is measured again. A
/// slow writer may still be adding to the pack before the current one.
fn make_room(folder: &Path, ceiling: u64, needed: u64) -> Result<()> {
    let mut total: u64 = files::entries(folder).iter().map(|path| length_of(path)).sum();
    let mut oldest_first = earlier_packs(folder).into_iter();
    while total + needed + 3 * (ceiling / MEASURINGS_TO_FILL) > ceiling {
        let (_, oldest) = oldest_first.next().ok_or(Error::Full)?;
        let length = length_of(&oldest);
        files::if_present(std::fs::remove_file(&oldest)).at("delete", &oldest)?;
        total = total.saturating_sub(length);
    }
    Ok(())
}
