//! What was at each path of some part of the disk, at one moment.
//!
//! These types are stored with postcard: add variants only at the end, and change nothing else without a new format.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::history::Names;
use crate::store::{Reader, Writer};
use crate::{Error, Id, Location, Result, id};

/// An area is stored in pieces of about this many entries, so that a change to one entry stores one piece.
const ENTRIES_A_PIECE: u64 = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// The folders whose whole contents are known. What is below one and has no entry is as its checkout has it, or absent.
    pub(crate) roots: Vec<Location>,
    pub(crate) checkouts: Vec<Checkout>,
    pub(crate) entries: BTreeMap<Location, Entry>,
}

/// A folder that git can give back, apart from the entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checkout {
    pub root: Location,
    /// Where its commits are, which for a worktree or a submodule outlasts the root.
    pub git_folder: Location,
    /// Of the commit that is checked out.
    pub tree: Option<Id>,
    /// That of its files which have no entry, and are not executable.
    pub usual_mode: u32,
    pub names: Names,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Absent,
    File(FileState),
    Link {
        target: Vec<u8>,
    },
    Folder {
        mode: u32,
    },
    /// A folder whose contents are not known.
    LeftOut(Why),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub content: std::result::Result<Id, Why>,
    pub mode: u32,
    pub size: u64,
    /// `None` for a file that is as it was committed, whose size is not known either.
    pub(crate) stamp: Option<Stamp>,
}

/// Why something was not saved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Why {
    Rebuilt,
    TooLarge,
    TooMany,
    NoRoom,
    NoTime,
    Unreadable,
    /// It did not fit, and git or a build gives it back.
    Replaceable,
}

impl Why {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Rebuilt => "a build or an install makes it again",
            Self::TooLarge => "it is too large",
            Self::TooMany => "it has too many files",
            Self::NoRoom => "there was no room",
            Self::NoTime => "there was no time",
            Self::Replaceable => "it is large, and git or a build gives it back",
            Self::Unreadable => "it could not be read",
        }
    }
}

/// Changes whenever a file does, so that one which has not need not be read again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub digest: u64,
    /// False while the file could change again within the same tick of the clock.
    pub is_settled: bool,
}

impl Stamp {
    fn of(found: &Metadata) -> Self {
        let written = found.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let mut hasher = SipHasher13::new();
        (written, found.len()).hash(&mut hasher);
        #[cfg(unix)]
        let written = {
            use std::os::unix::fs::MetadataExt;
            (found.ino(), found.ctime(), found.ctime_nsec()).hash(&mut hasher);
            SystemTime::UNIX_EPOCH + Duration::new(found.ctime().unsigned_abs(), found.ctime_nsec() as u32)
        };
        let has_fractions = written.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() != 0);
        let tick = Duration::from_millis(if has_fractions { 30 } else { 2100 });
        Self { digest: hasher.finish(), is_settled: written.elapsed().is_ok_and(|age| age > tick) }
    }
}

#[cfg(unix)]
pub(crate) fn mode_of(found: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(found) & 0o7777
}

#[cfg(not(unix))]
pub(crate) fn mode_of(found: &Metadata) -> u32 {
    if found.permissions().readonly() { 0o444 } else { 0o644 }
}

/// The mode of an executable file or a folder, where other files have `mode`.
pub(crate) fn executable(mode: u32) -> u32 {
    if cfg!(unix) { mode | (mode & 0o444) >> 2 } else { mode }
}

impl Entry {
    /// A file's content is not read yet, and that of one over `largest` never is. `None` for a pipe, socket or device.
    pub(crate) fn of(path: &Location, found: &Metadata, largest: u64) -> Option<Self> {
        if found.is_symlink() {
            let target = path.path().read_link().ok()?;
            return Some(Self::Link { target: crate::location::bytes_of(target.as_os_str()).into_owned() });
        }
        if found.is_dir() {
            return Some(Self::Folder { mode: mode_of(found) });
        }
        let content = Err(if found.len() > largest { Why::TooLarge } else { Why::NoTime });
        let file = FileState { content, mode: mode_of(found), size: found.len(), stamp: Some(Stamp::of(found)) };
        found.is_file().then_some(Self::File(file))
    }

    pub fn content(&self) -> Option<Id> {
        if let Self::File(file) = self { file.content.ok() } else { None }
    }

    /// Why it cannot be put back.
    pub fn why_unsaved(&self) -> Option<Why> {
        match self {
            Self::File(file) => file.content.err(),
            Self::LeftOut(why) => Some(*why),
            _ => None,
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. } | Self::LeftOut(_))
    }

    /// Whether nothing is known to differ.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => match (one.content, other.content) {
                _ if one.mode != other.mode => false,
                (Ok(one), Ok(other)) => one == other,
                _ => one.stamp.zip(other.stamp).is_some_and(|(one, other)| one.digest == other.digest),
            },
            (Self::LeftOut(_), any) | (any, Self::LeftOut(_)) => any.is_folder(),
            _ => self == other,
        }
    }
}

impl Area {
    /// The nearest entry above `path` that is not a folder with known contents.
    pub(crate) fn cut_off_by(&self, path: &Location) -> Option<&Entry> {
        let mut above = path.ancestors().filter_map(|folder| self.entries.get(&folder));
        above.find(|entry| !matches!(entry, Entry::Folder { .. }))
    }

    /// The innermost one that `path` is in.
    pub(crate) fn checkout_of(&self, path: &Location) -> Option<&Checkout> {
        let around = self.checkouts.iter().filter(|checkout| path.below(&checkout.root).is_some());
        around.max_by_key(|checkout| checkout.root.bytes().len())
    }

    pub(crate) fn store(&self, writer: &Writer) -> Result<Id> {
        let mut bytes = postcard::to_stdvec(&(&self.roots, &self.checkouts)).map_err(|_| Error::Gone)?;
        let (mut pieces, mut stored) = (vec![writer.put(&bytes)?], bytes.len());
        for (number, (path, entry)) in self.entries.iter().enumerate() {
            bytes = postcard::to_extend(&(path, entry), bytes).map_err(|_| Error::Gone)?;
            // Where a piece ends depends on the path alone, so an entry that is added moves no other end.
            if number + 1 == self.entries.len() || SipHasher13::new().hash(path.bytes()).is_multiple_of(ENTRIES_A_PIECE)
            {
                pieces.push(writer.put(bytes.get(stored..).unwrap_or_default())?);
                stored = bytes.len();
            }
        }
        let mut hasher = id::Hasher::for_content(bytes.len() as u64);
        hasher.add(&bytes);
        let id = hasher.finish();
        writer.put_pieces(id, &pieces).map(|()| id)
    }

    pub(crate) fn load(reader: &Reader, id: Id) -> Result<Self> {
        let bytes = reader.content(id).ok_or(Error::Gone)?;
        let ((roots, checkouts), mut rest) = postcard::take_from_bytes(&bytes).map_err(|_| Error::Gone)?;
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let entry;
            (entry, rest) = postcard::take_from_bytes(rest).map_err(|_| Error::Gone)?;
            entries.push(entry);
        }
        Ok(Self { roots, checkouts, entries: entries.into_iter().collect() })
    }
}
