//! Saves all that git cannot give back in a project. The hub keeps one for each active project, and then looks only at
//! the paths that have changed.

use std::collections::BTreeSet;
use std::path::Path;

use handrail_home::Home;
use handrail_os::changes::Changes;
use handrail_repository::{Committed, Repository};

use crate::listing::{Lister, Purpose, Rules, Zone};
use crate::saving::Allowance;
use crate::store::{Reader, Writer};
use crate::{Area, Entry, Id, Location, Result};

/// With more changed paths than this, looking at everything is as quick.
const MOST_FOLLOWED_CHANGES: usize = 2000;
/// A write through a memory map raises no event, and databases are written that way. So up to this many files of
/// their size are always looked at.
const MOST_RECHECKED: usize = 128;
const DATABASE_PAGE: u64 = 4096;

pub struct Project {
    home: Home,
    root: Location,
    own_home: Location,
    /// `None` for a project that is saved only once.
    changes: Option<Changes>,
    area: Area,
    /// The nested checkouts that are saved with their `.git`.
    whole: Vec<Location>,
    /// One for each of the area's checkouts, once they are needed.
    repositories: Vec<Repository>,
    /// The pack that has the area's contents, and the area's id if it is stored as it is now.
    saved: Option<(i64, Option<Id>)>,
}

impl Project {
    pub fn new(home: &Home, root: Location) -> Self {
        let (area, whole, repositories) = Default::default();
        let own_home = Location::behind(home.root());
        Self { home: home.clone(), root, own_home, changes: None, area, whole, repositories, saved: None }
    }

    /// For a project that is saved again and again.
    pub fn followed(home: &Home, root: Location) -> Self {
        Self { changes: Some(Changes::default()), ..Self::new(home, root) }
    }

    /// Gives the id of its area.
    pub fn save(&mut self, writer: &Writer) -> Result<Id> {
        let (newest, pack) = (Id::of_notes("project", self.root.bytes()), writer.pack_started());
        let saved = self.saved.take().filter(|(saved_in, _)| *saved_in == pack);
        let changed = self.changes.as_mut().and_then(Changes::take).filter(|_| saved.is_some());
        let changed = changed.map(|paths| paths.iter().map(|path| self.root.child(path.as_os_str())).collect());
        let noted = writer.newest_note(newest);
        match (changed.and_then(|paths| self.catch_up(paths)), saved) {
            (Some(false), Some((_, Some(id)))) => {
                self.saved = saved;
                return Ok(id);
            }
            (Some(_), _) => {}
            (None, _) => {
                self.list_all();
                let earlier = noted.and_then(|id| Area::load(&Reader::open(&self.home), id).ok());
                earlier.iter().for_each(|earlier| self.area.reuse(earlier));
            }
        }
        let is_unfinished = self.area.save(writer, Allowance::usual(writer))?;
        let id = self.area.store(writer)?;
        if noted != Some(id) {
            writer.note(newest, &id)?;
        }
        self.saved = Some((pack, (!is_unfinished).then_some(id)));
        Ok(id)
    }

    fn with_lister<T>(&mut self, list: impl FnOnce(&mut Lister, &[Repository]) -> T) -> T {
        let Self { root, changes, area, own_home, whole, repositories, .. } = self;
        let follow = &mut |folder: &Location| {
            if let Some((changes, inside)) = changes.as_mut().zip(folder.path().strip_prefix(root.path()).ok()) {
                changes.follow(inside);
            }
        };
        let mut lister = Lister { area, purpose: Purpose::Project, own_home, follow, whole: std::mem::take(whole) };
        let listed = list(&mut lister, repositories);
        *whole = lister.whole;
        listed
    }

    fn list_all(&mut self) {
        let root = self.root.clone();
        self.changes.iter_mut().for_each(|changes| changes.restart(&root.path()));
        self.area = Area { roots: vec![root.clone()], ..Area::default() };
        (self.whole, self.repositories) = (Vec::new(), Vec::new());
        let Ok(found) = root.path().symlink_metadata() else {
            self.area.entries.insert(root, Entry::Absent);
            return;
        };
        self.with_lister(|lister, _| {
            let repository = has_git(&root.path()).then(|| Repository::open(&root.path()));
            if repository.is_none_or(|it| it.and_then(|it| lister.checkout(&it, &root, &root)).is_err()) {
                lister.folder(&root, &found, Zone::Plain);
            }
        });
    }

