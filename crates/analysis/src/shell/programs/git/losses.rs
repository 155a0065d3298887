//! What a git command would take away, as a question for the repository.

use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

use super::earlier::EARLIER_COMMAND;
use super::{is_output, restored_files};
use crate::Site;
use crate::shell::options::Options;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::{AtStake, Ignored, Removal};

/// How many questions one line may put to repositories.
const MOST_QUESTIONS: usize = 8;

/// Notes what the command puts at stake. `is_elsewhere` says that an option or a variable picks the repository.
pub fn at_stake(walker: &mut Walker, verb: &str, options: &Options, is_elsewhere: bool) {
    let taken = removal(walker, verb, options);
    note(walker, verb, options, is_elsewhere, taken);
    if let Some((branch, to)) = moved_branch(verb, options) {
        let earlier = &walker.earlier;
        let (branch, to) = (earlier.revision(branch), earlier.revision(to));
        note(walker, verb, options, is_elsewhere, Some(Removal::Move { branch, to, kept: earlier.kept() }));
    }
}

/// The branch that the command points elsewhere whatever it had, and where to.
pub fn moved_branch<'o>(verb: &str, options: &'o Options) -> Option<(&'o str, &'o str)> {
    let operand = |index: usize| options.operands.get(index).map(|operand| operand.text.as_str());
    let or_head = |index: usize| operand(index).unwrap_or("HEAD");
    let forced = options.has("-f --f|orce");
    let short = |name: &'o str| name.trim_start_matches("refs/heads/");
    Some(match verb {
        "checkout" | "switch" => (&options.value("-B -C --force-create")?.text, or_head(0)),
        "worktree" => (&options.value("-B")?.text, or_head(2)),
        "branch" if options.has("-d -D --delete") => return None,
        "branch" if options.has("-M -C") || (forced && options.has("-m -c --move --copy")) => match operand(1) {
            Some(new) => (new, or_head(0)),
            None => (operand(0)?, "HEAD"),
        },
        "branch" if forced => (operand(0)?, or_head(1)),
        "update-ref" if !options.has("-d") => {
            (short(operand(0).filter(|name| *name == "HEAD" || name.starts_with("refs/heads/"))?), operand(1)?)
        }
        // What is fetched is not here yet, so only other names can keep the branch's commits.
        "fetch" => {
            let (source, branch) = operand(1)?.split_once(':')?;
            let is_branch = !short(branch).is_empty() && !short(branch).starts_with("refs/");
            (is_branch && (forced || source.starts_with('+'))).then_some((short(branch), ""))?
        }
        // A soft or mixed reset leaves the commits' work in the files.
        "reset" if options.has("--keep --merge") => ("HEAD", operand(0)?),
        _ => return None,
    })
}

fn note(walker: &mut Walker, verb: &str, options: &Options, is_elsewhere: bool, removal: Option<Removal>) {
    let mut folder = walker.folder();
    if removal == Some(Removal::Worktree) {
        folder = walker.resolve(options.operand(1));
        if walker.site == Site::Here && !is_elsewhere && !folder.contains(UNKNOWN) {
            walker.analysis.removed_worktrees.push(folder.clone());
        }
    }
    // A worktree in a temporary folder shares its commits with a repository elsewhere, which only the disk can tell.
    let moves = matches!(removal, Some(Removal::Move { .. }));
    let takes_commits =
        moves || matches!(removal, Some(Removal::Stash(_) | Removal::Branches { .. } | Removal::Reset { .. }));
    let may_be_shared = takes_commits && walker.earlier.folders.is_empty() && !folder.contains(UNKNOWN);
    let is_temporary = walker.site == Site::Here && !is_elsewhere && walker.is_temporary(&format!("{folder}/.git"));
    if is_temporary && verb != "push" && !may_be_shared {
        return walker.stake(AtStake::Nothing);
    }
    let Some(removal) = removal.filter(|_| walker.site == Site::Here) else { return };
    let checked_out = if moves && walker.earlier.has_new_commits() { walker.branch() } else { None };
    let earlier = &mut walker.earlier;
    earlier.questions += 1;
    let is_open =
        |operand: &&Value| !operand.is_known() || (operand.marks.glob && matches!(removal, Removal::Branches { .. }));
    let has_open_name = matches!(&removal, Removal::Move { branch, .. } if branch.contains(UNKNOWN));
    let is_own_folder = moves || removal == Removal::Worktree;
    let stakes = if is_elsewhere || has_open_name || folder.contains(UNKNOWN) || options.operands.iter().any(is_open) {
        vec![AtStake::Unknown("the command names it in a way that is only known when it runs")]
    } else if earlier.questions > MOST_QUESTIONS {
        vec![AtStake::Unknown("the line has more than 8 such commands")]
    } else if !is_own_folder && earlier.folders.iter().any(|other| *other != folder) {
        vec![AtStake::Unknown(EARLIER_COMMAND)]
    } else {
        earlier.stakes(&folder, is_temporary && verb != "push", removal, checked_out.as_deref())
    };
    // Where the disk cannot tell, the names do: this is a clean-up after a build.
    let cleans_output =
        verb == "clean" && !options.operands.is_empty() && options.operands.iter().copied().all(is_output);
    for what in stakes {
        walker.stake(if cleans_output && matches!(what, AtStake::Unknown(_)) { AtStake::Nothing } else { what });
    }
}

fn removal(walker: &Walker, verb: &str, options: &Options) -> Option<Removal> {
    let (earlier, first, forced) = (&walker.earlier, options.operand(0), options.has("-f --f|orce"));
    let texts = |values: &[&Value]| values.iter().map(|value| value.text.clone()).collect::<Vec<_>>();
    // git's own kinds of pattern may reach anywhere in the repository.
    let paths = |files: &[&Value]| match files.iter().any(|file| file.text.starts_with(':')) {
        true => Vec::new(),
        false => files.iter().map(|file| walker.resolve(&file.text)).collect(),
    };
    let kept = earlier.kept();
    Some(match verb {
        "reset" if options.has("--h|ard") => {
            let to = if first.is_empty() { earlier.head() } else { earlier.revision(first) };
            let discards_changes = !walker.is_temporary(".git");
            Removal::Reset { from: earlier.head(), to, discards_changes, kept, follows_abort: earlier.aborted }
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
        "update-ref" if options.has("-d") => {
            Removal::Branches { names: vec![first.strip_prefix("refs/heads/")?.to_owned()], kept }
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
