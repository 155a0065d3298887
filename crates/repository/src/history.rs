//! Where branches and stashes point, and what no name leads to any more.

use std::collections::{BTreeMap, HashSet};

use gix::ObjectId;

use crate::{Hash, Repository, Result, hash_of};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// The branch that is checked out, by its full name.
    pub branch: Option<String>,
    /// By full name. A detached `HEAD` counts as one.
    pub tips: BTreeMap<String, Hash>,
    /// Oldest first, each with its message.
    pub stashes: Vec<(Hash, String)>,
}

/// A commit, tree or blob, as `git hash-object` takes it.
pub struct Object {
    pub id: Hash,
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

impl Repository {
    pub fn names(&self) -> Result<Names> {
        let (head, references) = (self.git.head()?, self.git.references()?);
        let branch = head.referent_name().map(|name| name.as_bstr().to_string());
        let branches = references.local_branches()?.flatten();
        let mut tips: BTreeMap<_, _> =
            branches.filter_map(|it| Some((it.name().as_bstr().to_string(), hash_of(it.try_id()?.detach())))).collect();
        tips.extend(head.id().filter(|_| branch.is_none()).map(|id| ("HEAD".to_owned(), hash_of(id.detach()))));
        let stashes = self.stashes()?.into_iter().map(|(id, message)| (hash_of(id), message)).collect();
        Ok(Names { branch, tips, stashes })
    }

    /// Oldest first, each with its message.
    pub(crate) fn stashes(&self) -> Result<Vec<(ObjectId, String)>> {
        let Some(stash) = self.git.try_find_reference("refs/stash")? else { return Ok(Vec::new()) };
        let mut log = stash.log_iter();
        Ok(log.all()?.into_iter().flatten().flatten().map(|line| (line.new_oid(), line.message.to_string())).collect())
    }

    /// Whether `commit` is `tip`, or in its history.
    pub fn leads_to(&self, tip: Hash, commit: Hash) -> bool {
        self.only_reached_from(&[commit.into()], &[tip.into()]).is_ok_and(|others| others.is_empty())
    }

    /// The commits in the history of `tip` that no branch or tag leads to.
    pub fn dropped_with(&self, tip: Hash) -> Result<Vec<Hash>> {
        let head = self.git.head()?.id().map(|id| id.detach());
        Ok(self.orphans(&[tip.into()], head.into_iter().collect(), &[])?.into_iter().map(hash_of).collect())
    }

    /// Gives `take` each commit, and what it adds to its first parent, until that returns false.
    pub fn objects_of(&self, commits: &[Hash], mut take: impl FnMut(Object) -> bool) -> Result<()> {
        let mut given = HashSet::new();
        let mut give = |id: ObjectId, kind| {
            let object = given.insert(id).then(|| self.object(hash_of(id))).flatten();
            object.is_none_or(|bytes| take(Object { id: hash_of(id), kind, bytes }))
        };
        for commit in commits.iter().copied().map(ObjectId::from) {
            let parent = self.git.find_commit(commit)?.parent_ids().next().map(|id| id.detach());
            let mut waiting = vec![(self.tree_of(commit)?, parent.map(|id| self.tree_of(id)).transpose()?)];
            let mut goes_on = give(commit, "commit");
            while let Some((tree, earlier)) = waiting.pop().filter(|_| goes_on) {
                goes_on = give(tree, "tree");
                let earlier = self.entries(earlier)?;
                for (name, entry) in self.entries(Some(tree))? {
                    match earlier.get(&name) {
                        Some(same) if same.id == entry.id => {}
                        old if entry.is_folder => {
                            waiting.push((entry.id, old.filter(|it| it.is_folder).map(|it| it.id)))
                        }
                        _ => goes_on = goes_on && give(entry.id, "blob"),
                    }
                }
            }
            if !goes_on {
                break;
            }
        }
        Ok(())
    }
}
