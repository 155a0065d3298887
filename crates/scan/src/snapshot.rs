//! The hash of every file in a tree, and how two such lists differ.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use handrail_base::digest;
use handrail_home::{Canonical, Home, Timestamp, calendar, files, places};
use handrail_journal as journal;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::sealed::Record;
pub use crate::sealed::Sealed;
use crate::walk::{Entry, Tree, Walk};
use crate::{Error, Ignores, Reason, Result, Watch, parallel, walk};

const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 3600);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Item {
    File {
        sha256: String,
        size: u64,
        executable: bool,
    },
    Link {
        target: String,
    },
    /// A pipe, socket or device.
    Special,
    Unreadable,
}

pub type Files = BTreeMap<String, Item>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub time: Timestamp,
    pub root: String,
    pub ignores: Ignores,
    /// One SHA-256 for all of `files`. The same tree has the same one, anywhere.
    pub tree: String,
    /// What the ignore files left out. A folder ends in `/`.
    pub ignored: Vec<String>,
    pub files: Files,
}

impl Record for Snapshot {
    const KIND: &str = "snapshot";
}

/// `own` is the file that it will be saved to, which cannot be part of it.
pub fn take(root: &Path, ignores: Ignores, own: Option<&Path>, watch: Watch) -> Result<Sealed<Snapshot>> {
    let mut tree = list(root, ignores, &Files::new(), watch)?;
    let own = own.and_then(|file| within(&tree.root, file));
    tree.entries.retain(|entry| Some(&entry.path) != own.as_ref());
    Ok(Sealed::new(Snapshot::of(&tree, ignores, watch)?))
}

/// Best effort. Receipts stay.
pub fn forget_old(home: &Home) {
    let now = journal::retention_time(home);
    for entry in fs::read_dir(Sealed::<Snapshot>::folder(home)).into_iter().flatten().flatten() {
        if calendar::is_older(&entry.path(), KEPT_FOR, now) {
            files::discard(&entry.path());
        }
    }
}

/// A file that is `known` is listed even if it has been ignored since, so that a new ignore rule hides no change.
pub(crate) fn list(root: &Path, ignores: Ignores, known: &Files, watch: Watch) -> Result<Tree> {
    if root.exists() && !root.is_dir() {
        return Err(Error::NotAFolder(root.to_owned()));
    }
    let keeps = &|path: &str| {
        let next = known.range(path.to_owned()..).next();
        next.is_some_and(|(next, _)| next == path || (path.ends_with('/') && next.starts_with(path)))
    };
    Walk { ignores, keeps, watch }.list(root)
}

/// A file's path in the tree, if it is or would be there.
pub(crate) fn within(root: &Path, file: &Path) -> Option<String> {
    let real: PathBuf = std::path::absolute(file).ok()?.parent()?.canonical().ok()?.join(file.file_name()?);
    Some(real.strip_prefix(root).ok()?.iter().map(walk::spelled).collect::<Vec<_>>().join("/"))
}

impl Snapshot {
    pub(crate) fn of(tree: &Tree, ignores: Ignores, watch: Watch) -> Result<Self> {
        let items = parallel::map(&tree.entries, watch, |entry| item(entry).unwrap_or(Item::Unreadable));
        let files = tree.entries.iter().zip(items).map(|(entry, item)| Some((entry.path.clone(), item?)));
        let paths = |reason| tree.skipped.iter().filter(move |it| it.reason == reason).map(|it| it.path.clone());
        let mut files: Files =
            files.collect::<Option<_>>().filter(|_| paths(Reason::Stopped).count() == 0).ok_or(Error::Stopped)?;
        files.extend(paths(Reason::Unreadable).map(|folder| (folder, Item::Unreadable)));
        let (root, ignored) = (places::text(&tree.root), paths(Reason::Ignored).collect());
        Ok(Self {
            time: Timestamp::now(),
            root,
            ignores,
            tree: digest::of_json(serde_json::json!(files)),
            ignored,
            files,
        })
    }

    pub fn unreadable(&self) -> Vec<String> {
        self.files.iter().filter(|(_, item)| **item == Item::Unreadable).map(|(path, _)| path.clone()).collect()
    }
}

fn item(entry: &Entry) -> io::Result<Item> {
    if entry.kind.is_symlink() {
        return Ok(Item::Link { target: walk::spelled(fs::read_link(&entry.real)?.as_os_str()) });
    }
    if !entry.kind.is_file() {
        return Ok(Item::Special);
    }
    let file = File::open(&entry.real)?;
    #[cfg(unix)]
    let executable = std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o100 != 0;
    #[cfg(not(unix))]
    let executable = false;
    let (mut reader, mut hasher, mut size) = (BufReader::with_capacity(64 << 10, file), Sha256::new(), 0);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        hasher.update(chunk);
        reader.consume(length);
        size += length as u64;
    }
    Ok(Item::File { sha256: digest::hex(&hasher.finalize()), size, executable })
}

/// With no `before` the file was added, and with no `after` it was removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub change: ChangeKind,
    pub before: Option<Item>,
    pub after: Option<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Modified,
    Removed,
}

pub fn changes(before: &Files, after: &Files) -> Vec<Change> {
    let paths: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let change = |path: &String| {
        let (before, after) = (before.get(path), after.get(path));
        let change = match (before, after) {
            _ if before == after => return None,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Modified,
        };
        Some(Change { path: path.clone(), change, before: before.cloned(), after: after.cloned() })
    };
    paths.into_iter().filter_map(change).collect()
}
