//! What earlier commands of the line have done to a repository.
//!
//! The repository is read before the line runs, so its answer holds only as far as those commands leave it alone.

use std::collections::BTreeMap;

use handrail_base::text::listed;

use super::restored_files;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::{AtStake, Ignored, LossQuery, Removal};

pub const EARLIER_COMMAND: &str = "an earlier command in the line could change it";
/// How many names or paths of each kind are kept track of.
const MOST_NOTED: usize = 16;
/// Programs that leave no new work in the project, beyond the paths that they are seen to write.
const TRACELESS: &str = "git gh glab rm rmdir mkdir mktemp chmod kill pkill sleep curl echo printf cat tee source .";
const MAKES_WORK: &str = "am apply cherry-pick merge mv rebase revert submodule update-index read-tree";
const MOVES_COMMITS: &str = "am cherry-pick filter-branch filter-repo rebase reset update-ref";

/// What earlier commands of the line have done.
#[derive(Default)]
pub struct Earlier {
    /// The branch that the line has checked out.
    pub switched_to: Option<String>,
    /// The remotes that the line has added, with their addresses.
    pub remotes: BTreeMap<String, String>,
    /// There may be uncommitted work that is not on the disk yet.
    pub changed_files: bool,
    /// Where git has written. Nothing here is told apart by repository, so there must be only one.
    pub(super) folders: Vec<String>,
    pub(super) questions: usize,
    /// The same as `changed_files`, for before the stash.
    made_untracked: bool,
    staged: bool,
    /// The paths whose untracked files have been staged.
    added: Vec<String>,
    /// Every change has been staged.
    staged_all: bool,
    /// Something has been staged that cannot be told from the disk.
    staged_new_files: bool,
    stashed_changes: bool,
    stashed_untracked: bool,
    changed_stashes: bool,
    applied_stash: bool,
    /// The newest stash holds the work that is on the disk now, and if true the untracked files too.
    new_stash: Option<bool>,
    /// Some of the uncommitted work has been committed or thrown away.
    shrank: bool,
    committed: bool,
    moved_commits: bool,
    fetched: bool,
    new_branches: Vec<String>,
    /// It has made commits, and then checked out another branch.
    left_new_commits: bool,
    deleted_branches: Vec<String>,
    /// Commits that have been given another name, merged or pushed.
    kept: Vec<String>,
    pub(super) aborted: bool,
    saved: Saved,
}

/// A commit or a push often fails, so what it saves counts only for the commands that `&&` joins to it.
#[derive(Default)]
struct Saved {
    changes: bool,
    untracked: bool,
    /// What `changed_files` was before the commit.
    changed_files: bool,
    pushed: Vec<String>,
}

impl Earlier {
    /// For a program that is more than a read.
    pub fn note_program(&mut self, program: &str, args: &[Value]) {
        let checks_out = program == "gh" && args.iter().any(|arg| arg.text == "checkout");
        self.moved_commits |= checks_out;
        self.changed_files |= !listed(TRACELESS, program);
    }

    pub(super) fn head(&self) -> String {
        self.switched_to.clone().unwrap_or_else(|| "HEAD".to_owned())
    }

    /// `HEAD~2` as it will be meant by then.
    pub(super) fn revision(&self, text: &str) -> String {
        match (text.strip_prefix("HEAD"), &self.switched_to) {
            (Some(rest), Some(branch)) => format!("{branch}{rest}"),
            (None, Some(branch)) if text.starts_with("@{") => format!("{branch}{text}"),
            _ => text.to_owned(),
        }
    }

    /// The next command runs whether or not the last one worked.
    pub fn may_have_failed(&mut self) {
        self.changed_files |= std::mem::take(&mut self.saved).changed_files;
    }

    pub(super) fn has_new_commits(&self) -> bool {
        self.committed || self.moved_commits
    }

    pub(super) fn kept(&self) -> Vec<String> {
        [self.kept.as_slice(), &self.saved.pushed].concat()
    }

    /// Leaves out what the line has saved, and adds what it has put in the way. `checked_out` is the current branch.
    pub(super) fn stakes(
        &self,
        folder: &str,
        is_temporary: bool,
        removal: Removal,
        checked_out: Option<&str>,
    ) -> Vec<AtStake> {
        let query = |removal| LossQuery { folder: folder.to_owned(), is_temporary, removal };
        let work = |removal| AtStake::Work { query: query(removal), may_shrink: false };
        match (&removal, self.new_stash) {
            (Removal::Stash(Some(0)), Some(takes_untracked)) if !self.applied_stash => {
                vec![work(Removal::NewStash { takes_untracked })]
            }
            (Removal::Stash(None), Some(takes_untracked)) if !self.applied_stash => {
                vec![work(Removal::NewStash { takes_untracked }), work(removal)]
            }
            // A hard reset deletes the new files that have been staged.
            (Removal::Reset { discards_changes: true, .. }, _) if !self.added.is_empty() && !self.committed => {
                let (paths, spared, ignored) = (self.added.clone(), Vec::new(), Ignored::Kept);
                let added =
                    Removal::Untracked { paths, takes_folders: true, takes_repositories: false, ignored, spared };
                vec![self.stake(query(removal), checked_out), work(added)]
            }
            _ => vec![self.stake(query(removal), checked_out)],
        }
    }

