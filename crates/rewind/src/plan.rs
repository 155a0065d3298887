//! Compares what is wanted with the disk, and says what a rewind would do. Nothing is written.

use std::collections::BTreeMap;

use handrail_base::digest;
use handrail_checkpoints::store::Reader;
use handrail_checkpoints::{Entry, Location, look_at};
use handrail_home::Home;
use serde::Serialize;

use crate::difference::{ChangeKind, Difference};
use crate::wanted::{Scope, Wanted, Wish};
use crate::{Result, git};

pub struct Plan {
    pub(crate) home: Home,
    pub(crate) reader: Reader,
    pub(crate) wanted: Wanted,
    /// A folder comes before what is in it.
    pub(crate) items: BTreeMap<Location, Item>,
}

pub(crate) struct Item {
    pub now: Entry,
    pub then: Entry,
    pub source: usize,
    pub changed_since: bool,
    pub cannot: Option<String>,
    /// A folder that is only made or removed for the sake of what is in it.
    is_implied: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RewindPreview"))]
pub struct Preview {
    pub check: String,
    /// `None` for an earlier rewind.
    pub action: Option<String>,
    pub project: String,
    pub files: Vec<PlannedFile>,
    /// What is done to branches and stashes, in words.
    pub history: Vec<String>,
    /// What stays as it is, although it may not be as it was.
    pub left_out: Vec<LeftOut>,
    /// The agent did not say when the action ended, so later changes cannot be told from its own.
    pub has_unreported_end: bool,
    /// It replaces only what the action itself left, so nobody need look first.
    pub is_plain: bool,
    /// Changes when the rewind would do something else.
    pub seal: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PlannedFile {
    /// Relative to the project, if it is in that.
    pub path: String,
    pub does: Does,
    pub is_folder: bool,
    /// Somebody has changed it since the action. The rewind's own checkpoint keeps that version.
    pub changed_since: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RewindDoes"))]
#[serde(rename_all = "snake_case")]
pub enum Does {
    BringBack,
    Revert,
    Remove,
    ResetMode,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "LeftOutFile"))]
pub struct LeftOut {
    pub path: String,
    pub why: String,
}

impl Plan {
    /// `check` may be the start of an id.
    pub fn new(home: &Home, check: &str, scope: &Scope) -> Result<Self> {
        let reader = Reader::open(home);
        let mut wanted = Wanted::of(home, &reader, check, scope)?;
        let wishes = std::mem::take(&mut wanted.paths);
        let mut plan = Self { home: home.clone(), reader, wanted, items: BTreeMap::new() };
        for (path, wish) in wishes {
            plan.add(path, wish, false);
        }
        plan.add_folders();
        plan.find_obstacles();
        Ok(plan)
    }

    fn add(&mut self, path: Location, Wish { before, after, was_changed_between, source }: Wish, is_implied: bool) {
        // What lies behind a link that has taken a folder's place is not this path.
        let found = if Location::of(&path.path()) == path { look_at(&path) } else { Some(Entry::Absent) };
        let now = found.clone().unwrap_or(Entry::Absent);
        if found.is_some() && now.is_same(&before) {
            return;
        }
        let is_kept = |id| self.wanted.snapshots.get(source).is_some_and(|it| it.has_content(&self.reader, id));
        let cannot = match before.why_unsaved() {
            Some(why) => Some(format!("it was not saved, because {}", why.in_words())),
            None if found.is_none() => Some("a pipe, socket or device is in its place".into()),
            None if !before.content().is_none_or(is_kept) => Some("its content is no longer kept".into()),
            None => None,
        };
        let changed_since = was_changed_between || after.is_some_and(|after| !after.is_same(&now));
        self.items.insert(path, Item { now, then: before, source, changed_since, cannot, is_implied });
    }

    /// A checkpoint does not list the folders that git knows of.
    fn add_folders(&mut self) {
        let above = self.items.iter().flat_map(|(path, item)| path.ancestors().map(|folder| (folder, item.source)));
        for (folder, source) in above.collect::<BTreeMap<_, _>>() {
            let then = self.wanted.snapshots.get(source).and_then(|snapshot| snapshot.at(&folder));
            let is_there = folder.path().symlink_metadata().is_ok_and(|found| found.is_dir());
            let differs =
                |then: &Entry| if is_there { *then == Entry::Absent } else { matches!(then, Entry::Folder { .. }) };
            let is_free = is_there || folder.path().symlink_metadata().is_err();
            if let Some(before) = then.filter(|then| is_free && differs(then) && !self.items.contains_key(&folder)) {
                self.add(folder, Wish { before, after: None, was_changed_between: false, source }, true);
            }
        }
    }

