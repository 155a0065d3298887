//! git.

mod earlier;
mod indirect;
mod losses;
mod named;

pub use earlier::Earlier;
use handrail_base::paths;
use handrail_base::paths::UNKNOWN;
use handrail_base::text::listed;

pub use indirect::{remove_untracked, undo_diff};

use super::{Invocation, outbound, production, readers, run_inner, searches, text, wrappers};
use crate::effects::Effect;
use crate::shell::options::Options;
use crate::shell::scripts::File;
use crate::shell::value::Value;
use crate::shell::walk::Walker;
use crate::stakes::Ignored;
use crate::{Checkout, Manner, Setting, Use, effects};

const READS: &str = "status log diff show blame annotate shortlog describe rev-parse rev-list ls-files ls-tree ls-remote \
    cat-file merge-base name-rev for-each-ref show-ref show-branch grep cherry count-objects check-ignore check-attr \
    check-ref-format diff-tree diff-index diff-files range-diff whatchanged verify-commit verify-tag var version help fsck merge-tree";
/// The options before the subcommand that change nothing, or whose value is looked at.
const GLOBAL_OPTIONS: &str = "-C -c -p -P -h -v --git-dir --work-tree --namespace --no-pager --paginate --bare --version \
    --help --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --literal-pathspecs --glob-pathspecs \
    --noglob-pathspecs --icase-pathspecs";
/// Subcommands, with the words after them that only read. `_` stands for no word.
#[rustfmt::skip]
const LISTING: &[(&str, &str)] = &[
    ("stash", "list show"), ("remote", "_ show get-url"), ("worktree", "list"), ("submodule", "_ status summary"),
    ("notes", "_ list show"), ("bisect", "log"), ("lfs", "ls-files status env version"), ("sparse-checkout", "list"),
];

/// The usual subcommands that write. git lets no alias stand in for one of its own.
const WRITES: &str = "add am apply archive bisect branch bundle checkout cherry-pick clean clone commit config fetch \
    format-patch gc init merge mv notes prune pull push rebase reflog remote reset restore revert rm stash submodule \
    switch tag update-index update-ref worktree";

const SOURCE_FOLDERS: &str = "src lib app test tests docs scripts internal pkg cmd";
const FILTERS: &str = "--contains --no-contains --merged --no-merged --points-at";
const LIST_OPTIONS: &str = "-a -r -v -l -i -n -q -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --all --remotes --verbose --list --show-current \
    --sort --format --color --no-color --column --no-column --abbrev --no-abbrev --contains --no-contains --merged \
    --no-merged --points-at";
const HARMLESS_SETTINGS: [&str; 7] =
    ["color.", "core.quotepath", "safe.", "log.", "advice.", "diff.renames", "status."];

