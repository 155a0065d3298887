//! Tells which of a step's changes destroyed work that a person would miss.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use bstr::ByteSlice;
use handrail_analysis::reach::Way;
use handrail_home::places;
use handrail_repository::{Committed, Repository, is_rebuilt};

use crate::ending::Mention;
use crate::store::Reader;
use crate::{Change, Ending, Entry, Id, Location, Snapshot, Step, history};

const LARGEST_COMPARED: u64 = 4 << 20;
/// Past this many files that a step changed and did not delete, it is a formatter or a generator.
const MOST_COMPARED: usize = 200;
/// How far back a file's versions are followed to whoever made it.
const MOST_EARLIER_STEPS: usize = 2000;

/// The repositories around the paths that are asked about, each opened once.
#[derive(Default)]
pub(crate) struct History(BTreeMap<Location, Option<Repository>>);

impl History {
    fn around<'p>(&mut self, path: &'p Location) -> Option<(&Repository, &'p [u8])> {
        let root = Location::behind(Path::new(&places::repository(path.path().parent()?)?));
        let inside = path.below(&root)?;
        let open = |root: &Location| Repository::open(&root.path()).ok();
        Some((self.0.entry(root).or_insert_with_key(open).as_ref()?, inside))
    }

    fn committed_id(&mut self, path: &Location) -> Option<Id> {
        let (repository, inside) = self.around(path)?;
        match repository.committed(repository.checked_out_tree().ok()??, inside).ok()?? {
            Committed::File { content: id, .. } | Committed::Link { target: id } => Some(Id(id)),
            Committed::Folder | Committed::Submodule => None,
        }
    }

    pub fn committed_bytes(&mut self, path: &Location) -> Vec<u8> {
        let id = self.committed_id(path);
        id.and_then(|id| self.around(path)?.0.object(id.0)).unwrap_or_default()
    }

    pub fn is_committed(&mut self, path: &Location, content: Id) -> bool {
        self.committed_id(path) == Some(content)
    }

    /// Whether a build or an install makes it again.
    pub fn is_rebuilt(&mut self, path: &Location) -> bool {
        let Some((repository, inside)) = self.around(path) else { return is_rebuilt(&path.name(), true) };
        let has_such_name = |is_ignored| inside.split_str("/").any(|name| is_rebuilt(&name.to_str_lossy(), is_ignored));
        let is_ignored = || repository.ignore_rules().is_ok_and(|mut it| it.has(inside, false));
        has_such_name(false) || (has_such_name(true) && is_ignored() && self.committed_id(path).is_none())
    }

    /// Whether the file that is on disk can be had again without a checkpoint.
    pub fn gives_back(&mut self, path: &Location) -> bool {
        let is_as_committed = |(repository, inside): (&Repository, &[u8])| {
            let (tracked, found) = (repository.tracked().ok()?, path.path().symlink_metadata().ok()?);
            let root = path.ancestors().nth(inside.find_iter("/").count())?;
            Some(tracked.is_as_committed(tracked.find(inside, &tracked.all())?, &root.path(), &found))
        };
        self.is_rebuilt(path)
            || (self.committed_id(path).is_some() && self.around(path).and_then(is_as_committed) == Some(true))
    }
}

pub(crate) fn find(
    reader: &Reader,
    step: &Step,
    changes: &[Change],
    before: &Snapshot,
    after: &Snapshot,
) -> Vec<Location> {
    let is_uncommitted =
        |change: &&Change| matches!(&change.before, Entry::File(file) if file.stamp.is_some() && file.size > 0);
    let may_be_lost = |change: &&Change| {
        let named = step.way_of(&change.path);
        let is_edit = step.projects.is_empty() && named.is_some_and(|it| it.way == Way::Edited) && !is_gutted(change);
        let is_gits_own = change.path.bytes().split_str("/").any(|name| name == b".git");
        !is_edit && !named.is_some_and(|it| it.is_disposable) && !is_gits_own
    };
    let candidates: Vec<_> = changes.iter().filter(is_uncommitted).filter(may_be_lost).collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let arrived: HashSet<_> = changes.iter().filter_map(|change| identity(&change.after)).collect();
    // A file that is moved and then edited is known by its name.
    let created = changes.iter().filter(|it| it.before == Entry::Absent && it.after.content().is_some());
    let created: HashMap<_, _> = created.take(MOST_COMPARED).map(|it| (it.path.name(), &it.after)).collect();
    let (mut history, has_new_commits) = (History::default(), history::has_new_commits(before, after));
    let earlier = LazyCell::new(|| own_earlier_endings(reader, step));
    let mut compared = 0;
    let mut is_lost = |Change { path, before: was, after: now }: &Change| {
        if identity(was).is_some_and(|it| arrived.contains(&it)) {
            return false;
        }
        let first = first_version(&earlier, path, was);
        let Entry::File(file) = first else { return false };
        let is_kept = |id: Id| {
            history.is_committed(path, id)
                || (has_new_commits && history.around(path).is_some_and(|(it, _)| it.has_object(id.0)))
        };
        if file.stamp.is_none()
            || [was, first].into_iter().filter_map(Entry::content).any(is_kept)
            || history.is_rebuilt(path)
        {
            return false;
        }
        let old = LazyCell::new(|| file.content.ok().and_then(|id| reader.content(id)));
        let is_small = file.size <= LARGEST_COMPARED;
        if is_small
            && before.committed(path).is_some_and(|then| old.as_ref().is_some_and(|old| is_same_text(old, &then)))
        {
            return false;
        }
        let moved = (*now == Entry::Absent).then(|| created.get(&*path.name())).flatten();
        let new = match moved.copied().unwrap_or(now) {
            Entry::File(new) if file.size.max(new.size) > LARGEST_COMPARED => return new.size < file.size / 2,
            Entry::File(new) => new.content.ok().and_then(|id| after.content(reader, id)),
            _ if history.committed_id(path).is_none() => return true,
            _ => Some(Vec::new()),
        };
        compared += 1;
        let old = (compared <= MOST_COMPARED).then(|| old.as_ref()).flatten();
        let is_blind = step.way_of(path).is_some_and(|named| named.way >= Way::Replaced);
        old.zip(new).is_some_and(|(old, new)| loses_work(&history.committed_bytes(path), old, &new, is_blind))
    };
    candidates.into_iter().filter(|change| is_lost(change)).map(|change| change.path.clone()).collect()
}

