//! The cached form of a folder's maps, and the stamp that says whether it is still up to date.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use handrail_base::Ignore;
use handrail_engine::builtin;
use handrail_engine::map::{Map, Rules};
use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::files::Durability;
use crate::{Home, files};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Another build may lay the cache out differently, and has its own built-in map.
    program: FileStamp,
    builtin: builtin::Settings,
    files: Vec<(String, FileStamp)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct FileStamp {
    length: u64,
    inode: u64,
    /// Since the Unix epoch.
    changed: Duration,
}

static PROGRAM: LazyLock<FileStamp> =
    LazyLock::new(|| std::env::current_exe().and_then(fs::metadata).map(FileStamp::of).unwrap_or_default());

impl FileStamp {
    /// The change time, unlike the modification time, cannot be put back by `cp -p` or a sync tool.
    #[cfg(unix)]
    fn of(file: Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let changed = Duration::new(file.ctime().unsigned_abs(), u32::try_from(file.ctime_nsec()).unwrap_or(0));
        Self { length: file.len(), inode: file.ino(), changed }
    }

    #[cfg(not(unix))]
    fn of(file: Metadata) -> Self {
        let changed = file.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Self { length: file.len(), inode: 0, changed: changed.unwrap_or_default() }
    }

    /// File times tick coarsely, so a second save just after the first can leave the same stamp.
    fn is_settled(&self, now: Duration) -> bool {
        let has_whole_seconds = self.changed.subsec_nanos() == 0;
        now.abs_diff(self.changed) > Duration::from_millis(if has_whole_seconds { 2100 } else { 50 })
    }
}

impl Stamp {
    pub fn of(dir: &Path, builtin: &builtin::Settings) -> io::Result<Self> {
        let mut files = Vec::new();
        for entry in files::unless_missing(fs::read_dir(dir), dir)?.into_iter().flatten() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_toml = Path::new(&name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
            // Editors and archivers leave hidden files with the same ending.
            if is_toml && !name.starts_with('.') {
                let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
                let file = if is_link { fs::metadata(entry.path()) } else { entry.metadata() };
                files.push((name, file.map(FileStamp::of).unwrap_or_default()));
            }
        }
        files.sort_by(|(left, _), (right, _)| left.cmp(right));
        Ok(Self { program: *PROGRAM, builtin: builtin.clone(), files })
    }

    /// For maps that are all in one file.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let file = files::if_present(fs::metadata(path))?.map(|file| (String::new(), FileStamp::of(file)));
        let program = if file.is_some() { *PROGRAM } else { FileStamp::default() };
        Ok(Self { program, builtin: builtin::Settings::default(), files: file.into_iter().collect() })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| name.as_str())
    }

    pub fn is_settled(&self) -> bool {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        self.files.iter().all(|(_, file)| file.is_settled(now))
    }
}

/// Each program has its own, so that the sidecar and the app do not keep replacing each other's.
pub fn file(home: &Home, dir_key: &str) -> PathBuf {
    home.cache().join(format!("maps-{dir_key}-{:x}", PROGRAM.length))
}

fn maps_of(loaded: &mut Loaded) -> impl Iterator<Item = &mut Map> {
    loaded.maps.iter_mut().chain(&mut loaded.stand_ins)
}

/// `None` for an index that is missing, stale or damaged.
pub fn read(index: &Path, stamp: &Stamp) -> Option<Loaded> {
    let bytes = Arc::new(fs::read(index).ok()?);
    let (body, checksum) = bytes.split_last_chunk()?;
    let after_stamp =
        body.strip_prefix(postcard::to_stdvec(stamp).ok()?.as_slice()).filter(|_| sum(body) == *checksum)?;
    let ((mut loaded, lengths), rules) = postcard::take_from_bytes::<(Loaded, Vec<usize>)>(after_stamp).ok()?;
    let mut end = body.len() - rules.len();
    for (map, length) in maps_of(&mut loaded).zip(lengths) {
        map.rules = Rules::in_buffer(Arc::clone(&bytes), end..end + length);
        end += length;
    }
    Some(loaded)
}

/// The stamp, the maps without their rules, the length of each map's rules, those rules, and a checksum.
pub fn write(index: &Path, stamp: &Stamp, loaded: &Loaded) {
    let mut bare = loaded.clone();
    let rules: Vec<_> = maps_of(&mut bare).map(|map| std::mem::take(&mut map.rules)).collect();
    let lengths: Vec<_> = rules.iter().map(|rules| rules.as_bytes().len()).collect();
    if let Ok(mut bytes) = postcard::to_stdvec(&(stamp, bare, lengths)) {
        rules.iter().for_each(|rules| bytes.extend(rules.as_bytes()));
        bytes.extend(sum(&bytes));
        files::replace_private(index, &bytes, Durability::Unsynced).ignore("without an index, checks are only slower");
    }
}

/// The index is not synced, and the zeros that a power cut can leave would decode as "no rules".
fn sum(bytes: &[u8]) -> [u8; 8] {
    let mix =
        |sum: u64, word: [u8; 8]| (sum ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    // Four sums side by side, because each step has to wait for the one before.
    let ((rows, rest), mut sums) = (bytes.as_chunks::<32>(), [!(bytes.len() as u64); 4]);
    for row in rows {
        sums.iter_mut().zip(row.as_chunks().0).for_each(|(sum, word)| *sum = mix(*sum, *word));
    }
    let last = rest.iter().map(|byte| [*byte; 8]);
    sums.map(u64::to_le_bytes).into_iter().chain(last).fold(0, mix).to_le_bytes()
}
