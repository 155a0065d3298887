//! Several areas of one moment as one, with what git can give back filled in.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use handrail_repository::{Committed, Repository, is_rebuilt};

use crate::area::{Checkout, executable};
use crate::store::Reader;
use crate::{Area, Change, Entry, FileState, Id, Location, Why};

pub struct Snapshot {
    /// The one that knows best comes first.
    areas: Vec<Area>,
    /// By their git folder, once they are needed.
    repositories: RefCell<BTreeMap<Location, Option<Repository>>>,
}

impl Snapshot {
    pub(crate) fn new(areas: Vec<Area>) -> Self {
        Self { areas, repositories: RefCell::default() }
    }

    pub(crate) fn checkouts(&self) -> impl Iterator<Item = &Checkout> {
        self.areas.iter().flat_map(|area| &area.checkouts)
    }

    fn ask<T>(&self, checkout: &Checkout, question: impl FnOnce(&Repository) -> Option<T>) -> Option<T> {
        let mut repositories = self.repositories.borrow_mut();
        let open = || Repository::open_without_settings(&checkout.git_folder.path()).ok();
        repositories.entry(checkout.git_folder.clone()).or_insert_with(open).as_ref().and_then(question)
    }

    /// What was at a path. `None` if that is not known.
    pub fn at(&self, path: &Location) -> Option<Entry> {
        let mut known = self.areas.iter().filter_map(|area| self.in_area(area, path)).peekable();
        let first = known.peek().cloned();
        known.find(|entry| entry.why_unsaved().is_none()).or(first)
    }

    fn in_area(&self, area: &Area, path: &Location) -> Option<Entry> {
        match (area.entries.get(path), area.cut_off_by(path)) {
            (Some(entry), _) => return Some(entry.clone()),
            (_, Some(Entry::LeftOut(_))) => return None,
            (_, Some(_)) => return Some(Entry::Absent),
            _ => area.roots.iter().find(|root| path.below(root).is_some())?,
        };
        let Some(checkout) = area.checkout_of(path) else { return Some(Entry::Absent) };
        let (inside, usual) = (path.below(&checkout.root)?, checkout.usual_mode);
        if inside == b".git" || inside.starts_with(b".git/") {
            return None;
        }
        let Some(tree) = checkout.tree else {
            return Some(if inside.is_empty() { Entry::Folder { mode: executable(usual) } } else { Entry::Absent });
        };
        self.ask(checkout, |repository| {
            Some(match repository.committed(tree.0, inside).ok()? {
                None => Entry::Absent,
                Some(Committed::Folder | Committed::Submodule) => Entry::Folder { mode: executable(usual) },
                Some(Committed::Link { target }) => Entry::Link { target: repository.object(target)? },
                Some(Committed::File { content, is_executable }) => {
                    let mode = if is_executable { executable(usual) } else { usual };
                    Entry::File(FileState { content: Ok(Id(content)), mode, size: 0, stamp: None })
                }
            })
        })
    }

    /// The content that a path had in the commit which was checked out.
    pub(crate) fn committed(&self, path: &Location) -> Option<Vec<u8>> {
        let checkout = self.areas.iter().find_map(|area| area.checkout_of(path))?;
        self.ask(checkout, |git| match git.committed(checkout.tree?.0, path.below(&checkout.root)?).ok()?? {
            Committed::File { content, .. } => git.object(content),
            _ => None,
        })
    }

    /// From the store, or else from a repository.
    pub fn content(&self, reader: &Reader, id: Id) -> Option<Vec<u8>> {
        reader
            .content(id)
            .or_else(|| self.checkouts().find_map(|it| self.ask(it, |repository| repository.object(id.0))))
    }

    pub fn has_content(&self, reader: &Reader, id: Id) -> bool {
        reader.has(id) || self.checkouts().any(|it| self.ask(it, |git| Some(git.has_object(id.0))) == Some(true))
    }

    /// The root of the checkout that alone has this file's content, and may convert it on the way to the disk.
    pub fn only_in_git(&self, path: &Location, file: &FileState) -> Option<&Location> {
        let checkout = self.areas.iter().find_map(|area| area.checkout_of(path))?;
        file.stamp.is_none().then_some(&checkout.root)
    }

    /// What it does not have, apart from what is made again.
    pub fn left_out(&self) -> Vec<(Location, Why)> {
        let unsaved = self.areas.iter().flat_map(|area| &area.entries).filter(|(_, it)| it.why_unsaved().is_some());
        let paths: BTreeSet<_> = unsaved.map(|(path, _)| path).collect();
        let why = |path: &Location| self.at(path)?.why_unsaved().filter(|why| *why != Why::Rebuilt);
        paths.into_iter().filter_map(|path| Some((path.clone(), why(path)?))).collect()
    }

    /// Every path at or below `folder` that it knows to be there.
    pub fn paths_in(&self, folder: &Location) -> BTreeSet<Location> {
        let listed = self.areas.iter().flat_map(|area| area.entries.keys().cloned());
        let committed = self.checkouts().flat_map(|checkout| self.committed_differently(checkout, None));
        listed.chain(committed).filter(|path| path.below(folder).is_some()).chain([folder.clone()]).collect()
    }

    fn committed_differently(&self, checkout: &Checkout, other: Option<Id>) -> Vec<Location> {
        let [own, other] = [checkout.tree, other].map(|tree| tree.map(|id| id.0));
        let files = (own != other).then(|| self.ask(checkout, |git| git.changed_between(own, other).ok())).flatten();
        files.into_iter().flatten().map(|path| checkout.root.join(path.as_bytes())).collect()
    }

    /// In the order of their paths.
    pub(crate) fn changes_to(&self, later: &Self) -> Vec<Change> {
        let mut paths = BTreeSet::new();
        for (one, other) in [(self, later), (later, self)] {
            for (area, counterpart) in one.areas.iter().zip(&other.areas) {
                let differing = area.entries.iter().filter(|(path, it)| counterpart.entries.get(path) != Some(it));
                paths.extend(differing.map(|(path, _)| path.clone()));
                for checkout in &area.checkouts {
                    let tree = counterpart.checkouts.iter().find(|it| it.root == checkout.root).and_then(|it| it.tree);
                    paths.extend(one.committed_differently(checkout, tree));
                }
            }
        }
        let change = |path: Location| {
            let (before, after) = (self.at(&path)?, later.at(&path)?);
            // Such a file is not listed where git ignores it, so "absent" may only mean that the rules have changed.
            let may_be_unlisted = |entry: &Entry| {
                *entry == Entry::Absent
                    && is_rebuilt(&path.name(), true)
                    && !self
                        .areas
                        .iter()
                        .chain(&later.areas)
                        .any(|area| area.entries.get(&path) == Some(&Entry::Absent))
            };
            let is_unlisted =
                (may_be_unlisted(&before) && !after.is_folder()) || (may_be_unlisted(&after) && path.found().is_ok());
            let is_rebuilt =
                [&before, &after].iter().all(|it| matches!(it, Entry::Absent | Entry::LeftOut(Why::Rebuilt)));
            (!before.is_same(&after) && !is_unlisted && !is_rebuilt).then_some(Change { path, before, after })
        };
        paths.into_iter().filter_map(change).collect()
    }
}