/// So little is left of the file that this was hardly an edit.
fn is_gutted(change: &Change) -> bool {
    matches!((&change.before, &change.after), (Entry::File(old), Entry::File(new)) if new.size < old.size / 4)
}

fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    one.replace("\r\n", "\n") == other.replace("\r\n", "\n")
}

/// Tells a file that has moved. One that was too large to read is known by its size.
fn identity(entry: &Entry) -> Option<std::result::Result<Id, u64>> {
    if let Entry::File(file) = entry { Some(file.content.map_err(|_| file.size)) } else { None }
}

/// Newest first.
fn own_earlier_endings(reader: &Reader, step: &Step) -> Vec<Ending> {
    let own =
        Mention::since(reader, &step.project, i64::MIN).take(MOST_EARLIER_STEPS).filter(|it| it.party.is(&step.party));
    own.filter_map(|mention| Ending::find(reader, &mention.check)).collect()
}

/// What a file was before these steps made it what it is, also under another name.
fn first_version<'e>(newest_first: &'e [Ending], mut path: &'e Location, mut version: &'e Entry) -> &'e Entry {
    for ending in newest_first {
        let Some(change) = ending.change_of(path).filter(|change| change.after.is_same(version)) else { continue };
        // What this step lost has been reported, and the file has been the session's own since.
        if ending.lost.contains(path) {
            return &Entry::Absent;
        }
        let is_source = |other: &&Change| other.after == Entry::Absent && identity(&other.before) == identity(version);
        let source = (change.before == Entry::Absent).then(|| ending.changes.iter().find(is_source)).flatten();
        let Change { path: earlier_path, before, .. } = source.unwrap_or(change);
        (path, version) = (earlier_path, before);
    }
    version
}

/// Whether what `old` adds to `base` is missing from `new`. Words are compared, so that a formatter loses nothing. With
/// `is_blind`, nobody chose what to keep, and any word counts. Otherwise a third has to be gone.
pub(crate) fn loses_work(base: &[u8], old: &[u8], new: &[u8], is_blind: bool) -> bool {
    if is_same_text(old, base) || is_same_text(old, new) {
        return false;
    }
    if is_same_text(new, base) {
        return true;
    }
    if old.contains(&0) {
        return is_blind || new.len() < old.len() / 2;
    }
    let mut counts = HashMap::<&[u8], [usize; 3]>::new();
    for (side, text) in [base, old, new].into_iter().enumerate() {
        for word in text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()) {
            counts.entry(word).or_default().get_mut(side).into_iter().for_each(|count| *count += 1);
        }
    }
    let (mut work, mut lost) = (0, 0);
    for (word, [base, old, new]) in counts {
        work += word.len() * old.saturating_sub(base);
        lost += word.len() * old.saturating_sub(base.max(new));
    }
    lost > if is_blind { 0 } else { work / 3 }
}

#[cfg(test)]
mod tests {
    use super::loses_work;

    #[test]
    fn work_is_lost_when_its_words_are_gone_and_not_when_they_are_laid_out_anew() {
        let base = "function a() { return 1 }\n";
        let old = "function a() { return 1 }\nfunction total(items) { return items.reduce(sum, 'zero') }\n";
        let lost = |new: &str, is_blind| loses_work(base.as_bytes(), old.as_bytes(), new.as_bytes(), is_blind);
        assert!(lost(base, false));
        assert!(lost("function a() { return 2 }\n", false));
        assert!(!lost(&old.replace('\'', "\"").replace(' ', "\r\n  "), true));
        assert!(!lost(&old.replace("sum", "add"), false));
        assert!(lost(&old.replace("sum", "add"), true));
        assert!(!loses_work(base.as_bytes(), base.replace('\n', "\r\n").as_bytes(), b"", true));
        assert!(loses_work(old.as_bytes(), base.as_bytes(), old.as_bytes(), false), "a deletion is work too");
    }
}
