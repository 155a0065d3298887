//! What a checkpoint needs of a repository: which files on disk are just as they were committed, and which are ignored.

use std::collections::HashSet;
use std::fs::Metadata;
use std::ops::Range;
use std::path::Path;
use std::time::UNIX_EPOCH;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stage};
use gix::index::{Entry, File as Index, State};
use gix::objs::tree::EntryKind;

use crate::changes::{MOST_HASHED_BYTES, bytes_at};
use crate::{Hash, Repository, Result, hash_of};

/// What a commit has at a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Committed {
    File { content: Hash, is_executable: bool },
    Link { target: Hash },
    Folder,
    Submodule,
}

/// The index, whose entries are numbered in the order of their paths. Threads can share it.
pub struct Tracked {
    index: Index,
    /// The paths at which the index is not as the checked-out commit.
    staged: HashSet<Vec<u8>>,
}

impl Tracked {
    pub fn all(&self) -> Range<usize> {
        0..self.index.entries().len()
    }

    /// Relative to the repository.
    pub fn path(&self, number: usize) -> &[u8] {
        self.index.entries().get(number).map_or(&[], |entry| entry.path(&self.index))
    }

    /// The entries of `among` whose paths start with `start`.
    pub fn starting_with(&self, start: &[u8], among: &Range<usize>) -> Range<usize> {
        let entries = self.index.entries().get(among.clone()).unwrap_or_default();
        let first = entries.partition_point(|entry| entry.path(&self.index).as_bytes() < start);
        let rest = entries.get(first..).unwrap_or_default();
        let count = rest.partition_point(|entry| entry.path(&self.index).starts_with(start));
        among.start + first..among.start + first + count
    }

    pub fn find(&self, path: &[u8], among: &Range<usize>) -> Option<usize> {
        let entries = self.index.entries().get(among.clone())?;
        let number = among.start + entries.partition_point(|entry| entry.path(&self.index).as_bytes() < path);
        (self.path(number) == path).then_some(number)
    }

    /// A sparse checkout leaves some files off the disk.
    pub fn is_checked_out(&self, number: usize) -> bool {
        self.index.entries().get(number).is_some_and(|entry| !entry.flags.contains(Flags::SKIP_WORKTREE))
    }

    pub fn is_executable(&self, number: usize) -> bool {
        self.index.entries().get(number).is_some_and(|entry| entry.mode == Mode::FILE_EXECUTABLE)
    }

    pub fn staged(&self) -> impl Iterator<Item = &[u8]> {
        self.staged.iter().map(Vec::as_slice)
    }

    /// Whether the file or link that was `found` below `root` has what the checked-out commit has. Like git, it reads
    /// the file only if its times and size do not settle that.
    pub fn is_as_committed(&self, number: usize, root: &Path, found: &Metadata) -> bool {
        let Some(entry) = self.index.entries().get(number) else { return false };
        let path = entry.path(&self.index);
        let is_plain = entry.stage() == Stage::Unconflicted
            && !entry.mode.is_submodule()
            && (entry.mode == Mode::SYMLINK) == found.is_symlink()
            && !self.staged.contains(path.as_bytes());
        let has_same_bytes = || {
            let bytes = bytes_at(&root.join(path.to_path_lossy()), MOST_HASHED_BYTES);
            let id = bytes.and_then(|it| gix::objs::compute_hash(entry.id.kind(), gix::objs::Kind::Blob, &it).ok());
            id == Some(entry.id)
        };
        is_plain && entry.stat.size == found.len() as u32 && (self.is_untouched(entry, found) || has_same_bytes())
    }

    fn is_untouched(&self, entry: &Entry, found: &Metadata) -> bool {
        let Some(written) = found.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok()) else {
            return false;
        };
        let (noted, indexed) = (&entry.stat, self.index.timestamp());
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let changed = (found.ctime() as u32, found.ctime_nsec() as u32, found.ino() as u32);
            if changed != (noted.ctime.secs, noted.ctime.nsecs, noted.ino) {
                return false;
            }
        }
        let written = (written.as_secs() as u32, written.subsec_nanos());
        // A file that was written in the same tick as the index may have been written again since.
        written == (noted.mtime.secs, noted.mtime.nsecs)
            && written < (indexed.unix_seconds() as u32, indexed.nanoseconds())
    }
}

pub struct Ignores<'r>(gix::AttributeStack<'r>);

impl Ignores<'_> {
    /// `path` is relative to the repository. What cannot be told is not ignored.
    pub fn has(&mut self, path: &[u8], is_folder: bool) -> bool {
        self.0.at_entry(path.as_bstr(), is_folder.then_some(Mode::DIR)).is_ok_and(|found| found.is_excluded())
    }
}

impl Repository {
    pub fn tracked(&self) -> Result<Tracked> {
        let index = self.index()?;
        let (changed, removed) = self.staged_and_removed(&index)?;
        let mut staged: HashSet<_> = changed.into_iter().map(|entry| entry.path(&index).to_vec()).collect();
        for (path, entry) in removed {
            let below = if entry.is_folder { self.differences(Some(entry.id), None)? } else { Vec::new() };
            staged.extend(below.into_iter().map(|file| [&path, b"/".as_slice(), file.path.as_bytes()].concat()));
            staged.extend((!entry.is_folder).then_some(path));
        }
        Ok(Tracked { index, staged })
    }

    /// As the files on disk have them.
    pub fn ignore_rules(&self) -> Result<Ignores<'_>> {
        let no_index = Index::from_state(State::new(self.git.object_hash()), self.git.index_path());
        self.ignores(&no_index).map(Ignores)
    }

    /// `None` before the first commit.
    pub fn checked_out_tree(&self) -> Result<Option<Hash>> {
        Ok(self.head_tree()?.map(hash_of))
    }

    pub fn committed(&self, tree: Hash, path: &[u8]) -> Result<Option<Committed>> {
        let mut found = (EntryKind::Tree, ObjectId::from(tree));
        for name in path.split_str("/").filter(|name| !name.is_empty()) {
            let folder = (found.0 == EntryKind::Tree).then(|| self.git.find_tree(found.1)).transpose()?;
            let entry = folder.as_ref().and_then(|folder| folder.find_entry(name));
            let Some(entry) = entry else { return Ok(None) };
            found = (entry.kind(), entry.object_id());
        }
        let id = hash_of(found.1);
        Ok(Some(match found.0 {
            EntryKind::Tree => Committed::Folder,
            EntryKind::Commit => Committed::Submodule,
            EntryKind::Link => Committed::Link { target: id },
            kind => Committed::File { content: id, is_executable: kind == EntryKind::BlobExecutable },
        }))
    }

    /// The files that are not the same in two trees.
    pub fn changed_between(&self, old: Option<Hash>, new: Option<Hash>) -> Result<Vec<String>> {
        let found = self.differences(old.map(ObjectId::from), new.map(ObjectId::from))?;
        Ok(found.into_iter().map(|difference| difference.path).collect())
    }

    pub fn has_object(&self, id: Hash) -> bool {
        self.git.has_object(ObjectId::from(id))
    }

    pub fn object(&self, id: Hash) -> Option<Vec<u8>> {
        Some(self.git.find_object(ObjectId::from(id)).ok()?.detach().data)
    }
}
