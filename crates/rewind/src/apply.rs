//! Carries a plan out. It destroys nothing that its own checkpoint has not saved, and one failure does not stop the rest.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use handrail_base::{Ignore, text};
use handrail_checkpoints::{
    Entry, FileState, Location, Party, Snapshot, Start, Step, begin_for_paths, finish, look_at,
};
use handrail_home::files;
use handrail_journal::{Event, Journal};
use serde::Serialize;
use tempfile::{NamedTempFile, TempPath};

use crate::plan::{Item, LeftOut, Plan};
use crate::{Error, Result, git};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Rewound"))]
pub struct Done {
    /// The id under which this rewind can itself be rewound.
    pub undo: Option<String>,
    /// How many files, links and folders are as they were.
    pub restored: usize,
    /// What was done to branches and stashes.
    pub history: Vec<String>,
    /// What the plan had and is not done.
    pub failed: Vec<LeftOut>,
}

impl Plan {
    /// `seal` is that of the preview which the person saw, if they saw one. `by` is journaled.
    pub fn apply(self, seal: Option<&str>, by: &str) -> Result<Done> {
        let preview = self.preview();
        if seal.is_some_and(|seal| seal != preview.seal) {
            return Err(Error::Changed);
        }
        if preview.has_nothing_to_do() {
            return Ok(Done { undo: None, restored: 0, history: Vec::new(), failed: Vec::new() });
        }
        let settings = crate::settings(&self.home)?;
        let paths: Vec<_> = self.to_do().map(|(path, _)| path.clone()).collect();
        let mut checkouts: Vec<_> = self.wanted.history.iter().map(|change| change.root.clone()).collect();
        checkouts.dedup();
        let party = Party { agent: Step::REWIND.into(), session: preview.check.clone(), is_guard: false };
        let start = Start { check: &handrail_home::new_id(), party: &party, project: &preview.project, call: None };
        let own = begin_for_paths(&self.home, &settings, &start, &paths, checkouts);
        let reader = handrail_checkpoints::store::Reader::open(&self.home);
        let saved = own.as_ref().ok().and_then(|step| step.snapshot(&reader).ok());

        let failures = self.write_all(saved.as_ref());
        let mut failed: Vec<_> = (failures.iter())
            .map(|(path, error)| LeftOut { path: path.shown_in(&self.wanted.project), why: error.to_string() })
            .collect();
        let history = git::restore(&self.reader, &self.wanted.history, &mut failed);
        if let Ok(step) = &own {
            finish(&self.home, &settings, step).ignore("a step can be rewound without its ending");
        }
        let restored = paths.len() - failures.len();
        let change = format!("rewound {} to before check {}", text::counted(restored, "file"), preview.check);
        Journal::new(&self.home).append(&Event::Standing { by: by.to_owned(), change }).ignore("the files are back");
        Ok(Done { undo: own.ok().map(|step| step.check), restored, history, failed })
    }