pub fn git(walker: &mut Walker, call: &Invocation) -> Value {
    let (global, rest) = call.leading();
    let Some((verb, args)) = rest.split_first() else { return Value::unknown() };
    walker.subshell(|walker| {
        global.values("-C --work-tree").for_each(|folder| walker.enter(folder));
        global.values("-c").for_each(|setting| configured(walker, setting, verb, args));
        if !global.has_only(GLOBAL_OPTIONS) {
            walker.changes();
        }
        let verb = verb.text.as_str();
        let options = Options::parse(args, valued(verb));
        if !listed(READS, verb) && !listed(WRITES, verb) {
            alias(walker, verb, args);
        }
        // Beside other words, `-h` may be an option of the subcommand's own.
        let is_help = options.has("--help")
            || args.last().is_some_and(|last| {
                last.text == "-h" && (args.len() == 1 || listed(WRITES, verb) && options.has("-h"))
            });
        let is_read = is_help || only_reads(verb, &options);
        if !is_read || call.is_in_doubt() {
            walker.changes();
        }
        options.value("--output").inspect(|file| walker.touch(file, Use::Write, Manner::Replaced));
        let start = walker.tally();
        if listed("clone fetch pull push ls-remote", verb) {
            let remotes = options
                .operands
                .iter()
                .filter(|remote| remote.text.contains("://") || remote.text.contains('@') && remote.text.contains(':'));
            remotes.take(1).for_each(|remote| walker.host(&remote.text));
            walker.earlier.remotes.get(options.operand(0)).cloned().inspect(|address| walker.host(address));
        }
        if is_read {
            // In other subcommands `-u` only picks what is shown.
            if verb == "ls-remote" && options.has("-u") {
                walker.changes();
            }
            if is_help {
                return Value::unknown();
            }
            readers::check_subcommand(walker, "git", args, valued(verb));
            return shown(walker, verb, &options);
        }
        let is_elsewhere = global.has("--git-dir --work-tree")
            || ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].iter().any(|name| walker.scope.get(name).is_some());
        if !walker.is_muted() {
            let (at, folder, switched_to) = (walker.spot.clone(), walker.folder(), walker.earlier.switched_to.clone());
            let (targets, message) =
                (named::branches(verb, &options), named::message(walker, verb, &options, call.input));
            walker.analysis.checkouts.push(Checkout { at, folder, switched_to, targets, message });
        }
        losses::at_stake(walker, verb, &options, is_elsewhere);
        change(walker, verb, &options, args);
        earlier::note(walker, verb, &options);
        if verb == "push" && !options.has("-n --dry-run") {
            outbound::send_project(walker, "git", start);
        }
        let archive = options.value("-o --output").or(options.operands.get(1).copied().filter(|_| verb == "bundle"));
        let packs = verb == "archive" || (verb == "bundle" && options.operand(0) == "create");
        outbound::packed(walker, packs, archive).unwrap_or_else(Value::unknown)
    })
}

fn alias(walker: &mut Walker, name: &str, args: &[Value]) {
    let setting = Setting::GitAlias { folder: walker.folder(), name: name.to_owned() };
    let Some(text) = walker.machine_setting(setting) else { return };
    let code = format!("{} \"$@\"", text.strip_prefix('!').map_or_else(|| format!("git {text}"), str::to_owned));
    let file = File { path: format!("the git alias {name}").into(), text: text.into(), is_established: false };
    let arguments = [&[Value::of(name)], args].concat();
    walker.inside(&file, "", |it| it.new_process(&arguments, |walker| walker.task_line(0..text.len(), &code)));
}

fn valued(verb: &str) -> &'static str {
    match verb {
        "commit" | "merge" | "tag" | "stash" => "-m -F --message --file --trailer --author --date --sort --format",
        "push" => "-o --push-option --repo --receive-pack",
        "clean" => "-e --exclude",
        "checkout" | "switch" => "-b -B -c -C --orphan --force-create",
        "worktree" => "-b -B --reason",
        "update-ref" => "-m",
        "restore" => "-s --source",
        "rebase" => "-x --exec --onto",
        "grep" => "-e -f -A -B -C",
        "config" => "-f --file --type",
        "branch" => "--sort --format",
        "archive" => "-o --output --format --prefix",
        _ => "-S -G -L -n --grep --author --since --until --output",
    }
}

/// A `-c name=value` can name a command for git to run.
fn configured(walker: &mut Walker, setting: &Value, verb: &Value, args: &[Value]) {
    if walker.fuel == 0 {
        return;
    }
    let (name, text) = setting.text.split_once('=').unwrap_or_default();
    let name = name.to_ascii_lowercase();
    if name.strip_prefix("alias.") == Some(&verb.text) {
        let start = setting.with(text.strip_prefix('!').map_or_else(|| format!("git {text}"), str::to_owned));
        walker.shell(&Value::joined(std::iter::once(&start).chain(args), " "), &Value::unknown());
    } else if listed("core.pager core.editor core.sshcommand core.fsmonitor diff.external sequence.editor", &name) {
        walker.shell(&setting.with(text), &Value::unknown());
    } else if !HARMLESS_SETTINGS.iter().any(|start| name.starts_with(start)) {
        walker.changes();
    }
}

