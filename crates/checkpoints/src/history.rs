//! The branches and stashes that a step moved or dropped, with copies of the commits that git may now forget.

use std::collections::BTreeMap;

use handrail_base::Ignore;
use handrail_repository::Repository;
use serde::{Deserialize, Serialize};

use crate::store::Writer;
use crate::{Id, Location, Snapshot};

/// Of the dropped commits of one step. git itself keeps the rest for two weeks, unless it is told not to.
const MOST_SAVED_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Names {
    pub branch: Option<String>,
    pub tips: BTreeMap<String, Id>,
    pub stashes: Vec<(Id, String)>,
}

impl From<handrail_repository::Names> for Names {
    fn from(handrail_repository::Names { branch, tips, stashes }: handrail_repository::Names) -> Self {
        let tips = tips.into_iter().map(|(name, tip)| (name, Id(tip))).collect();
        Self { branch, tips, stashes: stashes.into_iter().map(|(id, message)| (Id(id), message)).collect() }
    }
}

impl Names {
    fn commits(&self) -> impl Iterator<Item = Id> {
        self.tips.values().copied().chain(self.stashes.iter().map(|(id, _)| *id))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryChange {
    /// Of the checkout.
    pub root: Location,
    pub what: Move,
    /// How many commits no branch or tag leads to any more.
    pub dropped: usize,
    /// Nothing took their place, as it does after an amend, a rebase or a stash that is applied.
    pub is_loss: bool,
    pub objects: Vec<SavedObject>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Move {
    /// By its full name. It was deleted, or moved to a commit that does not follow from the one it had.
    Branch {
        name: String,
        was: Id,
        now: Option<Id>,
    },
    StashDropped {
        commit: Id,
        message: String,
    },
    /// Another branch was checked out. Both are full names.
    Switched {
        was: String,
        now: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedObject {
    pub id: Id,
    /// `commit`, `tree` or `blob`.
    pub kind: String,
    pub content: Id,
}

/// Whether a commit or a stash was made between the two.
pub(crate) fn has_new_commits(before: &Snapshot, after: &Snapshot) -> bool {
    let is_new = |commit| !before.checkouts().any(|checkout| checkout.names.commits().any(|old| old == commit));
    after.checkouts().any(|checkout| checkout.names.commits().any(is_new))
}

/// With a `writer`, the dropped commits are saved.
pub(crate) fn changes(
    before: &Snapshot,
    after: &Snapshot,
    writer: Option<&Writer>,
    changed_files: bool,
) -> Vec<HistoryChange> {
    let (mut changes, mut room) = (Vec::<HistoryChange>::new(), MOST_SAVED_BYTES);
    for then in before.checkouts() {
        let Some(now) = after.checkouts().find(|it| it.root == then.root && it.names != then.names) else { continue };
        let Ok(repository) = Repository::open_without_settings(&then.root.path()) else { continue };
        for what in moves(&then.names, &now.names, &repository) {
            let (commits, is_loss) = match &what {
                Move::Branch { was, now, .. } => {
                    (repository.dropped_with(was.0), now.is_none_or(|now| repository.leads_to(was.0, now.0)))
                }
                Move::StashDropped { commit, .. } => (repository.dropped_with(commit.0), !changed_files),
                Move::Switched { .. } => (Ok(Vec::new()), false),
            };
            let (commits, mut objects) = (commits.unwrap_or_default(), Vec::new());
            let saved = repository.objects_of(&commits, |object| {
                room = room.saturating_sub(object.bytes.len());
                let content = writer.filter(|_| room > 0).and_then(|writer| writer.put(&object.bytes).ok());
                objects.extend(content.map(|content| SavedObject {
                    id: Id(object.id),
                    kind: object.kind.into(),
                    content,
                }));
                content.is_some()
            });
            saved.ignore("a rewind says so if git has forgotten them too");
            let (root, dropped) = (then.root.clone(), commits.len());
            // Worktrees share their branches.
            if !changes.iter().any(|known| known.what == what) {
                changes.push(HistoryChange { root, what, dropped, is_loss: is_loss && dropped > 0, objects });
            }
        }
    }
    changes
}

fn moves(then: &Names, now: &Names, repository: &Repository) -> Vec<Move> {
    let mut moves = Vec::new();
    for (name, was) in &then.tips {
        let now = now.tips.get(name).copied();
        let is_kept = match now {
            Some(now) => now == *was || repository.leads_to(now.0, was.0),
            None => name == "HEAD" && repository.dropped_with(was.0).is_ok_and(|commits| commits.is_empty()),
        };
        moves.extend((!is_kept).then(|| Move::Branch { name: name.clone(), was: *was, now }));
    }
    let dropped = then.stashes.iter().filter(|(commit, _)| now.stashes.iter().all(|(kept, _)| kept != commit));
    moves.extend(dropped.map(|(commit, message)| Move::StashDropped { commit: *commit, message: message.clone() }));
    let switch = then.branch.clone().zip(now.branch.clone()).filter(|(was, now)| was != now);
    moves.extend(switch.map(|(was, now)| Move::Switched { was, now }));
    moves
}
