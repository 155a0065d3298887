//! What a git command would take away, as a question for the repository.
//!
//! The repository is read before the line runs, so its answer holds only if no earlier command of the line changes it.

use std::collections::BTreeMap;

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::restored_files;
use crate::Site;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::{AtStake, Ignored, LossQuery, Removal};

const EARLIER_COMMAND: &str = "an earlier command in the line could change it";
/// How many questions one line may put to repositories.
const MOST_QUESTIONS: usize = 8;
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
    folders: Vec<String>,
    questions: usize,
    /// The same as `changed_files`, for before the stash.
    made_untracked: bool,
    staged: bool,
    stashed_changes: bool,
    stashed_untracked: bool,
    changed_stashes: bool,
    applied_stash: bool,
    /// Some of the uncommitted work has been committed or thrown away.
    shrank: bool,
    committed: bool,
    moved_commits: bool,
    fetched: bool,
    new_branches: Vec<String>,
    deleted_branches: Vec<String>,
    /// Commits that have been given another name, merged or pushed.
    kept: Vec<String>,
}

impl Earlier {
    /// For a program that is more than a read.
    pub fn note_program(&mut self, program: &str, args: &[Value]) {
        let checks_out = program == "gh" && args.iter().any(|arg| arg.text == "checkout");
        self.moved_commits |= checks_out;
        self.changed_files |= !listed(TRACELESS, program);
    }

    fn head(&self) -> String {
        self.switched_to.clone().unwrap_or_else(|| "HEAD".to_owned())
    }

    /// `HEAD~2` as it will be meant by then.
    fn revision(&self, text: &str) -> String {
        match (text.strip_prefix("HEAD"), &self.switched_to) {
            (Some(rest), Some(branch)) => format!("{branch}{rest}"),
            (None, Some(branch)) if text.starts_with("@{") => format!("{branch}{text}"),
            _ => text.to_owned(),
        }
    }

    /// Leaves out what the line has saved.
    fn stake(&self, folder: String, is_temporary: bool, mut removal: Removal) -> AtStake {
        let has_new_changes = self.changed_files || self.staged;
        let has_new_commits = self.committed || self.moved_commits;
        let is_known = match &mut removal {
            Removal::Reset { from, to, discards_changes, .. } => {
                *discards_changes &= !self.stashed_changes;
                if to == from || self.new_branches.contains(from) && !has_new_commits {
                    (*from, *to) = (String::new(), String::new());
                }
                !has_new_changes && (from.is_empty() || (!has_new_commits && self.deleted_branches.is_empty()))
            }
            Removal::Changes { .. } if self.stashed_changes && !has_new_changes => return AtStake::Nothing,
            Removal::Changes { source, .. } => !self.changed_files && (source.is_none() || !self.staged),
            Removal::Untracked { ignored: Ignored::Kept, .. } if self.stashed_untracked && !self.changed_files => {
                return AtStake::Nothing;
            }
            Removal::Untracked { .. } => !self.changed_files && !self.made_untracked,
            Removal::Stash(Some(0)) if self.applied_stash => return AtStake::Nothing,
            Removal::Stash(_) => !self.changed_stashes,
            // A branch that went earlier in the line may have been all that kept these commits.
            Removal::Branches { names, .. } => {
                names.extend_from_slice(&self.deleted_branches);
                !has_new_commits
            }
            Removal::Worktree => !self.changed_files && !self.made_untracked && !self.committed,
            Removal::Push { .. } => !self.moved_commits && !self.fetched,
        };
        let is_of_files = !matches!(removal, Removal::Push { .. } | Removal::Stash(_) | Removal::Branches { .. });
        let query = LossQuery { folder, is_temporary, removal };
        if is_known {
            AtStake::Work { query, may_shrink: self.shrank && is_of_files }
        } else {
            AtStake::Unknown(EARLIER_COMMAND)
        }
    }
}

