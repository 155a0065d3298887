//! Lists where a checkout departs from its commit, with git's index to tell which files need no reading.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use handrail_repository::{Repository, Result, Tracked};

use crate::area::{Checkout, executable, mode_of};
use crate::listing::{Lister, Rules, Zone, children};
use crate::{Entry, Id, Location, Why};

/// Below this, starting a thread costs more than it saves.
const LEAST_FILES_A_THREAD: usize = 500;
const MOST_THREADS: usize = 8;
/// How many files are looked at to tell which mode is usual.
const MODES_COMPARED: usize = 15;

/// A folder that has tracked files below it, with their numbers.
type Folder = (Location, Range<usize>);

/// What some folders have in them.
#[derive(Default)]
struct Found {
    folders: Vec<Folder>,
    /// The numbers of the tracked files that are there.
    present: Vec<usize>,
    /// Tracked, but not as committed, or with an unusual mode.
    changed: Vec<(Location, Metadata)>,
    untracked: Vec<(Location, Metadata)>,
    unreadable: Vec<Location>,
}

struct Comparison<'c> {
    root: &'c Location,
    tracked: &'c Tracked,
    usual_mode: u32,
}

impl Lister<'_> {
    /// Lists the folder `within` of the checkout at `root`. After an error nothing has been listed.
    pub(crate) fn checkout(&mut self, repository: &Repository, root: &Location, within: &Location) -> Result<()> {
        let (tree, names) = (repository.checked_out_tree()?.map(Id), repository.names()?.into());
        let (tracked, mut rules) = (repository.tracked()?, Rules { root, ignores: repository.ignore_rules()? });
        let usual_mode = usual_mode(root, &tracked);
        let comparison = Comparison { root, tracked: &tracked, usual_mode };
        let git_folder = Location::behind(repository.common_folder());
        self.area.checkouts.push(Checkout { root: root.clone(), git_folder, tree, usual_mode, names });

        let all = comparison.below(within, &tracked.all());
        let (mut level, mut is_present) = (vec![(within.clone(), all.clone())], vec![false; tracked.all().end]);
        let own = within
            .path()
            .symlink_metadata()
            .ok()
            .filter(|found| mode_of(found) != executable(usual_mode) || all.is_empty());
        own.iter().for_each(|found| self.add(within.clone(), found, Zone::Untracked));
        while !level.is_empty() {
            level.iter().for_each(|(folder, _)| (self.follow)(folder));
            for found in comparison.read_all(&std::mem::take(&mut level)) {
                level.extend(found.folders);
                for number in found.present {
                    is_present.get_mut(number).into_iter().for_each(|mark| *mark = true);
                }
                found.changed.into_iter().for_each(|(path, found)| self.add(path, &found, Zone::Untracked));
                for (path, found) in found.untracked {
                    self.untracked(path, found, Zone::Untracked, Some(&mut rules));
                }
                self.area.entries.extend(found.unreadable.into_iter().map(|it| (it, Entry::LeftOut(Why::Unreadable))));
            }
        }

        let missing = all.filter(|number| is_present.get(*number) == Some(&false) && tracked.is_checked_out(*number));
        let staged = tracked.staged().filter(|path| tracked.find(path, &tracked.all()).is_none());
        for path in missing.map(|number| tracked.path(number)).chain(staged).map(|path| root.join(path)) {
            if path.below(within).is_some() && !matches!(self.area.cut_off_by(&path), Some(Entry::LeftOut(_))) {
                // Its folders may be gone too, and the commit would say that they are there.
                let is_gone = |it: &Location| !self.area.entries.contains_key(it) && it.found().is_err();
                let gone: Vec<_> = path.ancestors().take_while(is_gone).collect();
                for path in gone.into_iter().chain([path]) {
                    self.area.entries.entry(path).or_insert(Entry::Absent);
                }
            }
        }
        Ok(())
    }
}

fn usual_mode(root: &Location, tracked: &Tracked) -> u32 {
    let sample = tracked.all().step_by(tracked.all().end / MODES_COMPARED + 1).filter(|it| !tracked.is_executable(*it));
    let found = sample.filter_map(|number| root.join(tracked.path(number)).path().symlink_metadata().ok());
    let mut counts = BTreeMap::<u32, usize>::new();
    found.filter(Metadata::is_file).for_each(|found| *counts.entry(mode_of(&found)).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(0o644, |(mode, _)| mode)
}

impl Comparison<'_> {
    /// The tracked files below a folder.
    fn below(&self, folder: &Location, among: &Range<usize>) -> Range<usize> {
        match folder.below(self.root).unwrap_or_default() {
            b"" => among.clone(),
            inside => self.tracked.starting_with(&[inside, b"/"].concat(), among),
        }
    }

    fn read_all(&self, folders: &[Folder]) -> Vec<Found> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut found = Found::default();
            while let Some(folder) = folders.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.read(folder, &mut found);
            }
            found
        };
        let files: usize = folders.iter().map(|(_, below)| below.len()).sum();
        let threads = match (files / LEAST_FILES_A_THREAD).min(folders.len()).min(MOST_THREADS) {
            0 | 1 => return vec![work()],
            useful => useful.min(std::thread::available_parallelism().map_or(1, usize::from)),
        };
        std::thread::scope(|scope| {
            // The work of a thread that cannot be started is done by the others.
            let others: Vec<_> =
                (1..threads).flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work)).collect();
            let own = work();
            let finished =
                others.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            finished.chain([own]).collect()
        })
    }

    fn read(&self, (folder, among): &Folder, all: &mut Found) {
        let Some(children) = children(folder) else { return all.unreadable.push(folder.clone()) };
        let root = self.root.path();
        for (path, found) in children {
            let inside = path.below(self.root).unwrap_or_default();
            if found.is_dir() {
                let below = self.below(&path, among);
                if below.is_empty() {
                    // A submodule is tracked as one entry.
                    all.present.extend(self.tracked.find(inside, among));
                    all.untracked.extend((inside != b".git").then_some((path, found)));
                    continue;
                }
                all.folders.push((path.clone(), below));
                all.changed.extend((mode_of(&found) != executable(self.usual_mode)).then_some((path, found)));
            } else if let Some(number) = self.tracked.find(inside, among) {
                all.present.push(number);
                let usual =
                    if self.tracked.is_executable(number) { executable(self.usual_mode) } else { self.usual_mode };
                let is_usual = found.is_symlink() || mode_of(&found) == usual;
                if !is_usual || !self.tracked.is_as_committed(number, &root, &found) {
                    all.changed.push((path, found));
                }
            } else if inside != b".git" {
                all.untracked.push((path, found));
            }
        }
    }
}
