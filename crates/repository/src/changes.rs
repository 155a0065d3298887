//! The tracked files that differ from the index, or from the checked-out commit.

use std::io::Read;
use std::path::Path;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Stage, Stat, stat};
use gix::index::extension::Tree as CachedTree;
use gix::index::{Entry, File as Index, fs};
use handrail_base::{glob, paths};

use crate::{Error, Repository, Result};

/// A larger file whose times have changed counts as changed, unread.
pub const MOST_HASHED_BYTES: u64 = 32 << 20;
/// Below this, starting a thread costs more than it saves.
const LEAST_FILES_A_THREAD: usize = 500;
const MOST_THREADS: usize = 8;
/// Stricter than git's own, which may ignore fractions of a second.
const COMPARISON: stat::Options =
    stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };

type Removed = Vec<(Vec<u8>, crate::trees::Entry)>;

/// Paths or patterns, relative to the repository. With none, everything.
pub struct Selection(pub Vec<String>);

impl Selection {
    pub fn has(&self, path: &str) -> bool {
        let covers = |pattern: &String| {
            pattern.is_empty()
                || paths::below(path, pattern).is_some()
                || (pattern.contains(['*', '?', '['])
                    && (glob::matches_segment(pattern, path) || glob::matches_segment(&format!("{pattern}/*"), path)))
        };
        self.0.is_empty() || self.0.iter().any(covers)
    }

    /// Whether something that is named lies at or below `folder`.
    pub fn leads_into(&self, folder: &str) -> bool {
        self.0.iter().any(|pattern| paths::below(pattern, folder).is_some() || pattern.contains(['*', '?', '[']))
    }
}

/// Whether a file's bytes are the blob `id`, with its line ends as they are or as git stores them.
pub fn is_same(id: ObjectId, bytes: &[u8]) -> bool {
    let has_id =
        |bytes: &[u8]| gix::objs::compute_hash(id.kind(), gix::objs::Kind::Blob, bytes).is_ok_and(|it| it == id);
    has_id(bytes) || (bytes.contains_str("\r\n") && has_id(&bytes.replace("\r\n", "\n")))
}

/// What git would store for the file or link at `path`. `None` if it is anything else, or is longer than `limit`.
pub fn bytes_at(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let found = path.symlink_metadata().ok()?;
    if found.is_symlink() {
        return Some(path.read_link().ok()?.into_os_string().into_encoded_bytes());
    }
    let mut bytes = Vec::with_capacity(usize::try_from(found.len().min(limit)).ok()? + 1);
    let file = (found.is_file() && found.len() <= limit).then(|| std::fs::File::open(path).ok())??;
    file.take(limit).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// A file that is missing loses nothing by being put back.
fn differs_on_disk(root: &Path, index: &Index, entry: &Entry) -> bool {
    if entry.mode.is_submodule() || entry.flags.contains(Flags::SKIP_WORKTREE) {
        return false;
    }
    let path = root.join(entry.path(index).to_path_lossy());
    let Ok(found) = fs::Metadata::from_path_no_follow(&path) else { return false };
    if entry.stage() != Stage::Unconflicted || entry.flags.contains(Flags::INTENT_TO_ADD) {
        return true;
    }
    let is_untouched = Stat::from_fs(&found).is_ok_and(|now| now.matches(&entry.stat, COMPARISON));
    if is_untouched && !entry.stat.is_racy(index.timestamp(), COMPARISON) {
        return false;
    }
    bytes_at(&path, MOST_HASHED_BYTES).is_none_or(|bytes| !is_same(entry.id, &bytes))
}

impl Repository {
    /// The entries whose file on disk has something that the index lacks.
    pub(crate) fn unstaged<'i>(&self, index: &'i Index, selection: &Selection) -> Result<Vec<&'i Entry>> {
        let root = self.root.as_path();
        let changed_in = |entries: &'i [Entry]| -> Vec<&'i Entry> {
            let is_selected =
                |entry: &&Entry| selection.0.is_empty() || selection.has(&entry.path(index).to_str_lossy());
            entries.iter().filter(is_selected).filter(|entry| differs_on_disk(root, index, entry)).collect()
        };
        let entries = index.entries();
        if entries.len() < 2 * LEAST_FILES_A_THREAD {
            return Ok(changed_in(entries));
        }
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let mut shares = entries.chunks(entries.len().div_ceil(threads).max(LEAST_FILES_A_THREAD));
        std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let start = |share| std::thread::Builder::new().spawn_scoped(scope, move || changed_in(share));
            let others = shares.map(start).collect::<std::io::Result<Vec<_>>>()?;
            let mut changed = changed_in(own);
            for thread in others {
                changed.extend(thread.join().map_err(|_| Error::Unknown("looking at the files failed"))?);
            }
            Ok(changed)
        })
    }

    /// The entries that have something which the checked-out commit lacks.
    pub(crate) fn staged<'i>(&self, index: &'i Index) -> Result<Vec<&'i Entry>> {
        Ok(self.staged_and_removed(index)?.0)
    }

    /// The same, and the files and folders of that commit which the index lacks, by path.
    pub(crate) fn staged_and_removed<'i>(&self, index: &'i Index) -> Result<(Vec<&'i Entry>, Removed)> {
        let (mut found, mut removed) = (Vec::new(), Vec::new());
        let mut waiting = vec![(0, index.entries(), self.head_tree()?, index.tree())];
        while let Some((start, entries, tree, cached)) = waiting.pop() {
            // git notes in the index which folders are just as they were committed.
            if cached.is_some_and(|cached: &CachedTree| cached.num_entries.is_some() && Some(cached.id) == tree) {
                continue;
            }
            let mut committed = self.entries(tree)?;
            let first_name = |entry: &Entry| {
                let rest: &'i [u8] = entry.path(index).get(start..).unwrap_or_default();
                rest.split_once_str("/").map_or((rest, false), |(folder, _)| (folder, true))
            };
            for group in entries.chunk_by(|one, other| first_name(one) == first_name(other)) {
                let Some((entry, (name, is_folder))) = group.first().map(|entry| (entry, first_name(entry))) else {
                    continue;
                };
                let id = committed.get(name).filter(|it| it.is_folder == is_folder).map(|it| it.id);
                if id.is_some() {
                    committed.remove(name);
                }
                if is_folder {
                    let cached =
                        cached.and_then(|outer| outer.children.iter().find(|child| child.name.as_slice() == name));
                    waiting.push((start + name.len() + 1, group, id, cached));
                } else if id != Some(entry.id) && !entry.mode.is_submodule() {
                    found.push(entry);
                }
            }
            let folder = entries.first().and_then(|entry| entry.path(index).get(..start)).unwrap_or_default();
            removed.extend(committed.into_iter().map(|(name, entry)| ([folder, &name].concat(), entry)));
        }
        Ok((found, removed))
    }
}