/// Notes what the command puts at stake. `is_elsewhere` says that an option or a variable picks the repository.
pub fn at_stake(walker: &mut Walker, verb: &str, options: &Options, is_elsewhere: bool) {
    let mut folder = walker.folder();
    let removal = removal(walker, verb, options);
    if removal == Some(Removal::Worktree) {
        folder = walker.resolve(options.operand(1));
    }
    // A worktree in a temporary folder shares its commits with a repository elsewhere, which only the disk can tell.
    let takes_commits = matches!(removal, Some(Removal::Stash(_) | Removal::Branches { .. } | Removal::Reset { .. }));
    let may_be_shared = takes_commits && walker.earlier.folders.is_empty() && !folder.contains(UNKNOWN);
    let is_temporary = walker.site == Site::Here && !is_elsewhere && walker.is_temporary(&format!("{folder}/.git"));
    if is_temporary && verb != "push" && !may_be_shared {
        return walker.stake(AtStake::Nothing);
    }
    let Some(removal) = removal.filter(|_| walker.site == Site::Here) else { return };
    let earlier = &mut walker.earlier;
    earlier.questions += 1;
    let is_open =
        |operand: &&Value| !operand.is_known() || (operand.marks.glob && matches!(removal, Removal::Branches { .. }));
    let what = if is_elsewhere || folder.contains(UNKNOWN) || options.operands.iter().any(is_open) {
        AtStake::Unknown("the command names it in a way that is only known when it runs")
    } else if earlier.questions > MOST_QUESTIONS {
        AtStake::Unknown("the line has more than 8 such commands")
    } else if removal != Removal::Worktree && earlier.folders.iter().any(|other| *other != folder) {
        AtStake::Unknown(EARLIER_COMMAND)
    } else {
        earlier.stake(folder, is_temporary && verb != "push", removal)
    };
    walker.stake(what);
}

fn removal(walker: &Walker, verb: &str, options: &Options) -> Option<Removal> {
    let (earlier, first, forced) = (&walker.earlier, options.operand(0), options.has("-f --f|orce"));
    let texts = |values: &[&Value]| values.iter().map(|value| value.text.clone()).collect::<Vec<_>>();
    // git's own kinds of pattern may reach anywhere in the repository.
    let paths = |files: &[&Value]| match files.iter().any(|file| file.text.starts_with(':')) {
        true => Vec::new(),
        false => files.iter().map(|file| walker.resolve(&file.text)).collect(),
    };
    let kept = earlier.kept.clone();
    Some(match verb {
        "reset" if options.has("--h|ard") => {
            let to = if first.is_empty() { earlier.head() } else { earlier.revision(first) };
            let discards_changes = !walker.is_temporary(".git");
            Removal::Reset { from: earlier.head(), to, discards_changes, kept }
        }
        "clean" => Removal::Untracked {
            paths: if options.operands.is_empty() { vec![walker.folder()] } else { paths(&options.operands) },
            takes_folders: options.has("-d") || !options.operands.is_empty(),
            takes_repositories: options.names().filter(|name| listed("-f --force", name)).count() > 1,
            ignored: match (options.has("-x"), options.has("-X")) {
                (true, _) => Ignored::AlsoRemoved,
                (_, true) => Ignored::OnlyRemoved,
                _ => Ignored::Kept,
            },
            spared: options.values("-e --exclude").map(|pattern| pattern.text.clone()).collect(),
        },
        "checkout" | "switch" | "restore" => {
            let files = restored_files(verb, options);
            let named = options.operands.first().filter(|_| files.len() < options.operands.len());
            let source = options.value("-s --source").or(named.copied()).map(|it| earlier.revision(&it.text));
            let takes_staged = files.is_empty() || options.has("-S --st|aged");
            let discards = if files.is_empty() {
                forced || options.has("--discard-changes")
            } else {
                !options.has("-S --st|aged") || options.has("-W --w|orktree")
            };
            discards.then(|| Removal::Changes {
                paths: paths(files),
                source: source.or_else(|| takes_staged.then(|| earlier.head())),
            })?
        }
        "stash" if first == "clear" => Removal::Stash(None),
        "stash" if first == "drop" => {
            let number = options.operand(1).trim_start_matches("stash@{").trim_end_matches('}');
            Removal::Stash(if number.is_empty() { Some(0) } else { number.parse().ok() })
        }
        "branch" if options.has("-r --remotes") => Removal::Branches { names: Vec::new(), kept },
        "branch" if options.has("-D") || (forced && options.has("-d --delete")) => {
            Removal::Branches { names: texts(&options.operands), kept }
        }
        "worktree" if first == "remove" && forced => Removal::Worktree,
        "push" if !options.has("--mi|rror --all --branches --tags --pru|ne --repo") => {
            let mut refspecs = texts(options.operands.get(1..).unwrap_or_default());
            let deletes = options.has("-d --de|lete");
            refspecs.iter_mut().filter(|_| deletes).for_each(|name| name.insert(0, ':'));
            let overrules = options.has("-f --force") || refspecs.iter().any(|it| it.starts_with(['+', ':']));
            let has_lease = options.has("--force-w|ith-lease");
            let remote = options.operands.first().map(|remote| remote.text.clone());
            (overrules || has_lease).then(|| Removal::Push {
                remote,
                refspecs,
                head: earlier.head(),
                has_lease: !overrules,
            })?
        }
        _ => return None,
    })
}