    fn stake(&self, mut query: LossQuery, checked_out: Option<&str>) -> AtStake {
        let is_put_away = self.stashed_changes || self.saved.changes;
        let has_new_changes = self.changed_files || (self.staged && !self.saved.changes);
        let has_new_commits = self.has_new_commits();
        let mut may_shrink = self.shrank;
        let is_known = match &mut query.removal {
            Removal::Reset { from, to, discards_changes, .. } => {
                *discards_changes &= !is_put_away;
                if to == from
                    || self.saved.pushed.contains(from)
                    || self.new_branches.contains(from) && !has_new_commits
                {
                    (*from, *to) = (String::new(), String::new());
                }
                // Staging saves nothing from a reset.
                let only_staged = self.staged_all || !self.added.is_empty();
                let only_staged = only_staged
                    && !self.changed_files
                    && !self.staged_new_files
                    && !self.committed
                    && !self.changed_stashes;
                may_shrink &= !only_staged;
                (!has_new_changes || only_staged)
                    && (from.is_empty() || (!has_new_commits && self.deleted_branches.is_empty()))
            }
            Removal::Move { branch, to, .. } => {
                may_shrink = false;
                let was_on_it = branch == "HEAD" || checked_out == Some(branch);
                let stays = *to == self.head() && (*branch == *to || checked_out == Some(branch));
                self.deleted_branches.is_empty() && (stays || !(self.left_new_commits || has_new_commits && was_on_it))
            }
            Removal::Changes { .. } if is_put_away && !has_new_changes => return AtStake::Nothing,
            Removal::Changes { source: None, .. } if self.staged_all && !self.changed_files => return AtStake::Nothing,
            Removal::Changes { source, .. } => !self.changed_files && (source.is_none() || !self.staged),
            Removal::Untracked { ignored: Ignored::Kept, .. }
                if (self.stashed_untracked || self.saved.untracked) && !self.changed_files =>
            {
                return AtStake::Nothing;
            }
            Removal::Untracked { .. } => !self.changed_files && !self.made_untracked,
            Removal::Stash(Some(0)) if self.applied_stash => return AtStake::Nothing,
            Removal::Stash(_) | Removal::NewStash { .. } => !self.changed_stashes,
            // A branch that went earlier in the line may have been all that kept these commits.
            Removal::Branches { names, .. } => {
                names.extend_from_slice(&self.deleted_branches);
                !has_new_commits
            }
            Removal::Worktree => !self.changed_files && !self.made_untracked && !self.committed,
            Removal::Push { .. } => !self.moved_commits && !self.fetched,
        };
        let is_of_files = !matches!(query.removal, Removal::Push { .. } | Removal::Stash(_) | Removal::Branches { .. });
        if is_known {
            AtStake::Work { query, may_shrink: may_shrink && is_of_files }
        } else {
            AtStake::Unknown(EARLIER_COMMAND)
        }
    }
}

