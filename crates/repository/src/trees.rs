//! Compares the trees of commits.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;

use crate::{Error, Repository, Result};

const MOST_DIFFERENCES: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    pub id: ObjectId,
    pub is_folder: bool,
}

/// A file that is not the same in two trees.
pub struct Difference {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

impl Repository {
    /// By name.
    pub(crate) fn entries(&self, tree: Option<ObjectId>) -> Result<BTreeMap<Vec<u8>, Entry>> {
        let Some(tree) = tree.map(|id| self.git.find_tree(id)).transpose()? else { return Ok(BTreeMap::new()) };
        let entries = tree.decode()?.entries.into_iter();
        Ok(entries
            .map(|it| (it.filename.to_vec(), Entry { id: it.oid.to_owned(), is_folder: it.mode.is_tree() }))
            .collect())
    }

    pub(crate) fn entry_at(&self, tree: ObjectId, path: &str) -> Option<ObjectId> {
        path.split('/').try_fold(tree, |tree, name| Some(self.git.find_tree(tree).ok()?.find_entry(name)?.object_id()))
    }

    pub(crate) fn differences(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<Difference>> {
        let (mut found, mut waiting) = (Vec::new(), vec![(String::new(), old, new)]);
        let mut compared = 0;
        while let Some((folder, old, new)) = waiting.pop() {
            let (old, new) = (self.entries(old)?, self.entries(new)?);
            for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let sides = [old.get(name), new.get(name)];
                let path = || format!("{folder}{}", String::from_utf8_lossy(name));
                let [old, new] = sides.map(|side| side.filter(|it| it.is_folder).map(|it| it.id));
                waiting.extend((old != new).then(|| (path() + "/", old, new)));
                let [old, new] = sides.map(|side| side.filter(|it| !it.is_folder).map(|it| it.id));
                found.extend((old != new).then(|| Difference { path: path(), old, new }));
            }
            compared += 1;
            if found.len() + compared > MOST_DIFFERENCES {
                return Err(Error::Unknown("the commits differ in more than 100,000 files"));
            }
        }
        Ok(found)
    }
}