fn only_reads(verb: &str, options: &Options) -> bool {
    let (first, count) = (options.operand(0), options.operands.len());
    match verb {
        "branch" | "tag" => {
            let annotates = verb == "tag" && options.has("-a");
            options.has_only(LIST_OPTIONS)
                && !annotates
                && (count == 0 || options.has("-l --list") || options.has(FILTERS))
        }
        "config" => {
            let writes =
                options.has("-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section");
            let gets =
                options.has("-l --list --get --get-all --get-regexp --get-urlmatch") || listed("get list", first);
            !writes && (gets || (count == 1 && first.contains('.')))
        }
        "reflog" => !listed("expire delete drop write", first),
        "symbolic-ref" => count == 1 && !options.has("-d --delete"),
        "hash-object" => !options.has("-w"),
        "apply" => options.has("--check --stat --numstat") && !options.has("--apply"),
        "clean" | "rm" | "add" | "prune" => options.has("-n --dry-run") && !options.has("--no-dry-run"),
        _ => {
            let word = if first.is_empty() { "_" } else { first };
            listed(READS, verb) || LISTING.iter().any(|(name, words)| *name == verb && listed(words, word))
        }
    }
}

fn shown(walker: &mut Walker, verb: &str, options: &Options) -> Value {
    let prints_text = listed("show diff blame cat-file grep", verb) || (verb == "log" && options.has("-p --patch"));
    if prints_text && !options.has("--stat --name-only --name-status --quiet -l -c -q") {
        let pattern = usize::from(verb == "grep" && !options.has("-e"));
        if verb == "grep" && options.has("--untracked --no-index") {
            searches::through_folders(walker, "git", options, &[], &Value::unknown());
        }
        for (index, operand) in options.operands.iter().enumerate().skip(pattern) {
            let file = operand.text.rsplit(':').next().unwrap_or_default();
            let is_path = options.separator.is_some_and(|before| index >= before)
                || operand.text.contains(':')
                || (file.contains('.') && !file.contains(".."));
            // `:(glob)**/.env`
            let (magic, file) = file.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", file));
            if !is_path || operand.text.starts_with(":!") || operand.text.starts_with(":^") || magic.contains("exclude")
            {
                continue;
            }
            walker.touch(&operand.with(file), Use::Read, Manner::Searched);
            if !operand.marks.glob && file.contains(['*', '?', '[']) {
                text::read_filtered(walker, &[], file, Manner::Searched);
            }
        }
    }
    match verb {
        "rev-parse" if options.has("--show-toplevel") => Value::of(top_level(walker)),
        "rev-parse" if options.has("--git-dir --absolute-git-dir") => Value::of(format!("{}/.git", top_level(walker))),
        "ls-files"
            if options.operands.is_empty()
                && options.has("-o --others")
                && options.has_only("-z -o -i --others --ignored --exclude-standard --directory") =>
        {
            let mut files = Value::pattern("./**/*");
            files.marks.untracked = Some(match (options.has("-i --ignored"), options.has("--exclude-standard")) {
                (true, _) => Ignored::OnlyRemoved,
                (_, true) => Ignored::Kept,
                _ => Ignored::AlsoRemoved,
            });
            files
        }
        "ls-files"
            if options.operands.is_empty() && options.has_only("-z -c -o --cached --others --exclude-standard") =>
        {
            Value::pattern("./**/*")
        }
        "ls-files" if options.operands.is_empty() && options.has_only("-z -m --modified") => Value::pattern("…/*"),
        // Every changed file, so restoring these is restoring the lot.
        "diff" if options.operands.is_empty() && options.has("--name-only") && options.has_only("--name-only -z") => {
            Value::pattern("…/*")
        }
        "show" | "cat-file" | "config" | "grep" => Value::unknown(),
        _ => Value::some_name(),
    }
}

fn top_level(walker: &Walker) -> String {
    paths::below(&walker.folder(), &walker.place.project).map_or(UNKNOWN, |_| &walker.place.project).to_owned()
}

