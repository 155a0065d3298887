//! The commits that only one name leads to.

use gix::ObjectId;
use handrail_analysis::stakes::{Loss, LostCommit};
use handrail_base::text;

use crate::changes::bytes_at;
use crate::{Repository, Result};

const MOST_COUNTED: usize = 1000;
const MOST_LISTED: usize = 100;

impl Repository {
    /// The history of `tips` that is not also that of a commit in `kept`.
    pub(crate) fn only_reached_from(&self, tips: &[ObjectId], kept: &[ObjectId]) -> Result<Vec<ObjectId>> {
        if tips.iter().all(|tip| kept.contains(tip)) {
            return Ok(Vec::new());
        }
        let walk = self.git.rev_walk(tips.iter().copied()).with_hidden(kept.iter().copied()).all()?;
        walk.take(MOST_COUNTED).map(|commit| Ok(commit?.id)).collect()
    }

    /// The commits of the references whose full name `counts`.
    pub(crate) fn tips(&self, prefix: &str, counts: impl Fn(&str) -> bool) -> Result<Vec<ObjectId>> {
        let (references, mut tips) = (self.git.references()?, Vec::new());
        for reference in references.prefixed(prefix)?.flatten() {
            // A symbolic one, such as `origin/HEAD`, only repeats another.
            if reference.try_id().is_some() && counts(&reference.name().as_bstr().to_string()) {
                let mut reference = reference;
                tips.extend(reference.peel_to_commit().ok().map(|commit| commit.id));
            }
        }
        Ok(tips)
    }

    /// What is lost if the references called `gone` no longer lead to `tips`.
    pub(crate) fn orphans(&self, tips: &[ObjectId], mut kept: Vec<ObjectId>, gone: &[String]) -> Result<Vec<ObjectId>> {
        let mut orphans = self.only_reached_from(tips, &kept)?;
        // There may be thousands of the later kinds, and mostly the earlier ones settle it.
        for prefix in ["refs/heads/", "refs/remotes/", "refs/tags/"] {
            if !orphans.is_empty() {
                kept.extend(self.tips(prefix, |name| !gone.iter().any(|it| it == name))?);
                orphans = self.only_reached_from(tips, &kept)?;
            }
        }
        Ok(orphans)
    }

    /// What is lost if `branch`, which may be `HEAD`, is pointed at `to`.
    pub(crate) fn left_behind(&self, branch: &str, to: &str, mut kept: Vec<ObjectId>) -> Result<Loss> {
        let (name, moved) = match branch {
            "" => return Ok(Loss::default()),
            "HEAD" => (branch.to_owned(), self.git.head_name()?.map(|name| name.to_string())),
            _ => (format!("refs/heads/{branch}"), Some(format!("refs/heads/{branch}"))),
        };
        kept.extend(self.commit_named(to));
        self.lost_commits(&self.orphans(self.commit_named(&name).as_slice(), kept, moved.as_slice())?)
    }

    /// The branch that an aborted rebase goes back to, if one is under way.
    pub(crate) fn branch_in_rebase(&self) -> Option<String> {
        ["rebase-merge", "rebase-apply"].iter().find_map(|folder| {
            let name = bytes_at(&self.git.git_dir().join(folder).join("head-name"), 4096)?;
            Some(String::from_utf8_lossy(&name).trim().strip_prefix("refs/heads/")?.to_owned())
        })
    }

    /// Whether `into` has every file just as the branch left it, as it does after a squash.
    pub(crate) fn is_squashed(&self, tip: ObjectId, into: ObjectId) -> Result<bool> {
        let Some(base) = self.git.merge_base(tip, into)? else { return Ok(false) };
        let changes = self.differences(Some(self.tree_of(base.detach())?), Some(self.tree_of(tip)?))?;
        let tree = self.tree_of(into)?;
        Ok(!changes.is_empty() && changes.iter().all(|change| self.entry_at(tree, &change.path) == change.new))
    }

    pub(crate) fn lost_commits(&self, ids: &[ObjectId]) -> Result<Loss> {
        let (email, name) = (self.setting("user.email"), self.setting("user.name"));
        let describe = |id: &ObjectId| {
            let commit = self.git.find_commit(*id)?;
            let author = commit.author()?;
            let is_own = email.as_ref().is_some_and(|own| author.email.eq_ignore_ascii_case(own.as_bytes()))
                || name.as_ref().is_some_and(|own| author.name == own);
            Ok(LostCommit {
                id: id.to_hex_with_len(8).to_string(),
                subject: text::clip(&commit.message()?.summary().to_string(), 100),
                author: text::clip(&author.name.to_string(), 60),
                is_own,
            })
        };
        let commits = ids.iter().take(MOST_LISTED).map(describe).collect::<Result<_>>()?;
        Ok(Loss { commits, commit_count: u32::try_from(ids.len()).unwrap_or(u32::MAX), ..Loss::default() })
    }
}
