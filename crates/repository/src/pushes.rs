//! What a forced push would take off a remote's branches.

use std::path::Path;
use std::time::Duration;

use gix::ObjectId;
use handrail_analysis::effects::is_shared_branch;
use handrail_analysis::stakes::Loss;

use crate::{Error, Repository, Result};

/// For this long, what was last heard of a remote's own branch is taken as still true.
const FRESH_FOR: Duration = Duration::from_secs(15 * 60);
const UNFETCHED: Error = Error::Unknown("the remote may have commits that have not been fetched");
const UNCLEAR: Error = Error::Unknown("it is not clear which branch of the remote is meant");

pub struct Push<'p> {
    pub remote: Option<&'p str>,
    pub refspecs: &'p [String],
    pub head: &'p str,
    pub has_lease: bool,
}

impl Repository {
    pub(crate) fn lost_by_push(&self, push: &Push) -> Result<Loss> {
        let checked_out = self.git.head_name()?.map(|name| name.shorten().to_string());
        let branch = if push.head == "HEAD" { checked_out.unwrap_or_default() } else { push.head.to_owned() };
        let of_branch = |key: &str| self.setting(&format!("branch.{branch}.{key}"));
        let configured =
            || of_branch("pushRemote").or_else(|| self.setting("remote.pushDefault")).or_else(|| of_branch("remote"));
        let remote = push.remote.map(str::to_owned).or_else(configured).unwrap_or_else(|| "origin".to_owned());
        let mut refspecs = push.refspecs.to_vec();
        if refspecs.is_empty() {
            let has_own_rule =
                ["push", "mirror"].iter().any(|key| self.setting(&format!("remote.{remote}.{key}")).is_some());
            refspecs.push(match self.setting("push.default").as_deref() {
                _ if has_own_rule => return Err(UNCLEAR),
                Some("matching") => return Err(UNCLEAR),
                Some("upstream" | "tracking") => format!("HEAD:{}", of_branch("merge").ok_or(UNCLEAR)?),
                _ => "HEAD".to_owned(),
            });
        }
        let mut loss = Loss::default();
        for refspec in refspecs.iter().take(64).map(|refspec| refspec.trim_start_matches('+')) {
            let (source, destination) = refspec.split_once(':').unwrap_or((refspec, refspec));
            let [source, destination] = [(source, push.head), (destination, branch.as_str())].map(|(name, head)| {
                if matches!(name, "HEAD" | "@") { head } else { name.trim_start_matches("refs/heads/") }
            });
            let is_tag = self.git.try_find_reference(&format!("refs/tags/{destination}")).is_ok_and(|it| it.is_some());
            if destination.is_empty() || destination.starts_with("refs/") || destination.contains('*') || is_tag {
                return Err(UNCLEAR);
            }
            let pushed = if source.is_empty() { None } else { Some(self.commit_named(source).ok_or(UNCLEAR)?) };
            loss.add(&self.lost_from_branch(&remote, destination, pushed, push.has_lease)?);
        }
        Ok(loss)
    }

    /// `pushed` is `None` where the branch is deleted.
    fn lost_from_branch(&self, remote: &str, branch: &str, pushed: Option<ObjectId>, has_lease: bool) -> Result<Loss> {
        let tracking = format!("refs/remotes/{remote}/{branch}");
        let (mut tip, is_shared) = (self.commit_named(&tracking), is_shared_branch(branch));
        // With a lease, git itself refuses if the remote has moved.
        let mut is_current = has_lease || (!is_shared && tip.is_some() && self.was_just_heard(&tracking, branch));
        if let Some(other) = self.on_this_disk(remote).filter(|_| !has_lease) {
            (tip, is_current) = (other.commit_named(&format!("refs/heads/{branch}")), true);
            if let Some(tip) = tip.filter(|tip| !self.git.has_object(tip)) {
                let unfetched = other.git.rev_walk([tip]).selected(|id| !self.git.has_object(id))?;
                return other.lost_commits(&unfetched.flatten().take(1000).map(|it| it.id).collect::<Vec<_>>());
            }
        }
        let tips = Vec::from_iter(tip);
        let mut kept = Vec::from_iter(pushed);
        // People build on a shared branch, so a commit that is taken off it is a loss wherever else it is.
        if !is_shared && !self.only_reached_from(&tips, &kept)?.is_empty() {
            kept.extend(self.tips(&format!("refs/remotes/{remote}/"), |name| name != tracking)?);
        }
        let mut lost = self.only_reached_from(&tips, &kept)?;
        if let Some(pushed) = pushed.filter(|_| has_lease && !is_shared && !lost.is_empty()) {
            // A rebase or an amendment keeps a commit's author and time.
            let authorship = |id: &ObjectId| {
                let commit = self.git.find_commit(*id).ok()?;
                commit.author().ok().map(|it| (it.email.to_owned(), it.time.to_owned()))
            };
            let rewritten: Vec<_> = self.only_reached_from(&[pushed], &tips)?.iter().filter_map(authorship).collect();
            lost.retain(|id| authorship(id).is_none_or(|own| !rewritten.contains(&own)));
        }
        if lost.is_empty() && !is_current { Err(UNFETCHED) } else { self.lost_commits(&lost) }
    }

    fn on_this_disk(&self, remote: &str) -> Option<Self> {
        let address = ["pushurl", "url"].iter().find_map(|key| self.setting(&format!("remote.{remote}.{key}")));
        let address = address.as_deref().unwrap_or(remote);
        let path = address.strip_prefix("file://").unwrap_or(address);
        // A share is another machine.
        let is_local = path.starts_with('.')
            || Path::new(path).is_absolute() && !path.starts_with('\\') && !path.starts_with("//");
        Self::open(&self.root.join(Some(path).filter(|_| is_local)?)).ok()
    }

    /// Whether the branch was fetched or pushed a moment ago.
    fn was_just_heard(&self, tracking: &str, branch: &str) -> bool {
        let is_fresh = |path: &Path| {
            let written = path.metadata().ok().filter(std::fs::Metadata::is_file).and_then(|file| file.modified().ok());
            written.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < FRESH_FOR)
        };
        let fetched = self.git.git_dir().join("FETCH_HEAD");
        let names_it =
            || std::fs::read_to_string(&fetched).is_ok_and(|text| text.contains(&format!("branch '{branch}' of")));
        is_fresh(&self.git.common_dir().join(tracking)) || (is_fresh(&fetched) && names_it())
    }
}