fn change(walker: &mut Walker, verb: &str, options: &Options, args: &[Value]) {
    let first = options.operand(0);
    let forced = options.has("-f --f|orce");
    let names_shared = || options.operands.iter().any(|branch| effects::is_shared_branch(&branch.text));
    let is_now = |list| options.values(list).any(|time| listed("now all 0", &time.text));
    if options.has("--no-verify") || (verb == "commit" && options.has("-n")) {
        walker.effect(Effect::SkipHooks);
    }
    if verb == "rebase" || options.has("--amend") {
        walker.effect(Effect::Amend);
    }
    let also_discards = listed("checkout switch", verb) && options.has("-f --f|orce --discard-changes");
    if losses::moved_branch(verb, options).is_some() && !also_discards {
        walker.effect(Effect::MoveBranch);
    }
    match verb {
        "apply" if !options.has("--cached") => undo_diff(walker, options.has("-R --reverse")),
        "push" => push(walker, options),
        "commit" => walker.effect(Effect::Commit),
        "reset" if options.has("--h|ard") => walker.effect(Effect::ResetHard),
        "read-tree" if options.has("--reset") && options.has("-u") => walker.effect(Effect::ResetHard),
        "checkout-index" if forced && options.has("-a --all") => walker.effect(Effect::DiscardChanges),
        "clean" => walker.effect(Effect::Clean),
        "checkout" | "switch" | "restore" => restore(walker, verb, options),
        "stash" if first == "clear" => walker.effect(Effect::StashClear),
        "worktree" if first == "remove" && forced => walker.effect(Effect::RemoveWorktree),
        "stash" if first == "drop" => walker.effect(Effect::StashDrop),
        "branch" if options.has("-D") || (forced && options.has("-d --delete")) => {
            walker.effect(if names_shared() && !options.has("-r") {
                Effect::DestroyHistory
            } else {
                Effect::DeleteBranch
            });
        }
        "update-ref" if options.has("-d") && first == "refs/stash" => walker.effect(Effect::StashClear),
        "update-ref" if options.has("-d") && (first == "HEAD" || names_shared()) => {
            walker.effect(Effect::DestroyHistory)
        }
        "update-ref" if options.has("-d") && first.starts_with("refs/heads/") => walker.effect(Effect::DeleteBranch),
        "reflog" if first == "drop" || is_now("--expire --expire-unreachable") => walker.effect(Effect::DestroyHistory),
        "gc" if is_now("--prune") => walker.effect(Effect::DestroyHistory),
        "prune" if !options.has("--expire") || is_now("--expire") => walker.effect(Effect::DestroyHistory),
        // These come with git-extras, git-annex and git-lfs.
        "obliterate" => walker.effect(Effect::DestroyHistory),
        "annex" if listed("drop dropunused", first) && forced => walker.effect(Effect::DestroyHistory),
        "lfs" if first == "migrate" && listed("import export", options.operand(1)) => {
            walker.effect(Effect::DestroyHistory)
        }
        "undo" if options.has("-h --hard") => walker.effect(Effect::ResetHard),
        "clear" | "clear-soft" => walker.effect(Effect::DiscardChanges),
        "delete-branch" | "delete-tag" => walker.effect(Effect::DeleteRemoteBranch),
        "submodule" if first == "deinit" && forced => walker.effect(Effect::DiscardChanges),
        "filter-branch" | "filter-repo" if !options.has("--analyze --dry-run") => walker.effect(Effect::DestroyHistory),
        "rm" if !options.has("--cached") => {
            let recursive = options.has("-r");
            options
                .operands
                .iter()
                .for_each(|file| walker.touch_tree(&pathspec(file), Use::Delete, Manner::Plain, recursive));
        }
        "mv" => drop(run_inner(walker, &[&[Value::of("mv")], args].concat(), &Value::unknown())),
        "rebase" => options.values("-x --exec").for_each(|code| drop(walker.shell(code, &Value::unknown()))),
        "submodule" | "bisect" if listed("foreach run", first) => {
            let start = args.iter().take_while(|arg| arg.text != first).count() + 1;
            let (_, command) = Options::leading(args.get(start..).unwrap_or_default(), "");
            wrappers::as_shell_line(walker, command, &Value::unknown());
        }
        "credential" if first == "fill" => walker.effect(Effect::SecretPrint),
        _ => {}
    }
}