/// Notes what a command that writes means for those after it.
pub fn note(walker: &mut Walker, verb: &str, options: &Options) {
    let (folder, is_sure, first) = (walker.folder(), walker.flow.is_sure(), options.operand(0));
    let earlier = &mut walker.earlier;
    let (head, mut kept) = (earlier.head(), None);
    let start =
        |index: usize| Some(options.operand(index)).filter(|it| !it.is_empty()).map_or(head.clone(), str::to_owned);
    if !earlier.folders.contains(&folder) && earlier.folders.len() < 2 && !listed("config remote", verb) {
        earlier.folders.push(folder);
    }
    match (verb, first) {
        ("stash", "drop" | "clear") => (earlier.changed_stashes, earlier.applied_stash) = (true, false),
        ("stash", "apply" | "pop" | "branch") => {
            earlier.applied_stash = first == "apply"
                && listed("stash@{0} 0 _", options.operands.get(1).map_or("_", |it| &it.text))
                && is_sure;
            earlier.changed_stashes |= first != "apply";
            earlier.changed_files = true;
        }
        ("stash", _) => {
            let is_all = is_sure
                && options.has_only("-m -q -u -a --message --quiet --include-untracked --all")
                && (options.operands.len() <= 1
                    && listed("push save _", options.operands.first().map_or("_", |it| &it.text))
                    || first == "save");
            (earlier.changed_stashes, earlier.applied_stash, earlier.shrank) = (true, false, earlier.shrank || !is_all);
            if is_all {
                earlier.made_untracked |= std::mem::take(&mut earlier.changed_files);
                (earlier.staged, earlier.stashed_changes) = (false, true);
                earlier.stashed_untracked = options.has("-u -a --include-untracked --all");
            }
        }
        ("checkout" | "switch", _) if restored_files(verb, options).is_empty() => {
            let created = options.value("-b -c").map(|name| name.text.clone());
            earlier.moved_commits |= options.has("-B -C --orphan");
            let named = options.value("-b -c -B -C --orphan").map_or(first, |name| &name.text);
            earlier.switched_to = Some(named.to_owned()).filter(|name| !name.is_empty());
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
        ("add", _) => (earlier.staged, earlier.shrank) = (true, true),
        ("commit", _) => {
            (earlier.committed, earlier.shrank) = (true, true);
            earlier.moved_commits |= options.has("--amend");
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
    earlier.kept.extend(kept.filter(|_| is_sure && earlier.kept.len() < 16));
}
