//! The paths that an action names: finds them on disk, lists them, and measures what is about to be destroyed.

use std::fs::Metadata;
use std::path::Path;

use handrail_analysis::reach::{Reach, Target, Way};
use handrail_base::glob;
use handrail_home::config::Checkpoints;
use handrail_home::{Home, places};
use handrail_repository::{Repository, is_never_work, is_rebuilt};
use serde::{Deserialize, Serialize};

use crate::listing::{Lister, MOST_ENTRIES, Purpose, Zone, children, is_small};
use crate::{Area, Entry, Location, Why, store};

/// What does not fit on a disk that is this full is not worth an ask.
const LEAST_ASKED_ABOUT: u64 = 1 << 20;
/// Pseudo file systems, where reading a file can block or change something.
const NOT_FILES: [&str; 3] = ["/dev", "/proc", "/sys"];

/// A target as it was found just before the action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Named {
    pub path: Location,
    pub is_deep: bool,
    pub way: Way,
    pub is_disposable: bool,
}

/// The most destructive way in which each path is changed.
pub(crate) fn find(targets: &[Target]) -> Vec<Named> {
    let mut found = Vec::new();
    for target in targets {
        let written =
            if target.is_pattern { matches(&target.path) } else { vec![Location::of(Path::new(&target.path))] };
        for path in written.into_iter().filter(|path| !(target.unless_folder && path.path().is_dir())) {
            let is_new = |folder: &Location| folder.path().symlink_metadata().is_err();
            let made = |path| Named { path, is_deep: false, way: Way::Edited, is_disposable: target.is_disposable };
            found.extend(path.ancestors().take_while(is_new).map(made));
            // `sed -i` replaces a link, and `>` writes through it.
            let behind = (target.follows_link && path.path().is_symlink()).then(|| Location::behind(&path.path()));
            let Target { is_deep, way, is_disposable, .. } = *target;
            let records = (way == Way::Deleted && is_deep).then(|| records_of_worktree(&path)).flatten();
            found.extend(records.map(|path| Named { path, is_deep, way, is_disposable }));
            found.extend(behind.into_iter().chain([path]).map(|path| Named { path, is_deep, way, is_disposable }));
        }
    }
    found.retain(|named| {
        !NOT_FILES.iter().any(|it| named.path.path().starts_with(it)) || named.path.path().starts_with("/dev/shm")
    });
    found.sort_by(|one, other| (&one.path, other.way, other.is_deep).cmp(&(&other.path, one.way, one.is_deep)));
    found.dedup_by(|later, first| {
        let is_same = later.path == first.path;
        first.is_deep |= is_same && later.is_deep;
        is_same
    });
    found
}

/// Where its repository keeps a worktree's HEAD and index, without which git no longer knows it.
fn records_of_worktree(folder: &Location) -> Option<Location> {
    let records = folder.path().join(places::git_pointer(&folder.path())?);
    records.join("commondir").is_file().then(|| Location::behind(&records))
}

/// As a shell expands a pattern. One that matches nothing stands for itself.
fn matches(pattern: &str) -> Vec<Location> {
    let plain_until = pattern.find(['*', '?', '[']).and_then(|at| pattern.get(..at)?.rfind('/')).unwrap_or(0);
    let (start, rest) = pattern.split_at_checked(plain_until + 1).unwrap_or((pattern, ""));
    let mut found = vec![Location::behind(Path::new(start))];
    for wanted in rest.split('/').filter(|name| !name.is_empty()) {
        let fits =
            |name: &str| (wanted.starts_with('.') || !name.starts_with('.')) && glob::matches_segment(wanted, name);
        let inside = |folder: &Location| {
            let folder = Location::behind(&folder.path());
            let names = folder.path().read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
            names.filter(|name| fits(&name.to_string_lossy())).map(|name| folder.child(&name)).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(inside).take(MOST_ENTRIES).collect();
    }
    if found.is_empty() { vec![Location::of(Path::new(pattern))] } else { found }
}

pub(crate) fn list<'n>(home: &Home, all: impl IntoIterator<Item = &'n Named>) -> Area {
    let mut area = Area::default();
    let own_home = std::cell::LazyCell::new(|| Location::behind(home.root()));
    for named in all {
        let Named { path, is_deep, .. } = named;
        match path.path().symlink_metadata() {
            Ok(found) if found.is_dir() && *is_deep => {
                let purpose = if named.way == Way::Deleted { Purpose::Deletion } else { Purpose::Project };
                let (follow, whole) = (&mut |_: &Location| (), Vec::new());
                list_folder(
                    &mut Lister { area: &mut area, purpose, own_home: &own_home, follow, whole },
                    named,
                    &found,
                );
            }
            Ok(found) => {
                let is_at_stake = named.way >= Way::Rewritten && !named.is_disposable;
                let entry = Entry::of(path, &found, if is_at_stake { u64::MAX } else { 16 << 20 });
                area.entries.extend(entry.map(|entry| (path.clone(), entry)));
            }
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {}
            Err(_) => _ = area.entries.insert(path.clone(), Entry::Absent),
        }
    }
    area
}