    /// Looks at these paths, and at what the repositories now have. Tells whether there was anything to look at. `None`
    /// if everything has to be listed again.
    fn catch_up(&mut self, mut paths: BTreeSet<Location>) -> Option<bool> {
        let mut has_moved = false;
        for (number, checkout) in self.area.checkouts.iter_mut().enumerate() {
            if self.repositories.len() == number {
                self.repositories.push(Repository::open(&checkout.root.path()).ok()?);
            }
            let repository = self.repositories.get(number)?;
            // After a commit or a switch, only git's index tells which files are now as they were committed.
            if checkout.tree != repository.checked_out_tree().ok()?.map(Id) {
                return None;
            }
            let names = repository.names().ok()?.into();
            has_moved |= checkout.names != names;
            checkout.names = names;
        }
        paths.extend(self.written_unseen());
        let changes_rules =
            |path: &Location| matches!(&*path.name(), ".git" | ".gitignore" | "CACHEDIR.TAG" | "pyvenv.cfg");
        if paths.len() > MOST_FOLLOWED_CHANGES || paths.iter().any(changes_rules) {
            return None;
        }
        let known = self.area.checkouts.len();
        // A folder comes before what is in it.
        self.with_lister(|lister, repositories| {
            paths.iter().try_for_each(|path| look_again(lister, repositories, path))
        })?;
        (self.area.checkouts.len() == known).then_some(has_moved || !paths.is_empty())
    }

    fn written_unseen(&self) -> Vec<Location> {
        let may_be_mapped = |(_, entry): &(_, &Entry)| matches!(entry, Entry::File(file) if file.size > 0 && file.size.is_multiple_of(DATABASE_PAGE));
        let has_changed = |(path, then): &(&Location, &Entry)| {
            let now = path.found().ok().and_then(|found| Entry::of(path, &found, 0));
            !now.is_some_and(|now| now.is_same(then))
        };
        let checked = self.area.entries.iter().filter(may_be_mapped).take(MOST_RECHECKED);
        checked.filter(has_changed).map(|(path, _)| path.clone()).collect()
    }
}

fn has_git(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// `None` if everything has to be listed again.
fn look_again(lister: &mut Lister, repositories: &[Repository], path: &Location) -> Option<()> {
    let area = &mut *lister.area;
    if area.cut_off_by(path).is_some() {
        return Some(());
    }
    if area.checkouts.iter().map(|it| &it.root).chain(&lister.whole).any(|root| root.below(path).is_some()) {
        return None;
    }
    let mut earlier = Area::default();
    earlier.entries.extend(area.entries.extract_if(path.inside(), |_, _| true));
    area.entries.remove(path);
    let found = path.found().ok();
    let checkout = area.checkout_of(path).cloned();
    match checkout {
        _ if lister.whole.iter().any(|root| path.below(root).is_some()) => {
            found.into_iter().for_each(|found| lister.untracked(path.clone(), found, Zone::Whole, None));
        }
        None => found.into_iter().for_each(|found| lister.untracked(path.clone(), found, Zone::Plain, None)),
        Some(checkout) => {
            let repository = repositories.get(area.checkouts.iter().position(|it| it.root == checkout.root)?)?;
            let inside = path.below(&checkout.root)?;
            let committed = checkout.tree.map_or(Ok(None), |tree| repository.committed(tree.0, inside)).ok()?;
            match (committed, found) {
                (Some(Committed::Folder | Committed::Submodule), _) => return None,
                (Some(_), None) => _ = area.entries.insert(path.clone(), Entry::Absent),
                (Some(_), Some(found)) if !found.is_dir() => lister.add(path.clone(), &found, Zone::Untracked),
                (_, Some(found)) => {
                    let mut rules = Rules { root: &checkout.root, ignores: repository.ignore_rules().ok()? };
                    lister.untracked(path.clone(), found, Zone::Untracked, Some(&mut rules));
                }
                (None, None) => {}
            }
        }
    }
    lister.area.reuse(&earlier);
    Some(())
}