/// git matches patterns itself, so quoting one changes nothing.
fn pathspec(file: &Value) -> Value {
    let mut file = file.clone();
    file.marks.glob = true;
    file
}

fn push(walker: &mut Walker, options: &Options) {
    if options.has("-n --dry-run") && !options.has("--no-dry-run") {
        return;
    }
    walker.effect(Effect::Push);
    // A remote of that name is a deploy, and a branch of that name is only a branch.
    production::aimed_at(walker, options.operands.first().copied().filter(|remote| !remote.text.contains('/')));
    let refspecs = options.operands.get(1..).unwrap_or_default();
    let any = |test: fn(&str) -> bool| refspecs.iter().any(|refspec| test(&refspec.text));
    if options.has("-f --force --mi|rror") || any(|refspec| refspec.starts_with('+')) {
        walker.effect(Effect::ForcePush);
    }
    if options.has("-d --de|lete --pru|ne") || any(|refspec| refspec.len() > 1 && refspec.starts_with(':')) {
        walker.effect(Effect::DeleteRemoteBranch);
    }
    if options.has("--force-w|ith-lease") {
        walker.effect(Effect::LeasedPush);
        let pushes_current_branch = refspecs.is_empty() || any(|refspec| listed("HEAD @", refspec));
        if options.has("--all --branches")
            || any(|refspec| refspec.rsplit(':').next().is_some_and(effects::is_shared_branch))
            || (pushes_current_branch && walker.branch().as_deref().is_some_and(effects::is_shared_branch))
        {
            walker.effect(Effect::ForcePush);
        }
    }
}

/// By its names alone. Below a folder of sources, `build` and `coverage` are modules.
fn is_output(path: &Value) -> bool {
    let path = paths::join("/", &path.text);
    path.split('/').take_while(|name| !listed(SOURCE_FOLDERS, name)).any(effects::is_build_output)
}

fn is_whole(path: &str) -> bool {
    matches!(paths::base_name(path), "" | "." | ".." | "*" | "**" | ":(top)") || path.starts_with(":!")
}

/// git allows no name that starts with a dot, ends with a slash or has a `*`.
fn may_be_branch(word: &str) -> bool {
    !is_whole(word) && !word.starts_with('.') && !word.ends_with('/') && !word.contains('*')
}

fn restored_files<'o>(verb: &str, options: &'o Options) -> &'o [&'o Value] {
    let operands = options.operands.as_slice();
    // Without `--`, a lone word after `checkout` is a branch unless it can only be a path.
    let first_path = match (verb, options.separator) {
        ("switch", _) => operands.len(),
        ("restore", _) => 0,
        (_, Some(before)) => before,
        _ => usize::from(operands.first().is_some_and(|first| may_be_branch(&first.text))),
    };
    operands.get(first_path..).unwrap_or_default()
}

fn restore(walker: &mut Walker, verb: &str, options: &Options) {
    if verb == "restore" && options.has("-S --st|aged") && !options.has("-W --w|orktree") {
        return;
    }
    let files = restored_files(verb, options);
    if files.is_empty() && verb != "restore" && options.has("-f --f|orce --discard-changes") {
        walker.effect(Effect::DiscardChanges);
    }
    for file in files {
        let whole = is_whole(&file.text) || walker.resolve(&file.text) == walker.place.project;
        // Tracked files under `build` or `target` are mostly written by hand.
        let is_rebuilt = is_output(file) && file.text.split('/').any(|name| listed("dist node_modules", name));
        let manner = if is_rebuilt || options.has("-p --patch") { Manner::Plain } else { Manner::Restored };
        walker.touch_tree(&pathspec(file), Use::Write, manner, whole);
    }
}
