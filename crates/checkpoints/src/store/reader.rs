//! Finds contents and notes in all the packs, newest first. It creates nothing, and takes no lock.

use std::cell::OnceCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use handrail_home::Home;
use serde::de::DeserializeOwned;

use super::{CURRENT, earlier_packs};
use crate::Id;
use crate::pack::{Form, Opened, Pack};

pub struct Reader {
    folder: PathBuf,
    current: Option<Pack>,
    /// Most questions are answered without them.
    earlier: OnceCell<Vec<Pack>>,
}

fn open(path: &Path) -> Option<Pack> {
    if let Opened::Pack(pack) = Pack::open(File::open(path).ok()?) { Some(pack) } else { None }
}

impl Reader {
    pub fn open(home: &Home) -> Self {
        let folder = home.checkpoints();
        Self { current: open(&folder.join(CURRENT)), folder, earlier: OnceCell::new() }
    }

    /// Those that may have been written to after `since`, in microseconds.
    fn packs(&self, since: i64) -> impl Iterator<Item = &Pack> {
        let open_earlier = move || {
            // The current one may have been closed meanwhile.
            let is_other = |(started, _): &(i64, _)| self.current.as_ref().is_none_or(|it| it.started != *started);
            earlier_packs(&self.folder).into_iter().rev().filter(is_other).filter_map(|(_, it)| open(&it)).collect()
        };
        let needs_earlier = self.current.as_ref().is_none_or(|pack| pack.started >= since);
        self.current
            .iter()
            .chain(needs_earlier.then_some(()).into_iter().flat_map(move |()| self.earlier.get_or_init(open_earlier)))
    }

    /// Only bytes that really have this id are given.
    pub fn content(&self, id: Id) -> Option<Vec<u8>> {
        let whole = |pack: &Pack, id| pack.read(&pack.records(id).find(|record| record.form == Form::Whole)?);
        let from = |pack: &Pack| {
            let record = pack.records(id).next()?;
            let bytes = pack.read(&record)?;
            if record.form == Form::Whole {
                return Some(bytes);
            }
            let mut joined = Vec::new();
            for piece in bytes.as_chunks().0 {
                joined.extend(whole(pack, Id(*piece))?);
            }
            Some(joined)
        };
        self.packs(i64::MIN).filter_map(from).find(|bytes| Id::of(bytes) == id)
    }

    pub fn has(&self, id: Id) -> bool {
        self.packs(i64::MIN).any(|pack| pack.records(id).next().is_some())
    }

    /// Newest first.
    pub(crate) fn notes<T: DeserializeOwned>(&self, key: Id) -> impl Iterator<Item = T> {
        self.notes_since(key, i64::MIN)
    }

    /// May leave out those from before `since`, in microseconds.
    pub(crate) fn notes_since<T: DeserializeOwned>(&self, key: Id, since: i64) -> impl Iterator<Item = T> {
        let in_pack = move |pack| Pack::records(pack, key).filter_map(move |record| pack.read(&record));
        self.packs(since).flat_map(in_pack).filter_map(|bytes| postcard::from_bytes(&bytes).ok())
    }
}