/// Notes what a command that writes means for those after it.
pub fn note(walker: &mut Walker, verb: &str, options: &Options) {
    let (folder, is_sure, first) = (walker.folder(), walker.flow.is_sure(), options.operand(0));
    let paths: Vec<_> = options.operands.iter().take(MOST_NOTED).map(|path| walker.resolve(&path.text)).collect();
    let project = walker.place.project.clone();
    let earlier = &mut walker.earlier;
    let (head, mut kept) = (earlier.head(), None);
    let start =
        |index: usize| Some(options.operand(index)).filter(|it| !it.is_empty()).map_or(head.clone(), str::to_owned);
    if !earlier.folders.contains(&folder) && earlier.folders.len() < 2 && !listed("config remote", verb) {
        earlier.folders.push(folder);
    }
    // After a move, the branch no longer has just what was pushed.
    if listed(MOVES_COMMITS, verb) || listed("merge pull revert checkout switch", verb) {
        earlier.saved.pushed.retain(|name| *name != head);
    }
    let new_stash = if verb == "stash" { earlier.new_stash.take() } else { None };
    match (verb, first) {
        ("am" | "cherry-pick" | "merge" | "rebase" | "revert", _) if options.has("--abort") => {
            earlier.aborted |= verb == "rebase";
        }
        ("stash", "drop" | "clear") => (earlier.changed_stashes, earlier.applied_stash) = (true, false),
        ("stash", "apply" | "pop" | "branch") => {
            earlier.applied_stash = first == "apply"
                && listed("stash@{0} 0 _", options.operands.get(1).map_or("_", |it| &it.text))
                && is_sure;
            earlier.changed_stashes |= first != "apply";
            earlier.new_stash = new_stash.filter(|_| earlier.applied_stash);
            earlier.changed_files = true;
        }
        ("stash", _) => {
            let is_all = is_sure
                && options.has_only("-m -q -u -a --message --quiet --include-untracked --all")
                && (options.operands.len() <= 1
                    && listed("push save _", options.operands.first().map_or("_", |it| &it.text))
                    || first == "save");
            let is_as_on_disk =
                !(earlier.changed_files || earlier.changed_stashes || earlier.shrank || options.has("-a --all"));
            earlier.new_stash = (is_all && is_as_on_disk).then(|| options.has("-u --include-untracked"));
            (earlier.changed_stashes, earlier.applied_stash, earlier.shrank) = (true, false, earlier.shrank || !is_all);
            if is_all {
                earlier.made_untracked |= std::mem::take(&mut earlier.changed_files);
                (earlier.staged, earlier.staged_all, earlier.stashed_changes) = (false, false, true);
                earlier.added.clear();
                earlier.stashed_untracked = options.has("-u -a --include-untracked --all");
            }
        }
        ("checkout" | "switch", _) if restored_files(verb, options).is_empty() => {
            let created = options.value("-b -c").map(|name| name.text.clone());
            let replaced = options.value("-B -C --force-create").map(|name| name.text.clone());
            earlier.left_new_commits |=
                earlier.committed && (created.is_none() && replaced.is_none() || !first.is_empty());
            earlier.moved_commits |= replaced.is_some() || options.has("--orphan");
            earlier.switched_to =
                created.clone().or(replaced).or_else(|| Some(first.to_owned()).filter(|name| !name.is_empty()));
            kept = created.as_ref().map(|_| start(0));
            earlier.new_branches.extend(created);
        }
        ("branch" | "tag", _) if options.has_only("-a -m -q --no-track") && (verb == "tag" || !options.has("-m")) => {
            kept = Some(start(1))
        }
        ("branch", _) if options.has("-d -D --delete") => {
            earlier.deleted_branches.extend(options.operands.iter().take(64).map(|name| name.text.clone()));
        }
        ("branch" | "tag", _) => earlier.moved_commits |= options.has("-f --force -m -M -d --delete"),
        ("add", _) => {
            earlier.may_have_failed();
            let is_plain = is_sure
                && options.has_only("-A -u -v --all --update --verbose")
                && options.operands.len() + earlier.added.len() <= MOST_NOTED
                && options.operands.iter().all(|path| path.is_known() && !path.text.starts_with(':'));
            let paths =
                if paths.is_empty() && options.has("-A -u --all --update") { vec![project.clone()] } else { paths };
            if is_plain {
                earlier.staged_all = paths.contains(&project);
                earlier.added.extend(paths.into_iter().filter(|_| !options.has("-u --update")));
                // What the line has written by now is staged too, and a commit would save it.
                earlier.staged_new_files |= earlier.staged_all && std::mem::take(&mut earlier.changed_files);
                earlier.made_untracked |= earlier.staged_new_files;
            } else {
                earlier.staged_new_files = true;
            }
            (earlier.staged, earlier.shrank) = (true, true);
        }
        ("commit", _) => {
            let is_whole =
                is_sure && options.operands.is_empty() && !options.has("-p --patch --interactive --dry-run -o --only");
            let has_all_staged = earlier.staged_all && !earlier.changed_files;
            earlier.may_have_failed();
            if is_whole && (has_all_staged || options.has("-a --all")) {
                let untracked = has_all_staged && earlier.added.contains(&project);
                let changed_files = std::mem::take(&mut earlier.changed_files);
                earlier.made_untracked |= changed_files;
                earlier.saved = Saved { changes: true, untracked, changed_files, pushed: Vec::new() };
            }
            (earlier.committed, earlier.shrank) = (true, true);
            earlier.moved_commits |= options.has("--amend");
        }
        ("push", _) if is_sure && !options.has("-n -d --dry-run --delete --tags") => {
            let refspecs = options.operands.iter().skip(1).take(MOST_NOTED);
            let sources = refspecs.filter_map(|refspec| refspec.text.trim_start_matches('+').split(':').next());
            let mut pushed: Vec<_> = sources.filter(|it| !it.is_empty()).map(|it| earlier.revision(it)).collect();
            pushed.extend((options.operands.len() < 2).then(|| head.clone()));
            earlier.saved.pushed = pushed;
        }
        ("merge", _) if !options.has("--squash --no-commit --abort") => kept = Some(start(0)),
        ("fetch" | "pull", _) => earlier.fetched = true,
        ("remote", "add" | "set-url") => {
            _ = earlier.remotes.insert(options.operand(1).to_owned(), options.operand(2).to_owned())
        }
        ("worktree", "add") | ("clone" | "init", _) => earlier.made_untracked = true,
        ("reset", _) if options.has("--h|ard") => earlier.moved_commits |= !first.is_empty() && first != "HEAD",
        ("reset" | "rm", _) => {
            earlier.changed_files = true;
            earlier.moved_commits |= !first.is_empty() && first != "HEAD" && verb == "reset";
        }
        _ => {
            let is_known = listed(super::WRITES, verb);
            earlier.changed_files |=
                !is_known || listed(MAKES_WORK, verb) || (verb == "checkout" && options.operands.len() > 1);
            earlier.moved_commits |= !is_known || listed(MOVES_COMMITS, verb);
        }
    }
    earlier.kept.extend(kept.filter(|_| is_sure && earlier.kept.len() < MOST_NOTED));
}