    fn find_obstacles(&mut self) {
        let paths: Vec<_> = self.items.keys().cloned().collect();
        for path in paths.iter().rev() {
            let goes = |child: std::fs::DirEntry| {
                self.planned(&path.child(&child.file_name())).is_some_and(|it| it.then == Entry::Absent)
            };
            let is_removed_folder =
                self.planned(path).is_some_and(|item| item.now.is_folder() && !item.then.is_folder());
            if is_removed_folder && !path.path().read_dir().into_iter().flatten().flatten().all(goes) {
                self.refuse(path, "it is a folder with other files in it".into());
            }
        }
        for path in &paths {
            let is_in_the_way = |folder: &Location| match self.planned(folder) {
                Some(item) => !item.then.is_folder(),
                None => folder.path().symlink_metadata().is_ok_and(|found| !found.is_dir()),
            };
            let is_made = self.planned(path).is_some_and(|item| item.then != Entry::Absent);
            if let Some(folder) = path.ancestors().find(|folder| is_made && is_in_the_way(folder)) {
                self.refuse(path, format!("{} is no longer a folder", folder.shown_in(&self.wanted.project)));
            }
        }
        self.items.retain(|_, item| !item.is_implied || item.cannot.is_none());
    }

    fn planned(&self, path: &Location) -> Option<&Item> {
        self.items.get(path).filter(|item| item.cannot.is_none())
    }

    fn refuse(&mut self, path: &Location, why: String) {
        self.items.get_mut(path).into_iter().for_each(|item| item.cannot = Some(why.clone()));
    }

    pub(crate) fn to_do(&self) -> impl DoubleEndedIterator<Item = (&Location, &Item)> {
        self.items.iter().filter(|(_, item)| item.cannot.is_none())
    }

    pub fn preview(&self) -> Preview {
        let Wanted { check, action, project, has_unreported_end, .. } = &self.wanted;
        let file = |(path, item): (&Location, &Item)| PlannedFile {
            path: path.shown_in(project),
            does: match ChangeKind::of(&item.now, &item.then) {
                ChangeKind::Created => Does::BringBack,
                ChangeKind::Deleted => Does::Remove,
                ChangeKind::Changed => Does::Revert,
                ChangeKind::Mode => Does::ResetMode,
            },
            is_folder: if item.then == Entry::Absent { &item.now } else { &item.then }.is_folder(),
            changed_since: item.changed_since,
        };
        let history = git::describe(&self.wanted.history);
        let states: Vec<_> =
            self.to_do().map(|(path, item)| (path, item.now.content(), item.now.is_folder())).collect();
        Preview {
            seal: digest::of_bytes(format!("{states:?} {history:?}").as_bytes()),
            is_plain: self
                .to_do()
                .all(|(_, item)| !item.changed_since && (!has_unreported_end || item.now == Entry::Absent)),
            check: check.clone(),
            action: action.as_ref().map(|check| check.action.operation.headline()),
            project: project.to_string(),
            files: self.to_do().map(file).collect(),
            left_out: self.left_out(),
            has_unreported_end: *has_unreported_end,
            history,
        }
    }

    pub(crate) fn left_out(&self) -> Vec<LeftOut> {
        let Wanted { project, of_unknown_origin, snapshots, is_whole, .. } = &self.wanted;
        let unsaved = snapshots.first().filter(|_| *is_whole).into_iter().flat_map(|snapshot| snapshot.left_out());
        // One that is still there is listed only where a change inside it would have gone unseen.
        let unseen = unsaved.filter(|(path, _)| path.path().is_dir());
        let mut all: BTreeMap<_, _> =
            unseen.map(|(path, why)| (path, format!("it was not saved, because {}", why.in_words()))).collect();
        all.extend(
            of_unknown_origin.iter().map(|path| (path.clone(), "it is new, and may not be this action's".into())),
        );
        all.extend(self.items.iter().filter_map(|(path, item)| Some((path.clone(), item.cannot.clone()?))));
        all.into_iter().map(|(path, why)| LeftOut { path: path.shown_in(project), why }).collect()
    }

    /// From the file as it is to the file as it will be. `path` is as the preview has it.
    pub fn difference(&self, path: &str) -> Option<Difference> {
        let project = &self.wanted.project;
        let location = Location::of(&project.path().join(path));
        let item = self.items.get(&location)?;
        let snapshot = self.wanted.snapshots.get(item.source)?;
        let then = |id| snapshot.content(&self.reader, id);
        Some(Difference::of(path, (&item.now, &|_| std::fs::read(location.path()).ok()), (&item.then, &then)))
    }
}

impl Preview {
    pub fn has_nothing_to_do(&self) -> bool {
        self.files.is_empty() && self.history.is_empty()
    }
}
