//! Walks folders, and lists what git cannot give back. No file's content is read here.

use std::fs::Metadata;

use handrail_analysis::effects::is_build_output;
use handrail_repository::{Ignores, Repository, is_never_work, is_rebuilt};

use crate::{Area, Entry, Location, Why};

/// No area has many more entries.
pub(crate) const MOST_ENTRIES: usize = 100_000;
const LARGEST_FILE: u64 = 64 << 20;
const LARGEST_IGNORED_FILE: u64 = 16 << 20;
/// A folder is small if it has no more than this below it.
const SMALL_ENTRIES: usize = 2000;
const SMALL_BYTES: u64 = 32 << 20;
/// The files by which tools mark a folder as a cache or as a Python environment.
const MARKS_OF_REBUILT: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Anything in it might be destroyed, and probably nothing will. Large things are left out.
    Project,
    /// All of it is about to be deleted.
    Deletion,
}

/// Decides what is left out of a folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Zone {
    /// In no repository, where only a name can tell.
    Plain,
    Untracked,
    Ignored,
    /// It is small, and is saved with its build output and its `.git`.
    Whole,
}

/// The ignore rules of the checkout at `root`.
pub(crate) struct Rules<'r> {
    pub root: &'r Location,
    pub ignores: Ignores<'r>,
}

pub(crate) struct Lister<'l> {
    pub area: &'l mut Area,
    pub purpose: Purpose,
    /// Handrail's home folder, which is never listed.
    pub own_home: &'l Location,
    /// Is given each folder before it is read.
    pub follow: &'l mut dyn FnMut(&Location),
    /// The checkouts in the area that were listed as [`Zone::Whole`].
    pub whole: Vec<Location>,
}

/// With `weighs`, the size of its files counts too.
pub(crate) fn is_small(folder: &Location, weighs: bool) -> bool {
    let (mut waiting, mut entries, mut bytes) = (vec![folder.path().into_owned()], 0, 0);
    while let Some(folder) = waiting.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.extend((!is_never_work(&entry.file_name().to_string_lossy())).then(|| entry.path()));
            } else if weighs {
                bytes += entry.metadata().map_or(0, |found| found.len());
            }
            entries += 1;
            if entries > SMALL_ENTRIES || bytes > SMALL_BYTES {
                return false;
            }
        }
    }
    true
}

/// `None` if it cannot be read.
pub(crate) fn children(folder: &Location) -> Option<impl Iterator<Item = (Location, Metadata)>> {
    let entries = folder.path().read_dir().ok()?.flatten();
    Some(entries.filter_map(|entry| Some((folder.child(&entry.file_name()), entry.metadata().ok()?))))
}

impl Lister<'_> {
    pub fn add(&mut self, path: Location, found: &Metadata, zone: Zone) {
        let largest = match (self.purpose, zone) {
            (Purpose::Deletion, _) => u64::MAX,
            (_, Zone::Ignored) => LARGEST_IGNORED_FILE,
            _ => LARGEST_FILE,
        };
        self.area.entries.extend(Entry::of(&path, found, largest).map(|entry| (path, entry)));
    }

    /// Lists a folder that was asked for, whatever its name.
    pub fn folder(&mut self, folder: &Location, found: &Metadata, zone: Zone) {
        let mut waiting = Vec::new();
        self.enter(folder.clone(), found, zone, &mut waiting);
        self.work_off(waiting, None);
    }

    /// Lists something that git does not track, and all below it. `zone` is that of the folder it is in.
    pub fn untracked(&mut self, path: Location, found: Metadata, zone: Zone, rules: Option<&mut Rules>) {
        self.work_off(vec![(path, found, zone)], rules);
    }

    fn work_off(&mut self, mut waiting: Vec<(Location, Metadata, Zone)>, mut rules: Option<&mut Rules>) {
        while let Some((path, found, outer)) = waiting.pop() {
            let mut is_ignored = |rules: &mut Rules| {
                path.below(rules.root).is_some_and(|inside| rules.ignores.has(inside, found.is_dir()))
            };
            let is_ignored = outer == Zone::Untracked && rules.as_deref_mut().is_some_and(&mut is_ignored);
            let zone = if is_ignored { Zone::Ignored } else { outer };
            let name = path.name();
            let is_made_again = match zone {
                Zone::Whole => is_never_work(&name),
                Zone::Plain => is_never_work(&name) || (found.is_dir() && is_build_output(&name)),
                Zone::Untracked | Zone::Ignored => is_rebuilt(&name, zone == Zone::Ignored),
            };
            if !found.is_dir() {
                if !is_made_again {
                    self.add(path, &found, zone);
                }
                continue;
            }
            let has = |name: &str| path.path().join(name).symlink_metadata().is_ok();
            if is_made_again || path == *self.own_home || (zone != Zone::Whole && MARKS_OF_REBUILT.into_iter().any(has))
            {
                self.area.entries.insert(path, Entry::LeftOut(Why::Rebuilt));
            } else if zone != Zone::Whole && has(".git") {
                self.nested(&path, &found);
            } else if is_ignored && self.purpose == Purpose::Project && !is_small(&path, false) {
                self.area.entries.insert(path, Entry::LeftOut(Why::TooMany));
            } else {
                self.enter(path, &found, zone, &mut waiting);
            }
        }
    }

    fn enter(&mut self, folder: Location, found: &Metadata, zone: Zone, waiting: &mut Vec<(Location, Metadata, Zone)>) {
        let room = MOST_ENTRIES.saturating_sub(self.area.entries.len() + waiting.len());
        (self.follow)(&folder);
        let inside: Option<Vec<_>> = children(&folder).map(|children| children.take(room + 1).collect());
        match inside {
            Some(inside) if inside.len() <= room => {
                let is_history = |path: &Location| self.purpose == Purpose::Project && path.name() == ".git";
                let inside = inside.into_iter().filter(|(path, _)| zone == Zone::Whole || !is_history(path));
                waiting.extend(inside.map(|(path, found)| (path, found, zone)));
                self.add(folder, found, zone);
            }
            Some(_) => _ = self.area.entries.insert(folder, Entry::LeftOut(Why::TooMany)),
            None => _ = self.area.entries.insert(folder, Entry::LeftOut(Why::Unreadable)),
        }
    }

    /// A checkout inside the area. If its `.git` folder goes with it, git gives nothing back.
    pub fn nested(&mut self, root: &Location, found: &Metadata) {
        let has_own_history = root.path().join(".git").is_dir();
        if has_own_history && self.purpose == Purpose::Deletion {
            return self.folder(root, found, Zone::Plain);
        }
        if has_own_history && is_small(root, true) {
            self.whole.push(root.clone());
            return self.folder(root, found, Zone::Whole);
        }
        if Repository::open(&root.path()).and_then(|repository| self.checkout(&repository, root, root)).is_err() {
            return self.folder(root, found, Zone::Plain);
        }
        let pointer = root.join(b".git");
        if let Some(found) = pointer.path().symlink_metadata().ok().filter(Metadata::is_file) {
            self.add(pointer, &found, Zone::Plain);
        }
    }
}