fn list_folder(lister: &mut Lister, named: &Named, found: &Metadata) {
    let path = &named.path;
    lister.area.roots.push(path.clone());
    let mut leave_out = |why| _ = lister.area.entries.insert(path.clone(), Entry::LeftOut(why));
    if is_never_work(&path.name()) || path.below(lister.own_home).is_some() {
        return leave_out(Why::Rebuilt);
    }
    // The history of a worktree or a submodule outlasts its folder.
    if named.way == Way::Deleted && path.path().join(".git").is_file() {
        return lister.nested(path, found);
    }
    if is_small(path, true) {
        return lister.folder(path, found, Zone::Whole);
    }
    if named.is_disposable {
        return leave_out(Why::Rebuilt);
    }
    if named.way != Way::Deleted {
        return leave_out(Why::TooMany);
    }
    let around = path.path().parent().and_then(places::repository).map(|root| Location::behind(Path::new(&root)));
    let around = around.filter(|root| path.below(&root.join(b".git")).is_none());
    let repository = around.as_ref().and_then(|root| Some((Repository::open(&root.path()).ok()?, root)));
    let is_ignored = repository.as_ref().is_none_or(|(repository, root)| {
        repository.ignore_rules().is_ok_and(|mut rules| rules.has(path.below(root).unwrap_or_default(), true))
    });
    let is_checkout = children(path).into_iter().flatten().any(|(child, _)| child.name() == ".git");
    let is_made_again = |folder: &Location| is_rebuilt(&folder.name(), is_ignored);
    // Such as `target/debug`.
    let mut inside = path.ancestors().take_while(|folder| around.as_ref().is_some_and(|root| folder != root));
    if is_made_again(path) || inside.any(|folder| is_made_again(&folder)) {
        return leave_out(Why::Rebuilt);
    }
    let listed = repository.filter(|_| !is_checkout && !is_ignored).map(|(it, root)| lister.checkout(&it, root, path));
    if !matches!(listed, Some(Ok(()))) {
        lister.untracked(path.clone(), found.clone(), Zone::Plain, None);
    }
}

/// What an action would destroy, if that is more than a checkpoint takes.
#[derive(Clone, Debug, PartialEq)]
pub struct TooLarge {
    pub files: usize,
    pub bytes: u64,
    /// There is more than was counted.
    pub is_at_least: bool,
    pub is_deletion: bool,
    pub largest: Location,
}

pub fn too_large(home: &Home, settings: &Checkpoints, reach: &Reach) -> Option<TooLarge> {
    let destroys = |target: &&Target| target.way >= Way::Rewritten && !target.is_disposable;
    let mut named = find(&reach.targets.iter().filter(destroys).cloned().collect::<Vec<_>>());
    // Other rules stop a delete of the home folder, and counting its files would only delay them.
    named.retain(|named| !home.user().starts_with(named.path.path()));
    // Only a deletion takes a whole folder.
    named.retain(|named| named.way == Way::Deleted || !named.path.path().is_dir());
    let mut area = list(home, &named);
    let is_at_least = area.entries.values().any(|entry| *entry == Entry::LeftOut(Why::TooMany));
    let size = |entry: &Entry| if let Entry::File(file) = entry { Some(file.size) } else { None };
    let total = |area: &Area| area.entries.values().filter_map(size).sum::<u64>();
    if !is_at_least && total(&area) <= LEAST_ASKED_ABOUT {
        return None;
    }
    let allowance = store::allowance(store::ceiling(home, settings));
    if is_at_least || total(&area) > allowance {
        let is_named = |path: &Location| named.binary_search_by(|named| named.path.cmp(path)).is_ok();
        let mut history = crate::losses::History::default();
        area.entries.retain(|path, entry| !is_named(path) || size(entry).is_none() || !history.gives_back(path));
    }
    let (files, bytes) = (area.entries.values().filter_map(size).count(), total(&area));
    let (largest, _) =
        area.entries.iter().max_by_key(|(_, entry)| (**entry == Entry::LeftOut(Why::TooMany), size(entry)))?;
    let target = named.iter().find(|named| largest.below(&named.path).is_some())?;
    let (is_deletion, largest) = (target.way == Way::Deleted, target.path.clone());
    (is_at_least || bytes > allowance).then_some(TooLarge { files, bytes, is_at_least, is_deletion, largest })
}