    fn write_all(&self, saved: Option<&Snapshot>) -> BTreeMap<&Location, io::Error> {
        let mut failures = BTreeMap::new();
        let mut each = |items: &mut dyn Iterator<Item = (&'_ Location, &Item)>,
                        work: &mut dyn FnMut(&Location, &Item) -> io::Result<()>| {
            for (path, item) in items.filter_map(|(path, _)| self.items.get_key_value(path)) {
                if !failures.contains_key(path) {
                    failures.extend(work(path, item).err().map(|error| (path, error)));
                }
            }
        };
        each(&mut self.to_do(), &mut |path, item| match item.now {
            Entry::Folder { mode } => set_mode(&path.path(), mode | OWNER_ENTERS),
            _ => Ok(()),
        });
        each(&mut self.to_do().rev(), &mut |path, item| clear(path, item, saved));
        let mut converter = git::Converter::default();
        each(&mut self.to_do(), &mut |path, item| self.make(path, item, saved, &mut converter));
        // Last, since a folder's mode may forbid writing in it.
        each(&mut self.to_do().rev(), &mut |path, item| match item.then {
            Entry::Folder { mode } => set_mode(&path.path(), mode),
            _ => Ok(()),
        });
        failures
    }

    fn make(
        &self,
        path: &Location,
        item: &Item,
        saved: Option<&Snapshot>,
        converter: &mut git::Converter,
    ) -> io::Result<()> {
        let place = path.path();
        let Some(folder) = place.parent().filter(|_| item.then != Entry::Absent) else { return Ok(()) };
        if Location::of(&place) != *path {
            return Err(io::Error::other("a link, or a name in another letter case, is on the way to it"));
        }
        std::fs::create_dir_all(folder)?;
        let mut beside = tempfile::Builder::new();
        beside.prefix(".handrail-");
        let mut made = match &item.then {
            Entry::File(file) if item.now.content() == item.then.content() => {
                return may_replace(path, item, saved).and_then(|()| set_mode(&place, file.mode));
            }
            Entry::File(file) => {
                // Keeping it takes off the mark that it has on Windows as a temporary file.
                let (new, at) = beside.tempfile_in(folder)?.keep()?;
                let mut new = NamedTempFile::from_parts(new, TempPath::try_from_path(at)?);
                new.write_all(&self.content(path, item, file, converter)?)?;
                set_mode(new.path(), file.mode)?;
                new.into_temp_path()
            }
            Entry::Link { target } => beside.make_in(folder, |at| link(target, at))?.into_temp_path(),
            _ if place.symlink_metadata().is_ok_and(|found| found.is_dir()) => return Ok(()),
            // Nobody else may look inside before it has its own mode.
            _ => return std::fs::create_dir(&place).and_then(|()| set_mode(&place, OWNER_ENTERS)),
        };
        may_replace(path, item, saved)?;
        if cfg!(windows) && matches!(item.now, Entry::File(_)) {
            set_mode(&place, OWNER_ENTERS).ignore("Windows replaces no read-only file, and the rename says so");
        }
        // Not `persist`, which on Windows gives up at once on a file that is open, and takes read-only off the new one.
        files::rename(&made, &place)?;
        made.disable_cleanup(true);
        Ok(())
    }

    fn content(
        &self,
        path: &Location,
        item: &Item,
        file: &FileState,
        converter: &mut git::Converter,
    ) -> io::Result<Vec<u8>> {
        let found = self.wanted.snapshots.get(item.source).zip(file.content.ok()).and_then(|(snapshot, id)| {
            let converted = snapshot.only_in_git(path, file).and_then(|root| converter.as_on_disk(root, path, id));
            converted.or_else(|| snapshot.content(&self.reader, id))
        });
        found.ok_or_else(|| io::Error::other("its content is no longer kept, or its copy is damaged"))
    }
}

const OWNER_ENTERS: u32 = 0o700;

/// Removes what is not simply replaced.
fn clear(path: &Location, item: &Item, saved: Option<&Snapshot>) -> io::Result<()> {
    match (&item.now, &item.then) {
        (now, then) if now.is_folder() && !then.is_folder() => std::fs::remove_dir(path.path()),
        (Entry::File(_) | Entry::Link { .. }, Entry::Absent | Entry::Folder { .. }) => {
            may_replace(path, item, saved).and_then(|()| std::fs::remove_file(path.path()))
        }
        _ => Ok(()),
    }
}

/// Whatever is at the path must be what the person was shown, and be in the rewind's own checkpoint.
fn may_replace(path: &Location, item: &Item, saved: Option<&Snapshot>) -> io::Result<()> {
    match look_at(path) {
        Some(Entry::Absent) => Ok(()),
        Some(now) if now.is_same(&item.now) => {
            let copy =
                saved.and_then(|saved| saved.at(path)).filter(|it| it.why_unsaved().is_none() && it.is_same(&now));
            copy.map(drop).ok_or_else(|| {
                io::Error::other("what is there now cannot be saved first; move it away, and rewind again")
            })
        }
        _ => Err(io::Error::other("it has just been changed")),
    }
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    std::fs::set_permissions(path, permissions)
}

#[cfg(unix)]
fn link(target: &[u8], at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(target), at)
}

#[cfg(windows)]
fn link(target: &[u8], at: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = String::from_utf8_lossy(target).into_owned();
    if at.with_file_name(&target).is_dir() { symlink_dir(target, at) } else { symlink_file(target, at) }
}
